"""The rules of Ludus, as the text cases in cases/."""

from pathlib import Path

import pytest

from tests.support.harness import NAME
from tests.support.text_cases import read_cases, run_case

# A Tent on the quiet 3 changes nothing, and a good warband lives in camp 30 for free.
PLAYER = {"type": "reiklanders", "gold": 50, "rating": 100, "heroes": 5, "camp": 30, "base": 6}
BORDERS = "30-N 9-E 2-S 1-W N-4 N-23 E-17 E-23 S-10 W-6 23-38 10-12 E-29 S-8 30-1 17-37 37-40"


def small_map():
    borders = [border.split("-") for border in BORDERS.split()]
    places = dict.fromkeys(place for border in borders for place in border)
    rows = [
        f"{place},{n % 4},{n // 4},{' '.join(a if b == place else b for a, b in borders if place in (a, b))}"
        for n, place in enumerate(places)
    ]
    return "\n".join(["id,x,y,neighbours", *rows])


@pytest.mark.parametrize("lines", read_cases(Path(__file__).parent / "cases"))
def test_case(club, lines):
    club.write(f"campaigns/{NAME}/map.csv", small_map())
    run_case(club, lines, "ludus", PLAYER)
