"""Backups, and the mail that is newer than the one restored."""

import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from pbm.engine.notes import CommandError
from pbm.worker.runtime.backups import back_up, restore
from pbm.worker.runtime.open_club import open_locked
from tests.support.harness import GM, MOVE, NAME


def restored(club, archive):
    club.wait(hours=1)
    club.restore(archive)
    club.tick()


def test_a_backup_works_beside_the_worker_and_holds_no_password(club, tmp_path):
    club.start().write("campaigns/password.txt", "secret")
    club.configure('[smtp]\nhost = "localhost"\npassword_file = "campaigns/password.txt"')
    with open_locked(club.home, club.now):
        back_up(club.home, tmp_path / "club.zip")
    names = zipfile.ZipFile(tmp_path / "club.zip").namelist()
    assert {"pbm.sqlite", "pbm.toml", f"campaigns/{NAME}/players.csv", f"outputs/{NAME}/turn-01/map.pdf"} <= set(names)
    assert not any("password" in name for name in names)


def test_restore_refuses_a_used_folder_a_stray_file_and_a_newer_database(club, tmp_path):
    back_up(club.start().home, tmp_path / "club.zip")
    with closing(sqlite3.connect(club.home / "pbm.sqlite")) as database:
        database.execute("PRAGMA user_version = 999")
    back_up(club.home, tmp_path / "newer.zip")
    for home, archive, reason in (
        (club.home, "club.zip", "restore_needs_empty_folder"),
        (tmp_path / "new", "club/pbm.toml", "not_a_backup"),
        (tmp_path / "new", "newer.zip", "database_is_newer"),
    ):
        with pytest.raises(CommandError, match=reason):
            restore(home, tmp_path / archive)
    assert not (tmp_path / "new").exists()


def test_a_restored_club_waits_for_the_gm_to_replay_or_skip_newer_mail(club, tmp_path):
    club.start().do("ANNOUNCE: an old word")
    back_up(club.home, tmp_path / "club.zip")
    club.ask("Ada", MOVE)
    club.ask("Ben", "GOLD 99")
    club.do("RESOLVE")
    club.ask("Ada", "DESTINATION 25\nACTION control")
    club.wait(days=20)
    restore(tmp_path / "again", tmp_path / "club.zip", club.now)
    shutil.copytree(club.home / "mail/inbox", tmp_path / "again/mail/inbox")
    club.home = tmp_path / "again"

    club.tick()
    assert [mail.to for mail in club.sent()] == ["gm@club.example"]
    assert club.latest(GM).text.count("is newer than the backup") == 3
    assert (club.status()["paused"], club.attempt("RESUME")[1]) == (True, False)
    club.ask(GM, "SKIP 2\nREPLAY all")
    assert club.status()["waiting_for"] == ["Ben", "Cat"]
    club.ask(GM, "RESOLVE\nREPLAY all")
    club.ask(GM, "RESUME")
    status = club.status()
    assert (status["turn"], status["waiting_for"], status["players"]["Ben"]["gold"]) == (2, ["Ben", "Cat"], 30)
    assert (status["paused"], status["deadline"]) == (False, "2026-03-29T08:06:00Z")
    assert "restored from a backup" in club.latest("Cat").text
    assert not any("an old word" in mail.text for mail in club.sent("Cat"))


def test_replay_all_keeps_a_battle_report_for_its_phase(club, tmp_path):
    club.start()
    back_up(club.home, tmp_path / "b.zip")
    club.ask("Ada", MOVE)
    club.ask("Ben", MOVE)
    club.tick(days=8)
    club.ask("Ada", "WINNER Ada\nGOLD 55")
    club.ask("Ben", "AGREE")
    restored(club, tmp_path / "b.zip")
    club.do("REPLAY all")
    club.tick()
    assert not any("no battle to report" in mail.text for mail in club.sent("Ada"))


def test_reopen_after_a_restore_loses_no_mail(club, tmp_path):
    club.start().do("RESOLVE")
    club.do("REWIND 1 CONFIRM")
    club.tick()
    back_up(club.home, tmp_path / "b.zip")
    club.do("REOPEN")
    club.ask("Ada", MOVE)
    restored(club, tmp_path / "b.zip")
    club.do("REOPEN")
    club.do("REPLAY all")
    club.do("RESUME")
    assert "Ada" not in club.status()["waiting_for"]


def test_it_does_not_say_that_no_mail_is_left_while_some_is(club, tmp_path):
    club.start()
    back_up(club.home, tmp_path / "b.zip")
    club.tick(days=8)
    club.ask("Ada", MOVE)
    restored(club, tmp_path / "b.zip")
    assert "no mail is left" not in club.do("REPLAY all")
    assert not club.attempt("RESUME")[1]
