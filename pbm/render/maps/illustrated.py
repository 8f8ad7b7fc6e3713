"""Draws the state of play on a board's artwork."""

from collections.abc import Iterator, Mapping, Sequence

from pbm.render.maps import signs
from pbm.render.maps.arrows import draw_routes
from pbm.render.maps.artwork import Artwork, Link, Scenery, SectionArt
from pbm.render.maps.crossings import crossing_paths
from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.geometry import Box
from pbm.render.maps.graphics.svg import Shape, Style
from pbm.render.maps.graphics.symbols import COVERS, scatter, symbol, symbol_box
from pbm.render.maps.labels import fit_label
from pbm.render.maps.shared_map import SharedMap
from pbm.render.maps.view import MapView, Section

_LINK_STYLES = {
    "road": (Style(stroke="#5d4a30", width=7, cap="square"), Style(stroke="#f6ebc8", width=5.2, cap="square")),
    "bridge": (
        Style(stroke=svg.INK, width=15, cap="square"),
        Style(stroke="#e6d5ad", width=11.5, cap="square"),
        Style(stroke="#8d7650", width=11.5, dashes="0.7 2.6"),
    ),
}


def draw_illustrated(view: MapView, names: Mapping[str, str], artwork: Artwork) -> SharedMap:
    arts = {section.id: _with_club_terrain(artwork.sections[section.id], section) for section in view.sections}
    towers = [
        symbol_box(name).shifted(foot).grown(-2)
        for item in artwork.above
        for name, feet in item.stamps.items()
        for foot in feet
    ]
    labels = {
        each.id: fit_label(view, each, names.get(each.id, ""), art.outline, art.landmark, towers)
        for each, art in zip(view.sections, arts.values(), strict=True)
    }
    page = Box(0, 0, *artwork.size)
    unchanging = [
        svg.layer([Shape(Style(svg.PAPER), svg.polygon(page.corners()))]),
        *map(_scenery, artwork.below),
        svg.layer(_links(artwork.links)),
    ]
    holdings = [
        svg.layer(_ground(view, section, arts[section.id]) for section in view.sections),
        svg.layer(
            shape
            for key, art in arts.items()
            if art.cover and view.scenery
            for shape in scatter(art.cover, art.outline, labels[key].rows)
        ),
        svg.layer(shape for each in view.sections for shape in signs.band(view, each, arts[each.id].outline)),
    ]
    above = [
        svg.layer(Shape(Style(stroke=svg.INK, width=1.7), svg.polygon(art.outline)) for art in arts.values()),
        *map(_scenery, artwork.above),
        svg.layer(shape for each in view.sections if each.threatened for shape in signs.threat(arts[each.id].outline)),
        svg.frame(page),
    ]
    routes = draw_routes(
        view, crossing_paths(artwork, labels, view), {key: label.rows for key, label in labels.items()}
    )
    # A document may have many maps without scenery. It stores the walls once if they are a separate overlay.
    overlays = [unchanging, holdings + above] if view.scenery else [unchanging, holdings, above]
    ground = list(map("".join, overlays))
    return SharedMap(artwork.size, ground, routes, {key: arts[key].outline for key in arts}, labels)


def _with_club_terrain(art: SectionArt, section: Section) -> SectionArt:
    """Where a club has changed a section's terrain, the picture follows the club."""
    if art.terrain and art.terrain != section.terrain and section.terrain in signs.TERRAIN:
        return SectionArt(at=art.at, outline=art.outline, cover=signs.TERRAIN[section.terrain].cover)
    return art


def _scenery(item: Scenery) -> str:
    drawn = [Shape(Style(item.fill, item.stroke, item.width, 0, item.opacity, item.dashes), item.d)] if item.d else []
    for name, feet in item.stamps.items():
        drawn += [shape for foot in feet for shape in symbol(name, foot, bold=item.bold)]
    return svg.layer(drawn)


def _links(links: Sequence[Link]) -> Iterator[Shape]:
    return (Shape(style, svg.line(link.path)) for link in links for style in _LINK_STYLES[link.kind])


def _ground(view: MapView, section: Section, art: SectionArt) -> Shape:
    usual = art.fill or (COVERS[art.cover].ground if art.cover else None)
    return Shape(Style(signs.ground(view, section, usual)), svg.polygon(art.outline))
