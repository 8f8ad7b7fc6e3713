"""A warband's log of the turn: after its player's map, once, and in nothing that another player gets."""

from email import message_from_bytes, policy

import pypdfium2
import pytest

from pbm import shipped
from pbm.render.pdf import make_pdf
from tests.support.documents import page_text, text_of
from tests.support.harness import GM

PLACES = {"ludus": [{"camp": 30, "base": 6}] * 2, "territories": [{"start": "B5"}, {"start": "F5"}]}
ENTRIES = {"Ada": "Corrected by the GM +437", "Ben": "Corrected by the GM +581"}


def start(club, game):
    """Ada has a roster, and Ben's warband is on paper."""
    club.write("campaigns/autumn/rosters/Ada.txt", "HERO Hans, Captain: sword\nGROUP Lads, 2 Warriors: club")
    players = [{"name": "Ada"}, {"name": "Ben", "rating": 90}]
    club.start(
        [{"type": "reiklanders", "gold": 50, **one, **at} for one, at in zip(players, PLACES[game], strict=True)],
        game=game,
    )
    club.do("SET Ada gold +437\nSET Ben gold +581")
    assert club.tick() == []


def holding(mail, text):
    return [name for name, file in mail.files.items() if name.endswith(".pdf") and text in text_of(file)]


@pytest.mark.parametrize("game", PLACES)
@pytest.mark.parametrize("is_last", [False, True])
def test_it_follows_the_players_own_map_and_is_nowhere_else(club, game, is_last):
    start(club, game)
    club.do("END" if is_last else "RESOLVE")
    assert club.tick() == []
    for player, rival in (("Ada", "Ben"), ("Ben", "Ada")):
        results = next(mail for mail in reversed(club.sent(player)) if "gazette.pdf" in mail.files)
        pdfs = {name for name in results.files if name.endswith(".pdf")} - {"chronicle.pdf"}
        assert pdfs == {f"map-{player}.pdf", f"roster-{player}.pdf", "gazette.pdf"}
        assert holding(results, ENTRIES[player]) == holding(results, "Gold ledger") == [f"map-{player}.pdf"]
        assert not any(holding(mail, ENTRIES[rival]) for mail in club.sent(player))
        assert "Your dice and ledger follow the map in its PDF." in results.text


@pytest.mark.parametrize("game", PLACES)
def test_roster_brings_the_log_so_far(club, game):
    start(club, game)
    own, all_of_them = club.ask("Ben", "ROSTER"), club.ask(GM, "ROSTER")
    assert (holding(own, ENTRIES["Ben"]), holding(own, ENTRIES["Ada"])) == (["log-Ben.pdf"], [])
    assert [holding(all_of_them, entry) for entry in ENTRIES.values()] == [["log.pdf"], ["log.pdf"]]


@pytest.mark.no_copy
def test_it_is_an_upright_page_of_its_own_after_a_clubs_own_map_page_too(club):
    club.write("templates/ludus/pdf/map.html", '{% extends "pdf/base.html" %}{% block body %}Our map{% endblock %}')
    start(club, "ludus")
    club.do("RESOLVE")
    assert club.tick() == []
    chart, log = pypdfium2.PdfDocument(make_pdf(club.latest("Ada").files["map-Ada.pdf"].decode(), [shipped.TEMPLATES]))
    assert "Our map" in page_text(chart) and "Gold ledger" not in page_text(chart)
    assert ENTRIES["Ada"] in page_text(log) and log.get_height() > log.get_width()


def test_a_map_that_is_asked_for_as_the_turn_closes_does_not_replace_it(club):
    start(club, "ludus")
    club.post(GM, "RESOLVE")
    club.post("Ada", "MAP")
    assert club.tick() == []
    raw = max(club.home.glob("mail/sent/new/*"), key=lambda path: path.read_bytes().count(b"map-Ada.pdf")).read_bytes()
    files = [part.get_content() for part in message_from_bytes(raw, policy=policy.default).iter_attachments()]
    assert sum(ENTRIES["Ada"] in text_of(file) for file in files if isinstance(file, bytes)) == 1
    assert raw.count(b'filename="map-Ada.pdf"') == 2
