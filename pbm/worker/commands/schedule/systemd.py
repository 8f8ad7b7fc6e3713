"""A service and its timer, among the user's own systemd units."""

import os
from pathlib import Path

from pbm.engine.notes import Note, note
from pbm.worker.commands.schedule.job import LONGEST_MINUTES, MINUTES, Job, run, succeeds, written

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "$": "$$"})
_SERVICE = """\
[Unit]
Description=One tick of {name}

[Service]
Type=oneshot
ExecStart=/bin/sh -c "{command}"
TimeoutStartSec={longest}min
"""
_TIMER = """\
[Unit]
Description=A tick of {name} every {minutes} minutes

[Timer]
OnCalendar=*:0/{minutes}

[Install]
WantedBy=timers.target
"""


class Systemd:
    title = "systemd"

    def is_available(self) -> bool:
        # Containers have systemctl, but no systemd for it to talk to.
        return succeeds("systemctl", "--user", "show-environment")

    def has(self, job: Job) -> bool:
        return _unit(job, "timer").exists()

    def texts(self, job: Job) -> dict[str, str]:
        service = _SERVICE.format(name=job.name, command=job.shell_line.translate(_ESCAPES), longest=LONGEST_MINUTES)
        timer = _TIMER.format(name=job.name, minutes=MINUTES)
        return {str(_unit(job, "service")): service, str(_unit(job, "timer")): timer}

    def install(self, job: Job) -> list[Note]:
        with written(self.texts(job)):
            run("systemctl", "--user", "daemon-reload")
            run("systemctl", "--user", "enable", "--now", f"{job.name}.timer")
        return [] if succeeds("loginctl", "--no-ask-password", "enable-linger") else [note("systemd_stops_at_logout")]

    def remove(self, job: Job) -> None:
        run("systemctl", "--user", "disable", "--now", f"{job.name}.timer")
        for name in self.texts(job):
            Path(name).unlink(missing_ok=True)
        run("systemctl", "--user", "daemon-reload")


def _unit(job: Job, kind: str) -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user" / f"{job.name}.{kind}"
