"""One language's sentence files, compiled. mailbox_rules/sentences.en.toml explains what they hold."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Literal

from pydantic import BaseModel, ConfigDict
from rapidfuzz import process
from rapidfuzz.distance import OSA

from pbm.engine.text import folded_words

RowKind = Literal["order", "question", "answer", "marker", "hint", "more", "class", "guess"]
Marker = Literal[
    "not", "unsure", "other_time", "aside", "musing", "reset", "instead", "withdrawn", "request", "tag", "ignore"
]
SLOT = re.compile(r"\{(\w+)([*^]?)(?:=([\w:]+))?\}")
_GAPS = {"..": 5, "...": 14}
_SHORTEST_WITH_ANY_TYPO = 7


class SentenceFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    small: list[str] = []
    joints: list[str] = []
    prepositions: list[str] = []
    auxiliaries: list[str] = []
    greetings: list[str] = []
    endings: list[str] = []
    changed_endings: dict[str, str] = {}
    whole_names: list[str] = []
    before_hours: list[str] = []
    numbers: dict[str, list[str]] = {}
    classes: dict[str, list[str]] = {}
    names: dict[str, dict[str, list[str]]] = {}
    markers: dict[Marker, list[str]] = {}
    orders: dict[str, list[str]] = {}
    hints: dict[str, list[str]] = {}
    more: dict[str, list[str]] = {}
    questions: dict[str, list[str]] = {}
    answers: dict[str, list[str]] = {}


@dataclass(frozen=True, eq=False)
class Element:
    """One place in a pattern: any of its `phrases`, by their first word, or a name for one of its `slots`.

    `gap` is how many other words may come before it.
    """

    phrases: dict[str, list[tuple[str, ...]]]
    slots: tuple[str, ...]
    gap: int = 0


@dataclass(frozen=True, eq=False)
class Row:
    """`meaning` is the orders that the pattern stands for, with its slots in braces, or the name of a marker."""

    kind: RowKind
    meaning: str
    elements: tuple[Element, ...]
    starts_clause: bool = False
    ends_clause: bool = False

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(template.split()[0] for template in self.templates)

    @cached_property
    def templates(self) -> tuple[str, ...]:
        return () if self.kind in ("marker", "class") else tuple(part.strip() for part in self.meaning.split(";"))


@dataclass(eq=False)
class Lexicon:
    """`files` are in the order in which they override each other. A class has the words of all of them."""

    language: str
    files: Sequence[SentenceFile]
    _phrases: dict[str, list[tuple[str, ...]]] = field(default_factory=dict)

    @cached_property
    def small(self) -> frozenset[str]:
        return _words(file.small for file in self.files) | self.joints | self.prepositions

    @cached_property
    def joints(self) -> frozenset[str]:
        return _words(file.joints for file in self.files)

    @cached_property
    def prepositions(self) -> frozenset[str]:
        return _words(file.prepositions for file in self.files)

    @cached_property
    def auxiliaries(self) -> frozenset[str]:
        return _words(file.auxiliaries for file in self.files)

    @cached_property
    def greetings(self) -> frozenset[str]:
        return _words(file.greetings for file in self.files)

    @cached_property
    def endings(self) -> frozenset[str]:
        return _words(file.endings for file in self.files)

    @cached_property
    def changed_endings(self) -> dict[str, str]:
        return {end: root for file in self.files for end, root in file.changed_endings.items()}

    @cached_property
    def whole_names(self) -> frozenset[str]:
        return frozenset(domain for file in self.files for domain in file.whole_names)

    @cached_property
    def before_hours(self) -> frozenset[str]:
        return _words(file.before_hours for file in self.files)

    @cached_property
    def rows(self) -> list[Row]:
        classes = {name: [f"@{name}"] for file in self.files for name in file.classes}
        tables = [table for file in self.files for table in _tables(file)]
        tables.append(("class", classes))
        return [
            row
            for kind, table in tables
            for meaning, patterns in table.items()
            for pattern in patterns
            for row in self.compile(kind, meaning, pattern)
        ]

    @cached_property
    def literals(self) -> frozenset[str]:
        """Every word of every pattern. A * stands for any beginning or end."""
        elements = {element for row in self.rows for element in row.elements}
        return frozenset(
            word
            for one in elements
            for first, rests in one.phrases.items()
            for rest in rests
            for word in (first, *rest)
        )

    @cached_property
    def numbers(self) -> dict[str, str]:
        return {
            folded_words(text)[0]: number
            for file in self.files
            for number, texts in file.numbers.items()
            for text in texts
        }

    @cached_property
    def round_numbers(self) -> list[tuple[str, int]]:
        return [(text, int(number)) for text, number in self.numbers.items() if int(number) > 10 and number[-1] == "0"]

    def names(self, domain: str) -> Iterator[tuple[str, str]]:
        """Everyday names, each with its id."""
        for file in self.files:
            yield from ((text, key) for key, texts in file.names.get(domain, {}).items() for text in texts)

    def keys(self, word: str) -> set[str]:
        """The literals that this word is."""
        starts, ends = (
            (f"{word[:at]}*" for at in range(2, len(word) + 1)),
            (f"*{word[at:]}" for at in range(2, len(word))),
        )
        return {word, *starts, *ends} & self.literals

    def knows(self, word: str) -> bool:
        listed = (self.small, self.greetings, self.auxiliaries, self.numbers)
        return any(word in words for words in listed) or any(key[0] != "*" for key in self.keys(word))

    def keys_with_a_typo(self, word: str) -> set[str]:
        found: set[str] = set()
        for end in range(4, len(word) + 1):
            meant = self._stems if end < len(word) else self._stems + self._whole_words
            for literal, _, _ in process.extract(
                word[:end], meant, scorer=OSA.distance, processor=None, score_cutoff=1, limit=3
            ):
                # Most short words are one letter away from another, so there only a swap or a doubling counts.
                same_letters = set(literal) == set(word[:end]) and literal[0] == word[0]
                if same_letters or min(len(literal), end) >= _SHORTEST_WITH_ANY_TYPO:
                    found |= {literal, f"{literal}*"} & self.literals
        return found

    @cached_property
    def _stems(self) -> list[str]:
        return sorted(word[:-1] for word in self.literals if word.endswith("*") and len(word) > 5)

    @cached_property
    def _whole_words(self) -> list[str]:
        return sorted(word for word in self.literals if "*" not in word and len(word) > 3)

    def compile(self, kind: RowKind, meaning: str, pattern: str) -> Iterator[Row]:
        """A row for each way to have or leave out its optional parts."""
        parts = pattern.split()
        choices: list[list[Element | None]] = []
        gap = 0
        for part in parts:
            if part in _GAPS:
                gap = _GAPS[part]
            elif part not in ("^", "$"):
                element = self._element(part.removesuffix("?"), gap)
                choices.append([element, None] if part.endswith("?") else [element])
                # What follows an optional part may follow the gap directly.
                gap = gap if part.endswith("?") else 0
        for chosen in product(*choices):
            if elements := tuple(filter(None, chosen)):
                yield Row(kind, meaning, elements, parts[0] == "^", parts[-1] == "$")

    def _element(self, part: str, gap: int) -> Element:
        phrases: dict[str, list[tuple[str, ...]]] = {}
        slots = []
        for text in part.split("|"):
            if text.startswith("{"):
                slots.append(text.strip("{}"))
            for first, *rest in [] if text.startswith("{") else self._phrases_of(text):
                phrases.setdefault(first, []).append(tuple(rest))
        return Element(phrases, tuple(slots), gap)

    def _phrases_of(self, text: str) -> list[tuple[str, ...]]:
        if text not in self._phrases:
            if not text.startswith("@"):
                self._phrases[text] = [_literal_words(text)]
            elif members := [one for file in self.files for one in file.classes.get(text[1:], ())]:
                self._phrases[text] = []
                self._phrases[text] = [phrase for one in members for phrase in self._phrases_of(one)]
            else:
                raise ValueError(f"no class {text}")
        return self._phrases[text]


def _tables(file: SentenceFile) -> list[tuple[RowKind, dict[str, list[str]]]]:
    markers = {str(marker): patterns for marker, patterns in file.markers.items()}
    return [
        ("question", file.questions),
        ("order", file.orders),
        ("answer", file.answers),
        ("marker", markers),
        ("hint", file.hints),
        ("more", file.more),
    ]


def _literal_words(text: str) -> tuple[str, ...]:
    words: list[str] = []
    for piece in re.split(r"[\s_]+", text):
        words += folded_words(piece)
        if piece.endswith("*") and words:
            words[-1] += "*"
        if piece.startswith("*") and words:
            words[-1] = f"*{words[-1]}"
    if not words:
        raise ValueError(f"no word in {text!r}")
    return tuple(words)


def _words(lists: Iterable[Sequence[str]]) -> frozenset[str]:
    return frozenset(word for texts in lists for text in texts for word in folded_words(text))
