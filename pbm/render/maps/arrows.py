"""Routes: one arrow for each step, carrying the emblems of those who took it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import ceil

from pbm.render.maps import svg
from pbm.render.maps.emblems import colour, emblem
from pbm.render.maps.geometry import Box, Point, along, heading, length, moved, outside
from pbm.render.maps.view import MapView

Ways = Mapping[tuple[str, str], Sequence[Point]]

_HEAD = 9
_BEAD = 10.5
_LONGEST = 150
_SHARED = "#6f675c"


def draw_routes(view: MapView, ways: Ways, labels: Mapping[str, Sequence[Box]]) -> str:
    """`ways` runs from the heart of a section to that of its neighbour; arrows stop short of the `labels`."""
    steps = view.steps()
    arrows, beads = [], []
    for (start, end), seats in steps.items():
        way = ways.get((start, end)) or ways.get((end, start), [])[::-1]
        if not way:
            continue
        if (end, start) in steps:
            way = _keep_right(way)
        path = outside(way, [box.grown(2) for box in labels[start]])
        path = outside(path[::-1], [box.grown(2) for box in labels[end]])[::-1]
        arrows.append(arrow(path, colour(seats[0]) if len(seats) == 1 else _SHARED))
        beads.append(_beads(path, seats))
    return "".join(arrows + beads)


def arrow(path: Sequence[Point], paint: str) -> str:
    neck, _ = along(path, max(length(path) - _HEAD, 0))
    shaft = [point for index, point in enumerate(path) if length(path[index:]) > _HEAD] + [neck]
    direction = heading(neck, path[-1])
    head = [path[-1], moved(neck, direction, right=5), moved(neck, direction, right=-5)]
    return (
        svg.line(shaft, svg.INK, 4.2)
        + svg.polygon(head, paint, stroke=svg.INK, stroke_width=0.8)
        + svg.line([*shaft, moved(neck, direction, ahead=1)], paint, 2.6)
    )


def _keep_right(way: Sequence[Point]) -> list[Point]:
    headings = [heading(start, end) for start, end in pairwise(way)]
    return [moved(point, ahead, right=6) for point, ahead in zip(way, [*headings, headings[-1]], strict=True)]


def _beads(path: Sequence[Point], seats: Sequence[int]) -> str:
    """In single file where the arrow is long enough, else several abreast."""
    room = min(length(path) - _HEAD, _LONGEST)
    abreast = ceil(len(seats) / max(1, int(room // _BEAD)))
    ranks = [seats[first : first + abreast] for first in range(0, len(seats), abreast)]
    beads = []
    for number, rank in enumerate(ranks):
        point, direction = along(path, max(room / 2 + (number - (len(ranks) - 1) / 2) * _BEAD, _BEAD / 2))
        for place, seat in enumerate(rank):
            at = moved(point, direction, right=(place - (len(rank) - 1) / 2) * _BEAD)
            beads.append(svg.placed(emblem(seat), at, _BEAD / 20))
    return "".join(beads)
