"""Clocks, and the rows of the table."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import TypeVar

from tests.support.servers import ImapServer

Result = TypeVar("Result")

PBM = (sys.executable, "-m", "pbm")


@dataclass(frozen=True)
class Bench:
    """What a benchmark is given: an empty folder, a Dovecot, and how much of its full size to run."""

    folder: Path
    server: ImapServer
    scale: float

    def scaled(self, size: int, least: int = 1) -> int:
        return max(least, round(size * self.scale))


@dataclass
class Took:
    """Seconds on the wall, and of CPU in this process and the children that it waited for."""

    wall: float = 0
    cpu: float = 0


@dataclass(frozen=True)
class Row:
    """With no `floor`, the `limit` is in seconds. `also` has the row's other demands, and whether each holds."""

    work: str
    took: Took
    floor_name: str = ""
    floor: Took | None = None
    limit: float | None = None
    also: Sequence[tuple[str, bool]] = ()

    @property
    def figure(self) -> float:
        return self.took.wall / self.floor.wall if self.floor else self.took.wall

    @property
    def holds(self) -> bool:
        return (self.limit is None or self.figure <= self.limit) and all(holds for _, holds in self.also)


@contextmanager
def stopwatch(took: Took | None = None) -> Iterator[Took]:
    """Adds to `took`, if one is given."""
    took = took or Took()
    wall, cpu = time.perf_counter(), _cpu_seconds()
    yield took
    took.wall += time.perf_counter() - wall
    took.cpu += _cpu_seconds() - cpu


def in_turns(rounds: int, *runs: Callable[[], Took]) -> list[Took]:
    """The median of each run. They take turns, so that a busy spell slows them alike."""
    times = [[run() for run in runs] for _ in range(rounds)]
    return [Took(median(t.wall for t in one), median(t.cpu for t in one)) for one in zip(*times, strict=True)]


def afresh(function: Callable[..., Result], *arguments: object) -> Result:
    """Calls a function in a new Python, where no cache is warm."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def process(command: Sequence[str], environment: Mapping[str, str] | None = None) -> tuple[Took, str]:
    """A whole process, and what it printed."""
    with stopwatch() as took:
        done = subprocess.run(command, env={**os.environ, **(environment or {})}, capture_output=True, text=True)
    expect(done.returncode == 0, f"{' '.join(command)} failed: {done.stderr}")
    return took, done.stdout + done.stderr


def peak_megabytes(command: Sequence[str], environment: Mapping[str, str]) -> float:
    """The peak resident sizes of a process and its children, added up. That of rusage would be at least this one's."""
    kibibytes: dict[str, int] = {}
    with subprocess.Popen(command, env={**os.environ, **environment}) as running:
        while running.poll() is None:
            # The figure is gone once a process has ended.
            with suppress(OSError, IndexError):
                lists = Path(f"/proc/{running.pid}/task").glob("*/children")
                for pid in (str(running.pid), *(pid for listed in lists for pid in listed.read_text().split())):
                    kibibytes[pid] = int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0])
            time.sleep(0.005)
    expect(running.returncode == 0 and bool(kibibytes), f"{' '.join(command)} failed, or there is no /proc")
    return sum(kibibytes.values()) * 1024 / 1e6


def expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise RuntimeError(f"the work was not done: {otherwise}")


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
