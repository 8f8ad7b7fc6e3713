"""What the site says, and how the worker keeps it up to date."""

import json
import re
import shutil
import zipfile
from html import unescape
from urllib.parse import unquote

import pytest

from pbm.engine.notes import CommandError
from pbm.worker.commands.site import publish_site
from tests.support.documents import visible
from tests.support.harness import GM, MOVE, THREE_PLAYERS
from tests.support.leftover_english import NOT_PROSE, english_only, words
from tests.support.paths import CHECKOUT
from tests.support.plugins import installed
from tests.support.sites import ROSTER, SETTLERS, WRITERS, end_turn, folder_of, published, text_of_page

GAMES = {"ludus": THREE_PLAYERS, "territories": SETTLERS, "dream-masters": WRITERS}


@pytest.fixture(autouse=True)
def no_drawing(monkeypatch):
    monkeypatch.setattr("pbm.render.maps.draw_linked_map", lambda view, names, artwork: "")


def pages_of(club):
    return {name: content.decode() for name, content in published(club).items() if name.endswith(".html")}


def test_a_turns_page_tells_its_battle_and_who_then_held_what(club):
    club.start().battle().do("WINNER Ben")
    end_turn(club, 1)
    club.do("SET Ben footholds N 0")
    end_turn(club)
    published(club)
    first = text_of_page(club, "turn-01.html")
    assert "North Gate (N) Held by: Ben 5 gc from each warband that passes." in first
    assert "North Gate (N) Ada against Ben Won by Ben." in first
    assert "North Gate (N) Nobody holds it." in text_of_page(club, "turn-02.html")
    assert "Turn 1 Steel rings at North Gate (N): Ben prevails" in text_of_page(club, "gazettes.html")
    assert "Turn 1 · North Gate (N) A battle (Ada and Ben)" in text_of_page(club, "player-ben.html")


def test_the_gazettes_break_a_tie_for_the_lead_as_the_standings_do(club):
    club.start(SETTLERS, game="territories")
    # Each ends on 2 points, and Ada scored both of hers in the last round.
    club.do("SET Ada territories A1 B1\nSET Ben points +1")
    end_turn(club)
    published(club)
    standings = text_of_page(club, "turn-01.html").rpartition("Standings")[2]
    assert "1 Ada Reiklanders 100 2 2 2 Ben Reiklanders 100 1 2 " in standings
    assert "In the lead: Ada." in text_of_page(club, "gazettes.html")


def test_a_warbands_page_has_its_roster_and_its_dead(club):
    club.write("campaigns/autumn/rosters/Ada.txt", ROSTER)
    club.start().battle().do("ROLL injury Ada Otto 11")
    club.do("WINNER Ben\nOUT Otto", "Ada")
    club.do("WINNER Ben", "Ben")
    end_turn(club, 1)
    published(club)
    living, dead = text_of_page(club, "player-ada.html").split("The dead")
    assert "Hans Mercenary Captain · leader" in living
    assert "3 × The Lads" in living
    assert "Otto" not in living
    assert re.search("† Otto Champion · .* Turn 1", dead)
    assert "does not keep this warband's roster" in text_of_page(club, "player-ben.html")


@pytest.mark.slow
@pytest.mark.parametrize("language", ["it", "pl"])
@pytest.mark.parametrize("game", GAMES)
def test_it_is_in_the_campaigns_language_and_every_link_stays_within_it(club, game, language):
    club.start(GAMES[game], f'language = "{language}"\nturns = 2', game)
    end_turn(club)
    pages = pages_of(club)
    for name, page in pages.items():
        assert f'<html lang="{language}">' in page
        targets = {unquote(unescape(link).partition("#")[0]) for link in re.findall(r'(?:href|src)="(.*?)"', page)}
        assert [link for link in targets - {"", "data:,"} if not (folder_of(club) / link).is_file()] == [], name
        prose = visible(re.sub(r"<script.*?</script>", "", page, flags=re.DOTALL))
        assert words(NOT_PROSE.sub(" ", prose)) & english_only(language) <= {"autumn", "cat"}, name


@pytest.mark.parametrize("game", GAMES)
def test_names_stay_text(club, game):
    odd = "<i x='\">&../Żo"
    band = {} if game == "dream-masters" else {"warband": "</script><i x>"}
    club.start([{**GAMES[game][0], "name": odd, "email": "ada@players.example", **band}, *GAMES[game][1:]], game=game)
    end_turn(club)
    pages = pages_of(club)
    assert [name for name, page in pages.items() if "<i x" in page] == []
    assert odd in text_of_page(club, "player-i-x-zo.html")


