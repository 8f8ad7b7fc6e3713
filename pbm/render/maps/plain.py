"""Draws any board from positions and neighbours alone: a card for each section, a line for each border."""

from collections.abc import Mapping, Sequence

from pbm.render.maps import marks, svg
from pbm.render.maps.arrows import draw_routes
from pbm.render.maps.geometry import Point
from pbm.render.maps.labels import fit_label
from pbm.render.maps.spacing import page_for, place_cards
from pbm.render.maps.view import MapView
from pbm.render.maps.wiring import wire

_LINE = "#6b573c"


def draw_plain(view: MapView, names: Mapping[str, str]) -> str:
    page = page_for(len(view.sections))
    boxes = place_cards([(section.x, section.y) for section in view.sections], page)
    cards = {section.id: box for section, box in zip(view.sections, boxes, strict=True)}
    lines = wire(cards, view.borders(), page)
    outlines = {section.id: marks.card_outline(section.kind, cards[section.id]) for section in view.sections}
    labels = {each.id: fit_label(view, each, names.get(each.id, ""), outlines[each.id]) for each in view.sections}
    ways = {(start, end): [[cards[start].centre, *path, cards[end].centre]] for (start, end), path in lines.items()}
    layers = [
        _borders(list(lines.values())),
        *(
            svg.polygon(outlines[each.id], marks.ground(view, each), stroke=svg.INK, stroke_width=1.2)
            for each in view.sections
        ),
        marks.highlight(card.grown(3).corners() for section_id, card in cards.items() if section_id in view.highlight),
        marks.threat(cards[each.id].grown(3).corners() for each in view.sections if each.threatened),
        _studs([end for path in lines.values() for end in (path[0], path[-1])]),
        draw_routes(view, ways, {key: [*labels[key].rows, card.grown(-9)] for key, card in cards.items()}),
        *(svg.element("g", label.drawing, data_section=section_id) for section_id, label in labels.items()),
    ]
    return svg.sheet(layers, page.width, page.height)


def _borders(paths: Sequence[Sequence[Point]]) -> str:
    """A line that bends has a pale casing, so that it reads as passing over the others and not as joining them."""
    straight = svg.lines((path for path in paths if len(path) == 2), _LINE, 1.4)
    bent = (svg.lines([path], svg.PAPER, 4) + svg.lines([path], _LINE, 1.4) for path in paths if len(path) > 2)
    return straight + "".join(bent)


def _studs(ends: Sequence[Point]) -> str:
    """A dot wherever a line really ends."""
    return svg.lines(([(x, y), (x + 0.2, y)] for x, y in ends), _LINE, 5, stroke_linecap="round")
