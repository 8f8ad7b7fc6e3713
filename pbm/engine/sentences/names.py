"""Finds names in a text, though they are inflected, misspelt or only partly given."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import Stemmer
from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from pbm.engine.sentences.lexicon import Lexicon
from pbm.engine.sentences.words import Word
from pbm.engine.text import FoldedWords

_INFLECTED, MISSPELT, FAINT = 0.9, 0.7, 0.3
_MOST_MEANINGS = 4
_LONGEST_NAME = 9
_SHORTEST_ROOT = 6
_NEAR = 2
_PEOPLE = ("player", "member")
NameList = tuple[tuple[FoldedWords, str], ...]


class Mention(NamedTuple):
    """The words from `start` to `end` may name any of `ids`. An exact name has a `quality` of 1."""

    start: int
    end: int
    domain: str
    ids: tuple[str, ...]
    quality: float = 1
    is_whole: bool = True


def find_names(words: Sequence[Word], domains: Mapping[str, NameList], lexicon: Lexicon) -> list[Mention]:
    found = [mention for domain, names in domains.items() for mention in _index(domain, names, lexicon).mentions(words)]
    return [*found, *_said_twice(words, found)]


def _said_twice(words: Sequence[Word], mentions: Sequence[Mention]) -> list[Mention]:
    """One name for "East Gate (E)" or "26 Raven Tower"."""
    starting = defaultdict(list)
    for one in mentions:
        starting[one.domain, one.start].append(one)
        if one.start and words[one.start - 1].is_small and not words[one.start - 1].is_joint:
            starting[one.domain, one.start - 1].append(one)
    return [
        first._replace(end=second.end, ids=ids, quality=max(first.quality, second.quality))
        for first in mentions
        for second in starting[first.domain, first.end]
        if first.is_whole and second.is_whole and words[first.start].sentence == words[second.start].sentence
        if min(first.quality, second.quality) > FAINT
        if (ids := tuple(key for key in first.ids if key in second.ids))
    ]


def without_hidden(words: Sequence[Word], mentions: Sequence[Mention], asked_for: Collection[str]) -> list[Mention]:
    """Leaves out a name inside a longer one, as the market in Market Square, and part of a name beside a whole one.

    A name of the domains that the game has `asked_for` is hidden only by another such name.
    """
    near: dict[int, list[Mention]] = defaultdict(list)
    for mention in mentions:
        for at in range(mention.start - _NEAR, mention.end + _NEAR):
            near[at].append(mention)

    def hides(other: Mention, mention: Mention) -> bool:
        if other.quality <= FAINT < mention.quality:
            return False
        if other[:2] == mention[:2] or (mention.domain in asked_for and other.domain not in asked_for):
            return False
        if other.start <= mention.start and mention.end <= other.end:
            return other.is_whole or other.domain == mention.domain or not mention.is_whole
        # The "quarter" of "red light quarter" is no second place.
        between = words[min(other.end, mention.end) - 1 : max(other.start, mention.start) + 1]
        is_beside = len({word.clause for word in between}) == 1 and not any(word.is_joint for word in between)
        return is_beside and other.domain == mention.domain and other.is_whole and len(mention.ids) > 1

    return [mention for mention in mentions if not any(hides(other, mention) for other in near[mention.start])]


class _Index:
    """One domain's names, by each word that tells them apart."""

    def __init__(self, domain: str, names: NameList, lexicon: Lexicon) -> None:
        self._domain = domain
        self._lexicon = lexicon
        self._codes: dict[FoldedWords, str] = {}
        self._names: dict[str, list[tuple[frozenset[str], str]]] = defaultdict(list)
        for name, key in names:
            telling = frozenset(word for word in name if word not in lexicon.small and len(word) > 1)
            if _is_code(name):
                self._codes[name] = key
            for word in () if _is_code(name) else telling:
                self._names[word].append((telling, key))
        self._by_root: dict[str, set[str]] = defaultdict(set)
        for word in self._names:
            for root in {_stem(word, lexicon.language), *_roots(word)}:
                self._by_root[root].add(word)
        self._long_words = sorted(word for word in self._names if len(word) > 3)
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for word in self._long_words:
            self._by_start[word[:3]].append(word)

    def mentions(self, words: Sequence[Word]) -> Iterator[Mention]:
        known: dict[str, dict[str, float]] = {}
        meanings = [known.get(w.text) or known.setdefault(w.text, self._meanings(w)) for w in words]
        for start in range(len(words)):
            yield from self._code_at(words, start)
            best: dict[int, dict[str, tuple[bool, float]]] = defaultdict(dict)
            for name, key in {pair for word in meanings[start] for pair in self._names[word]}:
                end, qualities = _follow(words, meanings, start, name)
                is_whole, quality = len(qualities) == len(name), min(qualities)
                if quality := quality if is_whole else self._as_part(words[start], qualities):
                    best[end][key] = max(best[end].get(key, (False, 0)), (is_whole, quality))
            for end, by_id in best.items():
                top = max(by_id.values())
                ids = tuple(sorted(key for key, score in by_id.items() if score == top))
                if len(ids) <= _MOST_MEANINGS:
                    yield Mention(start, end, self._domain, ids, top[1], top[0])

    def _as_part(self, first: Word, qualities: list[float]) -> float:
        """The quality of some words of a name, or 0 if they are too little."""
        is_alone = len(qualities) == 1
        if self._domain in self._lexicon.whole_names or (is_alone and len(first.text) < 4):
            return 0
        # Alone, a word that the patterns use is more likely that than a piece of a name.
        return FAINT if is_alone and (first.is_cue or qualities[0] == MISSPELT) else min(qualities) * MISSPELT

    def _meanings(self, word: Word) -> dict[str, float]:
        """The words of names that this word may be, each with its quality."""
        text, lexicon = word.text, self._lexicon
        exact: dict[str, float] = {text: 1} if text in self._names else {}
        if word.is_small or len(text) < 3 or text.isdigit():
            return exact
        roots = {_stem(text, lexicon.language), *(text.removesuffix(ending) for ending in lexicon.endings)}
        roots |= {text.removesuffix(end) + root for end, root in lexicon.changed_endings.items() if text.endswith(end)}
        # The last letters of a long word may change with its case: Miecznicy, mieczników.
        roots |= {f"{text[:end]}*" for end in range(max(_SHORTEST_ROOT, len(text) - 4), len(text) + 1)}
        if inflected := {one for root in roots for one in self._by_root.get(root, ())}:
            return dict.fromkeys(inflected, _INFLECTED) | exact
        if len(text) < 4 or lexicon.knows(text):
            return exact
        typos = 1 if len(text) < 9 else 2
        near = process.extract(text, self._long_words, scorer=OSA.distance, processor=None, score_cutoff=typos)
        misspelt = {one: MISSPELT for one, _, _ in near if len(text) > 4 or set(one) == set(text)}
        return misspelt | exact or dict.fromkeys(self._familiar(text), FAINT)

    def _familiar(self, text: str) -> Iterator[str]:
        """The words of which this may be a short or a pet form: "amphi", "hełmik", "Bartuś"."""
        for word in self._by_start.get(text[:3], ()):
            shared = Prefix.similarity(text, word)
            if self._domain in _PEOPLE or (shared > 3 and shared >= min(len(text), len(word) - 1)):
                yield word

    def _code_at(self, words: Sequence[Word], start: int) -> Iterator[Mention]:
        for end in (start + 1, start + 2) if self._codes else ():
            found = words[start:end]
            if end <= len(words) and (key := self._codes.get(tuple(word.text for word in found))):
                first = found[0]
                # "a 4" is no field and "e" no gate, but "a4" and "E" in mid-sentence are.
                is_joined = len(found) == 2 and (first.after in ("", "-") or not first.is_small)
                is_joined |= start > 0 and not first.before and words[start - 1].text.isdigit()
                is_capital = first.typed.isupper() and start > 0 and words[start - 1].sentence == first.sentence
                if first.text.isdigit() or is_joined or is_capital:
                    yield Mention(start, end, self._domain, (key,))


