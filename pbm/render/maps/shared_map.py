"""The map that every reader shares, and the signs that are added for one reader."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from pbm.render.maps import signs
from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.geometry import Point, sides
from pbm.render.maps.labels import Label
from pbm.render.maps.view import MapView


class SharedMap(NamedTuple):
    """`ground` is the markup of the lowest overlays, and `routes` of the arrows."""

    size: Point
    ground: Sequence[str]
    routes: str
    outlines: Mapping[str, Sequence[Point]]
    labels: Mapping[str, Label]


def for_reader(shared: SharedMap, labels: str, view: MapView) -> str:
    plate_styles = dict.fromkeys(view.reach, signs.WITHIN_REACH) | ({view.home: signs.AT_HOME} if view.home else {})
    bounds = region_edges([shared.outlines[key] for key in plate_styles]) if view.reach else ()
    overlays = [
        *shared.ground,
        svg.layer(shape for edge in bounds for shape in signs.reach(edge)),
        shared.routes + labels,
        svg.layer(item for key, plate_style in plate_styles.items() for item in shared.labels[key].plate(plate_style)),
    ]
    return svg.map_svg(overlays, *shared.size)


def with_links(shared: SharedMap, labels: str, names: Mapping[str, str]) -> str:
    links = (
        svg.element(
            "a",
            svg.element("path", d=svg.polygon(outline), fill="transparent"),
            href=f"#section-{key}",
            aria_label=names[key],
        )
        for key, outline in shared.outlines.items()
    )
    drawn = svg.element("g", "".join([*shared.ground, shared.routes, labels]), aria_hidden="true")
    return svg.map_svg([drawn + "".join(links)], *shared.size)


def region_edges(outlines: Sequence[Sequence[Point]]) -> Iterator[list[Point]]:
    """The outlines, without the borders that they share with each other."""
    uses = Counter(frozenset(side) for outline in outlines for side in sides(outline))
    for outline in outlines:
        for count, run in groupby(sides(outline), key=lambda side: uses[frozenset(side)]):
            if count == 1:
                starts, ends = zip(*run, strict=True)
                yield [*starts, ends[-1]]
