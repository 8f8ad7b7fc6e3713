"""Routes: one arrow for each step, carrying the emblems of those who took it."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, pairwise
from math import dist

from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.emblems import colour, emblem
from pbm.render.maps.graphics.geometry import Box, Point, along, heading, length, moved, outside
from pbm.render.maps.graphics.svg import Drawable, Shape, Style
from pbm.render.maps.view import MapView

# For each pair of neighbours, in either order, the lines that an arrow may follow from the first to the second.
ArrowPaths = Mapping[tuple[str, str], Sequence[Sequence[Point]]]

_HEAD_LENGTH = 10
_EMBLEM_SIZE = 13
_SHARED_COLOUR = "#6f675c"


def draw_routes(view: MapView, arrow_paths: ArrowPaths, labels: Mapping[str, Sequence[Box]]) -> str:
    """Each step takes the first of its paths that has room for its emblems, clear of `labels` and of other arrows."""
    moves, retreats = view.steps(), view.steps(retreating=True)
    steps = [(step, seats, False) for step, seats in moves.items()]
    steps += [(step, seats, True) for step, seats in retreats.items()]
    drawn: list[Drawable] = []
    taken: list[Point] = []
    label_boxes = [box.grown(_EMBLEM_SIZE / 2) for boxes in labels.values() for box in boxes]
    for (start, end), seats, is_retreat in steps:
        choices = arrow_paths.get((start, end)) or [way[::-1] for way in arrow_paths.get((end, start), [])]
        two_way = (end, start) in moves or (end, start) in retreats
        for _ in range(two_way + 2 * (is_retreat and (start, end) in moves)):
            choices = [_keep_right(way) for way in choices]
        if paths := [_trimmed(way, labels[start], labels[end]) for way in choices]:
            beside = [box.grown(_EMBLEM_SIZE / 2 - 1) for box in (*labels[start], *labels[end])]
            path = max(paths, key=partial(_score, players=len(seats), label_boxes=beside, taken=taken))
            taken += _samples(path)
            drawn += arrow(path, colour(seats[0]) if len(seats) == 1 else _SHARED_COLOUR, is_retreat)
            drawn += _emblems(path, seats, label_boxes)
    return svg.layer(drawn)


def _score(path: Sequence[Point], players: int, label_boxes: Sequence[Box], taken: Sequence[Point]) -> float:
    points, around = _samples(path), Box.bounding(path).grown(_EMBLEM_SIZE)
    nearby = list(filter(around.holds, taken))
    on_labels = sum(any(box.holds(point) for box in label_boxes) for point in points[1:-1])
    crossings = sum(any(dist(point, other) < _EMBLEM_SIZE for other in nearby) for point in points)
    return min(length(path), _HEAD_LENGTH + _EMBLEM_SIZE * min(players, 2) + 12) - 7 * on_labels - 5 * crossings


def _samples(path: Sequence[Point]) -> list[Point]:
    return [along(path, length(path) * step / 6)[0] for step in range(7)]


def arrow(path: Sequence[Point], paint: str, is_retreat: bool = False) -> list[Shape]:
    """It has a pale outline, to stand out from the scenery. A retreat is dashed, with a hollow head."""
    neck, _ = along(path, max(length(path) - _HEAD_LENGTH, 0))
    direction = heading(neck, path[-1])
    before_neck = [point for index, point in enumerate(path) if length(path[index:]) > _HEAD_LENGTH]
    shaft = svg.line([*before_neck, neck, moved(neck, direction, ahead=1.5)])
    head = svg.polygon([path[-1], moved(neck, direction, right=6.5), moved(neck, direction, right=-6.5)])
    outline = [Shape(Style(stroke=svg.PAPER, width=8.4), shaft), Shape(Style(stroke=svg.PAPER, width=3.6), head)]
    if is_retreat:
        dashed = Style(stroke=paint, width=3.6, level=1, dashes="3 2.4", cap="butt")
        return [*outline, Shape(dashed, shaft), Shape(Style(svg.PAPER, svg.INK, 1.4, level=2), head)]
    return [
        *outline,
        Shape(Style(stroke=svg.INK, width=5.4, level=1), shaft),
        Shape(Style(paint, svg.INK, 0.9, level=2), head),
        Shape(Style(stroke=paint, width=3.6, level=3), shaft),
    ]


def _trimmed(way: Sequence[Point], behind: Sequence[Box], ahead: Sequence[Box]) -> list[Point]:
    path = outside(way, [box.grown(2) for box in behind])
    return outside(path[::-1], [box.grown(2) for box in ahead])[::-1]


def _keep_right(way: Sequence[Point]) -> list[Point]:
    headings = [heading(start, end) for start, end in pairwise(way)]
    return [moved(point, ahead, right=7) for point, ahead in zip(way, [*headings, headings[-1]], strict=True)]


def _emblems(path: Sequence[Point], seats: Sequence[int], label_boxes: Sequence[Box]) -> list[Drawable]:
    """On the shaft, from its middle outward. Those that would cover a label, or find it full, go beside it."""
    shaft = max(length(path) - _HEAD_LENGTH, 0)
    count = max(1, min(len(seats), int(shaft // _EMBLEM_SIZE)))
    offsets = sorted(((place - (count - 1) / 2) * _EMBLEM_SIZE for place in range(count)), key=abs)
    on_shaft = [along(path, shaft / 2 + offset) for offset in offsets]
    side_steps = sorted(range(-len(seats), len(seats) + 1), key=abs)
    spots = [
        moved(point, direction, right=side_step * _EMBLEM_SIZE)
        for side_step in side_steps
        for point, direction in on_shaft
    ]
    free = (spot for spot in spots if not any(box.holds(spot) for box in label_boxes))
    taken = zip(seats, chain(free, spots), strict=False)
    return [item for seat, spot in taken for item in emblem(seat, spot, _EMBLEM_SIZE / 2)]
