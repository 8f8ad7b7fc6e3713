"""Routes: one arrow for each step, carrying the emblems of those who took it."""

from collections.abc import Mapping, Sequence
from itertools import chain, pairwise

from pbm.render.maps import svg
from pbm.render.maps.emblems import colour, emblem
from pbm.render.maps.geometry import Box, Point, along, closed, heading, length, moved, outside
from pbm.render.maps.view import MapView

# For each pair of neighbours, in either order, the lines that an arrow may follow from the first to the second.
Ways = Mapping[tuple[str, str], Sequence[Sequence[Point]]]

_HEAD = 9
_BEAD = 10.5
_SHARED = "#6f675c"


def draw_routes(view: MapView, ways: Ways, labels: Mapping[str, Sequence[Box]]) -> str:
    """Each step takes the first of its ways that leaves room, between the two `labels`, for its emblems."""
    steps = view.steps()
    by_paint: dict[str, list[list[Point]]] = {}
    beads = []
    lettering = [box.grown(_BEAD / 2) for boxes in labels.values() for box in boxes]
    for (start, end), seats in steps.items():
        choices = ways.get((start, end)) or [way[::-1] for way in ways.get((end, start), [])]
        if (end, start) in steps:
            choices = [_keep_right(way) for way in choices]
        paths = [_trimmed(way, labels[start], labels[end]) for way in choices]
        if paths:
            enough = _HEAD + _BEAD * min(len(seats), 2) + 4
            path = max(paths, key=lambda path: min(length(path), enough))
            by_paint.setdefault(colour(seats[0]) if len(seats) == 1 else _SHARED, []).append(path)
            beads.append(_beads(path, seats, lettering))
    return "".join([*(draw_arrows(paths, paint) for paint, paths in by_paint.items()), *beads])


def draw_arrows(paths: Sequence[Sequence[Point]], paint: str) -> str:
    shafts, heads = [], []
    for path in paths:
        neck, _ = along(path, max(length(path) - _HEAD, 0))
        direction = heading(neck, path[-1])
        before_neck = [point for index, point in enumerate(path) if length(path[index:]) > _HEAD]
        shafts.append([*before_neck, neck, moved(neck, direction, ahead=1)])
        heads.append(closed([path[-1], moved(neck, direction, right=5), moved(neck, direction, right=-5)]))
    outlined = svg.lines(shafts, svg.INK, 4.2) + svg.lines(heads, svg.INK, 0.8, paint)
    return outlined + svg.lines(shafts, paint, 2.6)


def _trimmed(way: Sequence[Point], behind: Sequence[Box], ahead: Sequence[Box]) -> list[Point]:
    path = outside(way, [box.grown(2) for box in behind])
    return outside(path[::-1], [box.grown(2) for box in ahead])[::-1]


def _keep_right(way: Sequence[Point]) -> list[Point]:
    headings = [heading(start, end) for start, end in pairwise(way)]
    return [moved(point, ahead, right=6) for point, ahead in zip(way, [*headings, headings[-1]], strict=True)]


def _beads(path: Sequence[Point], seats: Sequence[int], lettering: Sequence[Box]) -> str:
    """On the shaft, from its middle outward. Those that would cover a label, or find it full, go beside it."""
    shaft = max(length(path) - _HEAD, 0)
    count = max(1, min(len(seats), int(shaft // _BEAD)))
    offsets = sorted(((place - (count - 1) / 2) * _BEAD for place in range(count)), key=abs)
    ranks = [along(path, shaft / 2 + offset) for offset in offsets]
    files = sorted(range(-len(seats), len(seats) + 1), key=abs)
    spots = [moved(point, direction, right=file * _BEAD) for file in files for point, direction in ranks]
    free = (spot for spot in spots if not any(box.holds(spot) for box in lettering))
    return "".join(emblem(seat, spot, _BEAD / 2) for seat, spot in zip(seats, chain(free, spots), strict=False))
