"""Draws any board from positions and neighbours alone: a card for each section, a line for each border."""

from collections.abc import Mapping, Sequence

from pbm.render.maps import marks, svg
from pbm.render.maps.arrows import draw_routes
from pbm.render.maps.emblems import tint
from pbm.render.maps.geometry import Box, Point
from pbm.render.maps.labels import fit_label
from pbm.render.maps.spacing import page_for, place_cards
from pbm.render.maps.view import MapView, Section
from pbm.render.maps.wiring import wire

_LINE = "#6b573c"


def draw_plain(view: MapView, names: Mapping[str, str]) -> str:
    page = page_for(len(view.sections))
    boxes = place_cards([(section.x, section.y) for section in view.sections], page)
    cards = {section.id: box for section, box in zip(view.sections, boxes, strict=True)}
    lines = wire(cards, view.borders(), page)
    labels = {
        section.id: fit_label(view, section, names.get(section.id, ""), marks.card_outline(section.kind, box))
        for section, box in zip(view.sections, boxes, strict=True)
    }
    layers = [
        *(_border(path) for path in lines.values()),
        *(_card(view, section, cards[section.id]) for section in view.sections),
        _terminals([end for path in lines.values() for end in (path[0], path[-1])]),
        draw_routes(
            view,
            {(start, end): [cards[start].centre, *path, cards[end].centre] for (start, end), path in lines.items()},
            {section_id: [*labels[section_id].rows, card.grown(-8)] for section_id, card in cards.items()},
        ),
        *(svg.element("g", label.drawing, data_section=section_id) for section_id, label in labels.items()),
    ]
    return svg.sheet(layers, page.width, page.height)


def _border(path: Sequence[Point]) -> str:
    # The pale casing makes a crossing read as one line passing over another, not as a junction.
    return svg.line(path, svg.PAPER, 4) + svg.line(path, _LINE, 1.4)


def _terminals(ends: Sequence[Point]) -> str:
    """A stud wherever a line really ends."""
    studs = "".join(f"M{x:.1f} {y:.1f}h0.1" for x, y in ends)
    return (
        svg.element("path", d=studs, fill="none", stroke=_LINE, stroke_width=5, stroke_linecap="round") if ends else ""
    )


def _card(view: MapView, section: Section, box: Box) -> str:
    fill = marks.GROUND.get(section.kind, svg.PARCHMENT)
    if section.owner is not None:
        fill = tint(view.seat(section.owner), marks.CONTROL_WASH)
    card = svg.polygon(marks.card_outline(section.kind, box), fill, stroke=svg.INK, stroke_width=1.2)
    return card + (marks.highlight(box.grown(3).corners()) if section.id in view.highlight else "")
