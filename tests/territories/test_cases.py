"""The rules of the territory campaign, as the text cases in cases/, on the grid of conftest.py."""

from pathlib import Path

import pytest

from tests.text_cases import read_cases, run_case

CASES = read_cases(Path(__file__).parent / "cases")
SLOW_CASES = read_cases(Path(__file__).parent / "cases" / "slow")
PLAYER = {"type": "reiklanders", "gold": 0, "rating": 100}


@pytest.mark.parametrize("name", [*CASES, *(pytest.param(name, marks=pytest.mark.slow) for name in SLOW_CASES)])
def test_case(grid_club, name):
    run_case(grid_club, (CASES | SLOW_CASES)[name], "territories", PLAYER)
