"""The rules of the territory campaign, as the text cases in cases/, on the grid of conftest.py."""

from pathlib import Path

import pytest

from tests.support.text_cases import read_cases, run_case

PLAYER = {"type": "reiklanders", "gold": 0, "rating": 100}


@pytest.mark.parametrize("lines", read_cases(Path(__file__).parent / "cases"))
def test_case(grid_club, lines):
    run_case(grid_club, lines, "territories", PLAYER)
