"""Fits a section's id, name and counters inside its outline, so that no label overlaps another."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise
from math import ceil, floor
from typing import NamedTuple

from pbm.render.maps.graphics.geometry import Box, Point, span_at
from pbm.render.maps.graphics.svg import Drawable
from pbm.render.maps.graphics.text_layout import shorten, wrap, wrap_evenly
from pbm.render.maps.label_parts import LabelPart, counters, id_plate, landmark_part, name_line
from pbm.render.maps.signs import PlateStyle
from pbm.render.maps.view import MapView, Section

Row = Sequence[LabelPart]

_GAP = 1.5
_WIDTH_SHARES = (0.85, 1, 0.72, 0.6, 0.5)
_MOST_LINES = 4


class LabelStyle(NamedTuple):
    type_size: float
    counter_size: float
    margin: float
    landmark_scale: float = 0
    id_among_counters: bool = False


# On A4, a font of 12 units is 8.3 pt, and of 9.5 units 6.6 pt.
_STYLES = (
    LabelStyle(12, 18, 7, landmark_scale=1),
    LabelStyle(12, 18, 5, landmark_scale=0.8),
    LabelStyle(12, 18, 5),
    LabelStyle(11, 17, 5),
    LabelStyle(11, 16, 4, id_among_counters=True),
    LabelStyle(10, 15, 4),
    LabelStyle(10, 14, 3, id_among_counters=True),
    LabelStyle(9.5, 12, 2, id_among_counters=True),
    LabelStyle(9.5, 10, 2, id_among_counters=True),
)


class Label(NamedTuple):
    """`plate` draws its id again, in another style. `tightness` is 1 with a small font, 2 with tiny counters too."""

    items: list[Drawable]
    rows: list[Box]
    plate: Callable[[PlateStyle], Sequence[Drawable]]
    tightness: int = 0

    @property
    def centre(self) -> Point:
        return self.rows[0].centre[0], (self.rows[0].top + self.rows[-1].bottom) / 2


def fit_label(
    view: MapView,
    section: Section,
    name: str,
    outline: Sequence[Point],
    landmark: str | None = None,
    obstacles: Sequence[Box] = (),
) -> Label:
    """The largest layout that fits, with the `landmark` if there is room.

    Counters shrink before the name is cut, and none is ever left out.
    """
    space = _FreeSpace(outline, obstacles)
    name, widest = "" if name == section.id else name, space.bounds.width
    tries = chain(_layouts(view, section, name, widest, landmark), _fallback_layouts(view, section, name, widest))
    for rows, style in tries:
        if corner := space.find(rows, style.margin):
            return _place(rows, corner)._replace(tightness=(style.type_size < 11) + (style.counter_size < 12))
    middle, height = space.bounds.centre
    return _place(rows, (middle, height - _tops(rows)[-1] / 2))._replace(tightness=2)


def _layouts(
    view: MapView, section: Section, name: str, widest: float, landmark: str | None
) -> Iterator[tuple[list[Row], LabelStyle]]:
    """With the whole name, from the largest style to the tightest."""
    for style in _STYLES:
        size, full = style.type_size, widest - 2 * style.margin
        heading = [id_plate(section, size + 1, full)]
        if landmark and style.landmark_scale:
            heading.insert(0, landmark_part(landmark, style.landmark_scale))
        tokens = counters(view, section, style.counter_size)
        for width in (full * share for share in _WIDTH_SHARES):
            lines: list[Row] = [[name_line(text, size)] for text in wrap_evenly(name, size, width)]
            if style.id_among_counters:
                yield [*_wrap_parts([*heading, *tokens], width), *lines], style
            else:
                yield [heading, *lines, *_wrap_parts(tokens, width)], style


def _fallback_layouts(
    view: MapView, section: Section, name: str, widest: float
) -> Iterator[tuple[list[Row], LabelStyle]]:
    """In the tightest style: ever less of the name, and then ever smaller counters."""
    style = _STYLES[-1]
    size, full = style.type_size, widest - 2 * style.margin
    plate = id_plate(section, size + 1, full)
    parts = [plate, *counters(view, section, style.counter_size)]
    for kept in reversed(range(_MOST_LINES + 1)):
        for width in (full * share for share in _WIDTH_SHARES):
            lines = [[name_line(text, size)] for text in _shortened_lines(name, size, width, kept)]
            yield [*_wrap_parts(parts, width), *lines], style
    for counter_size in (8, 6, 4, 2):
        yield _wrap_parts([plate, *counters(view, section, counter_size)], full * 0.85), style


def _shortened_lines(name: str, size: float, width: float, kept: int) -> list[str]:
    lines = wrap(name, size, width)
    if len(lines) > kept > 0:
        lines[kept - 1] = " ".join(lines[kept - 1 :])
    return [shorten(text, size, width, bold=True) for text in lines[:kept]]


def _wrap_parts(parts: Sequence[LabelPart], width: float) -> list[Row]:
    rows: list[Row] = []
    for part in parts:
        if rows and _width([*rows[-1], part]) <= width:
            rows[-1] = [*rows[-1], part]
        else:
            rows.append([part])
    return rows


def _width(row: Row) -> float:
    return sum(part.width + _GAP for part in row) - _GAP


def _tops(rows: Sequence[Row]) -> list[float]:
    """Where each row starts below the label's top, and where the last one ends."""
    return [0, *accumulate(max(part.height for part in row) for row in rows)]


