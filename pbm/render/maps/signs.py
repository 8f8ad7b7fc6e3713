"""The signs that the map and its legend share."""

from collections.abc import Sequence
from math import cos, pi, sin
from typing import NamedTuple

from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.emblems import colour, tint
from pbm.render.maps.graphics.geometry import Box, Point, inset
from pbm.render.maps.graphics.svg import INK, Shape, Style
from pbm.render.maps.graphics.symbols import COVERS
from pbm.render.maps.view import MapView, Section

GOLD = "#ffd84a"
THREAT = "#c2150f"
BATTLE = "#a3120d"
GROUND = {"district": svg.PARCHMENT, "entrance": "#e6e1d3", "camp": COVERS["tents"].ground}
_OWNER_TINT = 0.22


class PlateStyle(NamedTuple):
    """How the plate with a section's id is painted."""

    fill: str
    letters: str
    edge: float


PLAIN = PlateStyle(svg.PAPER, "#7a1c12", 0.7)
WITHIN_REACH = PlateStyle(INK, GOLD, 2.6)
AT_HOME = PlateStyle(GOLD, INK, 2.6)


class Terrain(NamedTuple):
    """A sign of radius 10, and the cover for ground that no artwork describes."""

    sign: str
    paint: str
    cover: str


TERRAIN = {
    "woods": Terrain("M0-10L5-2H3L8 6H1.5V10H-1.5V6H-8L-3-2H-5Z", "#4d7a48", "forest"),
    "village": Terrain("M-7 9V0H-10L0-9L10 0H7V9H2V3H-2V9Z", "#d9a032", "village"),
    "outskirts": Terrain("M-10 9V-7H-7V-4H-4V-7H-1V9ZM5-6L10 5H6V9H4V5H0Z", "#8d8c58", "outskirts"),
    "town": Terrain("M-8 9V-8H-4.5V-4H-1.7V-8H1.7V-4H4.5V-8H8V9H2.5V2H-2.5V9Z", "#a5634a", "houses"),
    "crater": Terrain("M-9 5C-8 9-4 10-1 8L10-2L3 0L8-9L-1-3L0-9L-8 0Z", "#8fce3c", "scorched"),
}

_BURST = svg.polygon(
    (reach * sin(ray * pi / 10), reach * cos(ray * pi / 10)) for ray in range(20) for reach in [(10, 7.4)[ray % 2]]
)
_SWORDS = "M-4.6 4.6L4.6-4.6M4.6 4.6L-4.6-4.6M-4.8 1.1L-1.1 4.8M4.8 1.1L1.1 4.8"
_CROWN = "M-6-8.5L-8.4-15.4L-3.4-12.4L0-17L3.4-12.4L8.4-15.4L6-8.5Z"


def ground(view: MapView, section: Section, usual: str | None = None) -> str:
    """A section's colour: a tint of its controller's, or else the usual one."""
    if section.owner is not None:
        return tint(view.seat(section.owner), _OWNER_TINT)
    if not usual and section.terrain in TERRAIN:
        return COVERS[TERRAIN[section.terrain].cover].ground
    return usual or GROUND.get(section.kind, svg.PARCHMENT)


def band(view: MapView, section: Section, outline: Sequence[Point]) -> list[Shape]:
    """The controller's colour, just inside a section's edge."""
    if section.owner is None:
        return []
    return [Shape(Style(stroke=colour(view.seat(section.owner)), width=4.4), svg.polygon(inset(outline, 2.8)))]


def reach(edge: Sequence[Point], weight: float = 1) -> list[Shape]:
    """The edge of where the reader can go: gold dots on a dark line."""
    track = svg.line(edge)
    dots = Style(stroke=GOLD, width=4.6 * weight, level=1, dashes=f"0.1 {svg.number(7 * weight)}", cap="round")
    return [Shape(Style(stroke=INK, width=7.4 * weight, cap="round"), track), Shape(dots, track)]


def threat(outline: Sequence[Point]) -> list[Shape]:
    """A line of red and white bars."""
    track = svg.polygon(inset(outline, 2.4))
    bars = Style(stroke="#ffffff", width=3.6, level=1, dashes="4 8")
    return [Shape(Style(stroke=THREAT, width=5.6), track), Shape(bars, track)]


def terrain(name: str, at: Point, radius: float, edge: str = INK) -> list[Shape]:
    return [Shape(Style(TERRAIN[name].paint, edge, 0.6, level=21), svg.placed(TERRAIN[name].sign, at, radius / 10))]


def plate(box: Box, plate_style: PlateStyle) -> list[Shape]:
    """The hexagon behind a section's id."""
    left, top, right, bottom = box
    middle, point = box.centre[1], box.height * 0.28
    corners = [(left, middle), (left + point, top), (right - point, top), (right, middle)]
    corners += [(right - point, bottom), (left + point, bottom)]
    return [Shape(Style(plate_style.fill, INK, plate_style.edge, level=20), svg.polygon(corners))]


def flag(at: Point, radius: float) -> list[Shape]:
    """A pole and a cloth for the emblem with this centre and radius. The pole ends 1.7 radii below it."""
    cloth = "M-12 17V-11.5H16L12 0L16 11.5H-12"
    return [Shape(Style(svg.PAPER, INK, 0.9, level=20), svg.placed(cloth, at, radius / 10))]


def halo(at: Point, radius: float) -> list[Shape]:
    """A white ring that sets a warband's counter apart from the flags around it."""
    return [Shape(Style("#ffffff", INK, 1.6, level=20), svg.circle(at, radius))]


def warning(at: Point, radius: float) -> list[Shape]:
    """A threatened section's sign, which is clear in grey print too."""
    triangle, exclamation = "M0-9.5L10 8.5H-10Z", "M-1.7-4H1.7L1 2.6H-1ZM-1.3 4H1.3V6.6H-1.3Z"
    return [
        Shape(Style(THREAT, INK, 0.7, level=20), svg.placed(triangle, at, radius / 10)),
        Shape(Style("#ffffff", level=21), svg.placed(exclamation, at, radius / 10)),
    ]


def shield(at: Point, radius: float) -> list[Shape]:
    """Neutral guards."""
    whole, half = "M-8-9H8V0Q8 7 0 10Q-8 7-8 0Z", "M0-9H8V-1H-8V0Q-8 7 0 10Z"
    return [
        Shape(Style("#ffffff", INK, 1, level=20), svg.placed(whole, at, radius / 10)),
        Shape(Style(INK, level=21), svg.placed(half, at, radius / 10)),
    ]


def battle(at: Point, radius: float) -> list[Shape]:
    """Crossed swords on a burst."""
    return [
        Shape(Style(BATTLE, INK, 0.7, level=20), svg.placed(_BURST, at, radius / 10)),
        Shape(Style(stroke="#ffffff", width=1.8, level=21), svg.placed(_SWORDS, at, radius / 10)),
    ]


def crown(at: Point, radius: float) -> list[Shape]:
    """For the counter with this centre and radius. It rises to 1.7 radii above the centre."""
    return [Shape(Style("#f0c23c", INK, 0.8, level=33), svg.placed(_CROWN, at, radius / 10))]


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
