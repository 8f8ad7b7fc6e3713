"""Old rows are packed, and nothing that reads them can tell."""

import zlib
from contextlib import suppress

import peewee
import pytest

from pbm.engine.notes import CommandError
from pbm.store import packing
from pbm.store.database import opened, transaction
from pbm.store.models import Document, Incoming, Outgoing, Snapshot
from pbm.worker.commands.export import export
from pbm.worker.commands.site import publish_site
from tests.releases.test_old_clubs import assert_it_stands_as_it_did, unpack
from tests.support.harness import MOVE

PACKED = {
    "outgoing": ("context", "metadata", "text"),
    "incoming": ("content",),
    "document": ("context",),
    "snapshot": ("state",),
}


@pytest.fixture
def all_is_old(monkeypatch):
    monkeypatch.setattr(packing, "_RECENT_MAILS", 0)
    monkeypatch.setattr(packing, "_RECENT_TEXTS", 0)
    monkeypatch.setattr(packing, "_RECENT_TURNS", 0)
    monkeypatch.setattr(packing, "_PACK_BYTES", 20_000)


def pack(club):
    with opened(club.home / "pbm.sqlite"):
        packing.pack_old_rows()


def rows(club):
    with opened(club.home / "pbm.sqlite"):
        return [list(table.select().order_by(table.id).dicts()) for table in (Outgoing, Incoming, Document, Snapshot)]


def cells(club):
    return {table: club.query(f"SELECT {', '.join(columns)} FROM {table}") for table, columns in PACKED.items()}


def count_packed(club, table, column):
    return club.query(f"SELECT count(*) FROM {table} WHERE CAST({column} AS TEXT) GLOB 'pack [0-9]*'")[0][0]


def played(club, turns=3):
    club.start()
    for _ in range(turns):
        club.ask("Ada", "Zażółć gęślą jaźń, però…\nSTAY")
        club.do("RESOLVE")
    club.tick()
    return club


def test_every_value_reads_as_before_and_unpacks_to_the_same_bytes(club, all_is_old):
    before, stored, size = rows(played(club)), cells(club), (club.home / "pbm.sqlite").stat().st_size
    for _ in range(2):
        pack(club)
        assert all(count_packed(club, table, column) for table, columns in PACKED.items() for column in columns)
        assert rows(club) == before
    assert (club.home / "pbm.sqlite").stat().st_size < size * 0.7
    with opened(club.home / "pbm.sqlite"), transaction():
        packing.unpack_all()
    assert cells(club) == stored


def test_what_an_order_reads_stays_unpacked(club):
    pack(played(club))
    assert count_packed(club, "outgoing", "text") == count_packed(club, "incoming", "content") == 0
    assert club.query("SELECT DISTINCT turn FROM snapshot WHERE typeof(state) = 'blob'") == [(1,), (2,)]


@pytest.mark.parametrize("name", ["release-1", "schema-1"])
def test_the_first_tick_after_an_upgrade_packs_and_loses_nothing(club, all_is_old, monkeypatch, name):
    monkeypatch.setattr(packing, "_LEAST_GROWTH", 0)
    stored = unpack(name, club)
    columns = {"incoming": "content", "document": "context", "snapshot": "state", "outgoing": "context"}
    released = {table: club.query(f"SELECT id, {column} FROM {table}") for table, column in columns.items()}
    assert_it_stands_as_it_did(club, stored)
    assert club.tick() == []
    assert all(count_packed(club, table, column) for table, column in columns.items())
    with opened(club.home / "pbm.sqlite"), transaction():
        packing.unpack_all()
    for table, column in columns.items():
        assert set(released[table]) <= set(club.query(f"SELECT id, {column} FROM {table}"))


def test_history_resending_and_rewinding_read_packed_rows(club, all_is_old):
    def published():
        export(club.home, "autumn")
        publish_site(club.home, "autumn", club.now)
        return {path: path.read_bytes() for path in club.home.glob("outputs/**/*.*") if path.suffix != ".xlsx"}

    results, before = played(club).latest("Ben"), published()
    pack(club)
    assert published() == before
    assert results.files in [mail.files for mail in club.mails_after("Ben", "RESEND")]
    club.do("REWIND 1 CONFIRM")
    assert (club.status()["turn"], club.status()["waiting_for"]) == (1, ["Ben", "Cat"])


def test_a_packed_mail_is_known_when_it_is_quoted_without_marks(club, all_is_old):
    notice = club.start().latest("Ada")
    pack(club)
    club.ask("Ada", f"GOLD +1\n\n{notice.text}", subject=notice.subject)
    assert (club.player("Ada")["gold"], club.status()["waiting_for"]) == (21, ["Ada", "Ben", "Cat"])


def test_a_packed_notice_that_is_queued_again_is_sent(club, all_is_old):
    notice = club.start().latest("Ada")
    pack(club)
    club.query("UPDATE outgoing SET status = 'queued', left_at = NULL WHERE recipient = 'ada@players.example'")
    assert club.tick() == []
    assert [mail.text for mail in club.sent("Ada")] == [notice.text] * 2


def test_erasing_reaches_into_packs(club, all_is_old):
    def traces():
        packs = b"".join(zlib.decompress(content) for (content,) in club.query("SELECT content FROM pack"))
        whole = packs + (club.home / "pbm.sqlite").read_bytes()
        return [trace for trace in (b"ada@", b"555 0100", b"ben@") if trace in whole]

    club.start().ask("Ada", "Please call me, my number is 555 0100.")
    club.ask("Ben", MOVE, headers={"Cc": "ada@players.example"})
    club.do("REMOVE Ada")
    club.tick()
    pack(club)
    assert len(traces()) == 3
    packs = [content for (content,) in club.query("SELECT content FROM pack")]
    club.do("ERASE Ada")
    assert not any(content[20:60] in (club.home / "pbm.sqlite").read_bytes() for content in packs)
    pack(club)
    assert traces() == [b"ben@"]


@pytest.mark.parametrize("failing", ["UPDATE document", "VACUUM"])
def test_a_disk_that_fills_while_packing_loses_nothing(club, all_is_old, monkeypatch, failing):
    before, execute = rows(played(club, turns=1)), peewee.SqliteDatabase.execute_sql

    def full_disk(self, sql, *args):
        if sql.startswith(failing):
            raise peewee.OperationalError("database or disk is full")
        return execute(self, sql, *args)

    with monkeypatch.context() as patch:
        patch.setattr(peewee.SqliteDatabase, "execute_sql", full_disk)
        with suppress(CommandError):
            pack(club)
    assert count_packed(club, "outgoing", "context") and rows(club) == before
    pack(club)
    assert count_packed(club, "document", "context") and rows(club) == before
