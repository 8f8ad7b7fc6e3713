"""Notes, orders, names and dates in one reader's language.

docs/templates.md describes the placeholders and formats of a phrase.
"""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from string import Formatter
from typing import Any
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_datetime
from pydantic_core import to_jsonable_python

from pbm.engine.notes import Fault, Note
from pbm.engine.orders import Order, OrderSpec, order, slots_among
from pbm.engine.parsing.vocabulary import BASE_LANGUAGE, Vocabulary
from pbm.render.catalogue import Catalogue, Phrase
from pbm.render.prepositions import with_euphonic_d, with_preposition

_EXAMPLE = re.compile(r"\[\[(.+?)\]\]")
_SEPARATORS = {"comma": ", ", "path": " › ", "plus": " + ", "text": " "}
_LONGEST_QUOTATION = 200


class Wording:
    def __init__(
        self, language: str, zone: ZoneInfo, catalogue: Catalogue, vocabulary: Vocabulary, specs: Sequence[OrderSpec]
    ) -> None:
        self.language = language
        self.vocabulary = vocabulary
        self.zone = zone
        self._catalogue = catalogue
        self._specs = specs

    def say(self, what: Note | Fault | Mapping[str, Any]) -> str:
        plain = to_jsonable_python(what.as_note() if isinstance(what, Fault) else what)
        return self._phrase(plain["kind"], plain["values"])

    def say_if_known(self, kind: str) -> str:
        return self._phrase(kind, {}) if kind in self._catalogue.phrases else ""

    def unfilled(self, kind: str) -> str:
        """A phrase with each value left as `{name}`, for a page's script to fill in."""
        english = self._catalogue.phrases[kind]
        return self._fill(english, {name: f"{{{name}}}" for name in re.findall(r"\{(\w+)", str(english))})

    def gettext(self, english: str, /, **values: Any) -> str:
        return self._fill(english, to_jsonable_python(values))

    def name(self, domain: str, key: object) -> str:
        return self.vocabulary.name(domain, str(key), self.language)

    def show(self, value: Any, spec: str = "") -> str:
        """A value as `{value:spec}` prints it."""
        spec, _, preposition = spec.partition("@")
        form, _, separator = spec.partition("/")
        if preposition and value not in (None, []):
            nouns, generic = self._catalogue.nouns, self._catalogue.generic_nouns.get(form)
            names = (self.show(item, form) for item in (value if isinstance(value, list | tuple) else [value]))
            return self._join([with_preposition(name, preposition, nouns, generic) for name in names], separator)
        if value is None:
            return "–"
        if isinstance(value, dict) and BASE_LANGUAGE in value:
            return str(value.get(self.language) or value[BASE_LANGUAGE])
        if isinstance(value, dict):
            return self.say(value) if "kind" in value else self._quote([Order.model_validate(value)])
        if not isinstance(value, list | tuple):
            return self._single(value, form)
        if value and all(isinstance(item, dict) and "word" in item for item in value):
            return self._quote([Order.model_validate(item) for item in value])
        if form == "named":
            return self._join([self._single(key, domain) for domain, key in value], separator)
        return self._join([self.show(item, form) for item in value], separator)

    def spell(self, given: Order) -> str:
        return self.vocabulary.spell(given, self._specs, self.language)

    def describe(self, given: Order) -> tuple[str, str]:
        """An order's word, and its values by their full names: to be read, not typed."""
        word = self.vocabulary.keyword(given.word, self.language)
        slots = slots_among(self._specs, given)
        if given.worded or not slots:
            return word, self.spell(given).removeprefix(word).strip()
        named = (self._named(slot.domain, value) for slot, value in zip(slots, given.values, strict=True))
        return word, " ".join(named)

    def _phrase(self, kind: str, values: Mapping[str, Any]) -> str:
        return self._fill(self._catalogue.phrases[kind], values)

    def _fill(self, english: Phrase, values: Mapping[str, Any]) -> str:
        text = self._catalogue.translate(english, values.get("n", 1))
        text = _EXAMPLE.sub(lambda found: self._quote([order(*part.split()) for part in found[1].split(";")]), text)
        parts = []
        for literal, field, spec, _ in Formatter().parse(text):
            shown = "" if field is None else self.show(values[field], spec or "")
            parts += [with_euphonic_d(literal, shown) if self.language == "it" else literal, shown]
        return "".join(parts)

    def _single(self, value: object, form: str) -> str:
        text = str(value)
        if not form:
            return text
        if form == "keyword":
            return self.vocabulary.keyword(text, self.language)
        if form == "line":
            text = " ".join(text.split())
            short = text if len(text) <= _LONGEST_QUOTATION else text[:_LONGEST_QUOTATION] + "…"
            return self._phrase("quotation", {"text": short})
        if form == "dice":
            return " ".join(self._roll_label_part(part) for part in text.split("/") if part)
        if form == "day":
            return format_date(date.fromisoformat(text), "EEEE d MMMM y", locale=self.language)
        if form == "date":
            moment = datetime.fromisoformat(text)
            return format_datetime(moment, "EEEE d MMMM, HH:mm", tzinfo=self.zone, locale=self.language)
        if f"unit_{form}" in self._catalogue.phrases:
            return self._phrase(f"unit_{form}", {"n": value})
        return self._named(form, text)

    def _roll_label_part(self, part: str) -> str:
        """A part of a roll's label: a roll, a word with any places after it, or somebody's name."""
        if (roll := self.name("roll", part)) != part:
            return roll
        word, dash, places = part.partition("-")
        return self.name("occasion", word) + dash + places

    def _named(self, domain: str, key: str) -> str:
        name = self.name(domain, key)
        # An id such as 17 or N is what the map shows and what players type, so it goes with the name.
        return name if name == key or key.islower() else f"{name} ({key})"

    def _join(self, items: Sequence[str], separator: str) -> str:
        if separator in _SEPARATORS or len(items) < 2:
            return _SEPARATORS.get(separator, "").join(items)
        return self._phrase(f"list_{separator or 'and'}", {"first": ", ".join(items[:-1]), "last": items[-1]})

    def _quote(self, orders: Sequence[Order]) -> str:
        return self._phrase("quotation", {"text": "; ".join(self.spell(one) for one in orders)})
