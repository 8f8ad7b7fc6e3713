"""Writes SVG elements. Styling is by attribute, which WeasyPrint and mail clients both honour."""

import re
from collections.abc import Iterable
from html import escape

from pbm.render.maps.geometry import Point

INK = "#33281e"
PAPER = "#fbf7ec"
PARCHMENT = "#f3ead2"

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


def element(tag: str, content: str = "", **attributes: str | float | None) -> str:
    """`stroke_width=2` becomes `stroke-width="2"`; None leaves an attribute out. `content` is markup."""
    written = "".join(
        f' {name.replace("_", "-")}="{_escaped(value) if isinstance(value, str) else number(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def line(points: Iterable[Point], colour: str, width: float, **attributes: str | float | None) -> str:
    return element("polyline", points=_listed(points), fill="none", stroke=colour, stroke_width=width, **attributes)


def polygon(points: Iterable[Point], fill: str = "none", **attributes: str | float | None) -> str:
    return element("polygon", points=_listed(points), fill=fill, **attributes)


def text(words: str, at: Point, size: float, colour: str = INK, *, bold: bool = False) -> str:
    """`at` is the middle of the baseline."""
    return element(
        "text",
        _escaped(words),
        x=at[0],
        y=at[1],
        font_family="Cardo",
        font_size=size,
        font_weight="bold" if bold else "normal",
        font_style="normal",
        text_anchor="middle",
        fill=colour,
    )


def placed(content: str, at: Point, scale: float = 1) -> str:
    return element("g", content, transform=f"translate({number(at[0])} {number(at[1])}) scale({number(scale)})")


def sheet(content: Iterable[str], width: float, height: float) -> str:
    """A whole map, as wide as whatever holds it."""
    paper = element("rect", width=width, height=height, fill=PAPER)
    frame = element("rect", x=1, y=1, width=width - 2, height=height - 2, fill="none", stroke=INK, stroke_width=2)
    return _root(paper + "".join(content) + frame, viewBox=f"0 0 {number(width)} {number(height)}", width="100%")


def icon(content: str) -> str:
    """A drawing that reaches 10 units from the origin, at the size of a letter."""
    return _root(content, viewBox="-11 -11 22 22", width="1em", height="1em", style="width:1em;height:1em")


def _root(content: str, **attributes: str) -> str:
    return element("svg", content, xmlns="http://www.w3.org/2000/svg", stroke_linejoin="round", **attributes)


def _listed(points: Iterable[Point]) -> str:
    return " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in points)


def _escaped(words: str) -> str:
    return escape(_NOT_XML.sub(" ", words))
