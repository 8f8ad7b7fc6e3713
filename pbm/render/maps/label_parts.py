"""The parts of a section's label: its id, name, landmark and counters."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pbm.render.maps import signs
from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.emblems import emblem
from pbm.render.maps.graphics.geometry import Box
from pbm.render.maps.graphics.svg import Drawable, Text
from pbm.render.maps.graphics.symbols import symbol, symbol_box
from pbm.render.maps.graphics.text_layout import shorten, text_width
from pbm.render.maps.view import MapView, Section


class LabelPart(NamedTuple):
    width: float
    height: float
    draw_centred: Callable[[float, float], Sequence[Drawable]]
    repaint: Callable[[float, float, signs.PlateStyle], Sequence[Drawable]] | None = None


def name_line(text: str, size: float) -> LabelPart:
    width = text_width(text, size, bold=True)
    return LabelPart(width, size * 1.08, lambda x, y: [Text(text, (x, y + size * 0.28), size, bold=True)])


def landmark_part(name: str, scale: float) -> LabelPart:
    box = symbol_box(name)
    (across, up), height = box.centre, box.height * scale + 2
    return LabelPart(
        box.width * scale + 1, height, lambda x, y: symbol(name, (x - across * scale, y - up * scale), scale, bold=True)
    )


def id_plate(section: Section, size: float, room: float) -> LabelPart:
    """The section's id, then the sign of its terrain and what it is worth, if it has them."""
    worth = "" if section.worth is None else str(section.worth)
    sign_width = size if section.terrain in signs.TERRAIN else 0
    worth_width = text_width(worth, size)
    padding = size * 0.4
    text = shorten(section.id, size, room - 2 * padding - sign_width - worth_width, bold=True)
    id_width = text_width(text, size, bold=True)
    width, height = max(id_width + sign_width + worth_width + 2 * padding, size * 1.5), size * 1.1

    def draw(x: float, y: float, plate_style: signs.PlateStyle = signs.PLAIN) -> list[Drawable]:
        left, baseline = x - (id_width + sign_width + worth_width) / 2, y + size * 0.32
        drawn: list[Drawable] = [*signs.plate(Box.around((x, y), width, height), plate_style)]
        drawn.append(Text(text, (left + id_width / 2, baseline), size, plate_style.letters, bold=True))
        figures = svg.PAPER if plate_style.fill == svg.INK else svg.INK
        if sign_width:
            drawn += signs.terrain(section.terrain, (left + id_width + sign_width * 0.54, y), size * 0.4, figures)
        if worth:
            at = left + id_width + sign_width + worth_width / 2, baseline
            drawn.append(Text(worth, at, size, figures))
        return drawn

    return LabelPart(width, height + 2.5, draw, draw)


def counters(view: MapView, section: Section, size: float) -> list[LabelPart]:
    """The battle sign, the controller's counter under its crown, and then the others, largest holding first."""
    held = {player: count for player, count in section.tokens.items() if count > 0}
    if section.owner is not None and not view.flags:
        held.setdefault(section.owner, 0)
    parts = []
    if section.battle:
        parts.append(LabelPart(size * 1.5, size * 1.5, lambda x, y: signs.battle((x, y), size * 0.75)))
    if section.threatened:
        parts.append(LabelPart(size * 1.2, size * 1.2, lambda x, y: signs.warning((x, y), size * 0.6)))
    if section.id in view.highlight:
        parts.append(LabelPart(size, size * 1.1, lambda x, y: signs.shield((x, y), size / 2)))
    if view.flags and section.owner is not None:
        parts.append(_flag(view.seat(section.owner), size * 1.22))
    for player in sorted(held, key=lambda player: (player != section.owner, -held[player], view.seat(player))):
        if view.flags:
            parts.append(_standing_piece(view.seat(player), size * 1.45))
        else:
            parts.append(_counter(view.seat(player), held[player], size, crowned=player == section.owner))
    return parts


def _flag(seat: int, size: float) -> LabelPart:
    radius = size * 0.36

    def draw(x: float, y: float) -> list[Drawable]:
        at = x - radius * 0.2, y - radius * 0.2
        return [*signs.flag(at, radius), *emblem(seat, at, radius)]

    return LabelPart(size, size * 1.08, draw)


def _standing_piece(seat: int, size: float) -> LabelPart:
    return LabelPart(size, size, lambda x, y: [*signs.halo((x, y), size * 0.46), *emblem(seat, (x, y), size * 0.38)])


def _counter(seat: int, count: int, size: float, *, crowned: bool) -> LabelPart:
    figure_size = min(size, 12)
    figure_width = text_width(str(count), figure_size, bold=True) + 1.5 if count > 1 else 0

    def draw(x: float, y: float) -> list[Drawable]:
        at = x - figure_width / 2, y + (size * 0.16 if crowned else 0)
        drawn = [*emblem(seat, at, size / 2), *(signs.crown(at, size / 2) if crowned else ())]
        if count > 1:
            drawn.append(Text(str(count), (x + size / 2, at[1] + figure_size * 0.32), figure_size, bold=True))
        return drawn

    return LabelPart(size + figure_width, size * (1.42 if crowned else 1.08), draw)
