"""Orders that a text may mean though no pattern fits: each name in every order that takes it, and each bare order."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise, product

from pbm.engine.sentences.lexicon import SLOT, Lexicon, Row
from pbm.engine.sentences.matching import Match, domain_of
from pbm.engine.sentences.names import Mention
from pbm.engine.sentences.scanning import Scan

_FARTHEST = 15
_MOST_LISTED, _MOST_BETWEEN_LISTED = 4, 2


def guesses(scan: Scan, words: Collection[str]) -> Iterator[Match]:
    """For these order words. An order's other slots are filled by the nearest name on either side."""
    named: dict[str, list[Mention]] = defaultdict(list)
    for mention in sorted(scan.faint_too):
        named[mention.domain].append(mention)
    for row, optional in _forms(scan.lexicon).items():
        if row.words[0] not in words:
            continue
        slots = slots_of(row.meaning)
        if optional.issuperset(slots):
            yield from (Match(row, (passage[0], passage[-1]), {}, 0, 0) for passage in scan.passages)
        for main in named[domain_of(slots[0])] if slots else ():
            choices = (
                [*_nearest(scan, named[domain_of(slot)], main), *[None] * (slot in optional)] for slot in slots[1:]
            )
            for others in product(*choices):
                filled = {slot: one for slot, one in zip(slots, (main, *others), strict=True) if one}
                taken = sorted(at for one in filled.values() for at in range(one.start, one.end))
                if len(set(taken)) == len(taken):
                    yield Match(row, tuple(taken), filled, 0, 0)


@lru_cache(maxsize=1024)
def slots_of(template: str) -> tuple[str, ...]:
    """Those that a name in the text fills. The first says what the order is about, so numbers come last."""
    slots = [slot for slot, sign, _ in SLOT.findall(template) if sign != "*" and slot != "me"]
    return tuple(sorted(slots, key=lambda slot: (domain_of(slot) == "number", f"[{{{slot}}}" in template)))


def _nearest(scan: Scan, mentions: Sequence[Mention], main: Mention) -> Iterator[Mention]:
    """On either side, with those that stand in a list with it or overlap it."""
    before, after = (bisect_left(mentions, at, key=lambda one: one.start) for at in (main.start, main.end))
    most = 1 if mentions and mentions[0].domain == "number" else _MOST_LISTED
    sides = (mentions[max(0, before - most) : before][::-1], mentions[after : after + most])
    for one in (one for side in sides for one in _listed(side)):
        gap = _gap(one, main)
        is_in_sentence = scan.words[one.start].sentence == scan.words[main.start].sentence
        # A "one" may be a mere article.
        counts = is_in_sentence and one.ids != ("0",) and (one.ids != ("1",) or gap <= 3)
        if gap <= _FARTHEST and (one.domain != "number" or counts):
            yield one


def _gap(one: Mention, other: Mention) -> int:
    """In words, whichever comes first."""
    return max(one.start - other.end, other.start - one.end)


def _listed(mentions: Sequence[Mention]) -> Iterator[Mention]:
    yield from mentions[:1]
    for last, one in pairwise(mentions):
        if _gap(one, last) > _MOST_BETWEEN_LISTED:
            return
        yield one


@lru_cache(maxsize=32)
def _forms(lexicon: Lexicon) -> Mapping[Row, frozenset[str]]:
    """A row for each order that the patterns give, with the slots that some pattern leaves empty."""
    optional: dict[str, set[str]] = defaultdict(set)
    for row in lexicon.rows:
        if row.kind in ("order", "hint"):
            needed = {slot for element in row.elements if not element.phrases for slot in element.slots}
            for template in row.templates:
                if "^}" not in template and "2}" not in template:
                    optional[template] |= set(slots_of(template)) - needed
    return {Row("guess", template, ()): frozenset(slots) for template, slots in optional.items()}
