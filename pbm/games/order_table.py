"""A game's one list of order words: each spec beside the function that carries it out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import PlayerId

Play = TypeVar("Play")


@dataclass(frozen=True)
class PlayerOrders(Generic[Play]):
    """The words of one group. The handler gets all of a mail's lines in that group at once."""

    specs: Sequence[OrderSpec]
    handler: Callable[[Play, PlayerId, Sequence[Order]], None]


@dataclass(frozen=True)
class GmOrders(Generic[Play]):
    """The handler gets one line at a time."""

    specs: Sequence[OrderSpec]
    handler: Callable[[Play, Order], None]


class OrderTable(Generic[Play]):
    """A mail's groups run in the order of the rows."""

    def __init__(self, *rows: PlayerOrders[Play] | GmOrders[Play]) -> None:
        self.specs = tuple(spec for row in rows for spec in row.specs)
        self._player = {spec.word: row for row in rows if isinstance(row, PlayerOrders) for spec in row.specs}
        self._gm = {spec.word: row for row in rows if isinstance(row, GmOrders) for spec in row.specs}
        row_of_group: dict[str, PlayerOrders[Play]] = {}
        for row in self._player.values():
            for spec in row.specs:
                if spec.group and row_of_group.setdefault(spec.group, row) is not row:
                    raise ValueError(f"{spec.word} must be in the same row as the rest of the group {spec.group!r}")

    def run_player_orders(self, play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
        self._player[orders[0].word].handler(play, player, orders)

    def gm_spec(self, word: str) -> OrderSpec:
        return next(spec for spec in self._gm[word].specs if spec.word == word)

    def run_gm_order(self, play: Play, given: Order) -> None:
        self._gm[given.word].handler(play, given)
