"""The job that is scheduled, and what every scheduler can do with it."""

import hashlib
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from pbm.engine.notes import CommandError, Note, note

MINUTES = 5
# A tick that hangs would hold up every later one. Stopping one loses nothing.
LONGEST_MINUTES = 30
_PROGRAM_TIMEOUT = 60


@dataclass(frozen=True)
class Job:
    home: Path
    python: Path = Path(sys.executable)

    @property
    def name(self) -> str:
        """Always the same for one folder, and another for every other, so that each club has one job."""
        folder = re.sub("[^a-z0-9]+", "-", self.home.name.lower())[:30].strip("-") or "club"
        return f"pbm-{folder}-{hashlib.sha256(os.fsencode(self.home)).hexdigest()[:8]}"

    @property
    def arguments(self) -> list[str]:
        # Without -P, a folder named pbm where the job starts could be imported in place of the package.
        return ["-P", "-m", "pbm", "--home", str(self.home), "tick"]

    @property
    def log(self) -> Path:
        return self.home / "pbm.log"

    @property
    def shell_line(self) -> str:
        return f"{shlex.join([str(self.python), *self.arguments])} >> {shlex.quote(str(self.log))} 2>&1"


class Scheduler(Protocol):
    title: str

    def is_available(self) -> bool: ...

    def has(self, job: Job) -> bool: ...

    def texts(self, job: Job) -> Mapping[str, str]:
        """What `install` writes, by where it goes."""

    def install(self, job: Job) -> list[Note]:
        """Replaces the job if it is there. Returns any warnings."""

    def remove(self, job: Job) -> None: ...


def attempt(*command: str, given: str = "") -> subprocess.CompletedProcess[str]:
    """A program that is missing or hangs counts as one that failed."""
    try:
        # Bytes, so that a crontab's other lines come back exactly as they were.
        done = subprocess.run(command, input=os.fsencode(given), capture_output=True, timeout=_PROGRAM_TIMEOUT)
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(command, 127, "", str(error))
    output = done.stdout.decode(errors="surrogateescape")
    return subprocess.CompletedProcess(command, done.returncode, output, done.stderr.decode(errors="replace"))


def succeeds(*command: str) -> bool:
    return attempt(*command).returncode == 0


def run(*command: str, given: str = "") -> None:
    if (done := attempt(*command, given=given)).returncode:
        raise failure(done)


def failure(done: subprocess.CompletedProcess[str]) -> CommandError:
    detail = " ".join(done.stderr.split()) or str(done.returncode)
    return CommandError(note("scheduler_refused", program=done.args[0], detail=detail))


@contextmanager
def written(texts: Mapping[str, str]) -> Iterator[None]:
    """Writes these files. If the scheduler then refuses, the new ones go, so as not to pass for a job."""
    new = [Path(name) for name in texts if not Path(name).exists()]
    try:
        for name, text in texts.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        yield
    except BaseException:
        for path in new:
            path.unlink(missing_ok=True)
        raise