@lru_cache(maxsize=256)
def _index(domain: str, names: NameList, lexicon: Lexicon) -> _Index:
    return _Index(domain, names, lexicon)


def _is_code(name: FoldedWords) -> bool:
    """An id such as 17, N or B3."""
    return 0 < len(name) <= 2 and all(word.isdigit() or len(word) == 1 for word in name)


def _follow(
    words: Sequence[Word], meanings: Sequence[Mapping[str, float]], start: int, name: frozenset[str]
) -> tuple[int, list[float]]:
    """How far the name's words go on, in any order. Returns the end, and the quality of each."""
    left, qualities, end = set(name), [], start
    for at in range(start, min(len(words), start + _LONGEST_NAME)):
        if not left or words[at].sentence != words[start].sentence:
            break
        if fitting := sorted(left & meanings[at].keys(), key=lambda one: (-meanings[at][one], one)):
            left.remove(fitting[0])
            qualities.append(meanings[at][fitting[0]])
            end = at + 1
        elif not words[at].is_small:
            break
    return end, qualities


def _roots(word: str) -> set[str]:
    """What a case ending is added to: Ola gives Oli, and Bartek gives Bartka."""
    roots = {word, word.rstrip("aeioy"), word[:-2] + word[-1] if word[-2:-1] == "e" else word} - {"", word[:1]}
    return roots | ({f"{word[:-2]}*"} if len(word) - 2 >= _SHORTEST_ROOT else set())


@lru_cache(maxsize=16384)
def _stem(word: str, language: str) -> str:
    stem: str = _stemmer(language).stemWord(word)
    return stem if len(stem) > 2 else word


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(language)
