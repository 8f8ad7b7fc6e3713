"""What a game tells the map."""

from itertools import pairwise

from pydantic import BaseModel

Border = frozenset[str]


class Section(BaseModel):
    """`terrain` names one of the signs in `signs.TERRAIN`; `worth` is a number to print beside it."""

    id: str
    x: float
    y: float
    neighbours: list[str] = []
    kind: str = "district"
    owner: str | None = None
    tokens: dict[str, int] = {}
    battle: bool = False
    terrain: str = ""
    worth: int | None = None
    threatened: bool = False


class MapView(BaseModel):
    """With `flags`, a flag shows each section's owner, and tokens are pieces that stand there.

    Neutral guards hold the sections in `highlight`. A map for one `reader` marks their `home`, and the sections within
    their `reach`. Without `scenery`, no houses or trees are drawn in the sections, and a club's picture is coarser.
    """

    sections: list[Section]
    players: list[str] = []
    routes: dict[str, list[str]] = {}
    retreats: dict[str, list[str]] = {}
    highlight: list[str] = []
    flags: bool = False
    reader: str | None = None
    home: str | None = None
    reach: list[str] = []
    scenery: bool = True

    def borders(self) -> set[Border]:
        others = {section.id for section in self.sections}
        return {
            frozenset((section.id, neighbour))
            for section in self.sections
            for neighbour in section.neighbours
            if neighbour in others and neighbour != section.id
        }

    def seat(self, player: str) -> int:
        """The index that gives a player's colour and emblem. One who is not listed gets a spare one."""
        if player in self.players:
            return self.players.index(player)
        named = {name for section in self.sections for name in (*section.tokens, section.owner) if name is not None}
        return len(self.players) + sorted(named.union(self.routes, self.retreats).difference(self.players)).index(
            player
        )

    def steps(self, retreating: bool = False) -> dict[tuple[str, str], list[int]]:
        """For each move, or each retreat, from one section to the next, the seats of those who made it."""
        movers: dict[tuple[str, str], set[int]] = {}
        for player, route in (self.retreats if retreating else self.routes).items():
            for step in pairwise(route):
                movers.setdefault(step, set()).add(self.seat(player))
        return {step: sorted(seats) for step, seats in sorted(movers.items())}
