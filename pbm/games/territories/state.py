"""A territory campaign as it is stored."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from pbm.engine.notes import Note
from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId, Viewer
from pbm.games.mordheim.campaign.battle import Battle
from pbm.games.mordheim.campaign.enrolment import Submission
from pbm.games.mordheim.campaign.state import Campaign, CampaignPlay, TurnRecord
from pbm.games.mordheim.campaign.tracks import Tracks
from pbm.games.mordheim.tables.names import Label
from pbm.games.mordheim.warband.warband import Warband
from pbm.games.territories.land import Land

ANY = "all"


class Rules(BaseModel):
    model_config = ConfigDict(extra="forbid")

    defence: Literal["ask", "standing"] = "ask"
    swaps_fight: bool = False
    barred_alliances: list[list[str]] = Field(default=[], json_schema_extra={"names": ["type", "kin"]})
    neutral_guards: bool = False
    table_dice: bool = True


class Band(Warband):
    """`field` is None off the map, and `start` is where it would come in. `first_round` is 0 until it plays.

    `defence` lists the fields to defend, best first, or ANY; None leaves it open. `friends` are those with whom it
    wants to be allied, and `allies` those with whom it is. `searched` is the field that it searched last round.
    """

    rover: bool = False
    first_round: int = 0
    field: str | None = None
    start: str = ""
    defence: list[str] | None = None
    friends: list[PlayerId] = []
    allies: list[PlayerId] = []
    searched: str = ""
    scores: list[int] = []
    extra_points: int = 0
    gold_on_file: bool = False
    application: Submission | None = None
    basket: list[Order] = []

    @property
    def points(self) -> int:
        return sum(self.scores) + self.extra_points


class Move(BaseModel):
    """A warband that stays names its own field."""

    to: str
    searches: bool = True


class Trip(BaseModel):
    """A move as it turned out. An `intercepted` warband met an enemy who came the other way, and got nowhere.

    `retreat` is the way that it was driven, from the field that it left.
    """

    origin: str | None
    arrival: str | None
    absent: bool = False
    searches: bool = True
    intercepted: bool = False
    defended: str = ""
    retreat: list[str] = []

    @property
    def stood_still(self) -> bool:
        return self.origin == self.arrival and not (self.intercepted or self.defended)

    @property
    def came_from(self) -> str | None:
        return self.arrival if self.defended else self.origin

    @property
    def way_back(self) -> str | None:
        """Where it began the round. If that is the field that it defended, where it stepped from."""
        return self.arrival if self.defended and self.origin in (None, self.defended) else self.origin


class TerritoryBattle(Battle):
    """Its `players` include the neutral sides. A skirmish or a sparring match changes nothing on the map."""

    kind: Literal["meeting", "defence", "guards", "skirmish", "sparring"]
    fortified: PlayerId | None = None
    setting: str = ""
    scenario: Label | None = None
    others: list[Label] = []
    scenario_is_chosen: bool = False

    @property
    def is_in_the_city(self) -> bool:
        return self.setting in ("city", "pit")

    @property
    def is_for_the_field(self) -> bool:
        return self.kind not in ("skirmish", "sparring")


class Round(TurnRecord[TerritoryBattle]):
    """`heard` are those who gave orders, and so are present. `challenges` name a partner for a skirmish, or ANY.

    A warband on paper counts as `sequenced` once it has sent its totals after the battle.
    """

    moves: dict[PlayerId, Move] = {}
    heard: list[PlayerId] = []
    challenges: dict[PlayerId, str] = {}
    sparring: list[PlayerId] = []
    trips: dict[PlayerId, Trip] = {}
    retreats: dict[PlayerId, Note] = {}
    totals_due: list[PlayerId] = []
    purchases: dict[str, list[str]] = {}

    def tracks(self) -> Tracks:
        ways = {name: dict.fromkeys(filter(None, [trip.origin, trip.arrival])) for name, trip in self.trips.items()}
        routes = {name: [*way, *filter(None, [self.trips[name].defended])] for name, way in ways.items()}
        retreats = {name: trip.retreat for name, trip in self.trips.items() if trip.retreat}
        places = [battle.place for battle in self.battles]
        return Tracks(turn=self.number, routes=routes, retreats=retreats, battles=places)


class State(Campaign):
    """`bands` holds the rovers too. `runners` says which player runs a neutral side; the GM runs the rest."""

    rules: Rules
    land: Land
    last_round: int | None = None
    phase: Literal["setup", "move", "defence", "battle", "finished"] = "setup"
    bands: dict[PlayerId, Band] = {}
    owners: dict[str, PlayerId] = {}
    guard_posts: list[str] = []
    runners: dict[str, PlayerId] = {}
    round: Round = Round()
    last_tracks: Tracks = Tracks()

    @property
    def record(self) -> Round:
        return self.round

    @property
    def players(self) -> dict[PlayerId, Band]:
        return {name: band for name, band in self.bands.items() if not band.rover}

    @property
    def on_the_map(self) -> list[str]:
        """Players first, so that no rover changes a player's colour."""
        return sorted(self.bands, key=lambda name: self.bands[name].rover)

    @property
    def takes_table_dice(self) -> bool:
        return self.rules.table_dice

    @property
    def playing(self) -> dict[PlayerId, Band]:
        """Without the newcomers who wait for the next round."""
        return {name: band for name, band in self.players.items() if band.first_round}

    @property
    def neutrals(self) -> list[str]:
        fighters = [side for battle in self.round.battles for side in battle.players if side not in self.bands]
        return [*(name for name, band in self.bands.items() if band.rover), *fighters]

    def runner_of(self, side: str) -> PlayerId | None:
        """Of a neutral side. A player with a battle of his own leaves it to the GM."""
        runner = self.runners.get(side)
        return runner if runner in self.players and not self.round.battle_of(runner) else None

    def speakers_for(self, sides: Sequence[str]) -> list[Viewer]:
        return [side if side in self.players else self.runner_of(side) for side in sides]

    def territories(self, name: PlayerId) -> list[str]:
        return [key for key in self.land.fields if self.owners.get(key) == name]

    def income(self, name: PlayerId) -> int:
        return sum(self.land.points(key, self.bands[name].type) for key in self.territories(name))

    def standing_on(self, key: str | None) -> list[PlayerId]:
        return [name for name, band in self.bands.items() if key and band.field == key]

    def are_enemies(self, one: PlayerId, other: PlayerId) -> bool:
        first, second = self.bands[one], self.bands[other]
        return one != other and other not in first.allies and not (first.rover and second.rover)

    def enemies_on(self, key: str | None, name: PlayerId) -> list[PlayerId]:
        return [other for other in self.standing_on(key) if self.are_enemies(name, other)]

    def is_guarded(self, key: str) -> bool:
        return key not in self.owners and (self.rules.neutral_guards or key in self.guard_posts)

    def is_sheltered(self, key: str) -> bool:
        """Whether a newcomer began this round there. Nobody may attack it yet."""
        number = self.round.number
        return number > 1 and any(band.first_round == number and band.field == key for band in self.players.values())


Play = CampaignPlay[State]
