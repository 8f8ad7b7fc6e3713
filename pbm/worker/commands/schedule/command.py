"""Chooses this computer's scheduler, and installs, shows or removes a club's job."""

import re
import sys
from collections.abc import Mapping
from pathlib import Path

from pbm.club.settings import read_settings
from pbm.engine.notes import CommandError, Note, note
from pbm.worker.commands.schedule.cron import Cron
from pbm.worker.commands.schedule.job import MINUTES, Job, Scheduler
from pbm.worker.commands.schedule.launchd import Launchd
from pbm.worker.commands.schedule.systemd import Systemd
from pbm.worker.commands.schedule.task_scheduler import TaskScheduler


def schedulers(platform: str = sys.platform) -> list[Scheduler]:
    """Those that the system may have, the preferred one first."""
    if platform == "win32":
        return [TaskScheduler()]
    return [Launchd()] if platform == "darwin" else [Systemd(), Cron()]


def has_scheduler() -> bool:
    return any(one.is_available() for one in schedulers())


def is_scheduled(home: Path) -> bool:
    return any(one.has(Job(home.resolve())) for one in schedulers())


def install(home: Path) -> tuple[Note, list[Note]]:
    """Returns what to tell the GM, and any warnings."""
    scheduler, job, warnings = _prepare(home)
    warnings += scheduler.install(job)
    return note("scheduled", scheduler=scheduler.title, minutes=MINUTES), warnings


def preview(home: Path) -> tuple[Mapping[str, str], list[Note]]:
    """What `install` would write, by where it goes, and any warnings."""
    scheduler, job, warnings = _prepare(home)
    return scheduler.texts(job), warnings


def remove(home: Path) -> Note:
    """The folder need not be there any more."""
    job = Job(home.resolve())
    found = [one for one in schedulers() if one.has(job)]
    for scheduler in found:
        scheduler.remove(job)
    return note("schedule_removed") if found else note("not_scheduled", folder=str(home))


def _prepare(home: Path) -> tuple[Scheduler, Job, list[Note]]:
    settings, job = read_settings(home), Job(home.resolve())
    if re.search(r"[\x00-\x1f]", job.shell_line):
        raise CommandError(note("schedule_folder_name", folder=str(home)))
    available = [one for one in schedulers() if one.is_available()]
    if not available:
        raise CommandError(note("no_scheduler"))
    # The one that has the job keeps it, so that a repeat makes no second job.
    scheduler = next((one for one in available if one.has(job)), available[0])
    variables = {server.password_env for server in (settings.imap, settings.smtp) if server and server.password_env}
    return scheduler, job, [note("schedule_lacks_variable", variable=name) for name in sorted(variables)]
