"""What every Mordheim campaign stores, and all that the shared rules need to know of one."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from pbm.engine.copy_on_write import CopyOnWrite, possibly_changed
from pbm.engine.dice import Dice
from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId, Refusal, Step, Viewer
from pbm.games.mordheim.campaign.battle import Battle
from pbm.games.mordheim.post_battle.sequence import Casualties
from pbm.games.mordheim.tables.rulebook import Rulebook, rulebook_for
from pbm.games.mordheim.warband.roster import UNLISTED, Roster
from pbm.games.mordheim.warband.totals import Totals
from pbm.games.mordheim.warband.warband import Warband

Fought = TypeVar("Fought", bound=Battle)


class Opening(BaseModel, frozen=True):
    """Who held each place as a turn opened, and everybody's points."""

    owners: dict[str, PlayerId]
    points: dict[PlayerId, int]


class Letter(BaseModel, frozen=True):
    """A player's lines for the gazette. `place` is that of the battle that they were written about, if any."""

    text: str
    place: str = ""


class TurnRecord(CopyOnWrite, Generic[Fought]):
    """The battles of one turn. The `sequenced` have had their post-battle sequence; the `unreported` were silent.

    `odd_totals` tell the GM of totals that were queried, and that their player insisted on.
    A turn that an earlier version opened has no `opening`.
    """

    number: int = 0
    battles: list[Fought] = []
    casualties: dict[PlayerId, Casualties] = {}
    queued_totals: dict[PlayerId, Totals] = {}
    sequenced: list[PlayerId] = []
    unreported: list[PlayerId] = []
    odd_totals: dict[PlayerId, Note] = {}
    log: dict[PlayerId, list[Note]] = {}
    opening: Opening | None = None
    letters: dict[PlayerId, Letter] = {}

    def battle_of(self, side: str) -> Fought | None:
        return next((battle for battle in self.battles if side in battle.players), None)

    def sequence_ahead(self, player: PlayerId) -> Fought | None:
        """The battle after which this warband has yet to go through the post-battle sequence."""
        battle = self.battle_of(player)
        if not battle or player in battle.absent or player in self.sequenced:
            return None
        return None if battle.result and not battle.result.was_fought else battle

    def has_filed(self, player: PlayerId) -> bool:
        return player in self.casualties and self.casualties[player].filed


class Campaign(CopyOnWrite):
    """`amendments` are the club's changes to the Mordheim tables, and `unique_found` the things found only once.

    `corrected` holds the battles of earlier turns whose result the GM has changed, by "turn/place".
    `kept_seats` is the `seating` as it stood when somebody last came or went.
    """

    amendments: dict[str, str] = {}
    unique_found: list[str] = []
    ends_early: bool = False
    setup_closed: bool = False
    corrected: dict[str, Battle] = {}
    kept_seats: list[str] = []

    @property
    @abstractmethod
    def players(self) -> Mapping[PlayerId, Warband]:
        """The players' warbands, without any neutral ones."""

    @property
    @abstractmethod
    def playing(self) -> Mapping[PlayerId, Warband]:
        """Without the newcomers who wait for the next turn."""

    @property
    @abstractmethod
    def record(self) -> TurnRecord[Any]:
        """Of the turn under way."""

    @property
    @abstractmethod
    def takes_table_dice(self) -> bool:
        """Whether a report may carry dice that were rolled at the table."""

    @property
    def rulebook(self) -> Rulebook:
        return rulebook_for(self.amendments)

    @property
    def on_the_map(self) -> list[str]:
        """Every warband that has an emblem."""
        return list(self.players)

    @property
    def seating(self) -> list[str]:
        """A warband's place in this list gives its colour and emblem. The place of one that has left is blank."""
        if not self.kept_seats:
            return self.on_the_map
        seated = set(self.kept_seats)
        return [*self.kept_seats, *(name for name in self.on_the_map if name not in seated)]

    def keep_seats(self, leaving: str = "") -> None:
        """To call before a warband comes or goes, so that the others keep their emblems."""
        self.kept_seats = ["" if name == leaving else name for name in self.seating]

    def speakers_for(self, sides: Sequence[str]) -> list[Viewer]:
        """Who speaks for each of these sides of a battle."""
        return list(sides)

    def recount(self) -> None:
        rulebook, players = self.rulebook, self.players
        for player in possibly_changed(players):
            players[player].recount(rulebook)

    def release_captives_of(self, gone: PlayerId) -> None:
        """The heroes whom it held go free, and nobody is asked any more about them or about its own."""
        for band in self.players.values():
            held = [member for member in band.roster.members if member.captor == gone] if band.roster else []
            for member in held:
                member.captor = ""
            band.choices = [
                choice
                for choice in band.choices
                if choice.details.get("owner") != gone
                and not (choice.kind == "ransom" and any(member.key == choice.member for member in held))
            ]

    def check_units_survive(self, rulebook: Rulebook, unapproved: Iterable[Roster]) -> None:
        """Refuses new tables that leave out a warband's type, or a unit which is on a roster."""
        rosters = (*unapproved, *(band.roster for band in self.players.values() if band.roster))
        in_use = {*(roster.type for roster in rosters), *(band.type for band in self.players.values())}
        if gone := sorted(in_use - {"", *rulebook.types}):
            raise Refusal(note("tables_lack_types", types=gone))
        lost = [
            member.unit
            for roster in rosters
            for member in roster.members
            if member.unit not in (rulebook.hirelings if member.hired else rulebook.units[roster.type])
            and roster.fighter(self.rulebook, member).race != UNLISTED
        ]
        if lost:
            raise Refusal(note("tables_lack_units", units=lost))


CampaignState = TypeVar("CampaignState", bound=Campaign)


@dataclass(kw_only=True)
class CampaignPlay(Step[CampaignState]):
    """A step being made, on its own copy of the state.

    `confirmed`, `by_gm` and `past` are those of its Orders. Those `owed_summary` get a mail on what this step did to
    their warband. Log entries that are `not_urgent` wait for the turn's results.
    """

    dice: Dice
    before: CampaignState | None = None
    """The state that the step began from. It must only be read."""
    confirmed: bool = False
    by_gm: bool = False
    past: Callable[[int], CampaignState | None] | None = None
    owed_summary: set[PlayerId] = field(default_factory=set)
    not_urgent: list[Note] = field(default_factory=list)

    def log(self, player: PlayerId, what: Note) -> None:
        self.state.record.log.setdefault(player, []).append(what)
