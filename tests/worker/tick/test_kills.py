"""SIGKILL at any point loses no order, applies none twice, and keeps no mail from leaving."""

import json
import os
import shutil
import signal
import sqlite3
from contextlib import closing
from copy import copy
from random import Random

import peewee
import pytest

from pbm.mail.transport.maildir import MaildirSender
from tests.support.harness import Club

MOVE = "DESTINATION N\nACTION control\nGOLD +5"
RANDOM_POINTS = 200


def watch(patch, at_point):
    """Calls `at_point` before each SQL statement, and on both sides of each commit and each sending."""

    def around(owner, name, step):
        original = getattr(owner, name)

        def watched(*args):
            at_point(step)
            result = original(*args)
            if step:
                at_point(step)
            return result

        patch.setattr(owner, name, watched)

    around(peewee.SqliteDatabase, "execute_sql", step=False)
    around(peewee.SqliteDatabase, "commit", step=True)
    around(MaildirSender, "send", step=True)


def clone(club, home):
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(club.home, home)
    other = copy(club)
    other.home, other._read = home, {}
    return other


def outcome(club):
    with closing(sqlite3.connect(club.home / "pbm.sqlite")) as database:
        state = {path: json.loads(part) for path, part in database.execute("SELECT path, content FROM state_part")}
        journal = database.execute("SELECT kind, content FROM journal ORDER BY id").fetchall()
    # Mail is at least once, and a copy has the same Message-ID.
    mails = {mail.message["Message-ID"]: (mail.to, mail.subject, sorted(mail.files)) for mail in club.sent()}
    return state, journal, sorted(mails.values()), club.status()["unsent"]


@pytest.fixture
def whole_turn_waiting(tmp_path, html_for_pdf, quiet_dice):
    """One tick has to take the moves, close them, hear a battle's reports, end the turn, and send it all."""
    club = Club(tmp_path / "club").start()
    for player in ("Ada", "Ben"):
        club.post(player, MOVE)
    club.wait(days=7)
    club.post("Ada", "WINNER Ada\nGOLD +20")
    club.post("Ben", "AGREE\nGOLD -5")
    club.wait(hours=1)
    return club


def survive(club, tmp_path, choose):
    undisturbed, points = clone(club, tmp_path / "undisturbed"), []
    with pytest.MonkeyPatch.context() as patch:
        watch(patch, points.append)
        undisturbed.tick()
    expected = outcome(undisturbed)
    assert [player["gold"] for player in undisturbed.status()["players"].values()] == [45, 30, 40]

    for point in choose(points):
        victim = clone(club, tmp_path / "victim")
        if (child := os.fork()) == 0:
            try:
                countdown = iter(range(point, -1, -1))
                watch(
                    pytest.MonkeyPatch(), lambda _, left=countdown: next(left) or os.kill(os.getpid(), signal.SIGKILL)
                )
                victim.tick()
            finally:
                os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        assert victim.tick() == []
        assert outcome(victim) == expected, f"killed at point {point}"


def test_an_early_kill_and_a_late_one(whole_turn_waiting, tmp_path):
    survive(whole_turn_waiting, tmp_path, lambda points: [len(points) // 3, 5 * len(points) // 6])


@pytest.mark.slow
def test_a_kill_at_every_step(whole_turn_waiting, tmp_path):
    survive(whole_turn_waiting, tmp_path, lambda points: [at for at, is_step in enumerate(points) if is_step])


@pytest.mark.slow
@pytest.mark.parametrize("half", [0, 1])
def test_kills_at_random_points(whole_turn_waiting, tmp_path, half):
    survive(whole_turn_waiting, tmp_path, lambda points: Random(1).sample(range(len(points)), RANDOM_POINTS)[half::2])
