"""Each player's colour and emblem. The emblem alone tells players apart, so grey print loses nothing."""

from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.geometry import Box, Point
from pbm.render.maps.graphics.svg import Drawable, Shape, Style, Text

_COLOURS = (
    "#b2222d",
    "#1660a8",
    "#f2d338",
    "#1c7340",
    "#ee8f22",
    "#722f8c",
    "#8fd0f0",
    "#2b2b2b",
    "#f3a6c4",
    "#7b4a22",
    "#4fc0ab",
    "#b7cc4a",
)
# Drawn for a counter of radius 10.
_EMBLEM_PATHS = {
    "cross": "M-2-7H2V-2H7V2H2V7H-2V2H-7V-2H-2Z",
    "triangle": "M0-7.5L6.6 4.4H-6.6Z",
    "star": "M0-8L2-2.7L7.6-2.5L3.2 1L4.7 6.5L0 3.4L-4.7 6.5L-3.2 1L-7.6-2.5L-2-2.7Z",
    "crescent": "M3.5-6.2C-2-9-7-5-7 0C-7 5-2 9 3.5 6.2C-3.4 4.6-3.4-4.6 3.5-6.2Z",
    "square": "M-4.7-4.7H4.7V4.7H-4.7Z",
    "lightning": "M5-7L-6.4 1.6H-1.6L-5 7L6.4-1.6H1.6Z",
    "bars": "M-6-4.8H6V-1.4H-6ZM-6 1.4H6V4.8H-6Z",
    "ring": "M-6.4 0C-6.4-8.5 6.4-8.5 6.4 0C6.4 8.5-6.4 8.5-6.4 0ZM-3 0C-3 4 3 4 3 0C3-4-3-4-3 0Z",
    "heart": "M0 7C-12-2-4-9.5 0-3.2C4-9.5 12-2 0 7Z",
    "tower": "M-5-6H-2.6V-3.8H-1.2V-6H1.2V-3.8H2.6V-6H5V-1.5L3.2 0L4 6.4H-4L-3.2 0L-5-1.5Z",
    "hourglass": "M-5-6H5L0.8 0L5 6H-5L-0.8 0Z",
    "chevron": "M-6.8-1L-4-4L0 0.4L4-4L6.8-1L0 6.6Z",
}


def colour(seat: int) -> str:
    # Each further dozen shifts the colours, so that those who share an emblem differ in colour too.
    return _COLOURS[(seat + 5 * (seat // len(_COLOURS))) % len(_COLOURS)]


def tint(seat: int, strength: float) -> str:
    """The player's colour mixed with that of the paper."""
    pairs = zip(_channels(colour(seat)), _channels(svg.PAPER), strict=True)
    return "#" + "".join(f"{round(paint * strength + paper * (1 - strength)):02x}" for paint, paper in pairs)


def emblem(seat: int, at: Point, radius: float) -> list[Drawable]:
    """A counter: round for twelve players, square for twelve more, and then numbered."""
    dozen, place = divmod(seat, len(_EMBLEM_PATHS))
    fill = colour(seat)
    red, green, blue = _channels(fill)
    contrast = "#111111" if 0.3 * red + 0.59 * green + 0.11 * blue > 128 else "#ffffff"
    x, y = at
    square = svg.polygon(Box.around(at, radius * 1.8, radius * 1.8).corners())
    counter = Shape(Style(fill, svg.INK, 0.9, level=30), square if dozen == 1 else svg.circle(at, radius * 0.95))
    if dozen > 1:
        size = radius * 2.8 / len(str(seat + 1))
        return [counter, Text(str(seat + 1), (x, y + size * 0.32), size, contrast, bold=True)]
    return [counter, Shape(Style(contrast, level=31), svg.placed(list(_EMBLEM_PATHS.values())[place], at, radius / 10))]


def emblem_svg(index: int) -> str:
    """The emblem of the player at this index in a view's `players`, one em square."""
    return svg.icon(emblem(index, (0, 0), 10))


def _channels(hex_colour: str) -> bytes:
    return bytes.fromhex(hex_colour[1:])
