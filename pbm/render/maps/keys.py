"""The signs for a map's legend."""

from collections.abc import Callable

from pbm.render.maps import marks, svg
from pbm.render.maps.arrows import arrow
from pbm.render.maps.geometry import Box

_PATCH = Box(-10, -10, 10, 10)


def _patch(kind: str) -> str:
    return svg.polygon(marks.card_outline(kind, _PATCH), marks.GROUND[kind], stroke=svg.INK)


def _control() -> str:
    counter = svg.element("circle", r=9.5, fill="#9a9488", stroke=svg.INK)
    return svg.placed(counter + marks.crown(), (0, 2.8), 0.8)


_KEYS: dict[str, Callable[[], str]] = {
    "battle": marks.battle,
    "route": lambda: arrow([(-10, 0), (10, 0)], "#9a9488"),
    "control": _control,
    "highlight": lambda: _patch("district") + marks.highlight(_PATCH.corners(), 0.8),
    "camp": lambda: _patch("camp") + svg.polygon([(-4, 10), (0, -2), (4, 10)], svg.INK),
    "entrance": lambda: _patch("entrance") + svg.element("path", d="M-4 10V3A4 4 0 0 1 4 3V10Z", fill=svg.INK),
}


def key_svg(kind: str) -> str:
    """The sign for "battle", "route", "control", "highlight", "camp" or "entrance", one em square."""
    return svg.icon(_KEYS[kind]())
