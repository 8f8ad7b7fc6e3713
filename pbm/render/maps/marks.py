"""The signs that the map and its legend share."""

from collections.abc import Iterable, Sequence
from math import cos, pi, sin

from pbm.render.maps import svg
from pbm.render.maps.emblems import tint
from pbm.render.maps.geometry import Box, Point, closed, inset
from pbm.render.maps.view import MapView, Section

HIGHLIGHT = "#0d4f3c"
CONTROL_WASH = 0.24
GROUND = {"district": svg.PARCHMENT, "entrance": "#faf6ea", "camp": "#e9e8cb"}

_BURST = [((11, 8.2)[ray % 2] * sin(ray * pi / 10), (11, 8.2)[ray % 2] * cos(ray * pi / 10)) for ray in range(20)]
_CROWN = [(-6, -8.5), (-8, -15), (-3.4, -12), (0, -16.5), (3.4, -12), (8, -15), (6, -8.5)]
_SWORDS = "M-5 5L5-5M5 5L-5-5M-5.2 1.2L-1.2 5.2M5.2 1.2L1.2 5.2"


def ground(view: MapView, section: Section, usual: str | None = None) -> str:
    """A section's colour: its controller's, thinned, or else the usual one."""
    if section.owner is not None:
        return tint(view.seat(section.owner), CONTROL_WASH)
    return usual or GROUND.get(section.kind, svg.PARCHMENT)


def battle(at: Point, radius: float) -> str:
    """Crossed swords on a burst."""
    placing = svg.placing(at, radius / 11)
    burst = svg.polygon(_BURST, "#8f1410", transform=placing)
    return burst + svg.element("path", d=_SWORDS, fill="none", stroke="#ffffff", stroke_width=1.6, transform=placing)


def crown(at: Point, radius: float) -> str:
    """For the counter with this centre and radius. It rises to 1.7 radii above the centre."""
    return svg.polygon(_CROWN, "#f0c23c", stroke=svg.INK, transform=svg.placing(at, radius / 10))


def highlight(outlines: Iterable[Sequence[Point]], weight: float = 1) -> str:
    """A heavy dotted line just inside each section."""
    tracks = [closed(inset(outline, 3.6 * weight)) for outline in outlines]
    dots = f"0.1 {svg.number(5.4 * weight)}"
    glow = svg.lines(tracks, "#fff3a0", 6 * weight, stroke_linecap="round")
    return glow + svg.lines(tracks, HIGHLIGHT, 3.4 * weight, stroke_dasharray=dots, stroke_linecap="round")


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
