"""The signs for a map's legend."""

from collections.abc import Callable

from pbm.render.maps import marks, svg
from pbm.render.maps.arrows import draw_arrows
from pbm.render.maps.geometry import Box

_PATCH = Box(-10, -10, 10, 10)
_ANY_PLAYER = "#9a9488"


def _patch(kind: str) -> str:
    return svg.polygon(marks.card_outline(kind, _PATCH), marks.GROUND[kind], stroke=svg.INK)


def _control() -> str:
    counter = svg.element("circle", cy=2.8, r=7.6, fill=_ANY_PLAYER, stroke=svg.INK)
    return counter + marks.crown((0, 2.8), 8)


_KEYS: dict[str, Callable[[], str]] = {
    "battle": lambda: marks.battle((0, 0), 11),
    "route": lambda: draw_arrows([[(-10, 0), (10, 0)]], _ANY_PLAYER),
    "control": _control,
    "highlight": lambda: _patch("district") + marks.highlight([_PATCH.corners()], 0.8),
    "camp": lambda: _patch("camp") + svg.polygon([(-4, 10), (0, -2), (4, 10)], svg.INK),
    "entrance": lambda: _patch("entrance") + svg.element("path", d="M-4 10V3A4 4 0 0 1 4 3V10Z", fill=svg.INK),
}


def key_svg(kind: str) -> str:
    """The sign for "battle", "route", "control", "highlight", "camp" or "entrance", one em square."""
    return svg.icon(_KEYS[kind]())
