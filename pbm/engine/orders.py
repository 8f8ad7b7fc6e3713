"""Orders in canonical form, and the specs that say what each word takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from pydantic import BaseModel, ConfigDict

NUMERIC = ("number", "amount")


class Order(BaseModel):
    """An English keyword with ids for values. `line` is what was typed; `guessed` marks a mended slip.

    Where its values are free text that holds names, `worded` may give that text by language.
    """

    model_config = ConfigDict(frozen=True)

    word: str
    values: tuple[str, ...] = ()
    reason: str = ""
    line: str = ""
    guessed: bool = False
    worded: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        return " ".join([self.word, *self.values, *(["BECAUSE", self.reason] if self.reason else [])])


def order(word: str, *values: object) -> Order:
    return _order(word, tuple(map(str, values)))


@lru_cache(maxsize=2048)
def _order(word: str, values: tuple[str, ...]) -> Order:
    return Order(word=word, values=values)


@dataclass(frozen=True)
class Slot:
    domain: str
    only: str = ""
    repeats: bool = False


@dataclass(frozen=True)
class OrderSpec:
    """What a word takes.

    Each form lists its slots, separated by spaces. A slot is `number`, `amount` (a number, or a change such as +5),
    `text` (the rest of the line), or a domain of names. `section+` takes one or more, and `field=gold` that one name.
    A player's orders of one `group` stand or fall together, and groups run in the order of the game's specs.
    A word that is not `repeatable` and comes twice in one mail has its owner asked which is meant.
    An `any_turn` order may answer a mail of an earlier turn, unless its owner has missed a deadline since that mail.
    The text of a `prose` order runs to the end of its paragraph, and needs capitals or a colon before it.
    A `conditional` order is one that people write after an "if", so it is queried wherever in a sentence it begins.
    A `sampled` word has too many uses to list, so the few among a player's options get no buttons in a mail.
    A `relative` order may name things from where its owner stands, as a direction does, so `refine` sees it too.
    An order that only `asks` may end in a question mark.
    """

    word: str
    forms: Sequence[str] = ("",)
    group: str = ""
    speaker: Literal["player", "gm", "both"] = "player"
    repeatable: bool = False
    any_turn: bool = False
    prose: bool = False
    conditional: bool = False
    sampled: bool = False
    relative: bool = False
    asks: bool = False

    def open_to(self, gm: bool) -> bool:
        return self.speaker in ("both", "gm" if gm else "player")

    @cached_property
    def slots(self) -> tuple[tuple[Slot, ...], ...]:
        return tuple(tuple(_slot(text) for text in form.split()) for form in self.forms)

    def slots_of(self, values: Sequence[str]) -> list[Slot] | None:
        """The slot of each value, by the first form that fits them, or else that they begin, as an example may."""
        for form in [*self.slots, *(form[: len(values)] for form in self.slots)]:
            extra = len(values) - len(form)
            if extra == 0 or (extra > 0 and form and (form[-1].repeats or form[-1].domain == "text")):
                slots = [*form, *form[-1:] * extra]
                if all(_fits(slot, value) for slot, value in zip(slots, values, strict=True)):
                    return slots
        return None


def slots_among(specs: Iterable[OrderSpec], given: Order) -> list[Slot]:
    """By the first spec of its word that fits its values; none if no spec does."""
    forms = (spec.slots_of(given.values) for spec in specs if spec.word == given.word)
    return next((slots for slots in forms if slots), [])


def _slot(text: str) -> Slot:
    domain, _, only = text.rstrip("+").partition("=")
    return Slot(domain, only, repeats=text.endswith("+"))


def _fits(slot: Slot, value: str) -> bool:
    return value.lstrip("+-").isdigit() if slot.domain in NUMERIC else slot.only in ("", value)
