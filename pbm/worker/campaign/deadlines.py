"""The clock on each of a game's waits."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from pbm.club.campaign_settings import CampaignSettings
from pbm.club.timing import parse_duration
from pbm.engine.notes import Note, note
from pbm.engine.protocol import GM, Happening, Wait
from pbm.store.models import Deadline, Held
from pbm.store.sql import marks, run
from pbm.worker.campaign.referee import Referee

TIME_TO_ANSWER = timedelta(hours=12)
_DAY = timedelta(days=1)
_NOTICE = """SELECT queued_at, left_at, outgoing.status, outgoing.id FROM seat JOIN outgoing ON seat_id = seat.id
WHERE campaign_id = ? AND player = ? AND seat.status = 'active' AND outgoing.id >= ?
AND outgoing.status IN ('queued', 'sent', 'failed') ORDER BY outgoing.id LIMIT 1"""
_PRESENT = """SELECT player FROM seat WHERE campaign_id = ? AND player IS NOT NULL AND status = 'active'
AND (away_until IS NULL OR away_until <= ?)"""


@dataclass(frozen=True)
class Notice:
    """The mail that tells one player of a deadline."""

    queued_at: datetime
    left_at: datetime | None
    status: str
    mail_id: int


@dataclass(frozen=True, kw_only=True)
class NewDeadline(Happening):
    due: datetime


@dataclass(frozen=True, kw_only=True)
class EarlyClose(Happening):
    due: datetime


def open_deadlines(referee: Referee) -> list[tuple[Deadline, Wait]]:
    """Earliest first."""
    waits = {wait.id: wait for wait in referee.waits}
    rows = Deadline.where("campaign_id = ? ORDER BY id", referee.campaign.id)
    return sorted(((row, waits[row.wait]) for row in rows if row.wait in waits), key=lambda pair: pair[0].due)


def running_deadlines(referee: Referee) -> list[tuple[Deadline, Wait]]:
    return [] if referee.campaign.paused_at else open_deadlines(referee)


def anything_due(campaign_id: int, by: datetime) -> bool:
    """Whether a deadline or the end date falls on or before a moment. It loads no state."""
    due = """SELECT 1 FROM deadline WHERE campaign_id = ? AND coalesce(early_at, set_for) <= ?
    UNION ALL SELECT 1 FROM campaign WHERE id = ? AND ends_at <= ?"""
    return bool(run(due, campaign_id, by, campaign_id, by).fetchall())


def is_away(referee: Referee, player: str) -> bool:
    seat = referee.seat_of(player)
    return bool(seat and seat.away_until and referee.club.now < seat.away_until)


def sync_with_waits(referee: Referee) -> list[tuple[Deadline, Wait]]:
    """Drops the deadlines of closed waits, sets those of new ones, and returns the new."""
    club, campaign = referee.club, referee.campaign
    timed = {wait.id: wait for wait in referee.waits if wait.deadline}
    known = {wait for (wait,) in run("SELECT wait FROM deadline WHERE campaign_id = ?", campaign.id)}
    for closed in known - timed.keys():
        run("DELETE FROM deadline WHERE campaign_id = ? AND wait = ?", campaign.id, closed)
    settings = {**referee.game.deadlines, **referee.settings.deadlines.named}
    opened = []
    for wait in timed.values():
        if wait.deadline and wait.id not in known:
            # From now, and not from the deadline before: after an outage nobody has been told anything yet.
            due = referee.calendar.deadline(settings.get(wait.deadline, wait.deadline), club.now)
            opened.append((Deadline.create(campaign=campaign, wait=wait.id, opened_at=club.now, set_for=due), wait))
    return opened


def update_early_close(referee: Referee) -> list[tuple[Deadline, Wait]]:
    """Sets or lifts it, by who still owes. Returns the open deadlines as they then stand."""
    timed = open_deadlines(referee)
    running = [] if referee.campaign.paused_at else timed
    moved = [row for row, wait in running if (wait.sealed or row.early_at) and _close_early(referee, row, wait)]
    return open_deadlines(referee) if moved else timed


def stop_early_close(referee: Referee, player: str) -> Note | None:
    """WAIT. Returns what now stands, or None where nothing could close early."""
    for row, wait in open_deadlines(referee):
        if wait.sealed:
            if row.early_at:
                others = tuple(seat.player for seat in referee.seats if seat.player != player)
                what = note("early_close_stopped", player=player, due=row.set_for)
                referee.happenings.append(NewDeadline(what, others, due=row.set_for))
            row.early_at, row.wait_asked = None, True
            row.save()
            return note("wait_noted", due=row.set_for)
    return None


def postpone(referee: Referee, row: Deadline, wait: Wait, why: str, length: timedelta = TIME_TO_ANSWER) -> None:
    """Gives everybody time to answer, from now. The mail that says so is the deadline's new notice."""
    until = referee.calendar.next_open(referee.club.now + length)
    # Where the early close is what fell due, the full deadline may still lie beyond.
    row.early_at = until if until < row.set_for else None
    row.set_for = max(row.set_for, until)
    row.notices = dict.fromkeys(wait.owed_by, _next_mail_id())
    announce_move(referee, row, wait, why)


