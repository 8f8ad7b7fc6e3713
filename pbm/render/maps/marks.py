"""The signs that the map and its legend share."""

from collections.abc import Sequence
from math import cos, pi, sin

from pbm.render.maps import svg
from pbm.render.maps.geometry import Box, Point, inset

HIGHLIGHT = "#0d4f3c"
CONTROL_WASH = 0.24
GROUND = {"district": svg.PARCHMENT, "entrance": "#dedad0", "camp": "#e4e6c6"}

_BURST = [((11, 8.2)[ray % 2] * sin(ray * pi / 10), (11, 8.2)[ray % 2] * cos(ray * pi / 10)) for ray in range(20)]
_SWORDS = "M-5 5L5-5M5 5L-5-5M-5.2 1.2L-1.2 5.2M5.2 1.2L1.2 5.2"


def battle() -> str:
    """Crossed swords on a burst, about 10 in radius."""
    burst = svg.polygon(_BURST, "#8f1410", stroke=svg.INK, stroke_width=0.6)
    return burst + svg.element("path", d=_SWORDS, fill="none", stroke="#ffffff", stroke_width=1.6)


def crown() -> str:
    """Sits on a counter of radius 10, and rises to 16 above its centre."""
    outline = [(-6, -8.5), (-8, -15), (-3.4, -12), (0, -16.5), (3.4, -12), (8, -15), (6, -8.5)]
    return svg.polygon(outline, "#f0c23c", stroke=svg.INK, stroke_width=1.1)


def highlight(outline: Sequence[Point], weight: float = 1) -> str:
    """A heavy dotted line just inside a section."""
    track = inset(outline, 3.6 * weight)
    glow = svg.polygon(track, stroke="#fff3a0", stroke_width=6 * weight)
    dots = f"0.1 {svg.number(5.4 * weight)}"
    return glow + svg.polygon(
        track, stroke=HIGHLIGHT, stroke_width=3.4 * weight, stroke_dasharray=dots, stroke_linecap="round"
    )


def card_outline(kind: str, box: Box) -> list[Point]:
    """A section's shape in a diagram: an entrance has battlements, and a camp a tent's roof."""
    left, top, right, bottom = box
    if kind == "entrance":
        merlon, notch = box.width / 5, top + 3.5
        battlements = [
            point
            for start in (left + merlon, left + 3 * merlon)
            for point in ((start, top), (start, notch), (start + merlon, notch), (start + merlon, top))
        ]
        return [(left, top), *battlements, (right, top), (right, bottom), (left, bottom)]
    if kind == "camp":
        return [(left, top + 7), (box.centre[0], top), (right, top + 7), (right, bottom), (left, bottom)]
    return box.corners()
