"""What a start is worth, and sets of starts that are alike in that."""

from collections.abc import Collection, Sequence
from itertools import combinations_with_replacement, pairwise

from pbm.games.territories.land import Land

ROUNDS = 3
# Starts are uneven if the best is worth more than this many times the worst.
_UNEVEN = 1.4
# No two starts are nearer along the rim than this share of an even spacing.
_LEAST_SPACING = 0.8


def worth(land: Land, start: str) -> int:
    """The most points that a warband can score from there in the first rounds, if nobody is in its way."""
    points = {field: land.points(field) for field, steps in land.distances(start).items() if steps <= ROUNDS}

    def best(held: tuple[str, ...]) -> int:
        if len(held) > ROUNDS:
            return 0
        walks = [(*held, field) for field in (held[-1], *land.neighbours(held[-1]))]
        return max(sum(points[field] for field in set(walk)) + best(walk) for walk in walks)

    return best((start,))


def are_uneven(worths: Collection[int]) -> bool:
    return max(worths) > _UNEVEN * min(worths)


def layouts(land: Land, taken: Sequence[str], count: int) -> list[list[str]]:
    """The best ways to add that many starts: those that differ least in worth, and of them the most evenly spaced."""
    worths = {field: worth(land, field) for field in (*land.rim, *taken)}
    ring = sorted({*land.rim, *taken}, key=lambda field: (land.bearing(field), field))
    pairs = combinations_with_replacement(sorted(set(worths.values())), 2)
    ranges = sorted(pairs, key=lambda ends: (ends[1] - ends[0], -ends[0]))
    ranked: dict[tuple[int, int], list[list[str]]] = {}
    for least, most in ranges:
        if ranked and most - least > min(ranked)[0]:
            break
        if all(least <= worths[field] <= most for field in taken):
            suitable = [field for field in ring if least <= worths[field] <= most]
            for layout in filter(None, (_spaced(land, ring, suitable, first, taken, count) for first in ring)):
                unevenness = sum(gap**2 for gap in _gaps(ring, [*taken, *layout]))
                ranked.setdefault((most - least, unevenness), []).append(layout)
    return ranked[min(ranked)] if ranked else [_farthest_first(land, taken, count)]


def _spaced(
    land: Land, ring: list[str], suitable: Sequence[str], first: str, taken: Sequence[str], count: int
) -> list[str] | None:
    """The suitable fields nearest to evenly spaced spots on the rim, if there are enough that keep apart."""
    spacing, at = len(ring) / (len(taken) + count), {field: place for place, field in enumerate(ring)}
    spots = [at[first] + n * spacing for n in range(len(taken) + count)]

    def way(field: str, spot: float) -> float:
        return min((at[field] - spot) % len(ring), (spot - at[field]) % len(ring))

    def is_apart(one: str, other: str) -> bool:
        return other not in (one, *land.neighbours(one)) and way(one, at[other]) >= int(_LEAST_SPACING * spacing)

    for field in taken:
        spots.remove(min(spots, key=lambda spot: way(field, spot)))
    added: list[str] = []
    for spot in spots:
        free = [field for field in suitable if all(is_apart(field, other) for other in (*taken, *added))]
        if not free:
            return None
        added.append(min(free, key=lambda field: way(field, spot)))
    return added


def _gaps(ring: list[str], fields: Sequence[str]) -> list[int]:
    places = sorted(map(ring.index, fields))
    return [later - earlier for earlier, later in pairwise([*places, places[0] + len(ring)])]


def _farthest_first(land: Land, taken: Sequence[str], count: int) -> list[str]:
    """For a rim too short to keep the starts apart."""
    added: list[str] = []
    while len(added) < count and (free := [field for field in land.rim if field not in (*taken, *added)]):
        steps = land.distances(*taken, *added)
        added.append(max(free, key=steps.__getitem__))
    return added
