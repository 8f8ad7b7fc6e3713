"""Deals text into columns, and tells how tall they will be before any page is laid out.

WeasyPrint balances CSS columns by laying their text out again and again, which takes seconds for one page.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import unescape
from typing import NamedTuple

from markupsafe import Markup

from pbm.render.maps.graphics.text_layout import text_width

_ITEM = re.compile(r'(?=<div class="story-item">)')
_PARAGRAPH = re.compile(r"<p\b.*?</p>", re.DOTALL)
_EMBLEM = re.compile(r"<svg.*?</svg>", re.DOTALL)
# In em, as gazette.css has them. `_INDENT` also allows for names in bold.
_LINE, _HEADING, _GAP, _SPACE, _INDENT = 1.2, 1.9, 0.5, 0.27, 0.9
# The width of small italic letters against upright ones. Capitals are alike.
_ITALIC = 0.87


class Columns(NamedTuple):
    """`height` is that of the tallest, in em."""

    cells: list[Markup]
    height: float


def in_columns(html: str, count: int, width: float) -> Columns:
    """No `story-item` is split, and the tallest column is as short as it can be. `width` is a column's, in em."""
    items = _ITEM.split(html)[1:]
    heights = [_height(item, width - _INDENT) for item in items]
    limit = sum(heights) / count
    while len(starts := _starts(heights, limit)) > count:
        limit += _GAP
    spans = [slice(start, end) for start, end in zip(starts, [*starts[1:], None], strict=True)]
    cells = [Markup("".join(items[span])) for span in spans]
    return Columns(cells + [Markup()] * (count - len(cells)), max(sum(heights[span]) for span in spans))


def _starts(heights: Sequence[float], limit: float) -> list[int]:
    starts, filled = [0], 0.0
    for at, height in enumerate(heights):
        if filled and filled + height > limit:
            starts.append(at)
            filled = 0
        filled += height
    return starts


def _height(item: str, width: float) -> float:
    lines = sum(_lines(_word_widths(paragraph), width) for paragraph in _PARAGRAPH.findall(item))
    return lines * _LINE + item.count("<h3") * _HEADING + item.count("<div") * _GAP


def _lines(words: Sequence[float], width: float) -> float:
    lines, filled = 1.0, 0.0
    for word in words:
        if filled and filled + word > width:
            lines, filled = lines + 1, 0
        further, rest = divmod(word, width)
        lines, filled = lines + further, filled + rest + _SPACE
    return lines


@lru_cache(maxsize=256)
def _word_widths(paragraph: str) -> tuple[float, ...]:
    text = unescape(re.sub(r"<[^>]*>", "", _EMBLEM.sub("W", paragraph)))
    size = _ITALIC if paragraph.startswith('<p class="letter"') else 1
    return tuple(text_width(word, 1 if word.isupper() else size) for word in re.split(r"[ \n]+", text.strip()))
