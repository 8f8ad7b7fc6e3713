"""The rulebook's small tables, and the page that lists its rules."""

import re
from collections import Counter
from pathlib import Path

import pytest

from pbm.games.ludus.figures import SHIPPED, base_found
from pbm.games.mordheim.tables.rulebook import SHIPPED_TYPES
from tests.games.ludus.table import ON_PAPER, Table

HERE = Path(__file__).parent


def test_l7_there_are_46_sections():
    kinds = Counter(section.kind for section in SHIPPED.sections.values())
    assert kinds == {"entrance": 6, "camp": 4, "district": 36}
    assert Table(ON_PAPER, ON_PAPER).state.board.places.keys() == SHIPPED.sections.keys()


def test_l12_weather():
    assert [SHIPPED.weather_rolled(roll) for roll in range(2, 13)] == [
        "storm",
        *["wind"] * 2,
        *["clear"] * 5,
        "fog",
        "fog",
        "heat",
    ]


def test_l41_bases():
    assert [base_found(roll, "30") for roll in (2, 3, 4, 5, 7, 8, 10, 12)] == (
        ["tavern", "house", "house", "tent", "tent", "ruins", "ruins", "tunnel"]
    )
    assert [base_found(11, camp) for camp in ("1", "2", "9", "30")] == [
        "cemetery",
        "watchtower",
        "watchtower",
        "shrine",
    ]


@pytest.mark.usefixtures("quiet_dice")
def test_l54_l56_scenarios_of_the_tower_the_giant_and_the_caravan():
    assert [SHIPPED.sections[section].scenario for section in ("29", "40")] == [15, 24]
    assert [Table().meet(event).state.turn.battles[0].scenario.choices for event in (14, 33)] == [(14,), (22,)]


def test_the_games_page_has_every_rule_with_a_test_that_exists():
    rows = re.findall(
        r"^\| L(\d+) \|.*\| (.+) \|$", (HERE.parents[2] / "docs/ludus.md").read_text("utf-8"), re.MULTILINE
    )
    files = [*HERE.rglob("test_*.py"), *HERE.glob("cases/*"), *HERE.parent.glob("mordheim/*/test_*.py")]
    names = [name for path in files for name in re.findall(r"^(?:def test_|== )(.*)", path.read_text("utf-8"), re.M)]
    assert [int(number) for number, _ in rows] == list(range(1, 63))
    assert [test for _, test in rows if not any(test.strip("`") in name for name in names)] == []


def test_the_rulebook_has_37_warbands_22_of_them_good_and_34_events():
    assert len(SHIPPED_TYPES) == 37
    assert sum(kind.alignment == "good" for kind in SHIPPED_TYPES.values()) == 22
    assert len(SHIPPED.events) == 34
