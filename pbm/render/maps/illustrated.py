"""Draws the state of play on a board's artwork."""

from collections.abc import Mapping, Sequence

from pbm.render.maps import marks, svg
from pbm.render.maps.arrows import draw_routes
from pbm.render.maps.artwork import Artwork, Plot, Scenery
from pbm.render.maps.crossings import ways_across
from pbm.render.maps.emblems import tint
from pbm.render.maps.geometry import Point, closed, inset
from pbm.render.maps.labels import fit_label
from pbm.render.maps.view import MapView, Section

_ROOFS = "#dccba4"
# A dashed line makes a row of roofs for the price of one shape. Two rows out of step vary their depth.
_ROOF_ROWS = ((5.2, 4.4, "7 1.4 5 1.4 9 4 6 1.4 4 1.4 8 6"), (8.2, 3, "7 7.8 4 9 6 26 5 12"))


def draw_illustrated(view: MapView, names: Mapping[str, str], artwork: Artwork) -> str:
    plots = artwork.sections
    labels = {each.id: fit_label(view, each, names.get(each.id, ""), plots[each.id].outline) for each in view.sections}
    layers = [
        *map(_scenery, artwork.below),
        _roads([link.path for link in artwork.links if link.kind == "road"]),
        _bridges([link.path for link in artwork.links if link.kind == "bridge"]),
        *(_ground(view, section, plots[section.id]) for section in view.sections),
        _roofs(view, plots),
        *map(_scenery, artwork.above),
        marks.highlight(plot.outline for section_id, plot in plots.items() if section_id in view.highlight),
        marks.threat(plots[each.id].outline for each in view.sections if each.threatened),
        draw_routes(view, ways_across(artwork, labels), {key: label.rows for key, label in labels.items()}),
        *(svg.element("g", label.drawing, data_section=section_id) for section_id, label in labels.items()),
    ]
    return svg.sheet(layers, *artwork.size)


def _scenery(item: Scenery) -> str:
    return svg.element(
        "path",
        d=item.d,
        fill=item.fill,
        fill_opacity=item.opacity,
        stroke=item.stroke,
        stroke_width=item.width,
        stroke_dasharray=item.dashes,
    )


def _roads(paths: Sequence[Sequence[Point]]) -> str:
    verges = svg.lines(paths, "#80694a", 6.4, stroke_linecap="square")
    return verges + svg.lines(paths, "#efe0b9", 4.8, stroke_linecap="square")


def _bridges(paths: Sequence[Sequence[Point]]) -> str:
    rails = svg.lines(paths, svg.INK, 13, stroke_linecap="square")
    decks = svg.lines(paths, "#e6d5ad", 10, stroke_linecap="square")
    return rails + decks + svg.lines(paths, "#a08a62", 10, stroke_dasharray="0.6 2.6")


def _ground(view: MapView, section: Section, plot: Plot) -> str:
    return svg.polygon(plot.outline, marks.ground(view, section, plot.fill), stroke=svg.INK, stroke_width=1.3)


def _roofs(view: MapView, plots: Mapping[str, Plot]) -> str:
    by_paint: dict[str, list[list[Point]]] = {}
    for section in view.sections:
        if plots[section.id].houses and section.id not in view.highlight:
            paint = _ROOFS if section.owner is None else tint(view.seat(section.owner), 2 * marks.CONTROL_WASH)
            by_paint.setdefault(paint, []).append(plots[section.id].outline)
    return "".join(
        svg.lines((closed(inset(outline, depth)) for outline in outlines), paint, width, stroke_dasharray=dashes)
        for paint, outlines in by_paint.items()
        for depth, width, dashes in _ROOF_ROWS
    )
