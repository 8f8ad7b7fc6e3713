"""The signs for a map's legend."""

from collections.abc import Callable
from functools import partial

from pbm.render.maps import marks, svg
from pbm.render.maps.arrows import draw_arrows
from pbm.render.maps.geometry import Box, Point

_PATCH = Box(-10, -10, 10, 10)
_ANY_PLAYER = "#9a9488"


def _patch(kind: str) -> str:
    return svg.polygon(marks.card_outline(kind, _PATCH), marks.GROUND[kind], stroke=svg.INK)


def _anybody(at: Point, radius: float) -> str:
    return svg.element("circle", cx=at[0], cy=at[1], r=radius, fill=_ANY_PLAYER, stroke=svg.INK)


def _control() -> str:
    return _anybody((0, 2.8), 7.6) + marks.crown((0, 2.8), 8)


_KEYS: dict[str, Callable[[], str]] = {
    "battle": lambda: marks.battle((0, 0), 11),
    "route": lambda: draw_arrows([[(-10, 0), (10, 0)]], _ANY_PLAYER),
    "control": _control,
    "highlight": lambda: _patch("district") + marks.highlight([_PATCH.corners()], 0.8),
    "flag": lambda: marks.flag((-1, -2), 6.5) + _anybody((-1, -2), 6),
    "piece": lambda: marks.halo((0, 0), 10) + _anybody((0, 0), 7.6),
    "threat": lambda: _patch("district") + marks.threat([_PATCH.corners()], 0.7),
    **{name: partial(marks.terrain, name, (0, 0), 10) for name in marks.TERRAIN},
    "camp": lambda: _patch("camp") + svg.polygon([(-4, 10), (0, -2), (4, 10)], svg.INK),
    "entrance": lambda: _patch("entrance") + svg.element("path", d="M-4 10V3A4 4 0 0 1 4 3V10Z", fill=svg.INK),
}


def key_svg(kind: str) -> str:
    """The sign for a terrain or for another of the keys above, one em square."""
    return svg.icon(_KEYS[kind]())
