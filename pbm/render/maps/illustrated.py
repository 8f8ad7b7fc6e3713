"""Draws the state of play on a board's artwork."""

from collections.abc import Iterator, Mapping, Sequence

from pbm.render.maps import signs
from pbm.render.maps.arrows import draw_routes
from pbm.render.maps.artwork import Artwork, Link, Plot, Scenery
from pbm.render.maps.crossings import ways_across
from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.geometry import Box
from pbm.render.maps.graphics.svg import Ink, Shape
from pbm.render.maps.graphics.symbols import COVERS, scatter, stamp, stamp_box
from pbm.render.maps.labels import fit_label
from pbm.render.maps.shared_map import CommonMap
from pbm.render.maps.view import MapView, Section

_LINK_INKS = {
    "road": (Ink(stroke="#5d4a30", width=7, cap="square"), Ink(stroke="#f6ebc8", width=5.2, cap="square")),
    "bridge": (
        Ink(stroke=svg.INK, width=15, cap="square"),
        Ink(stroke="#e6d5ad", width=11.5, cap="square"),
        Ink(stroke="#8d7650", width=11.5, dashes="0.7 2.6"),
    ),
}


def draw_illustrated(view: MapView, names: Mapping[str, str], artwork: Artwork) -> CommonMap:
    plots = {section.id: _as_played(artwork.sections[section.id], section) for section in view.sections}
    towers = [
        stamp_box(name).shifted(foot).grown(-2)
        for item in artwork.above
        for name, feet in item.stamps.items()
        for foot in feet
    ]
    labels = {
        each.id: fit_label(view, each, names.get(each.id, ""), plot.outline, plot.landmark, towers)
        for each, plot in zip(view.sections, plots.values(), strict=True)
    }
    page = Box(0, 0, *artwork.size)
    unchanging = [
        svg.layer([Shape(Ink(svg.PAPER), svg.polygon(page.corners()))]),
        *map(_scenery, artwork.below),
        svg.layer(_links(artwork.links)),
    ]
    holdings = [
        svg.layer(_ground(view, section, plots[section.id]) for section in view.sections),
        svg.layer(
            shape
            for key, plot in plots.items()
            if plot.cover and view.scenery
            for shape in scatter(plot.cover, tuple(plot.outline), tuple(labels[key].rows))
        ),
        svg.layer(shape for each in view.sections for shape in signs.band(view, each, plots[each.id].outline)),
    ]
    above = [
        svg.layer(Shape(Ink(stroke=svg.INK, width=1.7), svg.polygon(plot.outline)) for plot in plots.values()),
        *map(_scenery, artwork.above),
        svg.layer(shape for each in view.sections if each.threatened for shape in signs.threat(plots[each.id].outline)),
        svg.frame(page),
    ]
    routes = draw_routes(view, ways_across(artwork, labels, view), {key: label.rows for key, label in labels.items()})
    # Bare maps come many to a document, which holds the walls only once if they have a sheet of their own.
    sheets = [unchanging, holdings + above] if view.scenery else [unchanging, holdings, above]
    ground = list(map("".join, sheets))
    return CommonMap(artwork.size, ground, routes, {key: plots[key].outline for key in plots}, labels)


def _as_played(plot: Plot, section: Section) -> Plot:
    """Where a club has changed a section's terrain, the picture follows the club."""
    if plot.terrain and plot.terrain != section.terrain and section.terrain in signs.TERRAIN:
        return Plot(at=plot.at, outline=plot.outline, cover=signs.TERRAIN[section.terrain].cover)
    return plot


def _scenery(item: Scenery) -> str:
    drawn = [Shape(Ink(item.fill, item.stroke, item.width, 0, item.opacity, item.dashes), item.d)] if item.d else []
    for name, feet in item.stamps.items():
        drawn += [shape for foot in feet for shape in stamp(name, foot, bold=item.bold)]
    return svg.layer(drawn)


def _links(links: Sequence[Link]) -> Iterator[Shape]:
    return (Shape(ink, svg.line(link.path)) for link in links for ink in _LINK_INKS[link.kind])


def _ground(view: MapView, section: Section, plot: Plot) -> Shape:
    usual = plot.fill or (COVERS[plot.cover].ground if plot.cover else None)
    return Shape(Ink(signs.ground(view, section, usual)), svg.polygon(plot.outline))
