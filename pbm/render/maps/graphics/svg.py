"""Writes SVG.

Styling is by attribute, because WeasyPrint ignores much of a page's CSS within SVG. It spends as long on one element as
on forty path commands, so a drawing is a list of shapes and texts, and a layer's that share a style become one element.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from typing import NamedTuple

from pbm.render.maps.graphics.geometry import Box, Point
from pbm.render.maps.graphics.text_layout import text_width
from pbm.render.overlay_break import OVERLAY_BREAK

INK = "#2b2118"
PAPER = "#fdfaf0"
PARCHMENT = "#efe3c4"

_INVISIBLE = re.compile("[\\s\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Style(NamedTuple):
    """Within a layer, a higher `level` is drawn later."""

    fill: str = "none"
    stroke: str | None = None
    width: float = 1
    level: int = 0
    opacity: float | None = None
    dashes: str | None = None
    cap: str | None = None


class Shape(NamedTuple):
    style: Style
    d: str


class Text(NamedTuple):
    """`at` is the middle of the baseline."""

    text: str
    at: Point
    size: float
    colour: str = INK
    bold: bool = False


Drawable = Shape | Text


def number(value: float) -> str:
    return f"{round(value, 1):g}"


def element(tag: str, content: str = "", /, **attributes: str | float | None) -> str:
    """`stroke_width=2` becomes `stroke-width="2"`; None leaves an attribute out. `content` is markup."""
    written = "".join(
        f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else number(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def line(points: Iterable[Point]) -> str:
    return "M" + "L".join(f"{number(x)} {number(y)}" for x, y in points)


def polygon(points: Iterable[Point]) -> str:
    return line(points) + "Z"


def circle(at: Point, radius: float) -> str:
    return placed("M-1 0C-1-.55-.55-1 0-1C.55-1 1-.55 1 0C1 .55 .55 1 0 1C-.55 1-1 .55-1 0Z", at, radius)


def placed(d: str, at: Point, scale: float) -> str:
    """Path data of absolute M, L, H, V, Q, C and Z, scaled about its origin, which is moved to `at`."""
    return "".join(
        command + " ".join(f"{at[axis] + value * scale:.1f}" for axis, value in values)
        for command, values in _parse_path(d)
    )


def extent(d: str) -> Box:
    """The box round such path data and its control points."""
    xs, ys = ([value for _, values in _parse_path(d) for axis, value in values if axis == wanted] for wanted in (0, 1))
    return Box(min(xs), min(ys), max(xs), max(ys))


@cache
def _parse_path(d: str) -> list[tuple[str, list[tuple[int, float]]]]:
    """Each command, with the axis and the value of each of its numbers."""
    return [
        (command, [((n + (command == "V")) % 2, float(v)) for n, v in enumerate(re.findall(r"-?\d*\.?\d+", values))])
        for command, values in re.findall(r"([MLHVQCZ])([^A-Z]*)", d)
    ]


def layer(items: Iterable[Drawable]) -> str:
    """Shapes by level, and then texts."""
    shapes: dict[Style, list[str]] = {}
    texts: dict[tuple[float, str, bool], list[Text]] = {}
    for item in items:
        if isinstance(item, Shape):
            shapes.setdefault(item.style, []).append(item.d)
        else:
            texts.setdefault((item.size, item.colour, item.bold), []).append(item)
    paths = (_path(style, "".join(shapes[style])) for style in sorted(shapes, key=lambda style: style.level))
    return "".join([*paths, *map(_text, texts.values())])


def _path(style: Style, d: str) -> str:
    return element(
        "path",
        d=d,
        fill=style.fill,
        fill_opacity=None if style.opacity is None else f"{style.opacity:g}",
        stroke=style.stroke,
        stroke_width=f"{style.width:.3g}" if style.stroke else None,
        stroke_dasharray=style.dashes,
        stroke_linecap=style.cap,
    )


def _text(texts: Sequence[Text]) -> str:
    """Every letter has its own position, so spaces need not be written."""
    letters, xs, ys = [], [], []
    for text, (x, y), size, _, bold in texts:
        x -= text_width(text, size, bold=bold) / 2
        for letter in text:
            if not _INVISIBLE.match(letter):
                letters.append(letter)
                xs.append(number(x))
                ys.append(number(y))
            x += text_width(letter, size, bold=bold)
    _, _, size, colour, bold = texts[0]
    weight = "bold" if bold else None
    written = escape("".join(letters))
    return written and element(
        "text", written, x=" ".join(xs), y=" ".join(ys), font_size=size, font_weight=weight, fill=colour
    )


def frame(page: Box) -> str:
    edge = polygon(page.grown(-2.5).corners())
    return layer(
        [Shape(Style(stroke=INK, width=5), edge), Shape(Style(stroke=PARCHMENT, width=2.6, dashes="25"), edge)]
    )


def map_svg(overlays: Iterable[str], width: float, height: float) -> str:
    """As wide as its container. pbm.render.map_overlays draws each overlay once for all documents."""
    content = OVERLAY_BREAK.join(_with_defaults(overlay) for overlay in overlays if overlay)
    return _root(content, **{"class": "map-overlays"}, viewBox=f"0 0 {number(width)} {number(height)}", width="100%")


def drawing(layers: Iterable[Iterable[Drawable]], width: float, height: float) -> str:
    """As wide as its container, and drawn with its page."""
    content = _with_defaults("".join(map(layer, layers)))
    return _root(content, viewBox=f"0 0 {number(width)} {number(height)}", width="100%")


def icon(items: Iterable[Drawable]) -> str:
    """A drawing that reaches 10 units from the origin, at the size of a letter."""
    content = _with_defaults(layer(items))
    return _root(content, viewBox="-11 -11 22 22", width="1em", height="1em", style="width:1em;height:1em")


def _with_defaults(content: str) -> str:
    return element("g", content, font_family="Cardo", stroke_linejoin="round")


def _root(content: str, **attributes: str) -> str:
    return element("svg", content, **attributes, xmlns="http://www.w3.org/2000/svg")
