"""The club's database: who may read it, what an order writes, and its upgrades."""

import sqlite3
import stat

import pytest

from pbm.engine.notes import CommandError
from pbm.engine.registry import load_game
from pbm.store import models, sql
from pbm.store.database import opened, transaction
from pbm.store.migrations import MIGRATIONS
from pbm.store.models import Campaign
from pbm.store.states import StoredState
from pbm.worker.runtime.open_club import open_locked


def test_the_database_is_its_owners_alone_and_the_journal_only_grows(club):
    assert stat.S_IMODE((club.start().home / "pbm.sqlite").stat().st_mode) == 0o600
    with pytest.raises(sqlite3.IntegrityError):
        club.query("DELETE FROM journal")


def test_an_order_rewrites_only_the_parts_that_it_changed(club):
    before = set(club.start().query("SELECT id, path FROM state_part"))
    club.do("GOLD 5", "Ben")
    assert {path for _, path in set(club.query("SELECT id, path FROM state_part")) - before} == {
        '["bands", "Ben"]',
        '["turn"]',
    }


def test_the_migrations_build_the_tables_that_the_models_use(tmp_path):
    tables = [kind for kind in vars(models).values() if isinstance(kind, type) and issubclass(kind, sql.Table)]
    with opened(tmp_path / "pbm.sqlite"):
        built = {name: {column.name for column in sql.database.get_columns(name)} for name in sql.database.get_tables()}
    assert built == {kind._meta.table_name: set(kind._meta.columns) for kind in tables if not kind.__subclasses__()}


def test_a_migration_runs_once_after_a_copy_and_an_older_pbm_then_keeps_out(club):
    path = club.start().home / "pbm.sqlite"
    newer = [*MIGRATIONS, lambda database: database.execute_sql("ALTER TABLE seat ADD COLUMN motto TEXT")]
    for _ in range(2):
        with opened(path, migrations=newer):
            assert models.Seat.select().count() == 4
    assert (club.home / f"backups/before-upgrade-v{len(MIGRATIONS)}.sqlite").stat().st_size > 0
    content = path.read_bytes()
    with pytest.raises(CommandError, match="database_is_newer"):
        club.tick()
    assert path.read_bytes() == content


def test_a_state_that_was_rolled_back_is_not_remembered(club):
    club.start()
    game = load_game("ludus")
    with open_locked(club.home, club.now) as worker:

        def stored():
            return StoredState(Campaign.get(), worker.states)

        def give_ada(shards):
            state = stored().read(lambda parts: game.load(parts, game.state_format)).working_copy()
            state.bands["Ada"].shards += shards
            state.finish()
            stored().write(state)

        give_ada(1)
        with pytest.raises(ZeroDivisionError), transaction():
            give_ada(10)
            raise ZeroDivisionError
        give_ada(100)
        give_ada(1000)
    assert [player["shards"] for player in club.status()["players"].values()] == [1101, 0, 0]
