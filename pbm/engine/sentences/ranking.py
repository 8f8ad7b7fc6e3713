"""From the matches of one group of orders to its legal readings, the best first."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, product

from pbm.engine.orders import Order
from pbm.engine.parsing.order_text import parse_line
from pbm.engine.sentences.lexicon import SLOT
from pbm.engine.sentences.matching import Match
from pbm.engine.sentences.situation import Reading, Situation

MOST_READINGS = 3
_MOST_TRIED = 12
_HOPELESS = -350
_MOST_BEHIND = 150
# A part in square brackets is left out where a slot in it is empty.
_OPTIONAL = re.compile(r"\[(.*?)\]")


@dataclass(frozen=True)
class Candidate:
    """One order, in each of the `versions` that its names allow. Of two for one word, the higher `rank` is meant."""

    versions: tuple[Order, ...]
    rank: tuple[int, int]
    """How many second thoughts came before it, and its score."""
    match: Match | None = None
    is_plain: bool = True

    @property
    def word(self) -> str:
        return self.versions[0].word


def lines_of(match: Match, template: str, situation: Situation) -> tuple[str, ...]:
    """One order of the match's meaning, in each version that its names allow."""
    slots = sorted({slot for slot, _, _ in SLOT.findall(template)})
    choices = product(*(_values(match, slot, situation) for slot in slots))
    return tuple(_fill(template, dict(zip(slots, ids, strict=True)), match) for ids in choices)


def versions_of(match: Match, template: str, situation: Situation, line: str) -> tuple[Order, ...]:
    """Those of `lines_of` that the speaker could write."""
    parsed = (parse_line(text, situation.grammar) for text in lines_of(match, template, situation))
    versions = [one[0].model_copy(update={"line": line}) for one in parsed if isinstance(one, list) and one]
    if versions and situation.grammar.specs[versions[0].word].relative:
        versions = [situation.grammar.refine(one) or one for one in versions]
    return tuple(versions)


def _values(match: Match, slot: str, situation: Situation) -> Sequence[str]:
    if slot in match.slots:
        return match.slots[slot].ids
    if match.implied.get(slot) and f"{{{slot}^}}" in match.row.meaning:
        return match.implied[slot]
    first = match.listed_with
    # In "for Hans a sword and a shield", the name that leads the list holds for all of it.
    if first and first.start < match.start and slot != "number" and list(first.slots)[:1] == [slot]:
        return first.slots[slot].ids
    speaker, players = situation.grammar.speaker, situation.grammar.vocabulary.index("player").values()
    if slot == "me":
        return [speaker] if speaker else []
    return [player for player in dict.fromkeys(players) if player != speaker] if slot == "rival" else [""]


def _fill(template: str, values: dict[str, str], match: Match) -> str:
    def value(found: re.Match[str]) -> str:
        return ", ".join(match.implied.get(found[1], [])) if found[2] == "*" else values[found[1]] or found[3] or ""

    text = _OPTIONAL.sub(lambda found: found[1] if all(map(value, SLOT.finditer(found[1]))) else "", template)
    return " ".join(SLOT.sub(value, text).split())


def attempts(
    candidates: Sequence[Candidate], scores: Mapping[str, int], situation: Situation
) -> Iterator[list[Reading]]:
    """What the group may be, in rounds. The first round with any legal ones gives its readings.

    `scores` has those of all proposals, kept or not.
    """
    specs = situation.grammar.specs
    listed = [one for one in candidates if specs[one.word].repeatable]
    singles = _compatible([one for one in candidates if not specs[one.word].repeatable], situation)
    starts = [min((one.match.start for one in part if one.match), default=0) for part in (listed, chain(*singles))]
    lists_lead = starts[0] < starts[1]
    for joins_lists in (True, False):
        chosen = [[order for one in rivals for order in one.versions] for rivals in singles]
        found = []
        for orders in islice(product(*chosen, *(one.versions for one in listed)), _MOST_TRIED):
            first, rest = orders[: len(chosen)], orders[len(chosen) :]
            rest = _joined(listed, rest, situation) if joins_lists else rest
            for completed in _completed(first, bool(rest), scores, situation):
                found.append((*_once(rest), *completed) if lists_lead else (*completed, *_once(rest)))
        yield list({tuple(map(str, reading)): reading for reading in found}.values())


def _compatible(candidates: Sequence[Candidate], situation: Situation) -> list[list[Candidate]]:
    """For each word, its best candidates. A word that no legal option has beside a better one is left out."""
    together = [{one.word for one in option} for option in situation.options]
    offered = set().union(*together)
    kept: dict[str, list[Candidate]] = {}
    for candidate in sorted(candidates, key=lambda one: one.rank, reverse=True):
        word = candidate.word
        if word in kept:
            (thought, score), (best_thought, best_score) = candidate.rank, kept[word][0].rank
            kept[word] += [candidate] if thought == best_thought and score >= best_score - _MOST_BEHIND else []
        elif word not in offered or any({word, *kept} & offered <= one for one in together):
            kept[word] = [candidate]
    return [kept[word] for word in situation.grammar.specs if word in kept]


def _completed(orders: Reading, has_more: bool, scores: Mapping[str, int], situation: Situation) -> list[Reading]:
    """Where every legal option with these orders has more, such as an action for a place, one reading for each."""
    offered = {one.word for option in situation.options for one in option}
    given = {str(one) for one in orders if one.word in offered}
    fuller = [option for option in situation.options if given and given <= set(map(str, option))]
    if has_more or not 0 < len(fuller) <= MOST_READINGS or any(len(option) == len(given) for option in fuller):
        return [orders]
    fuller.sort(key=lambda option: -sum(max(scores.get(str(one), _HOPELESS), _HOPELESS) for one in option))
    line = orders[0].line
    return [
        (*orders, *(one.model_copy(update={"line": line}) for one in option if str(one) not in given))
        for option in fuller
    ]


def _joined(candidates: Sequence[Candidate], orders: Reading, situation: Situation) -> Reading:
    """A list of free text becomes one line, which the game reads as a whole."""
    lines: dict[object, list[Order]] = {}
    for candidate, order in zip(candidates, orders, strict=True):
        match = candidate.match
        is_text = match and list(situation.grammar.specs[order.word].forms) == ["text"]
        lines.setdefault((match.listed_with or match, order.word) if match and is_text else object(), []).append(order)
    joined = []
    for first, *rest in lines.values():
        text = ", ".join(dict.fromkeys(" ".join(one.values) for one in (first, *rest)))
        parsed = parse_line(f"{first.word} {text}", situation.grammar) if rest else [first]
        joined += [parsed[0].model_copy(update={"line": first.line})] if isinstance(parsed, list) else [first, *rest]
    return tuple(joined)


def _once(orders: Reading) -> Reading:
    """People say a thing twice more often than they want it twice."""
    return tuple({str(one): one for one in orders}.values())
