"""The dates that EXTEND, DEADLINE, AWAY and MEET stand for. Nothing is changed here."""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from pbm.club.dates import end_of_day, parse_day, parse_last_day, parse_moment
from pbm.club.timing import parse_duration
from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal, Wait
from pbm.store.models import Deadline
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.referee import Referee

_EVENING = time(21)
_MOST_DAYS_AHEAD = 60


def dates_in_words(referee: Referee, given: Order) -> list[Note]:
    """What the order would set, for its writer to check before it is carried out."""
    with suppress(Refusal):
        if given.word in ("EXTEND", "DEADLINE"):
            moved, said = moved_deadlines(referee, given), []
            for due in sorted({due for _, _, due in moved}):
                waits = [wait for _, wait, its_due in moved if its_due == due and wait.owed_by]
                said.append(note("deadline_would_move", due=due))
                said += [note("deadline_is_for", players=wait.owed_by, what=wait.what) for wait in waits]
            return said
        if given.word == "AWAY":
            return [note("away_noted", day=last_day_away(referee, given))]
        if given.word == "MEET":
            return [note("meeting_would_be", when=meeting_time(referee, given))]
    return []


def moved_deadlines(referee: Referee, given: Order) -> list[tuple[Deadline, Wait, datetime]]:
    """Every open deadline, or those that the player named owes, each with its new time."""
    club = referee.club
    chosen = [
        (row, wait)
        for row, wait in deadlines.open_deadlines(referee)
        if not given.values[1:] or given.values[0] in wait.owed_by
    ]
    if given.word == "DEADLINE":
        dues = [deadline_named(referee, given)] * len(chosen)
    else:
        try:
            length = parse_duration(given.values[-1])
        except ValueError:
            raise Refusal(note("usage_extend")) from None
        dues = [length.after(max(row.set_for, club.now), club.zone) for row, _ in chosen]
    return [(row, wait, referee.calendar.next_open(due)) for (row, wait), due in zip(chosen, dues, strict=True)]


def deadline_named(referee: Referee, given: Order) -> datetime:
    club = referee.club
    try:
        day, at = parse_day(given.values[-1], club.now.astimezone(club.zone).date())
    except ValueError:
        raise Refusal(note("usage_deadline")) from None
    due = datetime.combine(day, at or _EVENING, club.zone).astimezone(UTC)
    if due <= club.now:
        raise Refusal(note("date_is_past", day=day))
    return due


def last_day_away(referee: Referee, given: Order) -> date:
    club = referee.club
    try:
        day = parse_last_day(given.values[0], club.now.astimezone(club.zone).date())
    except ValueError:
        raise Refusal(note("usage_away")) from None
    if end_of_day(day, club.zone) <= club.now:
        raise Refusal(note("date_is_past", day=day))
    return day


def meeting_time(referee: Referee, given: Order) -> datetime:
    club = referee.club
    try:
        when = parse_moment(given.values[0], club.now, club.zone)
    except ValueError:
        raise Refusal(note("usage_meet"), kind="unreadable") from None
    if not club.now < when <= club.now + timedelta(days=_MOST_DAYS_AHEAD):
        raise Refusal(note("meeting_out_of_range", day=when.astimezone(club.zone).date(), most=_MOST_DAYS_AHEAD))
    return when
