"""Clocks, and the rows of the table."""

import ctypes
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
_PR_SET_CHILD_SUBREAPER = 36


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
    """A whole process, with all that it started, and what it printed."""
    # A fork server outlives its parent. Its CPU time, and that of its children, counts only if it is waited for here.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    environment, pipe = {**os.environ, **(environment or {})}, subprocess.PIPE
    with stopwatch() as took:
        running = subprocess.Popen(command, env=environment, stdout=pipe, stderr=pipe, text=True, process_group=0)
        output, errors = running.communicate()
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-running.pid, 0)
    expect(running.returncode == 0, f"{' '.join(command)} failed: {errors}")
    return took, output + errors


def peak_megabytes(command: Sequence[str], environment: Mapping[str, str]) -> float:
    """The peak resident size of a process, plus the most that those of its living descendants ever came to.

    Pages that they share count in each. The figure of rusage would be at least this process's own.
    """
    own = others = 0
    with subprocess.Popen(command, env={**os.environ, **environment}) as running:
        while running.poll() is None:
            # The figure is gone once a process has ended.
            with suppress(OSError, IndexError):
                own = _peak_kibibytes(running.pid)
                others = max(others, sum(map(_peak_kibibytes, _descendants(running.pid))))
            time.sleep(0.005)
    expect(running.returncode == 0 and own > 0, f"{' '.join(command)} failed, or there is no /proc")
    return (own + others) * 1024 / 1e6


def _peak_kibibytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0])


def _descendants(pid: int) -> Iterator[int]:
    for listed in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in map(int, listed.read_text().split()):
            yield child
            yield from _descendants(child)


def expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise RuntimeError(f"the work was not done: {otherwise}")


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
