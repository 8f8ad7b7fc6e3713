"""Mail that gets a battle played. Any mail says what its reader owes, so one goes only after days without another."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta

from pbm.engine.notes import Note, note
from pbm.engine.protocol import GM, Wait
from pbm.store.models import Seat
from pbm.store.sql import run
from pbm.worker.campaign import deadlines, meetings
from pbm.worker.campaign.referee import Referee
from pbm.worker.outbound.queue_mail import queue_news

_LAST_MAIL = "SELECT max(queued_at) FROM outgoing WHERE seat_id = ? AND status != 'waiting'"
_MORNING = time(9)
_PLAYERS_SILENCE, _GM_SILENCE, _BYSTANDERS_SILENCE = timedelta(days=5), timedelta(days=3), timedelta(days=7)


def _morning_after(referee: Referee, wait: Wait) -> datetime | None:
    when, zone = meetings.agreed_date(referee, wait), referee.club.zone
    return when and datetime.combine(when.astimezone(zone).date() + timedelta(days=1), _MORNING, zone)


def _is_arranged(referee: Referee, wait: Wait) -> bool:
    """Whether it has a date, and it is too early to ask how it went."""
    morning = _morning_after(referee, wait)
    return bool(morning and referee.club.now < morning)


def skip_needless(referee: Referee) -> None:
    """Nobody is reminded of the result of a battle whose date is still to come."""
    for row, wait in deadlines.running_deadlines(referee) if any(wait.meeting for wait in referee.waits) else ():
        morning, due = _morning_after(referee, wait), deadlines.due_reminders(referee, row)
        if needless := [text for text in due if morning and due[text] < morning and text not in row.reminded]:
            row.reminded = [*row.reminded, *needless]
            row.save()


def send(referee: Referee) -> None:
    if referee.campaign.paused_at or not referee.campaign.turn or any(wait.sealed for wait in referee.waits):
        return
    for seat in referee.seats if any(wait.concerns for wait in referee.waits) else ():
        (stored,) = run(_LAST_MAIL, seat.id).fetchone()
        last_mail = datetime.fromisoformat(stored) if stored else referee.campaign.turn_opened_at
        if seat.player is GM:
            _remind_gm(referee, seat, last_mail)
        elif not deadlines.is_away(referee, seat.player or ""):
            _remind_player(referee, seat, last_mail)


def _holding_up(referee: Referee) -> list[Wait]:
    """The GM's decisions that the turn waits for. One about a single player does so only if nothing else is open."""
    is_stuck = not any(wait.deadline for wait in referee.waits)
    return [w for w in referee.waits if not w.deadline and (is_stuck or w.meeting or len(w.concerns) > 1)]


def _remind_gm(referee: Referee, seat: Seat, last_mail: datetime) -> None:
    if referee.club.now - last_mail >= _GM_SILENCE and not all(_is_arranged(referee, w) for w in _holding_up(referee)):
        queue_news(referee, seat, [note("turn_waits_for_you", turn=referee.campaign.turn)], note("subject_decision"))


def _remind_player(referee: Referee, seat: Seat, last_mail: datetime) -> None:
    now = referee.club.now
    wait = meetings.unplayed_by(referee, seat.player)
    if not wait:
        owes = any(seat.player in other.owed_by for other in referee.waits)
        if not owes and now - last_mail >= _BYSTANDERS_SILENCE and (reasons := list(_reasons_to_wait(referee))):
            queue_news(referee, seat, reasons, note("subject_waiting", turn=referee.campaign.turn))
        return
    morning, place = _morning_after(referee, wait), wait.meeting
    if morning and last_mail < morning <= now:
        queue_news(referee, seat, [note("meeting_how_did_it_go", place=place)], note("subject_result", place=place))
        return
    # A deadline that is near has reminders of its own.
    is_near = any(w.id == wait.id and row.due - now < _PLAYERS_SILENCE for row, w in deadlines.open_deadlines(referee))
    if now - last_mail >= _PLAYERS_SILENCE and not (is_near or _is_arranged(referee, wait)):
        queue_news(referee, seat, [_ask_for_date(referee, seat, wait)], note("subject_no_date", place=place))


def _ask_for_date(referee: Referee, seat: Seat, wait: Wait) -> Note:
    if meetings.acceptance(referee, seat.player) and (meeting := meetings.proposed_for(referee, wait)):
        return note("meeting_offered", player=meeting.agreed[0], place=meeting.place, when=meeting.when)
    return note("meeting_wanted", place=wait.meeting)


def _reasons_to_wait(referee: Referee) -> Iterator[Note]:
    for wait in referee.waits:
        values = {"place": wait.meeting, "players": wait.concerns}
        if _is_arranged(referee, wait):
            yield note("waiting_for_date", when=meetings.agreed_date(referee, wait), **values)
        elif wait.meeting:
            yield note("waiting_for_battle" if wait.deadline else "waiting_for_overdue", **values)
        elif wait.concerns and wait in _holding_up(referee):
            yield note("waiting_for_gm", players=wait.concerns)
        elif wait.owed_by:
            yield note("waiting_for_players", players=wait.owed_by)
