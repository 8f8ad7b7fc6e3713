"""Where, on a board's artwork, an arrow may pass from one section to the next."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import dist

from pbm.render.maps.arrows import ArrowPaths
from pbm.render.maps.artwork import Artwork
from pbm.render.maps.graphics.geometry import Point, between, encloses, heading, moved
from pbm.render.maps.labels import Label
from pbm.render.maps.view import MapView

Side = tuple[Point, Point]

# How far an arrow reaches to either side of a border, and how far it may lean along it.
_SHORT_ARROW_REACH = 22
_SLANTS = (0, 14, -14)


def crossing_paths(artwork: Artwork, labels: Mapping[str, Label], view: MapView) -> ArrowPaths:
    """From label to label by the road, the bridge or the middle of the border; else a short arrow beside the labels."""
    arrow_paths: dict[tuple[str, str], list[list[Point]]] = {}
    for link in artwork.links:
        start, end = link.joins
        arrow_paths[start, end] = [[labels[start].centre, *link.path, labels[end].centre]]
    for border in artwork.shared_sides.keys() & set(map(frozenset, view.steps() | view.steps(retreating=True))):
        start, end = sorted(border)
        spots = _border_points(artwork.shared_sides[border])
        short_arrows = _short_arrows(spots, artwork.sections[start].outline, artwork.sections[end].outline)
        arrow_paths[start, end] = [[labels[start].centre, spots[0][0], labels[end].centre], *short_arrows]
    return arrow_paths


def _border_points(shared: Sequence[Side]) -> list[tuple[Point, Point]]:
    """Points of a border, each with the border's heading there, from its middle outward."""
    corners = [corner for side in shared for corner in side]
    spots = [(between(*side, share), heading(*side)) for side in shared for share in (0.1, 0.3, 0.5, 0.7, 0.9)]
    return sorted(spots, key=lambda spot: max(dist(spot[0], corner) for corner in corners))


def _short_arrows(
    spots: Sequence[tuple[Point, Point]], start: Sequence[Point], end: Sequence[Point]
) -> Iterator[list[Point]]:
    for slant, (spot, direction) in product(_SLANTS, spots):
        ends = [moved(spot, direction, slant, _SHORT_ARROW_REACH), moved(spot, direction, -slant, -_SHORT_ARROW_REACH)]
        for first, last in (ends, ends[::-1]):
            if encloses(start, first) and encloses(end, last):
                yield [first, last]
