"""`make bench`: prints the table of docs/performance.md. A miss is reported, and is no error."""

import compileall
import os
import platform
import sqlite3
import tempfile
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

import pbm
from benchmarks.measuring import Bench, Row
from tests.support.servers import dovecot_available, imap_server

NAMES = (
    "orders",
    "idle",
    "answering",
    "opening",
    "closing",
    "history",
    "storage",
    "campaigns",
    "simulation",
    "rules",
    "reader",
)
HEAD = "| Work | Took | Floor | Ratio | Limit | Also | Holds |\n|---|--:|---|--:|--:|---|---|"


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; default: all")
    parser.add_argument("--scale", type=float, default=1, help="the share of the full size to run, such as 0.1")
    parser.add_argument("--cpu", action="store_true", help="add CPU times, which a busy machine disturbs less")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    if not dovecot_available():
        parser.error("the benchmarks need Dovecot 2.3 (Debian: dovecot-imapd)")
    # As an installed pbm and the floors' libraries are, even where Python is told to write no bytecode.
    compileall.compile_dir(Path(pbm.__file__).parent, quiet=1)
    print(f"{_machine()}\n\n{HEAD}", flush=True)
    with imap_server("dovecot") as server:
        for name in options.names or NAMES:
            with tempfile.TemporaryDirectory(prefix="pbm-bench-") as folder:
                for row in import_module(f"benchmarks.{name}").measure(Bench(Path(folder), server, options.scale)):
                    print(_line(row, options.cpu), flush=True)


def _line(row: Row, with_cpu: bool) -> str:
    also = [text if holds else f"**missed:** {text}" for text, holds in row.also]
    if with_cpu:
        also.append(f"CPU {_time(row.took.cpu)}" + (f", {row.took.cpu / row.floor.cpu:.2f}x" if row.floor else ""))
    cells = [
        row.work,
        _time(row.took.wall),
        f"{row.floor_name}: {_time(row.floor.wall)}" if row.floor else "",
        f"{row.figure:.2f}x" if row.floor else "",
        "" if row.limit is None else f"{row.limit:g}x" if row.floor else f"{row.limit * 1000:g} ms",
        "; ".join(also),
        "" if row.limit is None and not row.also else "yes" if row.holds else "**no**",
    ]
    return f"| {' | '.join(cells)} |"


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.1f} ms"


def _machine() -> str:
    about = Path("/proc/cpuinfo").read_text().partition("model name")[2]
    processor = about.partition("\n")[0].strip("\t: ") or platform.machine()
    return (
        f"{os.cpu_count()} cores of {processor}, {platform.system()}, Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}; load average {os.getloadavg()[0]:.1f} at the start."
    )


if __name__ == "__main__":
    main()
