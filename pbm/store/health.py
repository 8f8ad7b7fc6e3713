"""Whether a club's database is still what pbm wrote, and the way back if it is not."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import peewee

from pbm.engine.notes import CommandError, Note, note

DATABASE_FILE = "pbm.sqlite"
BACKUPS = "backups"
AUTOMATIC_BACKUPS = f"{BACKUPS}/automatic"
BUSY_SECONDS = 30
# The database's size and time as pbm left it. It exists once a campaign has started.
_STAMP_FILE = f"{DATABASE_FILE}-stamp"
# What else shows that a campaign was played here.
_TRACES = (f"{AUTOMATIC_BACKUPS}/*.zip", "outputs/*/turn-*")


class Damaged(CommandError):
    """The database is corrupt or gone."""


def check_database(home: Path) -> None:
    """Reads the whole file."""
    path = home / DATABASE_FILE
    if path.exists():
        if detail := damage_in(path):
            raise damaged(home, detail)
        if _has_campaigns(path):
            return
    if traces := [path for pattern in (_STAMP_FILE, *_TRACES) for path in sorted(home.glob(pattern))]:
        names = list(dict.fromkeys(trace.relative_to(home).parts[0] for trace in traces))
        raise Damaged(note("database_lost", file=str(path)), _way_back(home), note("to_start_afresh", files=names))


def damage_in(path: Path) -> str:
    """What SQLite finds wrong with a database, or nothing."""
    try:
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as connection:
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise failed(error) from error
        return str(error)
    return "" if verdict == "ok" else str(verdict).splitlines()[-1]


def is_damage(error: Exception) -> bool:
    """Both libraries have a subclass for every other kind of error."""
    return type(error) in (sqlite3.DatabaseError, peewee.DatabaseError)


def damaged(home: Path, detail: str) -> Damaged:
    return Damaged(note("database_damaged", file=str(home / DATABASE_FILE), detail=detail), _way_back(home))


def failed(error: Exception) -> CommandError:
    return CommandError(note("database_failed", detail=str(error)))


def automatic_backups(home: Path) -> list[Path]:
    """Oldest first."""
    return sorted(home.glob(f"{AUTOMATIC_BACKUPS}/[0-9]*.zip"))


def is_as_pbm_left_it(home: Path) -> bool:
    """A cheap test, for a tick: whether nothing else has written to the database since `stamp`."""
    try:
        return (home / _STAMP_FILE).read_bytes() == _stamp(home)
    except OSError:
        return False


def stamp(home: Path) -> None:
    # Without it, the next tick only takes longer.
    with suppress(OSError):
        (home / _STAMP_FILE).write_bytes(_stamp(home))


def _stamp(home: Path) -> bytes:
    status = (home / DATABASE_FILE).stat()
    return f"{status.st_size} {status.st_mtime_ns}\n".encode()


def _has_campaigns(path: Path) -> bool:
    with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as connection:
        has_table = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'campaign'").fetchall()
        return bool(has_table and connection.execute("SELECT 1 FROM campaign").fetchall())


def _way_back(home: Path) -> Note:
    found = automatic_backups(home)
    return note("restore_this_backup", file=str(found[-1].absolute())) if found else note("restore_your_backup")
