"""Scenery symbols, such as houses, trees and landmarks, and how they fill the ground that a label leaves free."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.geometry import Box, Point, span_at
from pbm.render.maps.graphics.svg import Shape, Style

# Scenery is drawn in a paler line than the signs of play, so that it stays behind them.
_PALE_LINE = "#7d6a4e"
_MARGIN = 4


class Cover(NamedTuple):
    ground: str
    row: float
    gaps: tuple[float, float]
    symbols: str


_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
SYMBOLS: dict[str, dict[str, str]] = _FILE["symbols"]
COVERS = {name: Cover(**fields) for name, fields in _FILE["covers"].items()}
_STYLES = {
    (name, bold): Style(fill, svg.INK if bold else _PALE_LINE, 0.8 if bold else 0.55, level)
    for level, (name, fill) in enumerate(_FILE["fills"].items())
    for bold in (False, True)
}


def symbol(name: str, foot: Point, scale: float = 1, *, bold: bool = False) -> list[Shape]:
    return [Shape(_STYLES[fill, bold], svg.placed(d, foot, scale)) for fill, d in SYMBOLS[name].items()]


@cache
def symbol_box(name: str) -> Box:
    return svg.extent("".join(SYMBOLS[name].values()))


def scatter(cover_name: str, outline: Sequence[Point], kept_clear: Sequence[Box]) -> list[Shape]:
    """Rows of a cover's symbols, wholly inside the outline. The same ground always gets the same ones."""
    cover, bounds = COVERS[cover_name], Box.bounding(outline)
    choices, shapes = cover.symbols.split(), []
    rows = int((bounds.height - 2 * _MARGIN) // cover.row)
    for row in range(rows):
        foot = bounds.centre[1] + (row + 1 - rows / 2) * cover.row - 0.5
        random = Random(f"{bounds} {row}")
        for left, right in _free_stretches(outline, foot - cover.row + 2, foot, kept_clear):
            for name, x in _lined_up(choices, cover.gaps, left, right, random):
                shapes += symbol(name, (x, foot + random.uniform(-0.9, 0.9)))
    return shapes


def _free_stretches(
    outline: Sequence[Point], top: float, bottom: float, kept_clear: Sequence[Box]
) -> list[tuple[float, float]]:
    lefts, rights = zip(*(span_at(outline, y) for y in (top - 1.5, (top + bottom) / 2, bottom + 2.5)), strict=True)
    left, right = max(lefts) + _MARGIN, min(rights) - _MARGIN
    if in_the_way := [box for box in kept_clear if box.top < bottom + 1 and box.bottom > top - 1]:
        return [
            (left, min(right, min(box.left for box in in_the_way) - 2.5)),
            (max(left, max(box.right for box in in_the_way) + 2.5), right),
        ]
    return [(left, right)]


def _lined_up(
    choices: Sequence[str], gaps: tuple[float, float], left: float, right: float, random: Random
) -> Iterator[tuple[str, float]]:
    """As many symbols as fit, each with its x, and the room left over shared between the two ends."""
    chosen, x, end = [], left, left
    while fitting := [name for name in choices if x + symbol_box(name).width <= right]:
        name = random.choice(fitting)
        chosen.append((name, x - symbol_box(name).left))
        end = x + symbol_box(name).width
        x = end + random.uniform(*gaps)
    return ((name, at + (right - end) / 2) for name, at in chosen)
