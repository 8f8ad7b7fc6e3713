"""The map that every reader shares, and the marks that make it one reader's."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from pbm.render.maps import signs
from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.geometry import Point, sides
from pbm.render.maps.labels import Label
from pbm.render.maps.view import MapView


class CommonMap(NamedTuple):
    """`ground` is the markup of the lowest sheets, and `routes` of the arrows."""

    size: Point
    ground: Sequence[str]
    routes: str
    outlines: Mapping[str, Sequence[Point]]
    labels: Mapping[str, Label]


def for_reader(common: CommonMap, lettering: str, view: MapView) -> str:
    looks = dict.fromkeys(view.reach, signs.WITHIN_REACH) | ({view.home: signs.AT_HOME} if view.home else {})
    bounds = region_edges([common.outlines[key] for key in looks]) if view.reach else ()
    sheets = [
        *common.ground,
        svg.layer(shape for edge in bounds for shape in signs.reach(edge)),
        common.routes + lettering,
        svg.layer(mark for key, look in looks.items() for mark in common.labels[key].plate(look)),
    ]
    return svg.whole_map(sheets, *common.size)


def region_edges(outlines: Sequence[Sequence[Point]]) -> Iterator[list[Point]]:
    """The outlines, without the borders that they share with each other."""
    uses = Counter(frozenset(side) for outline in outlines for side in sides(outline))
    for outline in outlines:
        for count, run in groupby(sides(outline), key=lambda side: uses[frozenset(side)]):
            if count == 1:
                starts, ends = zip(*run, strict=True)
                yield [*starts, ends[-1]]