def give_a_day(referee: Referee, player: str, why: str) -> None:
    """For what a player owes who is only now told of it, or the deadline's whole length if that is shorter."""
    paused_at = referee.campaign.paused_at
    for row, wait in open_deadlines(referee):
        if player not in wait.owed_by:
            continue
        length = min(_DAY, row.set_for - row.opened_at)
        row.notices = {**row.notices, player: _next_mail_id()}
        if paused_at:
            # RESUME gives each deadline the time that it had left.
            row.set_for = max(row.set_for, max(paused_at, row.opened_at) + length)
        elif row.set_for < referee.club.now + length:
            postpone(referee, row, wait, why, length)
        row.save()


def _next_mail_id() -> int:
    return int(run("SELECT coalesce(max(id), 0) + 1 FROM outgoing").fetchone()[0])


def announce_move(referee: Referee, row: Deadline, wait: Wait, why: str) -> None:
    # This mail does the work of any reminder that is due.
    row.reminded = list(due_reminders(referee, row))
    row.save()
    what = note("deadline_moved", why=note(why), what=wait.what, due=row.due)
    audience = tuple(seat.player for seat in referee.seats) if wait.sealed else (*wait.owed_by, GM)
    referee.happenings.append(NewDeadline(what, audience, due=row.due))


def due_reminders(referee: Referee, row: Deadline) -> dict[str, datetime]:
    """The reminders whose moment has come, by their setting."""
    moments = reminder_moments(referee.settings, row, referee.club.zone)
    return {text: moment for text, moment in moments.items() if moment <= referee.club.now}


def reminder_moments(settings: CampaignSettings, row: Deadline, zone: ZoneInfo) -> dict[str, datetime]:
    return {text: parse_duration(text).before(row.due, zone) for text in settings.deadlines.reminders}


def notices_of(row: Deadline, wait: Wait) -> dict[str, Notice]:
    """Those of the players who still owe."""
    return {
        player: Notice(datetime.fromisoformat(queued), datetime.fromisoformat(left) if left else None, status, mail_id)
        for player in wait.owed_by
        if player in row.notices
        for queued, left, status, mail_id in run(_NOTICE, row.campaign_id, player, row.notices[player]).fetchall()
    }


def unsent_notices(row: Deadline, wait: Wait) -> dict[str, int]:
    return {player: notice.mail_id for player, notice in notices_of(row, wait).items() if not notice.left_at}


def notices_sent_at(row: Deadline, wait: Wait) -> datetime | None:
    """When the last notice to somebody who still owes left; None while one has not."""
    times = [notice.left_at for notice in notices_of(row, wait).values()]
    return None if None in times else max(filter(None, times), default=row.opened_at)


def give_time_to_answer(referee: Referee) -> None:
    """Moves each deadline whose notices left too late to be answered."""
    for row, wait in running_deadlines(referee):
        notices = [notice for notice in notices_of(row, wait).values() if notice.status != "failed"]
        # A deadline that is short by design needs only half of its span.
        if all(notice.left_at for notice in notices) and any(
            notice.left_at and notice.left_at + min(TIME_TO_ANSWER, (row.due - notice.queued_at) / 2) > row.due
            for notice in notices
        ):
            postpone(referee, row, wait, "because_notices_were_late")


def closes_at(referee: Referee, row: Deadline, wait: Wait) -> datetime:
    """The deadline, or a little later while an order that came in time awaits its owner's confirmation."""
    return max([row.due, *(order.asked_at + TIME_TO_ANSWER for order in held_in_time(referee, row, wait))])


def held_in_time(referee: Referee, row: Deadline, wait: Wait) -> list[Held]:
    concerned = [seat.id for seat in referee.seats if seat.player and (wait.sealed or seat.player in wait.owed_by)]
    in_time = "status = 'open' AND on_time AND arrived_at BETWEEN ? AND ?"
    return Held.where(f"seat_id IN {marks(concerned)} AND {in_time}", *concerned, row.opened_at, row.due)


def _close_early(referee: Referee, row: Deadline, wait: Wait) -> bool:
    """Returns whether the row changed.

    Nobody waits for those who are away; but with everybody away, turns must not race by.
    """
    early = referee.settings.deadlines.early
    present = {player for (player,) in run(_PRESENT, referee.campaign.id, referee.club.now)}
    all_in = bool(present) and present.isdisjoint(wait.owed_by)
    if not all_in and row.early_at:
        row.early_at = None
    elif early and wait.sealed and all_in and not (row.early_at or row.wait_asked):
        moment = referee.calendar.deadline(early, referee.club.now)
        if moment < row.set_for:
            row.early_at = moment
            what = note("early_close", due=moment, full=row.set_for)
            referee.happenings.append(EarlyClose(what, tuple(referee.players), due=moment))
    return bool(row.save())
