"""Which turn a mail is for, and whether it is late."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from pbm.engine.notes import Note, note
from pbm.engine.parsing.order_text import Group
from pbm.engine.protocol import GM
from pbm.store.models import Outgoing, Seat
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.referee import Referee
from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.runtime import subjects
from pbm.worker.runtime.shared_words import is_shared, specs_of

# How long after a missed deadline a mail that names no turn is more likely late than early.
_LIKELY_LATE = timedelta(hours=6)


@dataclass(frozen=True)
class MailTiming:
    """When a mail came, and which of this seat's mails it answers, as things stood before any of its orders ran."""

    arrived: datetime
    tag: subjects.SubjectTag
    answered_mail: Outgoing | None
    late: Note | None
    """Why it is not for the open turn."""
    missed: Note | None
    """Takes the place of `late` for orders that are tied to no turn."""
    overtaken: bool
    """Whether a mail that came after it has been carried out already."""


def tag_answered(mail: InboundMail, seat: Seat) -> subjects.SubjectTag:
    tag, previous = mail.subject_tag(seat), mail.answered_mail
    if tag.turn is None and previous and previous.seat_id == seat.id:
        return replace(subjects.parse_tag(previous.tag), held=None)
    return tag


def arrival_of(referee: Referee, mail: InboundMail, seat: Seat, arrived: datetime) -> MailTiming:
    campaign, previous, tag = referee.campaign, mail.answered_mail, tag_answered(mail, seat)
    just_missed = tag.turn is None and seat.missed_at and arrived - seat.missed_at < _LIKELY_LATE
    turn = campaign.turn if tag.turn is None else tag.turn
    if tag.turn is None and (arrived < campaign.turn_opened_at or (just_missed and campaign.step == 1)):
        turn -= 1
    late = None
    if turn != campaign.turn and not referee.finished:
        kind = "late_for_undone_turn" if turn > campaign.turn else "late_for_turn" if turn > 0 else "late_for_setup"
        late = note(kind, turn=turn, current=campaign.turn)
    missed = seat.missed_at and (previous.queued_at < seat.missed_at if previous else late or just_missed)
    return MailTiming(
        arrived,
        tag,
        answered_mail=previous if previous and previous.seat_id == seat.id else None,
        late=late,
        missed=note("late_for_deadline") if missed else None,
        overtaken=bool(seat.ordered_at and arrived < seat.ordered_at),
    )


def answers_this_phase(referee: Referee, arrival: MailTiming) -> bool:
    campaign, tag, previous = referee.campaign, arrival.tag, arrival.answered_mail
    # Where players go one by one, a phase outlasts the wait that a mail told of.
    opened = min((row.opened_at for row, _ in deadlines.open_deadlines(referee)), default=None)
    outdated = previous and opened and previous.queued_at < opened
    return (tag.turn, tag.step) == (campaign.turn, campaign.step) and not outdated


def came_after_a_deadline(referee: Referee, arrival: MailTiming) -> bool:
    """One that has passed, and stays open only for the confirmation of a held order."""
    timed = deadlines.running_deadlines(referee)
    return any(row.due < arrival.arrived and deadlines.notices_sent_at(row, wait) for row, wait in timed)


def why_late(referee: Referee, seat: Seat, group: Group, arrival: MailTiming) -> Note | None:
    """Why this group may not be meant for the turn that is open."""
    if not (arrival.late or arrival.missed):
        return None
    first, is_gm = group.orders[0], seat.player is GM
    any_turn = {spec.word for spec in specs_of(referee.game) if spec.any_turn and spec.open_to(is_gm)}
    if first.word in any_turn and is_shared(first.word, is_gm, game=referee.game):
        return None
    if first.word == "CANCEL" and all(spec.any_turn for spec in referee.game.orders if spec.open_to(gm=False)):
        return arrival.missed
    return arrival.missed if {one.word for one in group.orders} <= any_turn else arrival.late
