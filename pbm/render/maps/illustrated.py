"""Draws the state of play on a board's artwork."""

from collections.abc import Mapping, Sequence
from math import dist

from pbm.render.maps import marks, svg
from pbm.render.maps.arrows import Ways, draw_routes
from pbm.render.maps.artwork import Artwork, Link, Plot, Scenery
from pbm.render.maps.emblems import tint
from pbm.render.maps.geometry import Point, between, inset
from pbm.render.maps.labels import Label, fit_label
from pbm.render.maps.view import MapView, Section

_ROOFS = "#dccba4"
# A dashed line makes a row of roofs for the price of one shape. Two rows out of step vary their depth.
_ROOF_ROWS = ((5.2, 4.4, "7 1.4 5 1.4 9 4 6 1.4 4 1.4 8 6"), (8.2, 3, "7 7.8 4 9 6 26 5 12"))


def draw_illustrated(view: MapView, names: Mapping[str, str], artwork: Artwork) -> str:
    plots = artwork.sections
    labels = {each.id: fit_label(view, each, names.get(each.id, ""), plots[each.id].outline) for each in view.sections}
    layers = [
        *map(_scenery, artwork.below),
        *map(_link, artwork.links),
        *(_ground(view, section, plots[section.id]) for section in view.sections),
        *map(_scenery, artwork.above),
        *(marks.highlight(plot.outline) for section_id, plot in plots.items() if section_id in view.highlight),
        draw_routes(view, _ways(artwork, labels), {section_id: label.rows for section_id, label in labels.items()}),
        *(svg.element("g", label.drawing, data_section=section_id) for section_id, label in labels.items()),
    ]
    return svg.sheet(layers, *artwork.size)


def _scenery(item: Scenery) -> str:
    return svg.element(
        "path", d=item.d, fill=item.fill, stroke=item.stroke, stroke_width=item.width, stroke_dasharray=item.dashes
    )


def _link(link: Link) -> str:
    if link.kind == "bridge":
        deck = svg.line(link.path, svg.INK, 13, stroke_linecap="square")
        deck += svg.line(link.path, "#e6d5ad", 10, stroke_linecap="square")
        return deck + svg.line(link.path, "#a08a62", 10, stroke_dasharray="0.6 2.6")
    verge = svg.line(link.path, "#80694a", 6.4, stroke_linecap="square")
    return verge + svg.line(link.path, "#efe0b9", 4.8, stroke_linecap="square")


def _ground(view: MapView, section: Section, plot: Plot) -> str:
    fill, roofs = plot.fill or marks.GROUND.get(section.kind, svg.PARCHMENT), _ROOFS
    if section.owner is not None:
        seat = view.seat(section.owner)
        fill, roofs = tint(seat, marks.CONTROL_WASH), tint(seat, 2 * marks.CONTROL_WASH)
    drawing = svg.polygon(plot.outline, fill, stroke=svg.INK, stroke_width=1.3)
    if plot.houses and section.id not in view.highlight:
        for depth, width, dashes in _ROOF_ROWS:
            drawing += svg.polygon(
                inset(plot.outline, depth),
                stroke=roofs,
                stroke_width=width,
                stroke_dasharray=dashes,
                stroke_linejoin="miter",
            )
    return drawing


def _ways(artwork: Artwork, labels: Mapping[str, Label]) -> Ways:
    crossings = {link.joins: link.path for link in artwork.links}
    for border, shared in artwork.shared_sides().items():
        first, second = sorted(border)
        crossings[first, second] = [_middle(shared)]
    return {(start, end): [labels[start].centre, *path, labels[end].centre] for (start, end), path in crossings.items()}


def _middle(shared: Sequence[tuple[Point, Point]]) -> Point:
    """The point of a border that lies farthest from both of its ends."""
    corners = [corner for side in shared for corner in side]
    spots = [between(start, end, eighths / 8) for start, end in shared for eighths in range(9)]
    return min(spots, key=lambda spot: max(dist(spot, corner) for corner in corners))
