"""The words and names of every language, for reading orders and for writing them."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property

from pydantic import BaseModel, ConfigDict

from pbm.engine.orders import NUMERIC, Order, OrderSpec, slots_among
from pbm.engine.protocol import Names
from pbm.engine.text import FoldedWords, folded_words, is_typo_of

BASE_LANGUAGE = "en"
_SAME_WITH_ANY_NAMES = ("fillers", "courtesies", "conjunctions", "assents", "subjects", "myself", "alone", "_spellings")
_MOST_REMEMBERED = 256


class WordFile(BaseModel):
    """One language's words. In each list of spellings, the first is the one that pbm prints."""

    model_config = ConfigDict(extra="forbid")

    fillers: list[str] = []
    courtesies: list[str] = []
    conjunctions: list[str] = []
    assents: list[str] = []
    subjects: list[str] = []
    myself: list[str] = []
    asks_to_join: list[str] = []
    words: dict[str, list[str]] = {}
    alone: dict[str, str] = {}
    names: dict[str, dict[str, list[str]]] = {}


class Vocabulary:
    """`files` holds each language's word files, the overriding one first; `own` are a campaign's own names."""

    def __init__(self, files: Mapping[str, Sequence[WordFile]], own: Names | None = None) -> None:
        self._files = files
        self._own = own or {}
        self._all = [file for layers in files.values() for file in layers]
        self._indexes: dict[str, dict[FoldedWords, str]] = {}
        self._spellings: dict[str, frozenset[FoldedWords]] = {}
        self._named: dict[str, Vocabulary] = {}

    def with_names(self, own: Names) -> "Vocabulary":
        """The same names give the same vocabulary again, with the indexes that it has built."""
        key = repr(own)
        if key not in self._named:
            named = Vocabulary(self._files, {**self._own, **own})
            vars(named).update({name: getattr(self, name) for name in _SAME_WITH_ANY_NAMES})
            if len(self._named) >= _MOST_REMEMBERED:
                self._named.clear()
            self._named[key] = named
        return self._named[key]

    def backed_by(self, other: "Vocabulary") -> "Vocabulary":
        """With another's words too, for what this one lacks."""
        files = {language: [*layers, *other._files.get(language, ())] for language, layers in self._files.items()}
        return Vocabulary(files, self._own)

    @cached_property
    def fillers(self) -> frozenset[str]:
        return _words_of(file.fillers for file in self._all)

    @cached_property
    def courtesies(self) -> frozenset[str]:
        return _words_of(file.courtesies for file in self._all)

    @cached_property
    def conjunctions(self) -> frozenset[str]:
        return _words_of(file.conjunctions for file in self._all)

    @cached_property
    def assents(self) -> frozenset[str]:
        return _words_of(file.assents for file in self._all)

    @cached_property
    def subjects(self) -> frozenset[str]:
        return _words_of(file.subjects for file in self._all)

    @cached_property
    def myself(self) -> frozenset[FoldedWords]:
        return frozenset(folded_words(text) for file in self._all for text in file.myself)

    @cached_property
    def asks_to_join(self) -> dict[FoldedWords, str]:
        """Each phrase with its language."""
        files = ((language, file) for language, layers in self._files.items() for file in layers)
        return {folded_words(text): language for language, file in files for text in file.asks_to_join}

    @cached_property
    def alone(self) -> dict[FoldedWords, str]:
        return {folded_words(text): meant for file in reversed(self._all) for text, meant in file.alone.items()}

    def spellings(self, word: str) -> frozenset[FoldedWords]:
        if word not in self._spellings:
            texts = [word, *(text for file in self._all for text in file.words.get(word, ()))]
            self._spellings[word] = frozenset(map(folded_words, texts)) - {()}
        return self._spellings[word]

    def index(self, domain: str) -> dict[FoldedWords, str]:
        """Every name in a domain, in any language, with its id. A campaign that lists a domain limits it."""
        if domain not in self._indexes:
            tables: list[Mapping[str, Sequence[str]]] = [file.names.get(domain, {}) for file in reversed(self._all)]
            known = self._own[domain] if domain in self._own else {key: () for table in tables for key in table}
            named = {
                folded_words(text): key
                for table in [*tables, self._own.get(domain, {})]
                for key in known
                for text in table.get(key, ())
            }
            self._indexes[domain] = named | {folded_words(key): key for key in known}
        return self._indexes[domain]

    def guesses(self, domain: str, typed: FoldedWords) -> list[str]:
        """The ids that a misspelt name, or else a part of a name, could mean."""
        index = self.index(domain)
        joined = " ".join(typed)
        if slips := _unique(key for name, key in index.items() if is_typo_of(joined, " ".join(name))):
            return slips
        telling = {word for word in typed if word not in self.fillers}
        if not any(len(word) > 2 and not word.isdigit() for word in telling):
            return []
        return _unique(key for name, key in index.items() if telling <= set(name))

    def nearest(self, domain: str, typed: FoldedWords) -> list[str]:
        by_text = {" ".join(name): key for name, key in self.index(domain).items()}
        return _unique(by_text[text] for text in get_close_matches(" ".join(typed), by_text, n=3, cutoff=0.7))

    def keyword(self, word: str, language: str) -> str:
        return next((file.words[word][0] for file in self._layers(language) if file.words.get(word)), word)

    def name(self, domain: str, key: str, language: str) -> str:
        own = (self._own.get(f"{domain}.{language}", {}), self._own.get(domain, {}))
        tables = [*own, *(file.names.get(domain, {}) for file in self._layers(language))]
        return next((table[key][0] for table in tables if table.get(key)), key)

    def spell(self, order: Order, specs: Iterable[OrderSpec], language: str) -> str:
        """An order as a speaker of this language would type it."""
        own = [spec for spec in specs if spec.word == order.word]
        slots = slots_among(own, order)
        text = self.keyword(order.word, language)
        if worded := dict(order.worded).get(language):
            return f"{text} {worded}"
        for at, value in enumerate(order.values):
            domain = slots[at].domain if slots else "text"
            listed = at > 0 and bool(slots) and slots[at - 1].repeats and domain not in NUMERIC
            # Ids such as 17 and N are quicker to type than names, and the same in every language.
            by_name = value.islower() and domain != "player"
            if by_name and domain != "text":
                # Two forms may differ only in their domains, as "MOVE B3" and "MOVE east" do.
                others = (form[at].domain for spec in own for form in spec.slots if len(form) == len(order.values))
                domain = next((one for one in (domain, *others) if value in self.index(one).values()), domain)
            text += (", " if listed else " ") + (self.name(domain, value, language) if by_name else value)
        return f"{text} {self.keyword('BECAUSE', language)} {order.reason}" if order.reason else text

    def _layers(self, language: str) -> list[WordFile]:
        return [*self._files.get(language, ()), *self._files.get(BASE_LANGUAGE, ())]


def _unique(keys: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(keys))


def _words_of(lists: Iterable[Sequence[str]]) -> frozenset[str]:
    return frozenset(word for texts in lists for text in texts for word in folded_words(text))
