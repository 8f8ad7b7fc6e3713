"""`pbm run`: the tick on an interval, until a signal stops it."""

import signal
import threading
from collections.abc import Callable
from datetime import UTC, datetime

from apscheduler.schedulers.background import BackgroundScheduler


def run_every(seconds: int, job: Callable[[], object]) -> None:
    """One interval job in UTC. Deadlines are in the database, so no clock change or missed run can skip one."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    scheduler = BackgroundScheduler(timezone=UTC)
    scheduler.add_job(job, "interval", seconds=seconds, next_run_time=datetime.now(UTC), misfire_grace_time=None)
    scheduler.start()
    # Windows delivers a signal only between waits.
    while not stop.wait(1):
        pass
    scheduler.shutdown(wait=True)
