"""Which news is worth no mail of its own, and how long it waits for its reader's next."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from pbm.engine.notes import note
from pbm.engine.protocol import GM, Happening, Report
from pbm.store.mail_metadata import News
from pbm.store.models import Deadline, Outgoing, Seat
from pbm.worker.campaign.deadlines import EarlyClose, NewDeadline
from pbm.worker.campaign.decisions import decisions
from pbm.worker.campaign.referee import Referee
from pbm.worker.runtime.outbox import RECEIPT

_A_DAY = timedelta(days=1)
# A report tells its reader how their own move went.
_LONGEST_FOR_A_REPORT = timedelta(hours=12)


def as_news(heard: Happening) -> News:
    return News.of(heard.what, for_now=heard.for_now, closes=heard.due if isinstance(heard, EarlyClose) else None)


def waits_until(
    referee: Referee, seat: Seat, news: Sequence[Happening], report: Report | None = None
) -> datetime | None:
    """For a mail of news, or a report with it. None where it must go now, as it does to anybody who owes something."""
    waits = [_longest_wait(referee, seat, heard) for heard in news]
    if report:
        waits.append(_LONGEST_FOR_A_REPORT if report.can_wait else timedelta())
    wait = min(waits, default=timedelta())
    return referee.club.now + wait if wait > timedelta() and _is_idle(referee, seat) else None


def news_expires_at(news: Sequence[News]) -> datetime | None:
    """The results themselves show that a phase closed early."""
    return news[0].closes if len(news) == 1 else None


def _is_idle(referee: Referee, seat: Seat) -> bool:
    if seat.player is GM:
        return not (referee.gm_must_hear or decisions(referee))
    return not (referee.finished or any(seat.player in wait.owed_by for wait in referee.waits))


def _longest_wait(referee: Referee, seat: Seat, heard: Happening) -> timedelta:
    if isinstance(heard, EarlyClose):
        return _A_DAY if _was_warned(referee, seat) else timedelta()
    if isinstance(heard, NewDeadline):
        # There must be time left to change an order.
        return min(_A_DAY, (heard.due - referee.club.now) / 2)
    return _A_DAY if heard.can_wait else timedelta()


def warning_of_early_close(referee: Referee, seat: Seat, row: Deadline) -> list[News]:
    """For the receipt of somebody whose sealed orders are in. It saves a mail to everybody when the last come."""
    early = referee.settings.deadlines.early
    if not early or seat.player is GM or row.early_at or row.wait_asked or referee.campaign.paused_at:
        return []
    earliest = referee.calendar.deadline(early, referee.club.now)
    what = note("may_close_early", earliest=earliest, full=row.set_for)
    return [News.of(what, closes=row.set_for, warns=True)] if earliest < row.set_for else []


def _was_warned(referee: Referee, seat: Seat) -> bool:
    """In this phase, by a receipt that reached them or still may."""
    campaign = referee.campaign
    receipts = Outgoing.where(
        "seat_id = ? AND template = ? AND instr(tag, ?) AND status NOT IN ('failed', 'dropped') ORDER BY id DESC",
        *(seat.id, RECEIPT, f" {campaign.turn}.{campaign.step} #"),
        without="context",
    )
    return any(one.warns_of_early_close for receipt in receipts for one in receipt.metadata.news)


def still_true(news: Sequence[News], closes: datetime | None) -> list[News]:
    """Without what it says of an early close that is since past, stopped or certain.

    `closes` is when the phase now closes. Of several warnings, the last is kept.
    """
    repeated = [at for at, one in enumerate(news) if one.warns_of_early_close][:-1]
    return [one for at, one in enumerate(news) if one.closes in (None, closes) and at not in repeated]
