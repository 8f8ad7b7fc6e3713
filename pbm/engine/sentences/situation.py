"""What the sentence reader knows of the writer and the game, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from pbm.engine.orders import Order
from pbm.engine.parsing.line_parser import Grammar
from pbm.engine.protocol import AWAITED, Names, Option, Refusal

Reading = tuple[Order, ...]


@dataclass(frozen=True)
class Situation:
    grammar: Grammar
    options: Sequence[Option]
    names: Names
    """Names beside those of the grammar's vocabulary: the game's `text_names`, months and weekdays."""
    today: date
    deadline: date
    check: Callable[[Sequence[Order]], Refusal | None]
    """Why these orders would not stand."""
    exact: Sequence[Order] = ()
    """The orders that the mail gives with their keywords."""
    earlier: Sequence[Reading] = ()
    """The readings that the mail answers."""
    text: str = ""
    """The whole mail, which tells where its exact orders stand among the sentences."""

    def group_of(self, word: str) -> str:
        return self.grammar.group_of(word)

    @cached_property
    def asked_for(self) -> set[str]:
        """The words of every group that is awaited, has options, or has exact orders in this mail."""
        words = {one.word for option in (*self.options, self.exact) for one in option}
        groups = set(map(self.group_of, words.union(self.names.get(AWAITED, ()))))
        return {word for word in self.grammar.specs if self.group_of(word) in groups}

    @cached_property
    def offered(self) -> dict[str, set[str]]:
        """By word, the orders of all options, in small letters."""
        found: dict[str, set[str]] = {}
        for one in (one for option in self.options for one in option):
            found.setdefault(one.word, set()).add(str(one).casefold())
        return found


@dataclass
class Understanding:
    readings: list[Reading] = field(default_factory=list)
    """The best first. Each is legal, and complete by itself."""
    questions: list[Order] = field(default_factory=list)
    """Orders that only ask, and so need no confirmation."""
    answer: str = ""
    """For a mail that is only a yes, a no or a number: "yes", "no", or which reading."""
    refused: list[tuple[Reading, Refusal]] = field(default_factory=list)
    """What was clearly meant, and is not legal."""
    unused_names: list[str] = field(default_factory=list)
    """Names beside the readings that may belong to an order which was not understood."""
    other_questions: list[tuple[str, bool]] = field(default_factory=list)
    """Questions for a person that share a line with an order, each with whether it is telling."""
    used_lines: set[int] = field(default_factory=set)
    telling_lines: set[int] = field(default_factory=set)
    """The lines that name something from a legal order, such as a place or a card, whatever they mean by it."""
    greeting_lines: set[int] = field(default_factory=set)
