"""Finds the patterns in a text, and chooses among those that want the same words."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from pbm.engine.sentences.lexicon import Element, Lexicon, Row
from pbm.engine.sentences.names import Mention
from pbm.engine.sentences.words import Word

_MOST_SKIPPED = 5
_MOST_BETWEEN_LISTED = 1
# A word such as "and" parts a pattern as much as this many others.
_JOINT = 3
_KINDS = ("question", "order", "answer", "marker", "hint", "more")


@dataclass(eq=False)
class Match:
    """`taken` are the words that it uses. `size` counts a name as one word, and `gap` the words passed over."""

    row: Row
    taken: tuple[int, ...]
    slots: dict[str, Mention]
    size: float
    gap: int
    listed_with: "Match | None" = None
    """The order whose list this match goes on with."""
    implied: dict[str, list[str]] = field(default_factory=dict)
    """What stands elsewhere in the text for a slot such as {item*} or {member^}."""

    @property
    def start(self) -> int:
        return self.taken[0]

    @property
    def end(self) -> int:
        return self.taken[-1] + 1

    @property
    def marker(self) -> str:
        return self.row.meaning if self.row.kind == "marker" else ""


def domain_of(slot: str) -> str:
    """A second slot of one domain ends in a digit."""
    return slot.rstrip("23")


class Matcher:
    def __init__(self, words: Sequence[Word], mentions: Sequence[Mention], listed: Collection[int]) -> None:
        """`listed` are the words of things that come in lists, such as gear, which a long gap passes over freely."""
        self._words = words
        self._mentions: dict[int, dict[str, list[Mention]]] = defaultdict(lambda: defaultdict(list))
        self._listed = listed
        for mention in mentions:
            self._mentions[mention.start][mention.domain].append(mention)

    def matches(self, lexicon: Lexicon, extra: Sequence[Row]) -> Iterator[Match]:
        indexes = (_rows_by_start(lexicon), _by_start(extra))
        for at, word in enumerate(self._words):
            keys = [*sorted(word.keys), *(f"{{{domain}}}" for domain in self._mentions.get(at, ()))]
            for row in dict.fromkeys(row for key in keys for index in indexes for row in index.get(key, ())):
                if not row.starts_clause or self._is_at_edge(at, -1):
                    yield from self._from(Match(row, (), {}, 0, 0), row.elements, at)

    def _from(self, so_far: Match, elements: Sequence[Element], at: int) -> Iterator[Match]:
        for end, slots, size in self._element_at(elements[0], at):
            taken = (*so_far.taken, *range(at, end))
            match = Match(so_far.row, taken, so_far.slots | slots, so_far.size + size, so_far.gap)
            if elements[1:]:
                for following, gap in self._next_places(end, elements[1].gap):
                    match.gap = so_far.gap + gap
                    yield from self._from(match, elements[1:], following)
            elif not match.row.ends_clause or self._is_at_edge(end - 1, 1):
                yield match

    def _element_at(self, element: Element, at: int) -> Iterator[tuple[int, dict[str, Mention], float]]:
        words = self._words
        for key in sorted(words[at].keys & element.phrases.keys()):
            for rest in element.phrases[key]:
                following = words[at + 1 : at + 1 + len(rest)]
                fits = (
                    literal in word.keys and word.clause == words[at].clause
                    for literal, word in zip(rest, following, strict=False)
                )
                if len(following) == len(rest) and all(fits):
                    # An ending says less than a word, and a second word of a phrase less than the first.
                    yield at + 1 + len(rest), {}, (0.6 if key[0] == "*" else 1) + 0.6 * len(rest)
        for slot in element.slots if at in self._mentions else ():
            yield from ((mention.end, {slot: mention}, 1) for mention in self._mentions[at].get(domain_of(slot), ()))

    def _next_places(self, end: int, most_other: int) -> Iterator[tuple[int, int]]:
        """Where the next element may stand, with how far that is. Small words are passed over freely."""
        last, others = self._words[end - 1], 0
        for at in range(end, min(len(self._words), end + most_other + _MOST_SKIPPED + 1)):
            word = self._words[at]
            is_long_gap = most_other > _MOST_SKIPPED
            if others > most_other or (word.sentence != last.sentence if is_long_gap else word.clause != last.clause):
                return
            yield at, 3 * (others + word.clause - last.clause) + min(at - end, 3)
            if not (is_long_gap and (word.is_joint or at in self._listed)):
                others += _JOINT if word.is_joint else not word.is_small

    def _is_at_edge(self, at: int, direction: int) -> bool:
        """Whether only small words lie between this word and that end of its clause."""
        for near in range(at + direction, at + direction * (_MOST_SKIPPED + 1), direction):
            if not 0 <= near < len(self._words) or self._words[near].clause != self._words[at].clause:
                return True
            if direction < 0 and ":" in self._words[near].after:
                return True
            if not self._words[near].is_small:
                return False
        return False


@lru_cache(maxsize=32)
def _rows_by_start(lexicon: Lexicon) -> Mapping[str, list[Row]]:
    return _by_start(lexicon.rows)


def _by_start(rows: Sequence[Row]) -> Mapping[str, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        for key in (*row.elements[0].phrases, *(f"{{{domain_of(slot)}}}" for slot in row.elements[0].slots)):
            found[key].append(row)
    return found


def choose(matches: Sequence[Match], asked_for: Collection[str]) -> list[Match]:
    """Gives each word to the largest and closest match. Of equals, an order that the game asks for wins."""

    def rank(match: Match) -> tuple[float, ...]:
        quality = sum(mention.quality - 1 for mention in match.slots.values())
        is_asked = not match.row.words or match.row.words[0] in asked_for
        says_less = "^}" not in match.row.meaning
        return match.gap / 12 - match.size, not is_asked, -quality, _KINDS.index(match.row.kind), says_less

    used: set[int] = set()
    chosen = []
    for match in sorted((match for match in matches if match.row.kind != "more"), key=rank):
        # The words of "can I have" still belong to the order that it asks for.
        if match.marker == "request":
            chosen.append(match)
        elif used.isdisjoint(match.taken):
            used.update(match.taken)
            chosen.append(match)
    return sorted(chosen, key=lambda match: match.start)


def go_on_with_lists(words: Sequence[Word], chosen: Sequence[Match], matches: Sequence[Match]) -> list[Match]:
    """Adds each `more` match that stands next to an order of its word, as the Otto of "lost Hans and Otto"."""
    firm = (match for match in chosen if match.row.kind != "hint" and match.marker != "request")
    owner = {at: match for match in firm for at in match.taken}
    candidates = [match for match in matches if match.row.kind == "more"]
    added = []
    for direction in (-1, 1):
        for match in sorted(candidates, key=lambda one: (one.start if direction < 0 else -one.end, -one.size, one.gap)):
            if owner.keys().isdisjoint(match.taken) and (first := _neighbour(words, owner, match, direction)):
                match.listed_with = first
                owner |= dict.fromkeys(match.taken, match)
                added.append(match)
    kept = [match for match in chosen if match.marker or all(owner.get(at, match) is match for at in match.taken)]
    return sorted([*kept, *added], key=lambda match: match.start)


def _neighbour(words: Sequence[Word], owner: Mapping[int, Match], match: Match, direction: int) -> Match | None:
    at, others = match.start if direction < 0 else match.end - 1, 0
    own = words[at]
    for near in range(at + direction, at + direction * 2 * _MOST_SKIPPED, direction):
        if not 0 <= near < len(words):
            break
        word = words[near]
        # A list may go on over lines, but does not reach forward over them.
        if word.sentence != own.sentence and (direction > 0 or word.line + 1 != own.line or others):
            break
        if (other := owner.get(near)) and other.marker not in ("instead", "ignore", "not"):
            return (other.listed_with or other) if other.row.words[-1:] == match.row.words else None
        others += not (word.is_small or other)
        if others > _MOST_BETWEEN_LISTED:
            break
    return None