class _FreeSpace:
    """An outline, sliced at every unit of height. An obstacle leaves a slice its wider side."""

    def __init__(self, outline: Sequence[Point], obstacles: Sequence[Box]) -> None:
        self.bounds = Box.bounding(outline)
        spans = [span_at(outline, self.bounds.top + y + 0.5) for y in range(max(1, int(self.bounds.height)))]
        for box in obstacles:
            for y in range(max(0, int(box.top - self.bounds.top)), min(len(spans), int(box.bottom - self.bounds.top))):
                left, right = spans[y]
                sides = (left, min(right, box.left)), (max(left, box.right), right)
                spans[y] = max(sides, key=lambda side: side[1] - side[0])
        self._lefts = [left for left, _ in spans]
        self._rights = [right for _, right in spans]
        areas = [max(right - left, 0) for left, right in spans]
        self._middle = sum((y + 0.5) * area for y, area in enumerate(areas)) / (sum(areas) or 1)

    def find(self, rows: Sequence[Row], margin: float) -> Point | None:
        """The middle of the top edge of a place for these rows, as near the centre as can be."""
        tops, half_widths = _tops(rows), [_width(row) / 2 + margin for row in rows]
        leeway = margin * 0.7
        heights = range(ceil(leeway), floor(len(self._lefts) - tops[-1] - leeway) + 1)
        for y in sorted(heights, key=lambda y: abs(y + tops[-1] / 2 - self._middle)):
            least, most = self.bounds.left, self.bounds.right
            for top, bottom, half_width in zip(tops, tops[1:], half_widths, strict=False):
                band = slice(floor(y + top - leeway), ceil(y + bottom + leeway))
                least = max(least, max(self._lefts[band]) + half_width)
                most = min(most, min(self._rights[band]) - half_width)
                if least > most:
                    break
            else:
                return (least + most) / 2, self.bounds.top + y
        return None


def _place(rows: Sequence[Row], top_middle: Point) -> Label:
    middle, top = top_middle
    drawn: list[Drawable] = []
    boxes = []
    for row, (above, below) in zip(rows, pairwise(_tops(rows)), strict=True):
        box = Box(middle - _width(row) / 2, top + above, middle + _width(row) / 2, top + below)
        x = box.left
        for part in row:
            drawn += part.draw_centred(x + part.width / 2, box.centre[1])
            if part.repaint:
                plate = partial(part.repaint, x + part.width / 2, box.centre[1])
            x += part.width + _GAP
        boxes.append(box)
    # A short row between two long ones would leave a gap for an arrow to run into.
    widths = [
        min(max(box.width for box in boxes[: n + 1]), max(box.width for box in boxes[n:])) for n in range(len(boxes))
    ]
    filled = [Box.around(box.centre, width, box.height) for box, width in zip(boxes, widths, strict=True)]
    return Label(drawn, filled, plate)
