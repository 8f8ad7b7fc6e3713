"""`pbm run`: a tick when mail comes and on an interval, until a signal stops it."""

import logging
import signal
import threading
import time
from collections.abc import Callable
from datetime import UTC
from pathlib import Path

from apscheduler.schedulers.background import BackgroundScheduler

from pbm.club.settings import read_settings
from pbm.mail.transport.base import ServerDown
from pbm.worker.runtime.open_club import Club, clock

log = logging.getLogger(__name__)

_BETWEEN_TICKS = 1
# Before the inbox is watched again. It doubles while connections do not last, for providers lock out a busy client.
_FIRST_PAUSE = 5
_LONGEST_PAUSE = 900
_LASTING_CONNECTION = 120


def keep_ticking(home: Path, seconds: int, tick: Callable[[], bool]) -> None:
    """`tick` returns False if the club was busy, and is then called again.

    Deadlines are in the database, so no clock change or missed run can skip one.
    """
    signals: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda received, _: signals.append(received))
    due = threading.Event()
    due.set()
    scheduler = BackgroundScheduler(timezone=UTC)
    scheduler.add_job(due.set, "interval", seconds=seconds, misfire_grace_time=None)
    scheduler.start()
    threading.Thread(target=watch_inbox, args=(home, due.set), daemon=True).start()
    while not signals:
        # Windows delivers a signal only between waits.
        if due.wait(0.5) and not signals:
            due.clear()
            if not tick():
                due.set()
            time.sleep(_BETWEEN_TICKS)
    scheduler.shutdown()


def watch_inbox(home: Path, wake: Callable[[], None]) -> None:
    """Calls `wake` when mail may have come. It only hastens ticks, so it leaves every fault for them to report."""
    seen: object = None
    pause = _FIRST_PAUSE
    while True:
        began = time.monotonic()
        try:
            settings = read_settings(home)
            for mark in Club(home, settings, clock()).inbox().watch():
                if mark != seen:
                    seen = mark
                    wake()
                if read_settings(home) != settings:
                    break
        except Exception as error:
            log.info("not watching the inbox: %s", error if isinstance(error, ServerDown) else type(error).__name__)
        if time.monotonic() - began > _LASTING_CONNECTION:
            pause = _FIRST_PAUSE
        time.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)
