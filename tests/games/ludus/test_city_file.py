"""A club's own tables, in city.toml."""

import pytest

from pbm.engine.setup import PLAYERS_FILE, Row, Setup, Upload
from pbm.games.ludus.figures import CITY_FILE, DATA
from pbm.games.ludus.game import Ludus
from tests.support.harness import NAME

EXAMPLE = (DATA / CITY_FILE).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "row", "kind"),
    [
        ("\nwinner_prize = -1", 2, "figure_wrong"),
        ("winner_prize = 1\n[sections.2\n", 2, "toml_syntax"),
        ("[sections.6]\ntext = 'x'\nkind = 'camp'", 3, "figure_wrong"),
        ("\n[sections.99]\ntext = 'x'", 2, "figure_wrong"),
        ("\n\n[sections.2]\nfee.good = 7", 3, "figure_needs_text"),
        ("[weather.clear]\non = [6]", 1, "weather_rolls_wrong"),
        ("[events.11]\ntext = 'x'\nhireling = 'nobody'", 3, "figure_wrong"),
        ("[bases.tent]\ntext = 'x'\noutcomes = [{ on = [1] }]", 3, "figure_wrong"),
    ],
)
def test_a_fault_is_named_by_its_row(text, row, kind):
    setup = Setup({PLAYERS_FILE: [Row(2, {"name": "Ada"})]}, files={CITY_FILE: Upload(CITY_FILE, text)})
    assert [(fault.row, fault.what.kind) for fault in Ludus().check(setup)] == [(row, kind)]


def test_a_turn_is_played_by_the_example(club):
    club.write(f"campaigns/{NAME}/{CITY_FILE}", EXAMPLE.replace("per_section = 10", "per_section = 25"))
    paper = {"type": "skaven", "gold": 100, "rating": 100, "camp": 2, "base": 3}
    club.start([{"name": "Ada", **paper}, {"name": "Ben", **paper}])
    for line in ("ROLL event 12", "ROLL weather 5", "ROLL base-effect Ada 3", "ROLL base-effect Ben 3"):
        club.do(line)
    for player in ("Ada", "Ben"):
        club.ask(player, "DESTINATION E\nACTION control")
    club.do("RESOLVE")
    club.tick()
    assert any("Bells" in mail.text and "Nobody can hide." in mail.text for mail in club.sent())
    club.do("WINNER Ada")
    club.tick()
    players = club.status()["players"]
    assert [(one["gold"], one["points"]) for one in players.values()] == [(100 + 10 - 10, 125), (100 - 10, 100)]
    assert any("Rain. Blackpowder weapons misfire" in mail.text for mail in club.sent())
