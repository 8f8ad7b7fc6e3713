"""A club stored in each format opens whole, sends what it had queued, and plays on."""

import json
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from pbm.store.migrations import MIGRATIONS
from pbm.worker.commands.export import export
from pbm.worker.commands.scaffold import write_campaign
from tests.releases.freeze import let_bots_play
from tests.support.harness import GM
from tests.support.links import links, tap

HERE = Path(__file__).parent


def test_every_earlier_schema_version_has_a_stored_club():
    assert {f"schema-{version}" for version in range(1, len(MIGRATIONS))} <= {p.stem for p in HERE.glob("*.zip")}


def unpack(name, club):
    """Returns what the pbm that stored it said of it."""
    zipfile.ZipFile(HERE / f"{name}.zip").extractall(club.home)
    stored = json.loads((HERE / f"{name}.json").read_text())
    club.now = datetime.fromisoformat(stored["now"])
    return stored


def assert_it_stands_as_it_did(club, stored):
    for then in stored["statuses"]:
        now = club.status(then["campaign"])
        for key in ("turn", "phase", "deadline", "waiting_for", "unsent"):
            assert now.get(key) == then.get(key)
        battles = zip(now.get("battles", []), then.get("battles", []), strict=True)
        assert all(battle.items() >= fields.items() for battle, fields in battles)
        assert all(now["players"][name].items() >= fields.items() for name, fields in then["players"].items())


@pytest.mark.parametrize("name", sorted(path.stem for path in HERE.glob("schema-*.zip")))
def test_it_opens_and_plays_on(club, name):
    stored = unpack(name, club)
    assert_it_stands_as_it_did(club, stored)
    assert club.tick() == []
    assert "Your report" in club.ask("Ada", "WINNER Ada").text
    for then in stored["statuses"]:
        name = then["campaign"]
        export(club.home, name)
        club.do("REWIND 1 CONFIRM\nEND", name=name)
        assert club.status(name)["phase"] == "finished"
    assert club.tick() == []


def test_mail_that_the_first_release_queued_in_mid_turn_leaves_as_it_would_have_and_is_answered(club):
    stored = unpack("release-1", club)
    assert_it_stands_as_it_did(club, stored)
    assert club.tick() == []
    # A reader's mail keeps its order within each campaign.
    rows = {own_id: (seat, at) for own_id, seat, at in club.query("SELECT message_id, seat_id, id FROM outgoing")}
    places = [rows[mail.message["Message-ID"]] for mail in club.all_sent()]
    assert sorted(places, key=lambda place: place[0]) == sorted(places)
    sent = sorted(club.all_sent(), key=lambda mail: (mail.to, rows[mail.message["Message-ID"]][1]))
    for mail, then in zip(sent, sorted(stored["queued"], key=lambda one: one["to"]), strict=True):
        types = [part.get_content_type() for part in mail.message.walk()]
        assert (mail.to, sorted(mail.files), sorted(links(mail))) == (then["to"], then["files"], then["links"])
        assert ("text/calendar" in types, "image/jpeg" in types) == (then["calendar"], then["picture"])

    # Ada's move stands, Ben's was refused, Cat's is held, and Dan has asked to join.
    tap(club, club.sent("Cat")[0], "CONFIRM 1")
    club.ask("Ben", "DESTINATION N\nACTION control", to=club.sent("Ben")[0])
    tap(club, club.sent(GM)[0], "APPROVE Dan")
    club.do("RESOLVE")
    status = club.status()
    assert [(battle["place"], battle["players"]) for battle in status["battles"]] == [("N", ["Ada", "Ben"])]
    assert list(status["players"]) == ["Ada", "Ben", "Cat", "Dan"]
    for then in stored["statuses"][:3]:
        let_bots_play(club, then["campaign"], rounds=4)
        assert club.status(then["campaign"])["turn"] > then["turn"]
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


def test_a_turn_that_the_first_release_opened_ends_in_a_story(club):
    unpack("release-1", club)
    assert club.tick() == []
    club.do("SET Ada gold 50\nRESOLVE\nRESOLVE", name="ludus")
    assert club.tick() == []
    results = [mail.text for mail in club.all_sent() if "[ludus 4.1" in mail.subject and "ada@" in mail.to]
    # She had 36 gc when the release stored the club.
    assert len(results) == 1
    assert "No move came from you, so the warband stays in camp." in results[0]
    assert "14 gc by the GM's correction" in results[0]
