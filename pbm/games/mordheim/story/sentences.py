"""The sentences of a story: which are kept, and how they account for the purse."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from pbm.engine.notes import Note, note
from pbm.games.mordheim.warband.warband import LedgerEntry
from pbm.games.storytelling import PhraseVariants

# The rules know no language, so length is an estimate in words. The purse comes on top.
_MOST_WORDS, _WORDS_IN_A_SENTENCE, _WORDS_IN_AN_ITEM = 70, 9, 4
_SAME_CAUSE = {"hireling": "recruit"}


class Weight(IntEnum):
    """How much a sentence matters. A vital one is told however long the story is."""

    MINOR = 0
    MAJOR = 1
    VITAL = 2


@dataclass(frozen=True, eq=False)
class Sentence:
    """It tells of `gold`, negative if it was lost, that the ledger has under `cause`."""

    what: Note
    weight: Weight = Weight.VITAL
    cause: str = ""
    gold: int = 0

    @property
    def words(self) -> int:
        more_items = sum(len(value) - 1 for value in self.what.values.values() if isinstance(value, list))
        return _WORDS_IN_A_SENTENCE + _WORDS_IN_AN_ITEM * more_items


def shortened(sentences: Sequence[Sentence]) -> list[Sentence]:
    """While the story is too long, the last of the sentences that matter least is left out."""
    kept, words = list(sentences), sum(one.words for one in sentences)
    for one in sorted(sentences, key=lambda one: (one.weight, -sentences.index(one))):
        if words <= _MOST_WORDS or one.weight == Weight.VITAL:
            break
        kept.remove(one)
        words -= one.words
    return kept


def purse(
    variants: PhraseVariants, opening: int, ledger: Sequence[LedgerEntry], told: Sequence[Sentence]
) -> list[Note]:
    """Every sum that the story has not `told` yet, by its cause, and then the balance."""
    if not ledger:
        return []
    untold: Counter[tuple[str, bool]] = Counter()
    for entry in ledger:
        untold[_cause(entry), entry.amount > 0] += entry.amount
    for one in told:
        untold[one.cause, one.gold > 0] -= one.gold
    sums = [(gold, note(f"story_gold_{cause}", gold=abs(gold))) for (cause, _), gold in untold.items()]
    gains, costs = [what for gold, what in sums if gold > 0], [what for gold, what in sums if gold < 0]
    said = []
    if gains and costs:
        said.append(note("story_gains_and_costs", gains=gains, costs=costs))
    elif gains:
        said.append(note("story_gains", gains=gains))
    elif costs:
        said.append(variants.pick("costs", costs=costs))
    closing = opening + sum(entry.amount for entry in ledger)
    if closing == opening:
        return [*said, note("story_purse_is_level", after=closing)]
    return [
        *said,
        variants.pick("purse_grows" if closing > opening else "purse_shrinks", before=opening, after=closing),
    ]


def _cause(entry: LedgerEntry) -> str:
    """A find is entered under the name of its location."""
    kind = entry.why.kind
    cause = kind.removeprefix("ledger_") if kind.startswith("ledger_") else "find"
    return _SAME_CAUSE.get(cause, cause)
