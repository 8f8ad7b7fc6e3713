"""Opening the database, at the schema version that this pbm knows."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from peewee import DatabaseError, SqliteDatabase

from pbm.engine.notes import CommandError, note
from pbm.store import health
from pbm.store.migrations import MIGRATIONS, Migration
from pbm.store.sql import database, run

DATABASE_FILE = health.DATABASE_FILE
BACKUPS = health.BACKUPS
OWNER_ONLY = 0o600


@contextmanager
def opened(path: Path, create: bool = True, migrations: Sequence[Migration] = MIGRATIONS) -> Iterator[None]:
    """Without `create`, a club that has no database yet reads as an empty one."""
    if create and not path.exists():
        path.touch(OWNER_ONLY)
    sqlite = SqliteDatabase(str(path) if path.exists() else ":memory:", timeout=health.BUSY_SECONDS)
    outer = database.obj
    database.initialize(sqlite)
    try:
        _migrate(sqlite, path, migrations)
        for pragma in ("journal_mode = wal", "synchronous = full", "foreign_keys = on", "secure_delete = on"):
            sqlite.execute_sql(f"PRAGMA {pragma}")
        # Each order is compared with its writer's latest mails, which soon outgrow the default of 2 MB.
        sqlite.execute_sql("PRAGMA cache_size = -12000")
        yield
    except (DatabaseError, sqlite3.DatabaseError) as error:
        raise (health.damaged(path.parent, str(error)) if health.is_damage(error) else health.failed(error)) from error
    finally:
        sqlite.close()
        database.initialize(outer)


def transaction() -> AbstractContextManager[Any]:
    # A deferred transaction that turns from reading to writing fails at once if another process wrote meanwhile.
    atomic: AbstractContextManager[Any] = database.atomic("IMMEDIATE")
    return atomic


def rows_written() -> int:
    """Since the database was opened."""
    return int(run("SELECT total_changes()").fetchone()[0])


def copy_database(path: Path, copy: Path) -> None:
    """A consistent copy of what is committed, whoever is writing meanwhile."""
    copy.touch(OWNER_ONLY)
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)


def _migrate(sqlite: SqliteDatabase, path: Path, migrations: Sequence[Migration]) -> None:
    """Runs with foreign keys off: SQLite rebuilds a table to alter it, and would take its children along."""
    version = _version(sqlite)
    if version > len(migrations):
        raise CommandError(note("database_is_newer"))
    if 0 < version < len(migrations):
        (path.parent / BACKUPS).mkdir(exist_ok=True)
        copy_database(path, path.parent / BACKUPS / f"before-upgrade-v{version}.sqlite")
    for number, migration in enumerate(migrations[version:], version + 1):
        with sqlite.atomic("IMMEDIATE"):
            if _version(sqlite) < number:
                migration(sqlite)
                sqlite.execute_sql(f"PRAGMA user_version = {number}")


def _version(sqlite: SqliteDatabase) -> int:
    return int(sqlite.execute_sql("PRAGMA user_version").fetchone()[0])
