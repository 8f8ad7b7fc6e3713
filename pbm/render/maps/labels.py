"""Fits a section's id, name and counters inside its outline, so that no label can meet another."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import ceil, floor
from typing import NamedTuple

from pbm.render.maps import svg
from pbm.render.maps.geometry import Box, Point, span_at
from pbm.render.maps.lettering import shorten, wrap, wrap_evenly
from pbm.render.maps.pieces import Piece, counters, ground_signs, id_badge, name_line
from pbm.render.maps.view import MapView, Section

Row = Sequence[Piece]

# 6.6 pt where 1000 units are printed 245 mm wide.
_SMALLEST_TYPE = 9.5
_GAP = 1.5
_WIDTH_SHARES = (1, 0.85, 0.72, 0.6, 0.5)


class Style(NamedTuple):
    type_size: float
    counter_size: float
    margin: float
    id_among_counters: bool = False


_STYLES = (
    Style(11, 17, 9),
    Style(10.5, 16, 7),
    Style(10, 15, 6),
    Style(_SMALLEST_TYPE, 14, 4),
    Style(_SMALLEST_TYPE, 13, 3, id_among_counters=True),
    Style(_SMALLEST_TYPE, 11, 2, id_among_counters=True),
    Style(_SMALLEST_TYPE, 9.5, 2, id_among_counters=True),
)


class Label(NamedTuple):
    drawing: str
    rows: list[Box]

    @property
    def centre(self) -> Point:
        return self.rows[0].centre[0], (self.rows[0].top + self.rows[-1].bottom) / 2


def fit_label(view: MapView, section: Section, name: str, outline: Sequence[Point]) -> Label:
    """The roomiest arrangement that fits. Counters shrink before the name is cut, and none is ever left out."""
    room = _Room(outline)
    name = "" if name == section.id else name
    for rows, margin in _arrangements(view, section, name, room.bounds.width):
        if corner := room.find(rows, margin):
            return _set(rows, corner)
    # Nothing fits: the last and barest arrangement is scaled down until it does.
    return _squeezed(rows, room.bounds)


def _arrangements(view: MapView, section: Section, name: str, widest: float) -> Iterator[tuple[list[Row], float]]:
    lit = section.id in view.highlight
    for style in _STYLES:
        size, full = style.type_size, widest - 2 * style.margin
        heading = [id_badge(section.id, size + 1.5, full, lit=lit), *ground_signs(section, size)]
        tokens = counters(view, section, style.counter_size)
        for width in (full * share for share in _WIDTH_SHARES):
            lines: list[Row] = [[name_line(words, size)] for words in wrap_evenly(name, size, width)]
            if style.id_among_counters:
                yield [*_flow([*heading, *tokens], width), *lines], style.margin
            else:
                yield [heading, *lines, *_flow(tokens, width)], style.margin
    for kept in reversed(range(5)):
        for width in (full * share for share in _WIDTH_SHARES):
            lines = [[name_line(words, size)] for words in _abridged(name, size, width, kept)]
            yield [*_flow([*heading, *tokens], width), *lines], style.margin


def _abridged(name: str, size: float, width: float, kept: int) -> list[str]:
    lines = wrap(name, size, width)
    if len(lines) > kept > 0:
        lines[kept - 1] = " ".join(lines[kept - 1 :])
    return [shorten(words, size, width) for words in lines[:kept]]


def _flow(pieces: Sequence[Piece], width: float) -> list[Row]:
    rows: list[Row] = []
    for piece in pieces:
        if rows and _width([*rows[-1], piece]) <= width:
            rows[-1] = [*rows[-1], piece]
        else:
            rows.append([piece])
    return rows


def _width(row: Row) -> float:
    return sum(piece.width + _GAP for piece in row) - _GAP


def _tops(rows: Sequence[Row]) -> list[float]:
    """Where each row starts below the label's top, and where the last one ends."""
    return [0, *accumulate(max(piece.height for piece in row) for row in rows)]


class _Room:
    """An outline, sliced at every unit of height."""

    def __init__(self, outline: Sequence[Point]) -> None:
        self.bounds = Box.bounding(outline)
        spans = [span_at(outline, self.bounds.top + y + 0.5) for y in range(max(1, int(self.bounds.height)))]
        self._lefts = [left for left, _ in spans]
        self._rights = [right for _, right in spans]
        areas = [right - left for left, right in spans]
        self._middle = sum((y + 0.5) * area for y, area in enumerate(areas)) / (sum(areas) or 1)

    def find(self, rows: Sequence[Row], margin: float) -> Point | None:
        """The middle of the top edge of a place for these rows, as near the centre as can be."""
        tops, reaches = _tops(rows), [_width(row) / 2 + margin for row in rows]
        leeway = margin * 0.7
        heights = range(ceil(leeway), floor(len(self._lefts) - tops[-1] - leeway) + 1)
        for y in sorted(heights, key=lambda y: abs(y + tops[-1] / 2 - self._middle)):
            least, most = self.bounds.left, self.bounds.right
            for top, bottom, reach in zip(tops, tops[1:], reaches, strict=False):
                band = slice(floor(y + top - leeway), ceil(y + bottom + leeway))
                least = max(least, max(self._lefts[band]) + reach)
                most = min(most, min(self._rights[band]) - reach)
                if least > most:
                    break
            else:
                return (least + most) / 2, self.bounds.top + y
        return None


def _set(rows: Sequence[Row], top_middle: Point) -> Label:
    middle, top = top_middle
    drawing, boxes = [], []
    for row, (above, below) in zip(rows, pairwise(_tops(rows)), strict=True):
        box = Box(middle - _width(row) / 2, top + above, middle + _width(row) / 2, top + below)
        x = box.left
        for piece in row:
            drawing.append(piece.draw_centred(x + piece.width / 2, box.centre[1]))
            x += piece.width + _GAP
        boxes.append(box)
    # A short row between two long ones would leave a bay for an arrow to run into.
    reaches = [
        min(max(box.width for box in boxes[: n + 1]), max(box.width for box in boxes[n:])) for n in range(len(boxes))
    ]
    filled = [Box.around(box.centre, reach, box.height) for box, reach in zip(boxes, reaches, strict=True)]
    return Label("".join(drawing), filled)


def _squeezed(rows: Sequence[Row], bounds: Box) -> Label:
    width, height = max(map(_width, rows)), _tops(rows)[-1]
    scale = 0.8 * min(bounds.height / height, bounds.width / width, 1)
    drawing = svg.element("g", _set(rows, (0, -height / 2)).drawing, transform=svg.placing(bounds.centre, scale))
    return Label(drawing, [Box.around(bounds.centre, width * scale, height * scale)])
