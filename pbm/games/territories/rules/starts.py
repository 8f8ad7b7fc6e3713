"""Where warbands come onto the map: at the start, as newcomers, and after being driven off it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId
from pbm.games.mordheim.tables.figures import tags_of
from pbm.games.territories.land import FIGURES, Land, angle_between
from pbm.games.territories.state import State

# An enemy moves one field, so it threatens nothing this far away.
_SAFE_DISTANCE = 2
_IN_THE_CITY = ("city", "mixed", "pit")


def homeland(warband_type: str) -> float | None:
    tags = (warband_type, *sorted(tags_of(warband_type)))
    return next((FIGURES.homelands[tag] for tag in tags if tag in FIGURES.homelands), None)


def opening_places(state: State, entrants: Sequence[PlayerId]) -> dict[PlayerId, str]:
    """On the rim, apart, evenly spaced and as equally far from the city as can be; then near each one's homeland."""
    land = state.land
    chosen = {name: state.bands[name].start for name in entrants if state.bands[name].start}
    homes = {name: homeland(state.bands[name].type) for name in entrants if name not in chosen}
    if not homes:
        return chosen
    ring = sorted(land.rim, key=land.bearing)
    bearings = {field: land.bearing(field) for field in ring}
    layouts = [_farthest_first(land, list(chosen.values()), len(homes))]
    if not chosen and len(homes) <= len(ring):
        spacing = [round(n * len(ring) / len(homes)) for n in range(len(homes))]
        even = [[ring[(first + step) % len(ring)] for step in spacing] for first in range(len(ring))]
        layouts = [layout for layout in even if not _touching(land, layout)] or layouts
        layouts = _fairest_layouts(land, layouts)
    seatings = (_seated(homes, layout, bearings) for layout in layouts)
    return chosen | min(seatings, key=lambda seating: _distance_from_home(homes, seating, bearings))


def _fairest_layouts(land: Land, layouts: Sequence[list[str]]) -> list[list[str]]:
    """The city's fields score most, so a shorter way to them is a head start."""
    steps = land.distances(*(field for field, terrain in land.terrain.items() if terrain in _IN_THE_CITY))
    leads = [max(steps[field] for field in layout) - min(steps[field] for field in layout) for layout in layouts]
    return [layout for layout, lead in zip(layouts, leads, strict=True) if lead == min(leads)]


def _touching(land: Land, fields: Iterable[str]) -> list[tuple[str, str]]:
    return [(one, other) for one, other in combinations(fields, 2) if other in land.neighbours(one)]


def _farthest_first(land: Land, taken: Sequence[str], count: int) -> list[str]:
    added: list[str] = []
    while len(added) < count and (free := [field for field in land.rim if field not in (*taken, *added)]):
        steps = land.distances(*taken, *added)
        added.append(max(free, key=steps.__getitem__))
    return added


def _distance_from_home(
    homes: Mapping[PlayerId, float | None], seating: Mapping[PlayerId, str], bearings: Mapping[str, float]
) -> float:
    wishes = ((homes[name], bearings[field]) for name, field in seating.items())
    return sum(angle_between(home, bearing) ** 2 for home, bearing in wishes if home is not None)


def _seated(
    homes: Mapping[PlayerId, float | None], layout: Sequence[str], bearings: Mapping[str, float]
) -> dict[PlayerId, str]:
    """Two warbands trade places for as long as that brings them nearer home."""
    seating = dict(zip(homes, layout, strict=False))
    improved = True
    while improved:
        improved = False
        for one, other in combinations(seating, 2):
            now, traded = {one: seating[one], other: seating[other]}, {one: seating[other], other: seating[one]}
            if _distance_from_home(homes, traded, bearings) < _distance_from_home(homes, now, bearings):
                seating, improved = seating | traded, True
    return seating


def departures_from_the_guidelines(state: State) -> list[Note]:
    """The GM's own choice of starts stands, but may be a slip."""
    starts = [band.field for band in state.playing.values() if band.field]
    inland = [note("start_is_inland", place=field) for field in starts if field not in state.land.rim]
    return inland + [note("starts_touch", places=pair) for pair in _touching(state.land, starts)]


def newcomers_place(state: State, player: PlayerId) -> str | None:
    """A rim field that no enemy can reach in a round: nobody's, or else one of the last round's best scorer."""
    land, start = state.land, state.bands[player].start
    if start and not state.standing_on(start):
        return start
    steps = land.distances(*(band.field for band in state.bands.values() if band.field))
    last_score = {name: band.scores[-1] for name, band in state.playing.items() if band.scores}

    def appeal(field: str) -> tuple[bool, bool, bool, int, int]:
        owner = state.owners.get(field)
        return (
            field in land.rim,
            steps[field] >= _SAFE_DISTANCE,
            not owner,
            last_score.get(owner or "", 0),
            steps[field],
        )

    return max((field for field in land.fields if steps[field]), key=appeal, default=None)


def nearest_free_rim(state: State, player: PlayerId, near: str) -> str | None:
    steps = state.land.distances(near)
    free = [field for field in state.land.rim if not state.enemies_on(field, player)]
    return min(free, key=lambda field: (steps[field], state.owners.get(field) != player), default=None)
