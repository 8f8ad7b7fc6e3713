"""The rules of Dream Masters, as the text cases in cases/.

They use cards.csv. The quiet dice pick the third card of a pile: the Shadow for Nemesis, and a Balm for each hand.
"""

from pathlib import Path

import pytest

from tests.harness import NAME
from tests.text_cases import read_cases, run_case

HERE = Path(__file__).parent
CASES = read_cases(HERE / "cases")


@pytest.mark.parametrize("name", CASES)
def test_case(club, name):
    club.write(f"campaigns/{NAME}/cards.csv", (HERE / "cards.csv").read_bytes())
    run_case(club, CASES[name], "dream-masters")
