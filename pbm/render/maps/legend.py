"""The signs for a map's legend, and the key to a crowd of warbands."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil

from pbm.render.maps import signs
from pbm.render.maps.arrows import arrow
from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.emblems import emblem
from pbm.render.maps.graphics.geometry import Box, Point, closed
from pbm.render.maps.graphics.svg import Drawable, Shape, Style, Text
from pbm.render.maps.graphics.symbols import symbol
from pbm.render.maps.graphics.text_layout import shorten, text_width

_PATCH = Box(-9, -9, 9, 9).corners()
_ANY_PLAYER = "#9a9488"
# In points, on a sheet of A4 on its side.
_KEY_WIDTH, _KEY_ROW, _KEY_LETTER, _KEY_EMBLEM, _KEY_GAP = 808, 13, 9, 14, 5
_FEWEST_COLUMNS = 7


def _grey_counter(at: Point, radius: float) -> Shape:
    return Shape(Style(_ANY_PLAYER, svg.INK, level=30), svg.circle(at, radius))


_SIGNS: dict[str, Callable[[], Sequence[Drawable]]] = {
    "battle": lambda: signs.battle((0, 0), 10.5),
    "route": lambda: arrow([(-10, 0), (10, 0)], _ANY_PLAYER),
    "retreat": lambda: arrow([(-10, 0), (10, 0)], _ANY_PLAYER, is_retreat=True),
    "foothold": lambda: [_grey_counter((0, 0), 8.5)],
    "control": lambda: [_grey_counter((0, 2.8), 7.6), *signs.crown((0, 2.8), 8)],
    "highlight": lambda: signs.shield((0, 0), 10),
    "flag": lambda: [*signs.flag((-1, -2), 6.5), _grey_counter((-1, -2), 6)],
    "piece": lambda: [*signs.halo((0, 0), 10), _grey_counter((0, 0), 7.6)],
    "home": lambda: signs.plate(Box(-9.5, -6, 9.5, 6), signs.AT_HOME),
    "reach": lambda: [*signs.reach(closed(_PATCH), 0.6), *signs.plate(Box(-4, -2.4, 4, 2.4), signs.WITHIN_REACH)],
    "threat": lambda: signs.warning((0, 0), 10),
    **{name: partial(signs.terrain, name, (0, 0), 10) for name in signs.TERRAIN},
    "camp": lambda: symbol("marquee", (0, 10), 0.82, bold=True),
    "entrance": lambda: symbol("gate", (0, 8), 0.62, bold=True),
}


def key_svg(kind: str) -> str:
    """The legend's sign of that name, one em square."""
    return svg.icon(_SIGNS[kind]())


def warband_key_svg(entries: Sequence[tuple[int, str, str]]) -> str:
    """Each entry's emblem, name and standing, in columns. Like a map, it is made into PDF once for all readers."""
    widest = max(text_width(f"{name} {standing}", _KEY_LETTER, bold=True) for _, name, standing in entries)
    columns = max(_FEWEST_COLUMNS, int(_KEY_WIDTH / (_KEY_EMBLEM + widest + _KEY_GAP)))
    rows, width = ceil(len(entries) / columns), _KEY_WIDTH / columns
    drawn: list[Drawable] = []
    for at, (seat, name, standing) in enumerate(entries):
        left, middle = at // rows * width + _KEY_EMBLEM, (at % rows + 0.5) * _KEY_ROW
        drawn += emblem(seat, (left - _KEY_EMBLEM / 2 - 1, middle), _KEY_EMBLEM / 2 - 1.2)
        room = width - _KEY_EMBLEM - _KEY_GAP - text_width(f" {standing}", _KEY_LETTER, bold=True)
        for text, bold in ((shorten(name, _KEY_LETTER, room), False), (f" {standing}", True)):
            length = text_width(text, _KEY_LETTER, bold=bold)
            drawn.append(Text(text, (left + length / 2, middle + _KEY_LETTER / 3), _KEY_LETTER, bold=bold))
            left += length
    return svg.map_svg([svg.layer(drawn)], _KEY_WIDTH, rows * _KEY_ROW)
