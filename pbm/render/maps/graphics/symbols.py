"""Houses, trees and landmarks, and how they fill the ground that a label leaves free."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.geometry import Box, Point, span_at
from pbm.render.maps.graphics.svg import Ink, Shape

# Scenery is drawn in a paler line than the signs of play, so that it stays behind them.
_PALE_LINE = "#7d6a4e"
_VERGE = 4


class Cover(NamedTuple):
    ground: str
    row: float
    gaps: tuple[float, float]
    stamps: str


_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
STAMPS: dict[str, dict[str, str]] = _FILE["stamps"]
COVERS = {name: Cover(**fields) for name, fields in _FILE["covers"].items()}
_INKS = {
    (name, bold): Ink(fill, svg.INK if bold else _PALE_LINE, 0.8 if bold else 0.55, level)
    for level, (name, fill) in enumerate(_FILE["inks"].items())
    for bold in (False, True)
}


def stamp(name: str, foot: Point, scale: float = 1, *, bold: bool = False) -> list[Shape]:
    return [Shape(_INKS[ink, bold], svg.placed(d, foot, scale)) for ink, d in STAMPS[name].items()]


@cache
def stamp_box(name: str) -> Box:
    return svg.extent("".join(STAMPS[name].values()))


@lru_cache(maxsize=512)
def scatter(cover_name: str, outline: tuple[Point, ...], kept_clear: tuple[Box, ...]) -> list[Shape]:
    """Rows of a cover's stamps, wholly inside the outline. The same ground always gets the same ones."""
    cover, bounds = COVERS[cover_name], Box.bounding(outline)
    choices, shapes = cover.stamps.split(), []
    rows = int((bounds.height - 2 * _VERGE) // cover.row)
    for row in range(rows):
        foot = bounds.centre[1] + (row + 1 - rows / 2) * cover.row - 0.5
        chance = Random(f"{bounds} {row}")
        for left, right in _free_stretches(outline, foot - cover.row + 2, foot, kept_clear):
            for name, x in _lined_up(choices, cover.gaps, left, right, chance):
                shapes += stamp(name, (x, foot + chance.uniform(-0.9, 0.9)))
    return shapes


def _free_stretches(
    outline: Sequence[Point], top: float, bottom: float, kept_clear: Sequence[Box]
) -> list[tuple[float, float]]:
    lefts, rights = zip(*(span_at(outline, y) for y in (top - 1.5, (top + bottom) / 2, bottom + 2.5)), strict=True)
    left, right = max(lefts) + _VERGE, min(rights) - _VERGE
    if in_the_way := [box for box in kept_clear if box.top < bottom + 1 and box.bottom > top - 1]:
        return [
            (left, min(right, min(box.left for box in in_the_way) - 2.5)),
            (max(left, max(box.right for box in in_the_way) + 2.5), right),
        ]
    return [(left, right)]


def _lined_up(
    choices: Sequence[str], gaps: tuple[float, float], left: float, right: float, chance: Random
) -> Iterator[tuple[str, float]]:
    """As many stamps as fit, each with its x, and the room left over shared between the two ends."""
    chosen, x, end = [], left, left
    while fitting := [name for name in choices if x + stamp_box(name).width <= right]:
        name = chance.choice(fitting)
        chosen.append((name, x - stamp_box(name).left))
        end = x + stamp_box(name).width
        x = end + chance.uniform(*gaps)
    return ((name, at + (right - end) / 2) for name, at in chosen)
