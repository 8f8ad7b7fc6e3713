"""A club stored in each format opens whole, sends what it had queued, and plays on."""

import json
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from pbm.store.migrations import MIGRATIONS
from pbm.worker.commands.export import export
from pbm.worker.commands.scaffold import write_campaign

HERE = Path(__file__).parent


def test_every_schema_version_has_a_stored_club():
    assert {f"schema-{version}" for version in range(1, len(MIGRATIONS) + 1)} <= {p.stem for p in HERE.glob("*.zip")}


@pytest.mark.parametrize("archive", sorted(HERE.glob("*.zip")), ids=lambda path: path.stem)
def test_it_opens_and_plays_on(club, archive):
    zipfile.ZipFile(archive).extractall(club.home)
    stored = json.loads(archive.with_suffix(".json").read_text())
    club.now = datetime.fromisoformat(stored["now"])
    for then in stored["statuses"]:
        now = club.status(then["campaign"])
        for key in ("turn", "phase", "deadline", "waiting_for", "battles", "unsent"):
            assert now.get(key) == then.get(key)
        assert all(now["players"][name].items() >= fields.items() for name, fields in then["players"].items())

    assert club.tick() == []
    assert "Your report" in club.ask("Ada", "WINNER Ada").text
    for then in stored["statuses"]:
        name = then["campaign"]
        export(club.home, name)
        club.do("REWIND 1 CONFIRM\nEND", name=name)
        assert club.status(name)["phase"] == "finished"
    assert club.tick() == []


def test_a_clubs_page_may_build_on_the_parts_that_earlier_pages_had(club):
    club.write(
        "templates/territories/pdf/roster.html",
        """{% extends "pdf/base_round.html" %}{% block title %}Our own sheet{% endblock %}{% block body %}
        {% with bands = [view.band] %}{% include "pdf/warbands.html" %}{% endwith %}{% endblock %}""",
    )
    write_campaign(club.home, "autumn", "territories", players=2, for_bots=True)
    player = club.open().status()["waiting_for"][0]
    assert b"Our own sheet" in club.ask(player, "ROSTER").files[f"roster-{player}.pdf"]
