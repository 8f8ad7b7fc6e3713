"""A territory campaign as it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from pbm.engine.dice import Dice
from pbm.engine.notes import Note
from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId, Step
from pbm.games.mordheim.aftermath import Casualties
from pbm.games.mordheim.battle import Battle
from pbm.games.mordheim.book import Book, book_for
from pbm.games.mordheim.names import Label
from pbm.games.mordheim.roster import Roster
from pbm.games.mordheim.totals import Totals
from pbm.games.mordheim.tracks import Tracks
from pbm.games.mordheim.warband import Warband
from pbm.games.territories.land import Land

Drawn = TypeVar("Drawn")
ANY = "all"


class Rules(BaseModel):
    model_config = ConfigDict(extra="forbid")

    defence: Literal["ask", "standing"] = "ask"
    swaps_fight: bool = False
    barred_alliances: list[list[str]] = []
    neutral_guards: bool = False


class Application(BaseModel):
    """A roster that waits for the GM. A `seasoned` one is not priced; a count that is None stays as it is."""

    roster: Roster
    faults: list[Note] = []
    seasoned: bool = False
    gold: int | None = None
    shards: int | None = None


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
    missing: list[str] = []
    gold_on_file: bool = False
    application: Application | None = None
    basket: list[Order] = []

    @property
    def points(self) -> int:
        return sum(self.scores) + self.extra_points


class Move(BaseModel):
    """A warband that stays names its own field."""

    to: str
    searches: bool = True


class Trip(BaseModel):
    """A move as it turned out. An `intercepted` warband met an enemy who came the other way, and got nowhere."""

    origin: str | None
    arrival: str | None
    absent: bool = False
    searches: bool = True
    intercepted: bool = False
    defended: str = ""

    @property
    def stood_still(self) -> bool:
        return self.origin == self.arrival and not (self.intercepted or self.defended)

    @property
    def came_from(self) -> str | None:
        return self.arrival if self.defended else self.origin


class Clash(Battle):
    """Its `players` include the neutral sides. A skirmish or a sparring match changes nothing on the map."""

    kind: Literal["meeting", "defence", "guards", "skirmish", "sparring"]
    fortified: PlayerId | None = None
    setting: str = ""
    scenario: Label | None = None
    others: list[Label] = []
    ratings: dict[PlayerId, int] = {}

    @property
    def is_for_the_field(self) -> bool:
        return self.kind not in ("skirmish", "sparring")


class Round(BaseModel):
    """`heard` are those who gave orders, and so are present. `challenges` name a partner for a skirmish, or ANY.

    `sequenced` have had their post-battle sequence here, or have sent their totals after it.
    """

    number: int = 0
    moves: dict[PlayerId, Move] = {}
    heard: list[PlayerId] = []
    challenges: dict[PlayerId, str] = {}
    sparring: list[PlayerId] = []
    trips: dict[PlayerId, Trip] = {}
    battles: list[Clash] = []
    retreats: dict[PlayerId, Note] = {}
    casualties: dict[PlayerId, Casualties] = {}
    queued_totals: dict[PlayerId, Totals] = {}
    totals_due: list[PlayerId] = []
    sequenced: list[PlayerId] = []
    unreported: list[PlayerId] = []
    purchases: dict[str, list[str]] = {}
    log: dict[PlayerId, list[Note]] = {}

    def battle_of(self, side: str) -> Clash | None:
        return next((battle for battle in self.battles if side in battle.players), None)

    def tracks(self) -> Tracks:
        ways = {name: dict.fromkeys(filter(None, [trip.origin, trip.arrival])) for name, trip in self.trips.items()}
        routes = {name: [*way, *filter(None, [self.trips[name].defended])] for name, way in ways.items()}
        return Tracks(turn=self.number, routes=routes, battles=[battle.place for battle in self.battles])


class State(BaseModel):
    """`bands` holds the rovers too. `runners` says which player runs a neutral side; the GM runs the rest."""

    rules: Rules
    land: Land
    amendments: dict[str, str] = {}
    last_round: int | None = None
    ends_early: bool = False
    setup_closed: bool = False
    phase: Literal["setup", "move", "defence", "battle", "finished"] = "setup"
    bands: dict[PlayerId, Band] = {}
    owners: dict[str, PlayerId] = {}
    guard_posts: list[str] = []
    runners: dict[str, PlayerId] = {}
    unique_found: list[str] = []
    round: Round = Round()
    last_tracks: Tracks = Tracks()

    @property
    def book(self) -> Book:
        return book_for(self.amendments)

    @property
    def players(self) -> dict[PlayerId, Band]:
        return {name: band for name, band in self.bands.items() if not band.rover}

    @property
    def playing(self) -> dict[PlayerId, Band]:
        """Without the newcomers who wait for the next round."""
        return {name: band for name, band in self.players.items() if band.first_round}

    @property
    def neutrals(self) -> list[str]:
        fighters = [side for battle in self.round.battles for side in battle.players if side not in self.bands]
        return [*(name for name, band in self.bands.items() if band.rover), *fighters]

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


@dataclass(kw_only=True)
class Play(Step[State]):
    """A step being made, on its own copy of the state. The `debriefed` had their post-battle sequence in it."""

    dice: Dice
    debriefed: list[PlayerId] = field(default_factory=list)

    def log(self, name: PlayerId, what: Note) -> None:
        self.state.round.log.setdefault(name, []).append(what)

    def draw(self, label: str, among: Sequence[Drawn]) -> Drawn:
        """A physical die that shows more than there are choices counts round again."""
        if len(among) == 1:
            return among[0]
        return among[(self.dice.total(label, sides=len(among)) - 1) % len(among)]
