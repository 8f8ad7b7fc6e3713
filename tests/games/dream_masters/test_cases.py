"""The rules of Dream Masters, as the text cases in cases/.

They use cards.csv. The quiet dice pick the third card of a pile: the Shadow for Nemesis, and a Balm for each hand.
"""

from pathlib import Path

import pytest

from tests.support.harness import NAME
from tests.support.text_cases import read_cases, run_case

HERE = Path(__file__).parent


@pytest.mark.parametrize("lines", read_cases(HERE / "cases"))
def test_case(club, lines):
    club.write(f"campaigns/{NAME}/cards.csv", (HERE / "cards.csv").read_bytes())
    run_case(club, lines, "dream-masters")
