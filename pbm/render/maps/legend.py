"""The signs for a map's legend."""

from collections.abc import Callable, Sequence
from functools import partial

from pbm.render.maps import signs
from pbm.render.maps.arrows import arrow
from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.geometry import Box, Point, closed
from pbm.render.maps.graphics.svg import Drawable, Shape, Style
from pbm.render.maps.graphics.symbols import symbol

_PATCH = Box(-9, -9, 9, 9).corners()
_ANY_PLAYER = "#9a9488"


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
