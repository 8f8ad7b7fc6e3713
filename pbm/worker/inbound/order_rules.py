"""The rules that hold or refuse a group of mailed orders before the game sees it. `RULES` has them in order."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.parsing.order_text import Group
from pbm.engine.protocol import GM
from pbm.store import journal
from pbm.store.models import Incoming, Journal, Seat
from pbm.worker.campaign.receipt import Receipt
from pbm.worker.campaign.referee import Referee
from pbm.worker.inbound import lateness
from pbm.worker.inbound.extract_orders import ExtractedOrders
from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.inbound.sentences import read_mail
from pbm.worker.inbound.stale_answers import is_stale
from pbm.worker.orders import held_orders
from pbm.worker.orders.grouping import last_version, readable_groups
from pbm.worker.runtime.shared_words import only_asks
from pbm.worker.runtime.subjects import SubjectTag


class OrderMail:
    """One seat's mail, with all that the rules look at."""

    def __init__(self, referee: Referee, inbound: InboundMail, extracted: ExtractedOrders, arrived: datetime) -> None:
        self.referee = referee
        self.inbound = inbound
        self.extracted = extracted
        self.seat = referee.seat(extracted.seat.id)
        self.arrival = lateness.arrival_of(referee, inbound, self.seat, arrived)
        self.sender_doubt = inbound.sender_doubt(extracted.seat)
        self.sentences = read_mail(referee, self.seat, extracted, self.arrival.answered_mail)
        self.confirmations = [one for one in self.sentences.orders.orders if confirms_held(one, self.arrival.tag)]

    @property
    def is_only_in_quote(self) -> bool:
        return self.extracted.in_quote and self.sentences.orders is self.extracted.parsed_orders

    @property
    def is_doubtful(self) -> bool:
        """Whether there is reason to ask first, whatever it orders."""
        return bool(self.sender_doubt or self.is_only_in_quote or self.arrival.overtaken)

    @cached_property
    def is_past_deadline(self) -> bool:
        # Any other mail waits until the deadline has closed.
        return bool(self.confirmations) and lateness.came_after_a_deadline(self.referee, self.arrival)

    def other_groups(self, receipt: Receipt) -> list[Group]:
        """All but its confirmations. The lines that cannot be read go into the receipt."""
        whole = self.sentences.orders
        rest = whole.model_copy(update={"orders": [one for one in whole.orders if one not in self.confirmations]})
        return readable_groups(self.referee, self.seat.player, rest, receipt) if self.seat.status == "active" else []


@dataclass(frozen=True)
class Rule:
    """`check` gives the reason if the rule fires."""

    name: str
    outcome: Literal["refuse", "hold"]
    check: Callable[[OrderMail, Group], Note | None]


def confirms_held(given: Order, tag: SubjectTag) -> bool:
    return given.word == "CONFIRM" and bool(given.values or tag.held)


def fired_rules(mail: OrderMail, group: Group) -> dict[Rule, Note]:
    """The first rule that refuses, or else all that hold. A word that only asks passes them all."""
    fired: dict[Rule, Note] = {}
    for rule in () if only_asks(group.orders[0].word, mail.referee.game) else RULES:
        if why := rule.check(mail, group):
            if rule.outcome == "refuse":
                return {rule: why}
            fired[rule] = why
    return fired


def _past_deadline(mail: OrderMail, group: Group) -> Note | None:
    return note("only_confirmation_counts") if mail.is_past_deadline else None


def _resolve_of_other_phase(mail: OrderMail, group: Group) -> Note | None:
    if group.orders[0].word != "RESOLVE" or mail.is_doubtful:
        return None
    return None if lateness.answers_this_phase(mail.referee, mail.arrival) else note("resolve_other_phase")


def _doubtful_confirmation(mail: OrderMail, group: Group) -> Note | None:
    fires = group.orders[0].word == "CONFIRM" and mail.is_doubtful and held_orders.open_for(mail.seat)
    return note("confirm_by_reply") if fires else None


def _late(mail: OrderMail, group: Group) -> Note | None:
    return lateness.why_late(mail.referee, mail.seat, group, mail.arrival)


def _unproven_sender(mail: OrderMail, group: Group) -> Note | None:
    return mail.sender_doubt


def _only_in_quote(mail: OrderMail, group: Group) -> Note | None:
    return note("held_in_quote") if mail.is_only_in_quote else None


def _overtaken(mail: OrderMail, group: Group) -> Note | None:
    return note("held_overtaken", arrived=mail.arrival.arrived) if mail.arrival.overtaken else None


def _two_versions(mail: OrderMail, group: Group) -> Note | None:
    _, repeated = last_version(mail.referee.game, group)
    return note("held_twice", word=repeated) if repeated else None


def _sent_twice(mail: OrderMail, group: Group) -> Note | None:
    """A move only takes its own place, but orders that are tied to no turn add up, as with a second tap."""
    referee, seat, previous = mail.referee, mail.seat, mail.arrival.answered_mail
    adding_up = {spec.word for spec in referee.game.orders if spec.any_turn and spec.repeatable}
    if seat.player is GM or not previous or not any(one.word in adding_up for one in group.orders):
        return None
    for earlier in Incoming.where("seat_id = ? AND text = ? ORDER BY id", seat.id, mail.extracted.text):
        if InboundMail(referee.club, bytes(earlier.content), earlier.truncated).answered_mail == previous:
            kept, _ = last_version(referee.game, group)
            return note("held_same_mail") if _was_carried_out(referee, seat, kept, earlier.arrived_at) else None
    return None


def _was_carried_out(referee: Referee, seat: Seat, group: Group, since: datetime) -> bool:
    entries = Journal.where("campaign_id = ? AND kind = ? AND at >= ?", referee.campaign.id, journal.ORDERS, since)
    taken = (entry.content["orders"] for entry in entries if entry.content["speaker"] == seat.player)
    return [one.line for one in group.orders] in ([one["line"] for one in orders] for orders in taken)


def _stale_answer(mail: OrderMail, group: Group) -> Note | None:
    return note("held_new_question") if is_stale(mail.referee, mail.seat, group, mail.arrival.answered_mail) else None


LATE = Rule("late", "hold", _late)
RULES = (
    Rule("past-deadline", "refuse", _past_deadline),
    Rule("resolve-of-other-phase", "refuse", _resolve_of_other_phase),
    Rule("doubtful-confirmation", "refuse", _doubtful_confirmation),
    LATE,
    Rule("unproven-sender", "hold", _unproven_sender),
    Rule("only-in-quote", "hold", _only_in_quote),
    Rule("overtaken", "hold", _overtaken),
    Rule("two-versions", "hold", _two_versions),
    Rule("sent-twice", "hold", _sent_twice),
    Rule("stale-answer", "hold", _stale_answer),
)
