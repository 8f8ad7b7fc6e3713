"""Matches one line against the order specs."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from pbm.engine.orders import NUMERIC, Order, OrderSpec, Slot
from pbm.engine.parsing.vocabulary import Vocabulary
from pbm.engine.text import FoldedWords, Token, is_typo_of, tokens

LONGEST_NAME = 7
LONGEST_KEYWORD = 3
LONGEST_NUMBER = 6
# Bounds the search, so that no line can stall the worker.
MOST_TOKENS = 120
MOST_TRIES = 4000
_LONGEST_PARSED = 3000
_BEFORE_TEXT = re.compile(r"\A(?:[\s:*_,;!]|[.–—-](?=\s))+")
_PAUSES = frozenset(",;.!(-–—")

Match = tuple[tuple[str, ...], int]
Refine = Callable[[Order], Order | None]


@dataclass(frozen=True)
class Grammar:
    """What one speaker may write. `speaker` is the player whom "me" stands for, or None for the GM."""

    keywords: Mapping[FoldedWords, OrderSpec]
    vocabulary: Vocabulary
    speaker: str | None
    refine: Refine

    @classmethod
    def of(
        cls, specs: Sequence[OrderSpec], vocabulary: Vocabulary, speaker: str | None, refine: Refine = lambda _: None
    ) -> "Grammar":
        mine = [spec for spec in specs if spec.open_to(gm=speaker is None)]
        return cls(
            {text: spec for spec in mine for text in vocabulary.spellings(spec.word)}, vocabulary, speaker, refine
        )

    @cached_property
    def by_ends(self) -> dict[str, list[tuple[str, OrderSpec]]]:
        """Keywords by their first and their last two letters. One slip leaves one of the two ends whole."""
        found: dict[str, list[tuple[str, OrderSpec]]] = {}
        for words, spec in self.keywords.items():
            text = " ".join(words)
            for end in {text[:2], text[-2:]}:
                found.setdefault(end, []).append((text, spec))
        return found

    @cached_property
    def words_of_names(self) -> set[str]:
        """Those of the places and things that an order may name, but not of people."""
        domains = frozenset(slot.domain for spec in self.specs.values() for form in spec.slots for slot in form)
        return _words_in(self.vocabulary, domains - {*NUMERIC, "text", "player"})

    @cached_property
    def specs(self) -> dict[str, OrderSpec]:
        return {spec.word: spec for spec in self.keywords.values()}

    def group_of(self, word: str) -> str:
        return self.specs[word].group or word


@lru_cache(maxsize=32)
def _words_in(vocabulary: Vocabulary, domains: frozenset[str]) -> set[str]:
    return {word for domain in domains for name in vocabulary.index(domain) for word in name}


@dataclass(frozen=True)
class Stop:
    """How far a failed line got: the token, its order, and the slot it did not fill (None for surplus words)."""

    at: int
    spec: OrderSpec
    slot: Slot | None
    values: tuple[str, ...]


@lru_cache(maxsize=256)
def _tokens_and_words(line: str) -> tuple[Sequence[Token], FoldedWords]:
    found = tokens(line)
    return found, tuple(token.text for token in found)


class LineParser:
    def __init__(self, grammar: Grammar, line: str) -> None:
        self.grammar = grammar
        self.line = line
        self.tokens, self.words = _tokens_and_words(line[:_LONGEST_PARSED])
        self.stop: Stop | None = None
        self._lenient = False
        self._tries = 0
        self._dead_ends: set[int] = set()

    def made_lenient(self) -> "LineParser":
        """A new parser of the line, for which a slip or a part of a name counts where it has one meaning."""
        other = LineParser(self.grammar, self.line)
        other._lenient = True
        return other

    def orders(self, start: int) -> list[Order] | None:
        """The orders that make up the whole line from this token on, if any do."""
        if start in self._dead_ends or start > MOST_TOKENS:
            return None
        for spec, after in self.keywords_at(start):
            for form in spec.slots:
                for values, end in self._values(spec, form, after, ()):
                    if not values and self.words[start:after] not in self.grammar.keywords:
                        continue
                    found = Order(word=spec.word, values=values, line=self.line, guessed=self._lenient)
                    if form and form[-1].domain == "text":
                        refined = self.grammar.refine(found)
                        if not self._is_meant(spec, form, (start, after), values[-1], understood=bool(refined)):
                            continue
                        found = refined or found
                    elif spec.relative:
                        found = self.grammar.refine(found) or found
                    if (whole := self._with_rest(found, end, may_ask=spec.prose or spec.asks)) is not None:
                        return whole
                    self._stopped(Stop(end, spec, None, values))
        self._dead_ends.add(start)
        return None

    def keywords_at(self, start: int) -> Iterator[tuple[OrderSpec, int]]:
        keywords = self.grammar.keywords
        for end in range(min(start + LONGEST_KEYWORD, len(self.words)), start, -1):
            if spec := keywords.get(self.words[start:end]):
                yield spec, end
        if self._lenient and start < len(self.words) and self.words[start : start + 1] not in keywords:
            typed = self.words[start]
            alike = [pair for end in (typed[:2], typed[-2:]) for pair in self.grammar.by_ends.get(end, ())]
            meant = {spec.word: spec for text, spec in alike if is_typo_of(typed, text)}
            if len(meant) == 1:
                yield meant.popitem()[1], start + 1

    def is_emphatic(self, start: int, end: int) -> bool:
        """Whether these tokens are written as a keyword is, and chat is not: in capitals, or before a colon."""
        return self.text(start, end).isupper() or ":" in self.gap_before(end)

    def text(self, start: int, end: int) -> str:
        return self.line[self.tokens[start].start : self.tokens[end - 1].end]

    def gap_before(self, at: int) -> str:
        start = self.tokens[at - 1].end if at else 0
        return self.line[start : self.tokens[at].start if at < len(self.tokens) else None]

    def _is_meant(
        self, spec: OrderSpec, form: Sequence[Slot], keyword: tuple[int, int], text: str, understood: bool
    ) -> bool:
        """Free text would match any chat, so it needs a sign that an order is meant."""
        if self.is_emphatic(*keyword):
            return True
        if spec.prose:
            return ":" in self.line[self.tokens[keyword[0]].end : self.line.rfind(text)]
        if spec.asks:
            return understood
        if len(form) > 1:
            return True
        # "Contesto, non è vero": the word is an order by itself, and a remark follows.
        has_remark = "" in spec.forms and not _PAUSES.isdisjoint(self.gap_before(keyword[1]))
        return "?" not in self.line and (understood or has_remark)

    def _with_rest(self, first: Order, at: int, may_ask: bool) -> list[Order] | None:
        vocabulary = self.grammar.vocabulary
        # A bare keyword with small words after it is chat: "wait for me", "d'accordo con te".
        harmless = vocabulary.courtesies | vocabulary.fillers if first.values else vocabulary.courtesies
        if all(word in harmless for word in self.words[at:]):
            return None if not may_ask and "?" in self.line[self.tokens[at - 1].end :] else [first]
        if self.grammar.speaker is None and self.words[at : at + 1] in vocabulary.spellings("BECAUSE"):
            return [first.model_copy(update={"reason": self._free_text(at + 1, len(self.words))})]
        while not (rest := self.orders(at)) and at + 1 < len(self.words) and self.words[at] in vocabulary.fillers:
            at += 1
        return [first, *rest] if rest else None

    def _free_text(self, at: int, end: int) -> str:
        stop = self.tokens[end].start if end < len(self.tokens) else None
        return _BEFORE_TEXT.sub("", self.line[self.tokens[at - 1].end : stop]).strip(' \n*_"“”«»„')

    def _values(self, spec: OrderSpec, form: Sequence[Slot], at: int, so_far: tuple[str, ...]) -> Iterator[Match]:
        if not form:
            yield so_far, at
            return
        for value, end in self._value(form[0], at, in_list=form[0].repeats and bool(so_far)):
            if form[1:] and form[1].domain == "text" and self._names_twice(form[0].domain, value, at, end):
                continue  # The text may well begin with that name, as in "ADDRESS Ada ada@club.example".
            if form[0].repeats:
                yield from self._values(spec, form, end, (*so_far, value))
            yield from self._values(spec, form[1:], end, (*so_far, value))
        self._stopped(Stop(at, spec, form[0], so_far))

    def _value(self, slot: Slot, at: int, in_list: bool) -> Iterator[tuple[str, int]]:
        self._tries += 1
        if at >= min(len(self.words), MOST_TOKENS) or self._tries > MOST_TRIES:
            return
        if slot.domain == "text":
            because = self.grammar.vocabulary.spellings("BECAUSE") if self.grammar.speaker is None else ()
            ends = (end for end in range(at + 1, len(self.words)) if self.words[end : end + 1] in because)
            end = next((end for end in ends if self.text(end, end + 1).isupper()), len(self.words))
            yield self._free_text(at, end), end
            return
        is_filler = self.words[at] in self.grammar.vocabulary.fillers
        # In "25 e 18" the e joins; in "40, E, 2" it is a name.
        joins = in_list and is_filler and at + 1 < len(self.words) and self.gap_before(at + 1).isspace()
        if joins:
            yield from self._value(slot, at + 1, in_list=False)
            if next(self.keywords_at(at + 1), None):
                return
        yield from self._number(slot, at) if slot.domain in NUMERIC else self._name(slot, at)
        if is_filler and not joins:
            yield from self._value(slot, at + 1, in_list=False)

    def _number(self, slot: Slot, at: int) -> Iterator[tuple[str, int]]:
        digits = self.words[at]
        if not (digits.isascii() and digits.isdigit()) or len(digits) > LONGEST_NUMBER:
            return
        gap = self.gap_before(at).translate(str.maketrans("−–—", "---"))
        sign = "+" if "+" in gap else "-" if "-" in gap else ""
        if sign == "-" and slot.domain == "amount" and not (len(gap) > 1 and gap.endswith("-")):
            return  # In "GOLD - 15" the dash could be a minus or a separator.
        if slot.domain == "amount":
            yield f"{sign}{int(digits)}", at + 1
        elif slot.repeats or not gap.endswith(("+", "-")):
            yield str(int(digits)), at + 1

    def _name(self, slot: Slot, at: int) -> Iterator[tuple[str, int]]:
        for key, end in self._names_at(slot.domain, at):
            if slot.only in ("", key):
                # "Market Square (17)" names one place.
                yield from ((key, further) for same, further in self._names_at(slot.domain, end) if same == key)
                yield key, end

    def _names_twice(self, domain: str, key: str, at: int, end: int) -> bool:
        firsts = [middle for found, middle in self._names_at(domain, at) if found == key]
        return any((key, end) in self._names_at(domain, middle) for middle in firsts)

    def _names_at(self, domain: str, at: int) -> Iterator[tuple[str, int]]:
        vocabulary = self.grammar.vocabulary
        index = vocabulary.index(domain)
        spans = [(self.words[at:end], end) for end in range(min(at + LONGEST_NAME, len(self.words)), at, -1)]
        for typed, end in spans:
            unpadded = tuple(word.lstrip("0") or word for word in typed)
            if key := index.get(typed) or index.get(unpadded):
                yield key, end
            elif domain == "player" and self.grammar.speaker and typed in vocabulary.myself:
                yield self.grammar.speaker, end
        for typed, end in spans if self._lenient else ():
            self._tries += 10
            if (
                self._tries <= MOST_TRIES
                and typed not in index
                and len(meant := vocabulary.guesses(domain, typed)) == 1
            ):
                yield meant[0], end

    def _stopped(self, stop: Stop) -> None:
        if self.stop is None or (stop.at, len(stop.values)) > (self.stop.at, len(self.stop.values)):
            self.stop = stop
