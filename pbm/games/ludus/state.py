"""A Ludus campaign as it is stored."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from pbm.engine.board import Board
from pbm.engine.copy_on_write import having
from pbm.engine.notes import Note
from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId
from pbm.games.ludus.figures import is_camp
from pbm.games.mordheim.campaign.battle import Battle
from pbm.games.mordheim.campaign.enrolment import CheckedRoster
from pbm.games.mordheim.campaign.state import Campaign, CampaignPlay, TurnRecord
from pbm.games.mordheim.campaign.tracks import Tracks
from pbm.games.mordheim.warband.warband import Warband


class Rules(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    control_ties: Literal["nobody", "rating"] = "nobody"
    camps_score: bool = False
    entrances: Literal["nearest", "any"] = "nearest"
    starting_gold: int = Field(default=500, ge=0)
    table_dice: bool = True


Text = str | Annotated[dict[Literal["en", "it", "pl"], str], Field(min_length=1)]


class Mission(BaseModel):
    """`points` are extra ones for controlling a section; the `reward` goes to those who achieve it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    title: Text = ""
    text: Text = ""
    turns: int | None = Field(default=None, ge=1)
    reward: int = 0
    points: dict[str, int] = {}


class Proposal(CheckedRoster):
    """One that `restarts` changes the warband. Once `approved`, it may have to wait for the turn to end."""

    restarts: bool = False
    approved: bool = False


class Band(Warband):
    """`footholds` leaves out the camp, where a warband always has exactly one. `first_turn` is 0 until it plays.

    An `adopted` warband had its gold in players.csv, so its roster is not priced against the starting gold.
    """

    first_turn: int = 0
    adopted: bool = False
    proposal: Proposal | None = None
    must_be_approved: bool = False
    mission_points: int = 0
    camp: str = ""
    base_roll: int | None = None
    fallback: str = ""
    footholds: dict[str, int] = {}
    frozen_rating: int = 0
    perk: str = ""
    tokens: list[str] = []
    grounded: Literal["", "immobile", "evicted"] = ""
    turns_in_debt: int = 0

    def footholds_at(self, section: str) -> int:
        return 1 if section == self.camp else self.footholds.get(section, 0)

    def set_footholds(self, section: str, count: int) -> None:
        if count > 0:
            self.footholds[section] = count
        else:
            self.footholds.pop(section, None)


class Move(BaseModel):
    """`path` starts after the warband's own camp; an empty one stays at home. `patient` is a hero's key."""

    path: list[str] = []
    action: str = ""
    visits: list[str] = []
    new_base: bool = False
    patient: int = 0
    ailment: str = ""


class Toll(BaseModel, frozen=True):
    place: str
    collector: PlayerId
    amount: int


class Trip(Move):
    """A move as it turned out. `visits` holds those still to make."""

    origin: str
    silent: bool = False
    halted: bool = False
    tolls: list[Toll] = []
    bridge: Toll | None = None

    @property
    def destination(self) -> str:
        return self.path[-1] if self.path else self.origin


class Scenario(BaseModel, frozen=True):
    """Who chooses from which list. `claimant` may insist on the section's own scenario instead."""

    why: Literal["event", "tunnel", "footholds", "rating"]
    chooser: PlayerId | None = None
    choices: tuple[int, ...] = ()
    claimant: PlayerId | None = None
    claim: int | None = None


class LudusBattle(Battle):
    """The scenario that is `chosen` is a number, or a name where the list is not pbm's."""

    scenario: Scenario
    has_event: bool = False
    chosen: str = ""

    @property
    def scenario_played(self) -> str:
        return str(self.scenario.choices[0]) if self.scenario.why == "event" else self.chosen


class Offer(BaseModel):
    hireling: str
    player: PlayerId
    accepted: bool | None = None


class PendingTrade(BaseModel):
    """Totals that a player owes, or on a roster a market that he is not `done` with.

    After a GM's ruling totals are `optional`: the turn may close at once, without asking for them.
    """

    why: Note
    optional: bool = False
    done: bool = False


class Turn(TurnRecord[LudusBattle]):
    """`shopping` waits for a market; `shopped` is all that was ordered, by phase and player.

    `sentences` are the sections named for executions still to come, and `executed` those that have been earned.
    """

    weather: str = ""
    event: str = ""
    moves: dict[PlayerId, Move] = {}
    trips: dict[PlayerId, Trip] = {}
    offer: Offer | None = None
    dealings: dict[PlayerId, PendingTrade] = {}
    reported_totals: list[PlayerId] = []
    missed_totals: list[PlayerId] = []
    shopping: dict[PlayerId, list[Order]] = {}
    shopped: dict[str, list[str]] = {}
    sentences: dict[PlayerId, list[str]] = {}
    executed: dict[PlayerId, list[str]] = {}

    def tracks(self) -> Tracks:
        routes = {player: [trip.origin, *trip.path] for player, trip in self.trips.items() if trip.path}
        return Tracks(turn=self.number, routes=routes, battles=[battle.place for battle in self.battles])


class State(Campaign):
    """`control` and `collectors` are fixed between Updates; `lots` keeps the ties that dice broke for them."""

    rules: Rules
    board: Board
    last_turn: int | None = None
    mission: Mission | None = None
    achievers: list[PlayerId] = []
    phase: Literal["setup", "move", "resolution", "finished"] = "setup"
    bands: dict[PlayerId, Band]
    control: dict[str, PlayerId] = {}
    collectors: dict[str, PlayerId] = {}
    lots: dict[str, PlayerId] = {}
    events_spent: list[str] = []
    turn: Turn = Turn()
    last_tracks: Tracks = Tracks()

    @property
    def players(self) -> dict[PlayerId, Band]:
        return self.bands

    @property
    def record(self) -> Turn:
        return self.turn

    @property
    def takes_table_dice(self) -> bool:
        return self.rules.table_dice

    def reserve_of(self, player: PlayerId) -> int:
        """The part of the purse that the bridge toll has a claim on."""
        trip = self.turn.trips.get(player)
        return min(trip.bridge.amount, self.bands[player].gold) if trip and trip.bridge else 0

    @property
    def camps(self) -> list[str]:
        return sorted((section for section in self.board.places if is_camp(section)), key=int)

    @property
    def playing(self) -> Mapping[PlayerId, Band]:
        """Without the newcomers who sit out."""
        return having(self.bands, "first_turn")

    def is_first_turn(self, player: PlayerId) -> bool:
        return self.bands[player].first_turn == self.turn.number

    @property
    def is_last_turn(self) -> bool:
        return self.last_turn is not None and self.turn.number >= self.last_turn


Play = CampaignPlay[State]
