"""One thing going wrong stops nothing else, and loses nothing."""

import peewee
import pytest
from typer.testing import CliRunner

from pbm.cli.app import app
from pbm.engine.notes import CommandError
from pbm.engine.protocol import Close, Orders
from pbm.games.ludus.game import Ludus
from pbm.worker.runtime.open_club import Busy, open_locked
from tests.support.harness import GM, MOVE, NAME


def break_game(patch, when):
    handle = Ludus.handle

    def broken(self, state, given, dice):
        if when(state, given):
            raise ValueError("a sealed order: DESTINATION N")
        return handle(self, state, given, dice)

    patch.setattr(Ludus, "handle", broken)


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


def test_a_crash_in_a_rule_is_logged_without_its_message_and_the_gm_is_told_where(club, monkeypatch, caplog):
    club.start()
    secret = MOVE
    monkeypatch.setattr(Ludus, "handle", lambda *_: int(secret))
    club.post("Ada", MOVE)
    with caplog.at_level("INFO", "pbm"):
        club.tick()
    [(code,)] = club.query("SELECT code FROM seat WHERE player = 'Ada'")
    for logged in ((club.home / "errors.log").read_text(), caplog.text):
        assert all(part in logged for part in ("Traceback", "referee.py", "int(secret)", "ValueError"))
        assert "DESTINATION" not in logged
        assert code not in logged
    assert "ValueError. The details are in errors.log" in club.latest(GM).text


def test_a_crash_in_a_command_is_logged_too(club, monkeypatch):
    club.start()
    monkeypatch.setattr(Ludus, "status", lambda *_: 1 / 0)
    result = CliRunner().invoke(app, ["--home", str(club.home), "status"])
    assert (result.exit_code, str(club.home / "errors.log") in result.output) == (1, True)
    assert "ZeroDivisionError" in (club.home / "errors.log").read_text()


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


def test_a_strangers_mail_is_not_kept_even_if_sorting_it_fails(club, monkeypatch):
    club.start().post("", "Our invoice", sender="sales@shop.example", subject="March")
    monkeypatch.setattr("pbm.worker.inbound.inbound_mail.find_join_request", lambda *_: 1 / 0)
    assert club.tick() == []
    assert club.query("SELECT * FROM incoming") == []


def test_an_applicant_is_told_of_a_mail_that_was_not_read(club, monkeypatch):
    club.start().post("Dan", "JOIN Dan", subject=NAME)
    monkeypatch.setattr("pbm.mail.parsing.body.MAX_TEXT_CHARACTERS", 100)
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


def test_a_mail_that_is_set_aside_undoes_none_of_those_committed_with_it(club, monkeypatch):
    club.start()
    break_game(monkeypatch, lambda _, given: isinstance(given, Orders) and given.orders[0].word == "DESTINATION")
    for text in ("GOLD +1", f"GOLD +2\n{MOVE}", "GOLD +4"):
        club.post("Ada", text)
        club.wait(minutes=1)
    assert [fault.kind for fault in club.tick()] == ["trouble_mail"]
    assert club.status()["players"]["Ada"]["gold"] == 20 + 1 + 4


def test_a_full_disk_loses_no_order(club, monkeypatch):
    club.start().post("Ada", "GOLD +5")
    execute = peewee.SqliteDatabase.execute_sql

    def full_disk(self, sql, *args):
        if sql.startswith('INSERT INTO "outgoing"'):
            raise peewee.OperationalError("database or disk is full")
        return execute(self, sql, *args)

    with monkeypatch.context() as patch:
        patch.setattr(peewee.SqliteDatabase, "execute_sql", full_disk)
        with pytest.raises(CommandError, match="disk is full"):
            club.tick()
    assert club.status()["players"]["Ada"]["gold"] == 20
    club.tick()
    assert "25 gc" in club.latest("Ada").text


def test_two_ticks_never_work_at_once(club):
    with open_locked(club.start().home, club.now), pytest.raises(Busy):
        club.tick()
