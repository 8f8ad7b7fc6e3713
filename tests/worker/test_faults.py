"""One thing going wrong stops nothing else, and loses nothing."""

import sqlite3
import stat
from contextlib import closing

import peewee
import pytest

from pbm.engine.notes import Refused
from pbm.engine.protocol import Close, Orders
from pbm.games.ludus.game import Ludus
from pbm.store import models, sql
from pbm.store.database import opened
from pbm.store.migrations import MIGRATIONS
from pbm.worker.club import Busy, working_on
from tests.harness import GM, MOVE, NAME


def break_game(patch, when):
    handle = Ludus.handle

    def broken(self, state, given, dice):
        if when(state, given):
            raise ValueError("a sealed order: DESTINATION N")
        return handle(self, state, given, dice)

    patch.setattr(Ludus, "handle", broken)


def query(club, sql):
    with closing(sqlite3.connect(club.home / "pbm.sqlite")) as connection, connection:
        return connection.execute(sql).fetchall()


def test_a_mail_that_breaks_the_rules_core_is_set_aside_whole(club, monkeypatch):
    club.start()
    break_game(monkeypatch, lambda _, given: isinstance(given, Orders) and given.orders[0].word == "DESTINATION")
    club.post("Ada", f"GOLD 99\n{MOVE}")
    club.post("Ben", "STAY")
    assert [fault.kind for fault in club.tick()] == ["trouble_mail"]
    assert club.tick() == []
    status = club.status()
    assert (status["players"]["Ada"]["gold"], status["waiting_for"]) == (20, ["Ada", "Cat"])
    assert ["set aside" in mail.text for mail in club.sent(GM)] == [False, True]
    assert "DESTINATION" not in club.latest(GM).text
    assert "none of it was carried out" in club.latest("Ada").text


def test_a_campaign_that_cannot_close_holds_up_no_other(club, monkeypatch):
    club.start().start([{"name": "Dan", "type": "pirates", "gold": 5, "rating": 5, "camp": 30}], name="spring")
    with monkeypatch.context() as patch:
        break_game(patch, lambda state, given: isinstance(given, Close) and "Ada" in state.bands)
        club.tick(days=7)
        club.tick(hours=1)
    assert (club.status()["turn"], club.status("spring")["turn"]) == (1, 2)
    assert sum("cannot move on" in mail.text for mail in club.sent(GM)) == 1
    assert club.tick() == []
    assert (club.status()["turn"], club.status()["troubles"]) == (2, [])


def test_a_clubs_template_overrides_ours_and_gives_way_when_it_breaks(club):
    club.start().write("templates/mail/receipt.txt", "Noted, {{ reader }}.")
    assert club.ask("Ada", MOVE).text == "Noted, Ada.\n"
    club.write("templates/ludus/mail/receipt.txt", "{{ no_such_thing }}")
    for player in ("Ben", "Ada"):
        club.post(player, "STAY")
        assert [fault.kind for fault in club.tick()] == ["trouble_template"]
        assert club.latest(player).text.startswith("Your move")
    assert sum("own templates failed" in mail.text for mail in club.sent(GM)) == 1


def test_a_clubs_own_words_and_triage_rules_count(club):
    club.write("mailbox_rules/words.it.toml", '[alone]\n"pisolino" = "STAY"')
    assert "remain in" in club.start().ask("Ada", "Pisolino").text
    club.write("mailbox_rules/triage.toml", '[[rule]]\nname = "nothing"\nkind = "other"')
    club.post("Ben", "STAY")
    club.tick()
    assert "Ben" in club.status()["waiting_for"]


def test_a_fault_in_the_clubs_words_makes_mail_and_deadlines_wait(club):
    words = club.start().write("mailbox_rules/words.it.toml", "[alone")
    club.post("Ada", MOVE)
    club.tick()
    club.tick(days=8)
    assert any("words.it.toml" in mail.text and "no deadline closes" in mail.text for mail in club.sent(GM))
    words.unlink()
    assert club.tick() == []
    assert (club.status()["turn"], club.status()["waiting_for"]) == (1, ["Ben", "Cat"])


def test_a_strangers_mail_is_not_kept_even_if_sorting_it_fails(club, monkeypatch):
    club.start().post("", "Our invoice", sender="sales@shop.example", subject="March")
    monkeypatch.setattr("pbm.worker.senders.application_in", lambda *_: 1 / 0)
    assert club.tick() == []
    assert query(club, "SELECT * FROM incoming") == []


def test_an_applicant_is_told_of_a_mail_that_was_not_read(club, monkeypatch):
    club.start().post("Dan", "JOIN Dan", subject=NAME)
    monkeypatch.setattr("pbm.mail.body.MAX_TEXT_CHARACTERS", 100)
    assert "so I did not read it" in club.ask("Dan", "TYPE pirates\n" * 20).text


def test_no_file_is_drawn_again_while_mail_cannot_leave(club, monkeypatch):
    drawn, sent = [], club.start().home / "mail/sent"
    monkeypatch.setattr("pbm.render.pdf.make_pdf", lambda html, folders: drawn.append(html) or b"%PDF")
    club.do("END")
    sent.rename(sent.with_name("earlier"))
    sent.touch()
    club.tick()
    assert drawn
    drawn.clear()
    assert [fault.kind for fault in club.tick(minutes=5)] == ["trouble_outbox"]
    assert drawn == []
    sent.unlink()
    assert club.tick(minutes=5) == []
    assert "chronicle.pdf" in club.latest("Ada").files


def test_a_pdf_that_fails_holds_up_no_mail(club, monkeypatch):
    def make_pdf(html, folders):
        if "<h1>Ben</h1>" in html:
            raise ValueError
        return b"%PDF"

    club.start().do("RESOLVE")
    monkeypatch.setattr("pbm.render.pdf.make_pdf", make_pdf)
    assert [fault.kind for fault in club.tick()] == ["trouble_document"]
    assert "roster-Ada.pdf" in club.latest("Ada").files
    assert "attachments could not be made" in club.latest("Ben").text


def test_a_full_disk_loses_no_order(club, monkeypatch):
    club.start().post("Ada", "GOLD +5")
    execute = peewee.SqliteDatabase.execute_sql

    def full_disk(self, sql, *args):
        if sql.startswith('INSERT INTO "outgoing"'):
            raise peewee.OperationalError("database or disk is full")
        return execute(self, sql, *args)

    with monkeypatch.context() as patch:
        patch.setattr(peewee.SqliteDatabase, "execute_sql", full_disk)
        with pytest.raises(Refused, match="disk is full"):
            club.tick()
    assert club.status()["players"]["Ada"]["gold"] == 20
    club.tick()
    assert "25 gc" in club.latest("Ada").text


def test_two_ticks_never_work_at_once(club):
    with working_on(club.start().home, club.now), pytest.raises(Busy):
        club.tick()


def test_the_database_is_its_owners_alone_and_the_journal_only_grows(club):
    assert stat.S_IMODE((club.start().home / "pbm.sqlite").stat().st_mode) == 0o600
    with pytest.raises(sqlite3.IntegrityError):
        query(club, "DELETE FROM journal")


def test_an_order_rewrites_only_the_parts_that_it_changed(club):
    before = set(query(club.start(), "SELECT id, path FROM state_part"))
    club.do("GOLD 5", "Ben")
    assert {path for _, path in set(query(club, "SELECT id, path FROM state_part")) - before} == {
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
    with pytest.raises(Refused, match="database_is_newer"):
        club.tick()
    assert path.read_bytes() == content
