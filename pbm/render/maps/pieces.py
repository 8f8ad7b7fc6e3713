"""The things that a section's label is made of."""

from collections.abc import Callable
from typing import NamedTuple

from pbm.render.maps import marks, svg
from pbm.render.maps.emblems import emblem
from pbm.render.maps.lettering import shorten, text_width
from pbm.render.maps.view import MapView, Section


class Piece(NamedTuple):
    width: float
    height: float
    draw_centred: Callable[[float, float], str]


def name_line(words: str, size: float) -> Piece:
    return Piece(text_width(words, size), size * 1.1, lambda x, y: svg.text(words, (x, y + size * 0.27), size))


def id_badge(section_id: str, size: float, room: float, *, lit: bool) -> Piece:
    """A highlighted section's id is reversed out of a dark lozenge."""
    words = shorten(section_id, size, room - 6, bold=True)
    width, height = max(text_width(words, size, bold=True) + 6, size * 1.3), size * 1.1

    def draw(x: float, y: float) -> str:
        figures = svg.text(words, (x, y + size * 0.32), size, "#ffffff" if lit else "#7a2318", bold=True)
        if not lit:
            return figures
        left, top = x - width / 2, y - height / 2
        return svg.element("rect", x=left, y=top, width=width, height=height, rx=4, fill=marks.HIGHLIGHT) + figures

    return Piece(width, height, draw)


def ground_signs(section: Section, size: float) -> list[Piece]:
    """Its terrain, and what it is worth."""
    signs = []
    if section.terrain in marks.TERRAIN:
        signs.append(Piece(size, size, lambda x, y: marks.terrain(section.terrain, (x, y), size / 2)))
    if section.worth is not None:
        signs.append(name_line(str(section.worth), size))
    return signs


def counters(view: MapView, section: Section, size: float) -> list[Piece]:
    """The battle sign, the controller's counter under its crown, and then the others, largest holding first."""
    held = {player: count for player, count in section.tokens.items() if count > 0}
    if section.owner is not None and not view.flags:
        held.setdefault(section.owner, 0)
    order = sorted(held, key=lambda player: (player != section.owner, -held[player], view.seat(player)))
    pieces = [_counter(view.seat(player), held[player], size, crowned=player == section.owner) for player in order]
    if view.flags:
        flags = [] if section.owner is None else [_flag(view.seat(section.owner), size)]
        pieces = [*flags, *(_standing_piece(view.seat(player), size * 1.5) for player in order)]
    if section.battle:
        pieces.insert(0, Piece(size * 1.45, size * 1.45, lambda x, y: marks.battle((x, y), size * 0.72)))
    return pieces


def _flag(seat: int, size: float) -> Piece:
    radius = size * 0.32

    def draw(x: float, y: float) -> str:
        at = x - radius * 0.2, y - radius * 0.3
        return marks.flag(at, radius) + emblem(seat, at, radius)

    return Piece(size, size * 1.08, draw)


def _standing_piece(seat: int, size: float) -> Piece:
    return Piece(size, size, lambda x, y: marks.halo((x, y), size * 0.47) + emblem(seat, (x, y), size * 0.39))


def _counter(seat: int, count: int, size: float, *, crowned: bool) -> Piece:
    figure_size = max(size * 0.75, min(size, 9.5))
    figure_width = text_width(str(count), figure_size, bold=True) + 1.5 if count > 1 else 0

    def draw(x: float, y: float) -> str:
        at = x - figure_width / 2, y + (size * 0.14 if crowned else 0)
        drawing = emblem(seat, at, size / 2) + (marks.crown(at, size / 2) if crowned else "")
        if count > 1:
            drawing += svg.text(str(count), (x + size / 2, at[1] + figure_size * 0.32), figure_size, bold=True)
        return drawing

    return Piece(size + figure_width, size * (1.4 if crowned else 1.08), draw)
