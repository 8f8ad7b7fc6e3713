"""The map: its fields, what they are worth, and the scenarios that suit them."""

from math import atan2, degrees, dist
from pathlib import Path

from pbm.engine.board import Board
from pbm.games.mordheim.tables.figures import FrozenModel, read_toml
from pbm.games.mordheim.tables.names import Label

DATA = Path(__file__).parent / "data"
# On a grid of squares or of hexagons, only the field straight ahead lies within this many degrees.
_STRAIGHT_AHEAD = 40
# A field lies in a direction if it is at most this far off it. Those that are about equally far off are all meant.
_MOST_OFF_COURSE, _ABOUT_EQUAL = 40, 12
_DIRECTIONS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
COMPASS = {direction: 45 * at for at, direction in enumerate(_DIRECTIONS)}


class Constants(FrozenModel):
    starting_gold: int
    search_dice: int
    search_dice_per_field: int
    neutral_types: tuple[str, ...]
    points: dict[str, int]
    homelands: dict[str, float]


FIGURES = Constants.model_validate(read_toml(DATA / "figures.toml"))


class FieldPoints(FrozenModel):
    """`where` is a field or a terrain. With no `type`, it counts for every warband."""

    where: str
    type: str
    points: int


class Scenario(FrozenModel):
    """`where` lists fields and terrains. `multiplayer` is None where any number of sides can play it."""

    name: Label
    where: tuple[str, ...]
    multiplayer: bool | None = None
    min_rating: int = 0
    max_rating: int | None = None


def angle_between(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)


class Land(FrozenModel):
    """The `shipped` fields are those of pbm's own map, whose names are in the word files."""

    board: Board
    terrain: dict[str, str]
    rim: tuple[str, ...]
    shipped: tuple[str, ...] = ()
    worths: tuple[FieldPoints, ...] = ()
    scenarios: tuple[Scenario, ...] = ()

    @property
    def fields(self) -> list[str]:
        return list(self.board.places)

    def neighbours(self, field: str) -> tuple[str, ...]:
        return self.board.neighbours(field)

    def points(self, field: str, warband_type: str = "") -> int:
        """A field counts before its terrain, and a warband's type before everybody."""
        given = {(worth.where, worth.type): worth.points for worth in self.worths}
        keys = [(where, kind) for where in (field, self.terrain[field]) for kind in (warband_type, "")]
        return next((given[key] for key in keys if key in given), FIGURES.points[self.terrain[field]])

    def distances(self, *starts: str) -> dict[str, int]:
        """Steps from the nearest start. With no start, every field is equally far."""
        steps = dict.fromkeys(starts, 0)
        reached = list(steps)
        for field in reached:
            for neighbour in self.neighbours(field):
                if neighbour not in steps:
                    steps[neighbour] = steps[field] + 1
                    reached.append(neighbour)
        return {field: steps.get(field, len(self.terrain)) for field in self.terrain}

    def opposite(self, field: str, attacked_from: str) -> str | None:
        """The neighbour that lies straight on for an attacker, if the map has one."""
        heading = _bearing(self._at(attacked_from), self._at(field))
        turns = {
            other: angle_between(heading, _bearing(self._at(field), self._at(other)))
            for other in self.neighbours(field)
        }
        best = min(turns, key=lambda other: (turns[other], dist(self._at(field), self._at(other))))
        return best if turns[best] <= _STRAIGHT_AHEAD else None

    def towards(self, field: str, heading: float) -> list[str]:
        """The neighbours that a direction can mean. North of a hexagon there are two."""
        off = {to: angle_between(heading, _bearing(self._at(field), self._at(to))) for to in self.neighbours(field)}
        most = min(_MOST_OFF_COURSE, min(off.values(), default=0) + _ABOUT_EQUAL)
        return [other for other in off if off[other] <= most]

    def bearing(self, field: str) -> float:
        """From the middle of the map, in degrees clockwise from north."""
        xs, ys = zip(*map(self._at, self.terrain), strict=True)
        return _bearing((sum(xs) / len(xs), sum(ys) / len(ys)), self._at(field))

    def _at(self, field: str) -> tuple[float, float]:
        return self.board.places[field].x, self.board.places[field].y


def _bearing(start: tuple[float, float], end: tuple[float, float]) -> float:
    return degrees(atan2(end[0] - start[0], start[1] - end[1])) % 360
