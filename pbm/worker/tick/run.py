"""One pass of the worker."""

import logging
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from pbm.engine.notes import CommandError, Note, note
from pbm.store.database import rows_written
from pbm.store.models import Marker, Outgoing
from pbm.store.sql import run
from pbm.worker.compose.printing import Printer
from pbm.worker.runtime import incidents
from pbm.worker.runtime.idle import clear_idle, is_idle, mark_idle
from pbm.worker.runtime.open_club import Club, open_locked
from pbm.worker.tick.collect import collect

log = logging.getLogger(__name__)

_LATEST_TIME = "latest-time"
# A time server may step a healthy clock back by this much.
_CLOCK_TOLERANCE = timedelta(minutes=1)
_LOOKED_AT_EVERY_TICK = (incidents.INBOX, incidents.OUTPUTS, incidents.BACKUP)
# A deadline has passed, or as many mails wait as there are players who were asked for something.
_MAY_CLOSE = """SELECT 1 FROM deadline JOIN campaign ON campaign.id = campaign_id, json_each(notices) AS asked
WHERE paused_at IS NULL GROUP BY campaign_id HAVING min(coalesce(early_at, set_for)) <= ?
OR count(DISTINCT asked.key) <= (SELECT count(*) FROM incoming WHERE status = 'new')"""


def tick(home: Path, now: datetime | None = None, accept_clock: bool = False, with_pool: bool = False) -> list[Note]:
    """Returns what went wrong, if anything did.

    `with_pool` lets other processes make the PDFs. They import the main module, which must allow for that.
    """
    with open_locked(home, now, timeout=0, may_idle=not accept_clock) as club:
        check_clock(club, accept_clock)
        was_read = collect(club)
        if was_read and not any(map(incidents.exists, _LOOKED_AT_EVERY_TICK)) and is_idle(club.settings, club.now):
            log.info("nothing is due")
        else:
            clear_idle()
            with closing(Printer(with_pool)) as printer:
                # The pool then loads WeasyPrint while this process loads the game and reads the orders.
                if with_pool and was_read and run(_MAY_CLOSE, club.now).fetchall():
                    printer.start_pool()
                _work(club, was_read, printer)
        log.info("tick done; faults: %d", len(club.faults))
        return club.faults


def _work(club: Club, was_read: bool, printer: Printer) -> None:
    # An idle tick would spend most of its time importing these.
    from pbm.store.packing import pack_if_grown
    from pbm.worker.outbound.joining import join_mail
    from pbm.worker.runtime.backups import back_up_after_turn
    from pbm.worker.site.refresh import refresh_sites
    from pbm.worker.tick.advance import advance
    from pbm.worker.tick.next_wake import next_wake_time
    from pbm.worker.tick.remind import remind

    written = rows_written()
    if was_read:
        advance(club)
        remind(club)
    join_mail(club)
    if Outgoing.where("status = 'queued' LIMIT 1"):
        from pbm.worker.tick.deliver import deliver

        deliver(club, printer)
    else:
        incidents.clear(incidents.OUTBOX)
    # Last, so that no player waits for these.
    printer.close()
    if incidents.exists(incidents.OUTPUTS):
        _save_missed_copies(club)
    back_up_after_turn(club)
    refresh_sites(club)
    pack_if_grown()
    if was_read and not club.faults and rows_written() == written:
        mark_idle(club.settings, until=next_wake_time(club))


def _save_missed_copies(club: Club) -> None:
    from pbm.worker.compose.message import MessageBuilder
    from pbm.worker.runtime import outputs

    if first := outputs.first_to_save_again(club):
        MessageBuilder(club).save_missed_copies(first)
        if not outputs.failed_in_this_tick(club):
            incidents.clear(incidents.OUTPUTS)


def catch_up(club: Club) -> bool:
    """Reads the inbox and acts on it. Part of an inbox could put mails out of order, so it is all or none."""
    from pbm.worker.tick.advance import advance

    if was_read := collect(club):
        advance(club)
    return was_read


def latest_pass() -> datetime | None:
    marker = Marker.get_or_none(Marker.key == _LATEST_TIME)
    return marker.value if marker else None


def check_clock(club: Club, accept: bool = False) -> None:
    latest = latest_pass()
    if latest and club.now < latest - _CLOCK_TOLERANCE and not accept:
        what = note("trouble_clock", now=club.now.isoformat(), latest=latest.isoformat())
        incidents.report(club, incidents.CLOCK, what, quiet_for=None)
        raise CommandError(what)
    incidents.clear(incidents.CLOCK)
    Marker.replace(key=_LATEST_TIME, value=club.now).execute()
