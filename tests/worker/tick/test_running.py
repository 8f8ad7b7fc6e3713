"""`pbm run` answers when mail comes. Its interval here is a day, so only the watch on the inbox can start a tick."""

import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import pytest
from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError

from pbm.mail.transport import imap_watch
from pbm.mail.transport.base import ServerDown
from pbm.mail.transport.imap import ImapInbox
from pbm.worker.runtime.open_club import open_locked
from pbm.worker.tick import scheduler
from tests.support.online_club import OnlineClub, section
from tests.support.servers import imap_server, smtp_server

LETTER = b"Subject: x\r\n\r\nx"


class Enough(BaseException):
    pass


@pytest.fixture(scope="module")
def dovecot():
    with imap_server("dovecot") as server:
        yield server


@pytest.fixture
def server(dovecot):
    return replace(dovecot, user=secrets.token_hex(6))


def wait_until(holds):
    for _ in range(2400):
        if holds():
            return
        time.sleep(0.05)
    pytest.fail("waited in vain")


@contextmanager
def running(club):
    command = [sys.executable, "-m", "pbm", "-v", "--home", club.home, "run", "--every", "86400"]
    log = club.home / "run.log"
    with log.open("w") as file:
        worker = subprocess.Popen(command, env={**os.environ, "PBM_NOW": club.now.isoformat()}, stderr=file)
    try:
        wait_until(lambda: "tick done" in log.read_text())
        yield log
        worker.terminate()
        assert worker.wait(120) == 0
    finally:
        worker.kill()


def test_each_mail_on_dovecot_is_answered_unasked(tmp_path, html_for_pdf, quiet_dice, server):
    with smtp_server() as smtp:
        club = OnlineClub(tmp_path, smtp, server).start()
        with running(club):
            for who in ("Ada", "Ben"):
                club.append(club.letter(who, "STAY"))
                wait_until(lambda: "Your move" in club.latest(who).text)  # noqa: B023


def test_mail_that_comes_while_a_command_has_the_club_is_answered_after_it(club):
    with running(club.start()) as log:
        with open_locked(club.home, club.now):
            club.receive(club.letter("Ada", "STAY"))
            wait_until(lambda: log.read_text().count("another tick is at work") >= 3)
        wait_until(lambda: "Your move" in club.latest("Ada").text)


def refuse(client):
    raise IMAPClientError("Unexpected IDLE response")


@pytest.mark.parametrize(
    ("folders", "changes", "logins"),
    [
        (["INBOX"], {}, 1),
        (["INBOX"], {"has_capability": lambda client, name: False, "idle": None}, 1),
        (["INBOX"], {"idle": refuse}, 2),
        (["INBOX", "Renamed", "Orders"], {"idle": None}, 1),
    ],
    ids=["idle", "no idle", "idle refused", "several folders"],
)
def test_a_watch_sees_mail_without_logging_in_again(server, monkeypatch, folders, changes, logins):
    with server.client() as person:
        person.create_folder("Orders")
        monkeypatch.setattr(imap_watch, "POLL_SECONDS", 0)
        monkeypatch.setattr(imap_watch, "_IDLE_SECONDS", 0.01)
        for name, value in changes.items():
            monkeypatch.setattr(IMAPClient, name, value)
        watch = ImapInbox(server.settings(), folders).watch()
        for _ in range(2):
            before = next(watch)
            assert [next(watch), next(watch)] == [before, before]
            person.append(folders[-1], LETTER)
            assert next(watch) != before
    wait_until(lambda: server.logins() >= 1 + logins)
    assert server.logins() == 1 + logins


def test_a_server_that_goes_away_ends_the_watch():
    with imap_server("pymap") as server:
        watch = ImapInbox(server.settings()).watch()
        next(watch)
    with pytest.raises(ServerDown):
        next(watch)


def pauses_of_watch(club, monkeypatch, wake, most):
    pauses = []

    def sleep(seconds):
        pauses.append(seconds)
        if len(pauses) == most:
            raise Enough

    monkeypatch.setattr(scheduler, "time", SimpleNamespace(sleep=sleep, monotonic=count().__next__))
    with pytest.raises(Enough):
        scheduler.watch_inbox(club.home, wake)
    return pauses


def test_a_wrong_password_is_tried_ever_less_often(club, server, monkeypatch):
    club.configure(section("imap", server))
    club.write("imap.password", "wrong")
    assert pauses_of_watch(club, monkeypatch, pytest.fail, 10) == [5, 10, 20, 40, 80, 160, 320, 640, 900, 900]


def test_mail_that_came_while_the_connection_was_lost_starts_a_tick(club, server, monkeypatch):
    club.configure(section("imap", server))
    club.write("imap.password", server.password)
    happened, letters = [], [None, LETTER, None, None]

    def hang_up(client, timeout):
        happened.append("lost")
        client.shutdown()
        if letter := letters.pop(0):
            with server.client() as person:
                person.append("INBOX", letter)

    monkeypatch.setattr(IMAPClient, "idle_check", hang_up)
    pauses_of_watch(club, monkeypatch, lambda: happened.append("tick"), 4)
    assert happened == ["tick", "lost", "lost", "tick", "lost", "lost"]
