"""Which turn a mail is for, whether it is late, and what else is reason to ask before acting on it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from pbm.engine.notes import Note, note
from pbm.engine.protocol import GM
from pbm.engine.reading import Group
from pbm.store.models import Incoming, Seat
from pbm.worker import deadlines, subjects
from pbm.worker.referee import Referee
from pbm.worker.senders import Correspondence
from pbm.worker.shared_words import is_shared, specs_of
from pbm.worker.writings import Writing

# How long after a missed deadline a mail that names no turn is more likely late than early.
_LIKELY_LATE = timedelta(hours=6)


@dataclass(frozen=True)
class Circumstances:
    """`doubts` are the reasons to ask before acting; `late` is the one that concerns the turn.

    `missed` takes the place of `late` for orders that are tied to no turn. A mail `repeats` the last whose
    orders stood if it says the same in answer to the same mail, as when a button is tapped twice.
    """

    arrived: datetime
    answered: subjects.Answered
    doubts: list[Note]
    late: Note | None
    missed: Note | None
    answers_this_phase: bool
    repeats: bool


def turn_answered(mail: Correspondence, seat: Seat) -> subjects.Answered:
    answered, previous = subjects.answered(mail.letter.subject, seat.code), mail.answered_mail
    if answered.turn is None and previous and previous.seat_id == seat.id:
        return replace(subjects.answered(previous.tag), held=None)
    return answered


def circumstances_of(
    referee: Referee, mail: Correspondence, writing: Writing, seat: Seat, arrived: datetime
) -> Circumstances:
    campaign, previous = referee.campaign, mail.answered_mail
    answered = turn_answered(mail, seat)
    doubts = mail.doubts(writing)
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
    # Where players go one by one, a phase outlasts the wait that a mail told of.
    opened = min((row.opened_at for row, _ in deadlines.open_deadlines(referee)), default=None) if previous else None
    outdated = bool(previous and opened and previous.queued_at < opened)
    this_phase = (answered.turn, answered.step) == (campaign.turn, campaign.step) and not outdated
    too_late = note("late_for_deadline") if missed else None
    return Circumstances(arrived, answered, doubts, late, too_late, this_phase, _repeats(referee, mail, writing, seat))


def _repeats(referee: Referee, mail: Correspondence, writing: Writing, seat: Seat) -> bool:
    if not seat.ordered_at or not mail.answered_mail:
        return False
    alike = Incoming.where("seat_id = ? AND arrived_at = ? AND text = ?", seat.id, seat.ordered_at, writing.text)
    earlier = (Correspondence(referee.club, bytes(one.content), one.truncated) for one in alike if one.content)
    return any(one.answered_mail == mail.answered_mail for one in earlier)


def would_count_twice(referee: Referee, seat: Seat, group: Group, circumstances: Circumstances) -> bool:
    """A move only takes its own place, but orders that are tied to no turn pile up."""
    if not circumstances.repeats or seat.player is GM:
        return False
    piling = {spec.word for spec in referee.game.orders if spec.any_turn and spec.repeatable}
    return any(one.word in piling for one in group.orders)


def why_late(referee: Referee, seat: Seat, group: Group, circumstances: Circumstances) -> Note | None:
    """Why this group may not be meant for the turn that is open."""
    first, is_gm = group.orders[0], seat.player is GM
    any_turn = {spec.word for spec in specs_of(referee.game) if spec.any_turn and spec.open_to(is_gm)}
    if first.word in any_turn and is_shared(first.word, is_gm):
        return None
    if first.word == "CANCEL" and all(spec.any_turn for spec in referee.game.orders if spec.open_to(gm=False)):
        return circumstances.missed
    return circumstances.missed if {one.word for one in group.orders} <= any_turn else circumstances.late
