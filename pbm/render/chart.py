"""A chart of points over the turns, as inline SVG.

Each line has its own dashes, carries its player's emblem and ends at their name, so it can be followed in grey.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from math import ceil, dist, floor
from typing import Any

from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.emblems import colour, emblem
from pbm.render.maps.graphics.geometry import Box, Point
from pbm.render.maps.graphics.svg import Drawable, Shape, Style, Text
from pbm.render.maps.graphics.text_layout import shorten, text_width

# A unit is about a point on A4.
_WIDTH = 516
_LEFT, _TOP, _BOTTOM = 28, 8, 16
_MIN_HEIGHT = 165
_ROW = 14
_FONT_SIZE = 9
_LONGEST_NAME = 110
_POINTER_LENGTH = 22
_STROKE = 2.3
_DASHES = (None, "9 3", "2.3 2.3", None, "12 2.5 2.3 2.5", "5 5")
_EMBLEM_RADIUS = 4.6
_EMBLEMS_PER_LINE = 6
_GRID = Style(stroke="#cfc6b4", width=0.4)
_HAIRLINE = Style(stroke=svg.INK, width=0.4)


@dataclass
class _Line:
    player: str
    seat: int
    points: dict[int, int]

    @property
    def last(self) -> int:
        return self.points[max(self.points)]


def draw_chart(turns: Sequence[Mapping[str, Any]], width: int = _WIDTH) -> str:
    """Each of `turns` has its `turn` and `standings`: rows of `player`, `index` and `points`, the leader first.

    The last one says who is drawn, and with which emblem. A single turn is drawn as bars.
    """
    scores = {one["turn"]: {row["player"]: row["points"] for row in one["standings"]} for one in turns}
    lines = [
        _Line(name, row["index"], {turn: scores[turn][name] for turn in sorted(scores) if name in scores[turn]})
        for row in turns[-1]["standings"]
        for name in [row["player"]]
    ]
    if not lines:
        return ""
    lines.sort(key=lambda line: -line.last)
    layers, height = _bars(lines, width) if len(scores) == 1 else _curves(lines, min(scores), max(scores), width)
    return svg.drawing(layers, width, height)


def _bars(lines: Sequence[_Line], width: int) -> tuple[list[list[Drawable]], int]:
    left = _label_width(lines) + 6
    scale = (width - left - 1) / max(1, lines[0].last)
    items: list[Drawable] = []
    for row, line in enumerate(lines):
        y = _ROW * (row + 0.5)
        bar = Box(left, y - 3.5, left + max(0.5, line.last * scale), y + 3.5)
        items += [
            *_label(line, 0, y, left - 6),
            Shape(Style(colour(line.seat), svg.INK, 0.5), svg.polygon(bar.corners())),
        ]
    return [items], _ROW * len(lines)


def _curves(lines: Sequence[_Line], first: int, last: int, width: int) -> tuple[list[list[Drawable]], int]:
    values = [points for line in lines for points in line.points.values()]
    step = _round_step((max(values) - min(values)) / 6)
    low = floor(min(values) / step) * step
    high = max(low + step, ceil(max(values) / step) * step)
    bottom = _TOP + max(_MIN_HEIGHT, (_ROW + 6) * len(lines))
    labels_at = width - _label_width(lines)
    right = labels_at - _POINTER_LENGTH

    def x(turn: int) -> float:
        return _LEFT + (right - _LEFT) * (turn - first) / (last - first)

    def y(points: float) -> float:
        return bottom - _TOP - (bottom - 2 * _TOP) * (points - low) / (high - low)

    levels = range(low, high + 1, step)
    stride = _round_step((last - first) / 16 * _WIDTH / width)
    ticks = [turn for turn in range(first, last + 1) if turn % stride == 0]
    frame: list[Drawable] = []
    for level in levels:
        frame += [Shape(_GRID, svg.line([(_LEFT, y(level)), (right, y(level))])), _number(level, _LEFT - 8, y(level))]
    for turn in ticks:
        number = Text(str(turn), (x(turn), bottom + _BOTTOM - 4), _FONT_SIZE)
        frame += [Shape(_GRID, svg.line([(x(turn), y(high)), (x(turn), bottom)])), number]
    paths = [[(x(turn), y(n) + _tie_offset(line, lines, turn)) for turn, n in line.points.items()] for line in lines]
    rows = _spread([path[-1][1] for path in paths], _TOP, bottom)
    for line, path, row in zip(lines, paths, rows, strict=True):
        pointer = Shape(_HAIRLINE, svg.line([path[-1], (labels_at - 3, row), (labels_at + 2, row)]))
        frame += [pointer, *_label(line, labels_at, row, width)]
    strokes = [_stroke(svg.line(path), line.seat) for line, path in zip(lines, paths, strict=True)]
    emblems = [item for number, at in _emblem_spots(paths) for item in emblem(lines[number].seat, at, _EMBLEM_RADIUS)]
    # The leader is drawn last, and so lies on top.
    return [frame, *reversed(strokes), emblems], bottom + _BOTTOM


def _stroke(path: str, seat: int) -> list[Drawable]:
    """A white edge shows which line passes over which."""
    dashes = _DASHES[seat % len(_DASHES)]
    styles = (
        Style(stroke="#ffffff", width=_STROKE + 1),
        _HAIRLINE,
        Style(stroke=svg.INK, width=_STROKE, dashes=dashes),
        Style(stroke=colour(seat), width=_STROKE - 0.7, dashes=dashes),
    )
    return [Shape(style, path) for style in styles]


def _round_step(least: float) -> int:
    return next(step for power in count() for digit in (1, 2, 5) if (step := digit * int(10**power)) >= least)


def _tie_offset(line: _Line, lines: Sequence[_Line], turn: int) -> float:
    """Lines of players who are tied run side by side, so that no line hides another."""
    level = sorted(other.seat for other in lines if other.points.get(turn) == line.points[turn])
    return (level.index(line.seat) - (len(level) - 1) / 2) * min(_STROKE, 2 * _TOP / len(level))


def _spread(wanted: Sequence[float], top: float, bottom: float) -> list[float]:
    """Heights near those `wanted`, in the same order from top to bottom, and a row apart."""
    runs: list[list[float]] = []

    def start(run: Sequence[float]) -> float:
        span = _ROW * (len(run) - 1)
        return max(top, min(bottom - span, sum(run) / len(run) - span / 2))

    for height in sorted(wanted):
        runs.append([height])
        while len(runs) > 1 and start(runs[-2]) + _ROW * len(runs[-2]) > start(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    rows = iter(start(run) + _ROW * place for run in runs for place in range(len(run)))
    by_number = {number: next(rows) for number in sorted(range(len(wanted)), key=wanted.__getitem__)}
    return [by_number[number] for number in range(len(wanted))]


def _emblem_spots(paths: Sequence[Sequence[Point]]) -> list[tuple[int, Point]]:
    """A few of each path's points for its emblem: on no other emblem, and as far from other paths as may be."""
    placed: list[tuple[int, Point]] = []
    for part in range(_EMBLEMS_PER_LINE):
        for number, path in enumerate(paths):
            before_label = max(1, len(path) - 1)
            stretch = path[before_label * part // _EMBLEMS_PER_LINE : before_label * (part + 1) // _EMBLEMS_PER_LINE]
            free = [spot for spot in stretch if all(dist(spot, at) > 2 * _EMBLEM_RADIUS for _, at in placed)]
            if free:
                others = [spot for other in paths if other is not path for spot in other]
                placed.append((number, max(free, key=partial(_clearance, others))))
    return placed


def _clearance(others: Sequence[Point], spot: Point) -> float:
    return min([2 * _EMBLEM_RADIUS, *(abs(y - spot[1]) for x, y in others if x == spot[0])])


def _label_width(lines: Sequence[_Line]) -> float:
    name = max(min(_LONGEST_NAME, text_width(line.player, _FONT_SIZE)) for line in lines)
    return _ROW + name + max(text_width(f"   {line.last}", _FONT_SIZE, bold=True) for line in lines)


def _label(line: _Line, left: float, y: float, right: float) -> list[Drawable]:
    name = shorten(line.player, _FONT_SIZE, _LONGEST_NAME)
    written = Text(name, (left + _ROW + text_width(name, _FONT_SIZE) / 2, y + _FONT_SIZE / 3), _FONT_SIZE)
    return [*emblem(line.seat, (left + 6, y), 6), written, _number(line.last, right - 1, y, bold=True)]


def _number(value: int, right: float, y: float, *, bold: bool = False) -> Text:
    text = str(value).replace("-", "\N{MINUS SIGN}")
    return Text(text, (right - text_width(text, _FONT_SIZE, bold=bold) / 2, y + _FONT_SIZE / 3), _FONT_SIZE, bold=bold)
