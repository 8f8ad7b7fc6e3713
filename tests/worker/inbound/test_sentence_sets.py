"""The reader keeps its reach on the mails that it was tuned on, and never acts on one wrongly."""

from statistics import quantiles

import pytest

from tests.support.harness import Club
from tests.support.sentence_sets import SETS, Score, mails_by_situation, score


@pytest.mark.slow
@pytest.mark.parametrize(("name", "right", "silent"), [("tuning", 0.85, 0.9)])
def test_the_reach(tmp_path, html_for_pdf, quiet_dice, name, right, silent):
    total = Score()
    for (situation, language), mails in mails_by_situation(SETS / f"{name}.jsonl").items():
        score(Club(tmp_path / situation / language), situation, language, mails, total)
    counts = total.counts
    print(
        f"\n{name}: {dict(counts)}; slowest but one in twenty: {sorted(total.seconds)[len(total.seconds) * 19 // 20]:.3f} s"
    )
    assert counts["wrongly_acted"] == 0
    assert counts["right"] >= right * counts["orders"]
    assert counts["silent"] >= silent * counts["others"]
