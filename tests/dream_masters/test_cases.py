"""The rules of Dream Masters, as the text cases in cases/.

They use cards.csv. The quiet dice pick the third card of a pile: the Shadow for Nemesis, and a Balm for each hand.
"""

from pathlib import Path

import pytest

from tests.harness import NAME
from tests.text_cases import read_cases, run_case

HERE = Path(__file__).parent
CASES = read_cases(HERE / "cases")
# Each case takes half a second through the worker, so those of turns.txt wait for `make test-slow`.
SLOW = (HERE / "cases/turns.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (f"== {name}\n" in SLOW)) for name in CASES]
)
def test_case(club, name):
    club.write(f"campaigns/{NAME}/cards.csv", (HERE / "cards.csv").read_bytes())
    run_case(club, CASES[name], "dream-masters")
