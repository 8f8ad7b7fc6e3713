"""Where warbands come onto the map: at the start, as newcomers, and after being driven off it."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId
from pbm.games.territories.land import FIGURES, Land, angle_between
from pbm.games.territories.rules import fair_starts
from pbm.games.territories.state import State

# An enemy moves one field, so it threatens nothing this far away.
_SAFE_DISTANCE = 2


def homeland(state: State, warband_type: str) -> float | None:
    tags = (warband_type, *sorted(state.rulebook.tags_of(warband_type)))
    return next((FIGURES.homelands[tag] for tag in tags if tag in FIGURES.homelands), None)


def opening_places(state: State, entrants: Sequence[PlayerId]) -> dict[PlayerId, str]:
    """On the rim, apart and of like worth; then near each one's homeland."""
    land = state.land
    chosen = {name: state.bands[name].start for name in entrants if state.bands[name].start}
    homes = {name: homeland(state, state.bands[name].type) for name in entrants if name not in chosen}
    if not homes:
        return chosen
    bearings = {field: land.bearing(field) for field in land.rim}
    layouts = fair_starts.layouts(land, list(chosen.values()), len(homes))
    seatings = (_seated(homes, layout, bearings) for layout in layouts)
    return chosen | min(seatings, key=lambda seating: _distance_from_home(homes, seating, bearings))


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
    return remarks_on(state.land, {name: band.field for name, band in state.playing.items() if band.field})


def remarks_on_chosen_starts(state: State) -> list[Note]:
    """Before the campaign opens, if the GM has chosen any."""
    if not any(band.start for band in state.bands.values()):
        return []
    return remarks_on(state.land, opening_places(state, list(state.bands)))


def remarks_on(land: Land, starts: Mapping[PlayerId, str]) -> list[Note]:
    """The GM's own choice of starts stands, but may be a slip."""
    found = [note("start_is_inland", place=field) for field in starts.values() if field not in land.rim]
    pairs = combinations(starts.values(), 2)
    found += [note("starts_touch", places=[one, other]) for one, other in pairs if other in land.neighbours(one)]
    worths = {name: fair_starts.worth(land, field) for name, field in starts.items()}
    if worths and fair_starts.are_uneven(worths.values()):
        best, worst = max(worths, key=worths.__getitem__), min(worths, key=worths.__getitem__)
        figures = {"most": worths[best], "least": worths[worst], "rounds": fair_starts.ROUNDS}
        places = {"best_place": starts[best], "worst_place": starts[worst]}
        found.append(note("starts_uneven", best=best, worst=worst, **places, **figures))
    return found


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
