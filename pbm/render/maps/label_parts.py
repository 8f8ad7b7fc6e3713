"""The things that a section's label is made of."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pbm.render.maps import signs
from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.emblems import emblem
from pbm.render.maps.graphics.geometry import Box
from pbm.render.maps.graphics.svg import Mark, Words
from pbm.render.maps.graphics.symbols import stamp, stamp_box
from pbm.render.maps.graphics.text_layout import shorten, text_width
from pbm.render.maps.view import MapView, Section


class Piece(NamedTuple):
    width: float
    height: float
    draw_centred: Callable[[float, float], Sequence[Mark]]
    repaint: Callable[[float, float, signs.Look], Sequence[Mark]] | None = None


def name_line(words: str, size: float) -> Piece:
    width = text_width(words, size, bold=True)
    return Piece(width, size * 1.08, lambda x, y: [Words(words, (x, y + size * 0.28), size, bold=True)])


def landmark_piece(name: str, scale: float) -> Piece:
    box = stamp_box(name)
    (across, up), height = box.centre, box.height * scale + 2
    return Piece(
        box.width * scale + 1, height, lambda x, y: stamp(name, (x - across * scale, y - up * scale), scale, bold=True)
    )


def id_plate(section: Section, size: float, room: float) -> Piece:
    """The section's id, then the sign of its terrain and what it is worth, if it has them."""
    worth = "" if section.worth is None else str(section.worth)
    sign_width = size if section.terrain in signs.TERRAIN else 0
    worth_width = text_width(worth, size)
    padding = size * 0.4
    words = shorten(section.id, size, room - 2 * padding - sign_width - worth_width, bold=True)
    id_width = text_width(words, size, bold=True)
    width, height = max(id_width + sign_width + worth_width + 2 * padding, size * 1.5), size * 1.1

    def draw(x: float, y: float, look: signs.Look = signs.PLAIN) -> list[Mark]:
        left, baseline = x - (id_width + sign_width + worth_width) / 2, y + size * 0.32
        drawn: list[Mark] = [*signs.plate(Box.around((x, y), width, height), look)]
        drawn.append(Words(words, (left + id_width / 2, baseline), size, look.letters, bold=True))
        figures = svg.PAPER if look.fill == svg.INK else svg.INK
        if sign_width:
            drawn += signs.terrain(section.terrain, (left + id_width + sign_width * 0.54, y), size * 0.4, figures)
        if worth:
            at = left + id_width + sign_width + worth_width / 2, baseline
            drawn.append(Words(worth, at, size, figures))
        return drawn

    return Piece(width, height + 2.5, draw, draw)


def counters(view: MapView, section: Section, size: float) -> list[Piece]:
    """The battle sign, the controller's counter under its crown, and then the others, largest holding first."""
    held = {player: count for player, count in section.tokens.items() if count > 0}
    if section.owner is not None and not view.flags:
        held.setdefault(section.owner, 0)
    pieces = []
    if section.battle:
        pieces.append(Piece(size * 1.5, size * 1.5, lambda x, y: signs.battle((x, y), size * 0.75)))
    if section.threatened:
        pieces.append(Piece(size * 1.2, size * 1.2, lambda x, y: signs.warning((x, y), size * 0.6)))
    if section.id in view.highlight:
        pieces.append(Piece(size, size * 1.1, lambda x, y: signs.shield((x, y), size / 2)))
    if view.flags and section.owner is not None:
        pieces.append(_flag(view.seat(section.owner), size * 1.22))
    for player in sorted(held, key=lambda player: (player != section.owner, -held[player], view.seat(player))):
        if view.flags:
            pieces.append(_standing_piece(view.seat(player), size * 1.45))
        else:
            pieces.append(_counter(view.seat(player), held[player], size, crowned=player == section.owner))
    return pieces


def _flag(seat: int, size: float) -> Piece:
    radius = size * 0.36

    def draw(x: float, y: float) -> list[Mark]:
        at = x - radius * 0.2, y - radius * 0.2
        return [*signs.flag(at, radius), *emblem(seat, at, radius)]

    return Piece(size, size * 1.08, draw)


def _standing_piece(seat: int, size: float) -> Piece:
    return Piece(size, size, lambda x, y: [*signs.halo((x, y), size * 0.46), *emblem(seat, (x, y), size * 0.38)])


def _counter(seat: int, count: int, size: float, *, crowned: bool) -> Piece:
    figure_size = min(size, 12)
    figure_width = text_width(str(count), figure_size, bold=True) + 1.5 if count > 1 else 0

    def draw(x: float, y: float) -> list[Mark]:
        at = x - figure_width / 2, y + (size * 0.16 if crowned else 0)
        drawn = [*emblem(seat, at, size / 2), *(signs.crown(at, size / 2) if crowned else ())]
        if count > 1:
            drawn.append(Words(str(count), (x + size / 2, at[1] + figure_size * 0.32), figure_size, bold=True))
        return drawn

    return Piece(size + figure_width, size * (1.42 if crowned else 1.08), draw)
