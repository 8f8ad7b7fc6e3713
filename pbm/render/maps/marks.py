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
THREAT = "#c2150f"
# Outlines and colours, drawn for a sign of radius 10.
TERRAIN = {
    "woods": ("M0-10L5-2H3L8 6H1.5V10H-1.5V6H-8L-3-2H-5Z", "#7d9c69"),
    "village": ("M-7 9V0H-10L0-9L10 0H7V9H2V3H-2V9Z", "#d9a94e"),
    "outskirts": ("M-10 9V-7H-7V-4H-4V-7H-1V9ZM5-6L10 5H6V9H4V5H0Z", "#a5a37c"),
    "town": ("M-8 9V-8H-4.5V-4H-1.7V-8H1.7V-4H4.5V-8H8V9H2.5V2H-2.5V9Z", "#b0a08a"),
    "crater": ("M-9 5A5 5 0 0 0-1 8L10-2L3 0L8-9L-1-3L0-9L-8 0Z", "#8fce3c"),
}

_BURST = [((11, 8.2)[ray % 2] * sin(ray * pi / 10), (11, 8.2)[ray % 2] * cos(ray * pi / 10)) for ray in range(20)]
_CROWN = [(-6, -8.5), (-8, -15), (-3.4, -12), (0, -16.5), (3.4, -12), (8, -15), (6, -8.5)]
_SWORDS = "M-5 5L5-5M5 5L-5-5M-5.2 1.2L-1.2 5.2M5.2 1.2L1.2 5.2"


def ground(view: MapView, section: Section, usual: str | None = None) -> str:
    """A section's colour: its controller's, thinned, or else the usual one."""
    if section.owner is not None:
        return tint(view.seat(section.owner), CONTROL_WASH)
    return usual or GROUND.get(section.kind, svg.PARCHMENT)


def terrain(name: str, at: Point, radius: float) -> str:
    outline, paint = TERRAIN[name]
    return svg.element("path", d=outline, fill=paint, stroke=svg.INK, transform=svg.placing(at, radius / 10))


def flag(at: Point, radius: float) -> str:
    """A pole and a cloth for the emblem with this centre and radius. The pole ends 1.9 radii below it."""
    cloth = "M-12.5 19V-12H16L12.5 0L16 12H-12.5"
    return svg.element("path", d=cloth, fill=svg.PAPER, stroke=svg.INK, transform=svg.placing(at, radius / 10))


def halo(at: Point, radius: float) -> str:
    """Sets a piece apart from the flags around it."""
    return svg.element("circle", cx=at[0], cy=at[1], r=radius, fill="#ffffff", stroke=svg.INK, stroke_width=radius / 8)


def threat(outlines: Iterable[Sequence[Point]], weight: float = 1) -> str:
    """A line of red dashes just inside each section."""
    tracks = [closed(inset(outline, 3.4 * weight)) for outline in outlines]
    dashes = f"{svg.number(8 * weight)} {svg.number(4 * weight)}"
    return svg.lines(tracks, "#ffffff", 5.4 * weight) + svg.lines(tracks, THREAT, 4 * weight, stroke_dasharray=dashes)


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
