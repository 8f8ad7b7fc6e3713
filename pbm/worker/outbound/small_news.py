"""Which news is worth no mail of its own, and how long it waits for its reader's next."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from pbm.engine.notes import Note, note
from pbm.engine.protocol import GM, Happening, Report
from pbm.store.models import Deadline, Outgoing, Seat
from pbm.worker.campaign.decisions import decisions
from pbm.worker.campaign.referee import Referee
from pbm.worker.runtime.outbox import RECEIPT

_A_DAY = timedelta(days=1)
# A report tells its reader how their own move went.
_LONGEST_FOR_A_REPORT = timedelta(hours=12)
_EARLY_CLOSE, _WARNING = "early_close", "may_close_early"
_OF_DEADLINES = ("deadline_moved", "early_close_stopped")
_OF_SEATS = ("player_joined", "player_left", "player_replaced")


def waits_until(
    referee: Referee, seat: Seat, news: Sequence[Happening], report: Report | None = None
) -> datetime | None:
    """For a mail of news, or a report with it. None where it must go now, as it does to anybody who owes something."""
    waits = [_longest_wait(referee, seat, heard) for heard in news]
    if report:
        waits.append(_LONGEST_FOR_A_REPORT if report.can_wait else timedelta())
    wait = min(waits, default=timedelta())
    return referee.club.now + wait if wait > timedelta() and _is_idle(referee, seat) else None


def news_expires_at(news: Sequence[Note]) -> datetime | None:
    """The results themselves show that a phase closed early."""
    return news[0].values["due"] if [what.kind for what in news] == [_EARLY_CLOSE] else None


def _is_idle(referee: Referee, seat: Seat) -> bool:
    if seat.player is GM:
        return not (referee.gm_must_hear or decisions(referee))
    return not (referee.finished or any(seat.player in wait.owed_by for wait in referee.waits))


def _longest_wait(referee: Referee, seat: Seat, heard: Happening) -> timedelta:
    what = heard.what
    if what.kind == _EARLY_CLOSE:
        return _A_DAY if _was_warned(referee, seat) else timedelta()
    if what.kind in _OF_DEADLINES:
        # There must be time left to change an order.
        due: datetime = what.values["due"]
        return min(_A_DAY, (due - referee.club.now) / 2)
    return _A_DAY if heard.can_wait or what.kind in _OF_SEATS else timedelta()


def warning_of_early_close(referee: Referee, seat: Seat, row: Deadline) -> list[Note]:
    """For the receipt of somebody whose sealed orders are in. It saves a mail to everybody when the last come."""
    early = referee.settings.deadlines.early
    if not early or seat.player is GM or row.early_at or row.wait_asked or referee.campaign.paused_at:
        return []
    earliest = referee.calendar.deadline(early, referee.club.now)
    return [note(_WARNING, earliest=earliest, full=row.set_for)] if earliest < row.set_for else []


def _was_warned(referee: Referee, seat: Seat) -> bool:
    """In this phase, by a receipt that reached them or still may."""
    campaign = referee.campaign
    receipts = Outgoing.where(
        "seat_id = ? AND template = ? AND instr(tag, ?) AND status NOT IN ('failed', 'dropped') ORDER BY id DESC",
        *(seat.id, RECEIPT, f" {campaign.turn}.{campaign.step} #"),
        without="context",
    )
    return any(receipt.metadata.warns_of_early_close for receipt in receipts)


def has_warning(news: Sequence[Any]) -> bool:
    """Of stored news, after `still_true`."""
    return any(what["kind"] == _WARNING for what in news)


def still_true(news: Sequence[Any], closes: str | None) -> list[Any]:
    """Stored news without what it says of an early close that is since past, stopped or certain.

    `closes` is when the phase now closes. Of several warnings, the last is kept.
    """
    last_warning = max((at for at, what in enumerate(news) if what["kind"] == _WARNING), default=None)

    def holds(at: int, kind: str, values: dict[str, Any]) -> bool:
        if kind == _WARNING:
            return at == last_warning and values["full"] == closes
        return kind != _EARLY_CLOSE or values["due"] == closes

    return [what for at, what in enumerate(news) if holds(at, what["kind"], what["values"])]
