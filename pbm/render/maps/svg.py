"""Writes SVG elements.

Styling is by attribute, because WeasyPrint ignores much of a page's CSS within SVG. Its time grows with the number of
elements and attributes, so shapes that look alike share a path, and what can be inherited is set on the root.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape

from pbm.render.maps.geometry import Point

INK = "#33281e"
PAPER = "#fbf7ec"
PARCHMENT = "#f3ead2"

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def number(value: float) -> str:
    return f"{round(value, 1):g}"


def element(tag: str, content: str = "", /, **attributes: str | float | None) -> str:
    """`stroke_width=2` becomes `stroke-width="2"`; None leaves an attribute out. `content` is markup."""
    written = "".join(
        f' {name.replace("_", "-")}="{_escaped(value) if isinstance(value, str) else number(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def lines(
    paths: Iterable[Sequence[Point]], colour: str, width: float, fill: str = "none", **attributes: str | float | None
) -> str:
    data = "".join(f"M{_listed(path)}" for path in paths)
    return element("path", d=data, fill=fill, stroke=colour, stroke_width=width, **attributes) if data else ""


def polygon(points: Iterable[Point], fill: str = "none", **attributes: str | float | None) -> str:
    return element("polygon", points=_listed(points), fill=fill, **attributes)


def text(words: str, at: Point, size: float, colour: str | None = None, *, bold: bool = False) -> str:
    """`at` is the middle of the baseline."""
    weight = "bold" if bold else None
    return element("text", _escaped(words), x=at[0], y=at[1], font_size=size, font_weight=weight, fill=colour)


def placing(at: Point, scale: float) -> str:
    """A `transform` that scales a drawing about its origin and moves that to `at`."""
    return f"matrix({scale:.3f} 0 0 {scale:.3f} {at[0]:.1f} {at[1]:.1f})"


def sheet(content: Iterable[str], width: float, height: float) -> str:
    """A whole map, as wide as whatever holds it."""
    paper = element("rect", width=width, height=height, fill=PAPER)
    frame = element("rect", x=1, y=1, width=width - 2, height=height - 2, fill="none", stroke=INK, stroke_width=2)
    return _root(paper + "".join(content) + frame, viewBox=f"0 0 {number(width)} {number(height)}", width="100%")


def icon(content: str) -> str:
    """A drawing that reaches 10 units from the origin, at the size of a letter."""
    return _root(content, viewBox="-11 -11 22 22", width="1em", height="1em", style="width:1em;height:1em")


def _root(content: str, **attributes: str) -> str:
    inherited = element("g", content, fill=INK, font_family="Cardo", text_anchor="middle", stroke_linejoin="round")
    return element("svg", inherited, xmlns="http://www.w3.org/2000/svg", **attributes)


def _listed(points: Iterable[Point]) -> str:
    return " ".join(f"{number(x)},{number(y)}" for x, y in points)


def _escaped(words: str) -> str:
    return escape(_NOT_XML.sub(" ", words))
