"""Measures and wraps text in the map's font."""

from functools import cache

from pbm.shipped import TEMPLATES


@cache
def _letter_widths(bold: bool) -> dict[str, float]:
    from fontTools.ttLib import TTFont

    with TTFont(TEMPLATES / "fonts" / f"Cardo-{'Bold' if bold else 'Regular'}.ttf", lazy=True) as font:
        em, metrics = font["head"].unitsPerEm, font["hmtx"]
        return {chr(code): metrics[glyph][0] / em for code, glyph in font.getBestCmap().items()}


def text_width(text: str, size: float, *, bold: bool = False) -> float:
    """WeasyPrint sets SVG text letter by letter, without kerning. A letter that the font lacks counts as an em."""
    widths = _letter_widths(bold)
    return size * sum(widths.get(letter, 1) for letter in text)


def wrap(name: str, size: float, width: float) -> list[str]:
    """Breaks bold text at spaces and hyphens. A word wider than `width` overflows on a line of its own."""
    lines: list[str] = []
    for word in name.split():
        for index, part in enumerate(word.replace("-", "- ").split()):
            joined = f"{lines[-1]}{'' if index else ' '}{part}" if lines else ""
            if joined and text_width(joined, size, bold=True) <= width:
                lines[-1] = joined
            else:
                lines.append(part)
    return lines


def wrap_evenly(name: str, size: float, width: float) -> list[str]:
    """As few lines as `wrap` gives, with the longest as short as it can be."""
    lines = wrap(name, size, width)
    while len(lines) > 1:
        narrower = wrap(name, size, max(text_width(line, size, bold=True) for line in lines) - 0.1)
        if len(narrower) != len(lines) or narrower == lines:
            break
        lines = narrower
    return lines


def shorten(text: str, size: float, width: float, *, bold: bool = False) -> str:
    """Cuts the end off, with an ellipsis, where the whole would not fit."""
    if text_width(text, size, bold=bold) <= width:
        return text
    while text and text_width(f"{text}…", size, bold=bold) > width:
        text = text[:-1].rstrip()
    return f"{text}…"
