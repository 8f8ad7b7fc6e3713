"""A card, and what can be read off it."""

from collections.abc import Mapping
from functools import cached_property

from pydantic import BaseModel, ConfigDict

from pbm.engine.notes import Note, note
from pbm.games.dream_masters.cards.effects import Effect

WHOLE_GEM = 6
CardId = str


class Card(BaseModel):
    """`name` and `line` are by language. A Land with a `test` asks for `target` in that characteristic."""

    model_config = ConfigDict(frozen=True)

    id: CardId
    kind: str
    name: dict[str, str]
    line: dict[str, str] = {}
    writer: CardId = ""
    stats: dict[str, int] = {}
    test: str = ""
    target: int = 0
    effects: tuple[Effect, ...] = ()

    def has(self, kind: str) -> bool:
        return any(effect.kind == kind for effect in self.effects)

    @cached_property
    def held_bonuses(self) -> tuple[Effect, ...]:
        """What a Memory gives for as long as it is held."""
        return tuple(effect for effect in self.effects if effect.kind == "bonus" and effect.who == "self")

    @cached_property
    def is_aimed(self) -> bool:
        return any(effect.who == "rival" for effect in self.effects)

    @cached_property
    def does(self) -> list[Note]:
        return [effect.told(self.kind) for effect in self.effects]

    @cached_property
    def told(self) -> Note:
        """Its name with what it does."""
        return note("card_does" if self.does else "card_named", name=self.name, does=self.does)

    @cached_property
    def listed(self) -> Note:
        """The same, with the id that orders may use."""
        return note("card_listed", id=self.id, name=self.name, does=self.does)


Cards = Mapping[CardId, Card]


def of_kind(cards: Cards, *kinds: str) -> list[CardId]:
    return [card.id for card in cards.values() if card.kind in kinds]


def hyperboles_of(cards: Cards, writer: CardId) -> list[CardId]:
    return [card.id for card in cards.values() if card.kind == "hyperbole" and card.writer == writer]
