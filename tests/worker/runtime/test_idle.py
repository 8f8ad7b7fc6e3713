"""An idle tick loads no game, and yet misses nothing."""

import subprocess
import sys

from pbm.store.models import Campaign
from pbm.worker.runtime.backups import back_up, restore
from pbm.worker.runtime.open_club import open_locked
from tests.support.harness import Club

SETTINGS = '[deadlines]\nmove = "3 days"\nreminders = ["12 hours"]\n'


def test_an_idle_tick_loads_neither_a_game_nor_a_template(club):
    club.start().tick()
    script = (
        "import sys, datetime, pathlib; from pbm.worker.tick.run import tick;"
        "print(tick(pathlib.Path(sys.argv[1]), datetime.datetime.fromisoformat(sys.argv[2])),"
        "{'pbm.games', 'jinja2', 'babel', 'numpy', 'weasyprint'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, club.home, club.now.isoformat()], text=True)
    assert printed == "[] set()\n"


def rest_until(club, **later):
    """Leaves the worker at rest, a minute before the time named."""
    club.wait(**later)
    club.wait(minutes=-1)
    for _ in range(3):
        assert club.tick() == []


def test_a_rest_ends_on_the_stroke_of_a_reminder_and_of_a_deadline(club):
    club.start(settings=SETTINGS)
    rest_until(club, hours=60)
    assert len(club.sent("Ada")) == 1
    club.tick(minutes=1)
    assert len(club.sent("Ada")) == 2
    rest_until(club, hours=12)
    assert club.status()["turn"] == 1
    club.tick(minutes=1)
    assert club.status()["turn"] == 2


def test_a_rest_ends_when_a_held_order_becomes_the_gms_matter(club):
    club.start()
    club.ask("Ada", "DESTINATION N\nACTION control", subject="My move")
    rest_until(club, hours=24)
    assert len(club.sent("GM")) == 1
    club.tick(minutes=1)
    assert "APPROVE 1" in club.latest("GM").text


def test_a_rest_ends_with_a_mail_and_with_a_command(club):
    club.start()
    rest_until(club, hours=1)
    assert "25" in club.ask("Ada", "GOLD +5").text
    rest_until(club, hours=1)
    with open_locked(club.home, club.now):
        Campaign.update(ends_at=club.now).execute()
    club.tick(minutes=1)
    assert "last" in club.latest("Ben").text


def test_a_restored_club_does_not_go_on_resting(club, tmp_path):
    club.start()
    rest_until(club, hours=1)
    back_up(club.home, tmp_path / "club.zip")
    restore(tmp_path / "again", tmp_path / "club.zip", club.now)
    again = Club(tmp_path / "again", now=club.now)
    again.tick()
    assert "RESUME" in again.latest("GM").text
