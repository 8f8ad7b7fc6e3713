"""What the games' stories share: a choice of wording that uses no dice, and telling them only when they are read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from pydantic import BaseModel, model_serializer

from pbm.engine.notes import Note, note

WORDINGS = 3


@dataclass(frozen=True)
class PhraseVariants:
    """A varied topic has the phrases `story_TOPIC_1` to `story_TOPIC_3`.

    They take turns, in an order that the `seed` shuffles for each topic and for each three values of `count`.
    """

    seed: str
    count: int

    def pick(self, topic: str, /, **values: Any) -> Note:
        first = crc32(f"{self.seed}/{topic}/{self.count // WORDINGS}".encode())
        return note(f"story_{topic}_{(first + self.count) % WORDINGS + 1}", **values)

    def shifted(self, by: int) -> "PhraseVariants":
        """So that a topic which comes twice in one story is worded in two ways."""
        return PhraseVariants(self.seed, self.count + by)


class Deferred(BaseModel, frozen=True):
    """Stands in a view for `make(*facts)`, which runs when the view is stored. A simulation never stores one."""

    make: Callable[..., Any]
    facts: tuple[Any, ...]

    @model_serializer
    def _made(self) -> Any:
        return self.make(*self.facts)
