"""Which turn a mail is for, whether it is late, and what else is reason to ask before acting on it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from pbm.engine.notes import Note, note
from pbm.engine.parsing.order_text import Group
from pbm.engine.protocol import GM
from pbm.store import journal
from pbm.store.models import Incoming, Journal, Outgoing, Seat
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.referee import Referee
from pbm.worker.inbound.extract_orders import ExtractedOrders
from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.runtime import subjects
from pbm.worker.runtime.shared_words import is_shared, specs_of

# How long after a missed deadline a mail that names no turn is more likely late than early.
_LIKELY_LATE = timedelta(hours=6)


@dataclass(frozen=True)
class Circumstances:
    """`doubts` are the reasons to ask before acting; `late` is the one that concerns the turn.

    `missed` takes the place of `late` for orders that are tied to no turn.
    """

    arrived: datetime
    text: str
    answered: subjects.SubjectTag
    answered_mail: Outgoing | None
    doubts: list[Note]
    late: Note | None
    missed: Note | None


def turn_answered(mail: InboundMail, seat: Seat) -> subjects.SubjectTag:
    answered, previous = subjects.parse_tag(mail.parsed.subject, seat.code), mail.answered_mail
    if answered.turn is None and previous and previous.seat_id == seat.id:
        return replace(subjects.parse_tag(previous.tag), held=None)
    return answered


def circumstances_of(
    referee: Referee, mail: InboundMail, extracted: ExtractedOrders, seat: Seat, arrived: datetime
) -> Circumstances:
    campaign, previous = referee.campaign, mail.answered_mail
    answered = turn_answered(mail, seat)
    doubts = mail.doubts(extracted)
    if seat.ordered_at and arrived < seat.ordered_at:
        doubts.append(note("held_overtaken", arrived=arrived))

    just_missed = answered.turn is None and seat.missed_at and arrived - seat.missed_at < _LIKELY_LATE
    turn = campaign.turn if answered.turn is None else answered.turn
    if answered.turn is None and (arrived < campaign.turn_opened_at or (just_missed and campaign.step == 1)):
        turn -= 1
    late = None
    if turn != campaign.turn and not referee.finished:
        kind = "late_for_undone_turn" if turn > campaign.turn else "late_for_turn" if turn > 0 else "late_for_setup"
        late = note(kind, turn=turn, current=campaign.turn)
    missed = seat.missed_at and (previous.queued_at < seat.missed_at if previous else late or just_missed)
    too_late = note("late_for_deadline") if missed else None
    own_previous = previous if previous and previous.seat_id == seat.id else None
    return Circumstances(arrived, extracted.text, answered, own_previous, doubts, late, too_late)


def answers_this_phase(referee: Referee, circumstances: Circumstances) -> bool:
    campaign, answered, previous = referee.campaign, circumstances.answered, circumstances.answered_mail
    # Where players go one by one, a phase outlasts the wait that a mail told of.
    opened = min((row.opened_at for row, _ in deadlines.open_deadlines(referee)), default=None)
    outdated = previous and opened and previous.queued_at < opened
    return (answered.turn, answered.step) == (campaign.turn, campaign.step) and not outdated


def would_count_twice(referee: Referee, seat: Seat, group: Group, circumstances: Circumstances) -> bool:
    """A move only takes its own place, but orders that are tied to no turn pile up, as with a second tap."""
    piling = {spec.word for spec in referee.game.orders if spec.any_turn and spec.repeatable}
    previous = circumstances.answered_mail
    if seat.player is GM or not previous or not any(one.word in piling for one in group.orders):
        return False
    for earlier in Incoming.where("seat_id = ? AND text = ? ORDER BY id", seat.id, circumstances.text):
        if InboundMail(referee.club, bytes(earlier.content), earlier.truncated).answered_mail == previous:
            return _stood_since(referee, seat, group, earlier.arrived_at)
    return False


def _stood_since(referee: Referee, seat: Seat, group: Group, moment: datetime) -> bool:
    entries = Journal.where("campaign_id = ? AND kind = ? AND at >= ?", referee.campaign.id, journal.ORDERS, moment)
    taken = (entry.content["orders"] for entry in entries if entry.content["speaker"] == seat.player)
    return [one.line for one in group.orders] in ([one["line"] for one in orders] for orders in taken)


def why_late(referee: Referee, seat: Seat, group: Group, circumstances: Circumstances) -> Note | None:
    """Why this group may not be meant for the turn that is open."""
    first, is_gm = group.orders[0], seat.player is GM
    any_turn = {spec.word for spec in specs_of(referee.game) if spec.any_turn and spec.open_to(is_gm)}
    if first.word in any_turn and is_shared(first.word, is_gm):
        return None
    if first.word == "CANCEL" and all(spec.any_turn for spec in referee.game.orders if spec.open_to(gm=False)):
        return circumstances.missed
    return circumstances.missed if {one.word for one in group.orders} <= any_turn else circumstances.late
