"""What a warband has open between two mails: choices, a market, and requests to the GM."""

from typing import Any

from pydantic import BaseModel

from pbm.engine.notes import Note
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import Named


class Choice(BaseModel):
    """A question with a default. `member` is a member's key, and `details` are what its `kind` needs to go on."""

    number: int
    kind: str
    question: Note
    answers: list[Named]
    default: str
    member: int = 0
    details: dict[str, Any] = {}
    shown: bool = False


class Market(BaseModel):
    """One chance to trade. `searchers` and `to_pay` are members' keys; `stock` is what the pedlar has left.

    `terms` are the modifiers that applied when it opened. `recruits` are the keys of those who joined at it,
    and `let_go` the unit of each model dismissed at it.
    """

    terms: Modifiers
    veterans: int = 0
    searchers: list[int] = []
    to_pay: list[int] = []
    stock: dict[str, int] = {}
    sold_shards: bool = False
    haggled: bool = False
    recruits: list[int] = []
    let_go: list[str] = []


class Request(BaseModel):
    """Gear that is in no table. With a `price`, each piece is already paid for and handed over."""

    item: str
    count: int
    member: int = 0
    price: int | None = None
