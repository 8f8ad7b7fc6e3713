"""Draws any board from positions and neighbours alone: a card for each section, a road for each border."""

from collections.abc import Iterator, Mapping, Sequence

from pbm.render.maps import signs
from pbm.render.maps.arrows import draw_routes
from pbm.render.maps.diagram.cards import label_cards
from pbm.render.maps.diagram.roads import route_roads
from pbm.render.maps.diagram.spacing import page_for, place_cards
from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.geometry import Box, Point
from pbm.render.maps.graphics.svg import Shape, Style
from pbm.render.maps.labels import Label
from pbm.render.maps.shared_map import SharedMap
from pbm.render.maps.view import MapView

_BACKGROUND = "#dfdcb4"
_ROAD_EDGE = "#5d4a30"


def draw_diagram(view: MapView, names: Mapping[str, str]) -> SharedMap:
    page = page_for(len(view.sections))
    boxes = place_cards([(section.x, section.y) for section in view.sections], page)
    cards, labels = label_cards(view, names, boxes, page)
    shared = draw_cards(view, cards, labels, page)
    background = svg.layer([Shape(Style(_BACKGROUND), svg.polygon(page.corners()))])
    return shared._replace(ground=[background + "".join(shared.ground)])


def draw_cards(view: MapView, cards: Mapping[str, Box], labels: Mapping[str, Label], page: Box) -> SharedMap:
    lines = route_roads(cards, view.borders(), page)
    outlines = {section.id: signs.card_outline(section.kind, cards[section.id]) for section in view.sections}
    arrow_paths = {
        (start, end): [[cards[start].centre, *path, cards[end].centre]] for (start, end), path in lines.items()
    }
    ground = [
        *_roads(list(lines.values())),
        svg.layer(
            Shape(Style(signs.ground(view, each), svg.INK, 1.5), svg.polygon(outlines[each.id]))
            for each in view.sections
        ),
        svg.layer(shape for each in view.sections for shape in signs.band(view, each, outlines[each.id])),
        svg.layer(
            shape
            for each in view.sections
            if each.threatened
            for shape in signs.threat(cards[each.id].grown(3).corners())
        ),
        # A dot wherever a road really ends.
        svg.layer(
            Shape(Style(_ROAD_EDGE), svg.circle(end, 3)) for path in lines.values() for end in (path[0], path[-1])
        ),
        svg.frame(page),
    ]
    routes = draw_routes(view, arrow_paths, {key: [*labels[key].rows, card.grown(-9)] for key, card in cards.items()})
    # The line round the reader's reach keeps within a card, so as not to hide a short road.
    within = {each.id: signs.card_outline(each.kind, cards[each.id].grown(-1.5)) for each in view.sections}
    return SharedMap((page.width, page.height), ["".join(ground)], routes, within, labels)


def _roads(paths: Sequence[Sequence[Point]]) -> Iterator[str]:
    """One that bends is a layer of its own, so that it reads as passing over the others and not as joining them."""
    styles = Style(stroke=_ROAD_EDGE, width=4), Style(stroke=svg.PAPER, width=2)
    yield svg.layer(Shape(style, svg.line(path)) for path in paths if len(path) == 2 for style in styles)
    yield from (svg.layer(Shape(style, svg.line(path)) for style in styles) for path in paths if len(path) > 2)
