"""A warband: its totals, its roster if that is kept here, and the ledger through which all its gold moves."""

from pydantic import BaseModel

from pbm.engine.notes import Note, note
from pbm.games.mordheim.tables.names import Label
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.pending import Choice, Market, Request
from pbm.games.mordheim.warband.roster import Roster


class LedgerEntry(BaseModel, frozen=True):
    amount: int
    why: Note


class Death(BaseModel, frozen=True):
    turn: int
    name: str
    unit: Label
    role: str
    count: int
    xp: int


class Warband(BaseModel):
    """`ledger` covers the current turn, and starts from `opening_gold`; `rolls` numbers the turn's dice labels.

    With no `roster` it is kept on paper. With one, `recount` keeps the rating, heroes and hirelings up to date.
    `missing` is what its player has yet to give. It `lacked_heir` if this turn its leadership passed to a unit
    that its list does not allow to lead.
    """

    name: str = ""
    type: str = ""
    rating: int = 0
    shards: int = 0
    heroes: int | None = None
    hirelings: list[str] = []
    debt: int = 0
    opening_gold: int = 0
    ledger: list[LedgerEntry] = []
    roster: Roster | None = None
    market: Market | None = None
    choices: list[Choice] = []
    last_choice: int = 0
    requests: list[Request] = []
    rolls: dict[str, int] = {}
    missing: list[str] = []
    lacked_heir: bool = False
    dead: list[Death] = []

    @property
    def gold(self) -> int:
        return self.opening_gold + sum(entry.amount for entry in self.ledger)

    @property
    def is_exploring(self) -> bool:
        """While its dice may still change, a warband does not know what it has to sell."""
        return any(choice.kind == "dice" for choice in self.choices)

    @property
    def has_unseen_choices(self) -> bool:
        return bool(self.choices) and not all(choice.shown for choice in self.choices)

    @property
    def hired_units(self) -> list[str]:
        """Like `hirelings`, but right even before the next `recount`."""
        return [member.unit for member in self.roster.members if member.hired] if self.roster else self.hirelings

    def supplied(self, *fields: str) -> None:
        self.missing = [field for field in self.missing if field not in fields]

    def enter(self, amount: int, why: Note) -> None:
        if self.gold + amount < 0:
            raise ValueError(f"{why.kind} would overdraw the purse")
        if amount:
            self.ledger.append(LedgerEntry(amount=amount, why=why))

    def receive(self, amount: int, why: Note) -> None:
        self.enter(amount, why)
        self.repay_debt()

    def forfeit(self, amount: int, why: Note) -> int:
        """Takes a loss. What the purse cannot cover becomes a debt, which is returned."""
        unpaid = max(0, amount - self.gold)
        self.enter(unpaid - amount, why)
        self.debt += unpaid
        return unpaid

    def repay_debt(self) -> None:
        repaid = min(self.debt, self.gold)
        self.enter(-repaid, note("ledger_debt"))
        self.debt -= repaid

    def recount(self, rulebook: Rulebook) -> None:
        if roster := self.roster:
            self.rating, self.heroes = roster.rating(rulebook), len(roster.heroes)
            self.hirelings = self.hired_units

    def open_ledger(self) -> None:
        self.opening_gold = self.gold
        self.ledger, self.rolls, self.lacked_heir = [], {}, False
        if self.roster:
            self.roster.open_turn()