def test_a_campaign_in_its_set_up_has_a_site(club):
    club.start([{"name": "Ada"}, {"name": "Ben"}])
    assert "turn-00.html" not in published(club)
    assert "Set-up" in text_of_page(club, "index.html")


def test_a_campaign_that_has_not_started_is_refused(club):
    club.prepare()
    with pytest.raises(CommandError) as refused:
        publish_site(club.home, "autumn")
    assert refused.value.reasons[0].kind == "campaign_not_started"


def test_a_game_with_no_views_for_it_gets_its_standings_turn_by_turn(club, tmp_path, monkeypatch):
    with installed(CHECKOUT / "examples" / "lowest-bid", tmp_path, monkeypatch):
        club.start([{"name": "Ada"}, {"name": "Ben"}], "turns = 3", "lowest-bid")
        for player, prize in (("Ada", 2), ("Ben", 5)):
            club.do("BID 1", player)
            club.do(f"ROLL prize {prize}")
            end_turn(club)
        before = published(club)
        club.do("BID 4", "Ada")
        assert published(club) == before
    assert "Ada 2 Ben 0" in text_of_page(club, "turn-01.html")
    assert "Ben 5 Ada 2" in text_of_page(club, "turn-02.html")
    assert "Time allowed (bid): 3 days." in text_of_page(club, "guide.html")


@pytest.mark.slow
@pytest.mark.parametrize("stored", sorted((CHECKOUT / "tests/releases").glob("[rs]*.zip")), ids=lambda path: path.stem)
def test_a_club_that_an_earlier_version_stored_gets_a_page_for_each_past_turn(club, stored):
    zipfile.ZipFile(stored).extractall(club.home)
    for status in json.loads(stored.with_suffix(".json").read_text())["statuses"]:
        folder = publish_site(club.home, status["campaign"]).parent
        assert len(list(folder.glob("turn-*.html"))) == max(0, status["turn"] - (status["phase"] != "finished"))


def test_the_worker_writes_no_site_that_nobody_asked_for(club):
    end_turn(club.start())
    assert not folder_of(club).exists()


def test_after_a_turn_the_worker_redraws_only_what_changed(club):
    end_turn(club.start())
    end_turn(club)
    published(club)
    for name in ("turn-01.html", "guide.html", "index.html"):
        (folder_of(club) / name).write_text("kept")
    club.ask("Ada", MOVE)
    assert text_of_page(club, "index.html") == "kept"
    end_turn(club)
    assert [text_of_page(club, name) for name in ("turn-01.html", "guide.html")] == ["kept", "kept"]
    refreshed = {path.name: path.read_bytes() for path in folder_of(club).glob("*.html")}
    afresh = published(club)
    assert {name for name in refreshed if refreshed[name] != afresh[name]} == {"turn-01.html", "guide.html"}
    assert "turn-03.html" in refreshed


def test_a_correction_a_departure_and_a_rewind_reach_the_site(club):
    end_turn(club.start())
    end_turn(club)
    published(club)
    club.write("outputs/autumn/site/CNAME", "club.example")
    club.do("SET Ada rating 987\nREMOVE Cat")
    club.tick()
    assert "987" in text_of_page(club, "player-ada.html")
    assert not (folder_of(club) / "player-cat.html").exists()
    club.do("REWIND 2 CONFIRM")
    club.tick()
    assert [path.name for path in folder_of(club).glob("turn-*")] == ["turn-01.html"]
    assert "Turn 2" not in text_of_page(club, "dice.html")
    assert (folder_of(club) / "CNAME").exists()


def test_a_site_that_fails_stops_no_mail_and_is_tried_again(club):
    published(club.start())
    club.write("templates/site/turn.html", "{{ nonsense }}")
    club.do("RESOLVE")
    assert [fault.kind for fault in club.tick()] == ["trouble_site"]
    assert "turn 2" in club.latest("Ada").subject.lower()
    club.tick()
    club.tick()
    assert sum("web site of autumn could not" in mail.text for mail in club.sent(GM)) == 1
    shutil.rmtree(club.home / "templates")
    assert club.tick() == []
    assert (folder_of(club) / "turn-01.html").exists()
    assert club.status()["troubles"] == []
