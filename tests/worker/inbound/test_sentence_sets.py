"""The reader keeps its reach on mails that it was tuned on and on others, and never acts on one wrongly."""

from statistics import quantiles

import pytest

from tests.support.harness import Club
from tests.support.sentence_sets import SETS, Score, mails_by_situation, score


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tuning", "held_out", "second_held_out"])
def test_the_reach(tmp_path, html_for_pdf, quiet_dice, name):
    total = Score()
    for (situation, language), mails in mails_by_situation(SETS / f"{name}.jsonl").items():
        score(Club(tmp_path / situation / language), situation, language, mails, total)
    counts = total.counts
    median, *_, slow = quantiles(total.seconds, n=20)[9:]
    print(f"\n{name}: {dict(counts)}; median {median * 1000:.0f} ms, 95th percentile {slow * 1000:.0f} ms")
    assert counts["wrongly_acted"] == 0
    assert counts["right"] >= 0.95 * counts["orders"]
    assert counts["silent"] >= 0.9 * counts["others"]
