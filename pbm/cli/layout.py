"""Fits text to a terminal's width. A run of lines with tabs in them is a table, whose first line is its head."""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby

from rich.cells import cell_len

Rows = list[list[str]]

_GAP = "  "
_NUMBER = re.compile(r"[-+]?\d+\.?|–")
_NARROWEST_LAST_COLUMN = 9


def fitted(text: str, width: int) -> str:
    lines: list[str] = []
    for is_table, run in groupby(text.splitlines(), lambda line: "\t" in line):
        if is_table:
            rows = [line.split("\t") for line in run]
            lines += _table(rows, width) or _stacked(rows, width)
        else:
            lines += [part for line in run for part in _wrapped(line, width)]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _wrapped(line: str, width: int, indent: str = "") -> list[str]:
    parts = textwrap.wrap(line, width, initial_indent=indent, subsequent_indent=indent or _GAP, break_on_hyphens=False)
    return parts or [""]


def _table(rows: Rows, width: int) -> list[str]:
    """Only the last column wraps. Gives nothing if the table cannot fit."""
    *columns, last = zip(*rows, strict=True)
    aligned = [_aligned(column) for column in columns]
    starts = ["".join(cell + _GAP for cell in cells) for cells in zip(*aligned, strict=True)]
    used = cell_len(starts[0])
    if used + max(map(cell_len, last)) <= width:
        return [start + cell for start, cell in zip(starts, _aligned(last), strict=True)]
    if width - used < max(_NARROWEST_LAST_COLUMN, len(last[0])):
        return []
    return [
        (" " * used if number else start) + part
        for start, cell in zip(starts, last, strict=True)
        for number, part in enumerate(textwrap.wrap(cell, width - used) or [""])
    ]


def _aligned(column: tuple[str, ...]) -> list[str]:
    widest = max(map(cell_len, column))
    padded = [(cell, " " * (widest - cell_len(cell))) for cell in column]
    is_figures = all(_NUMBER.fullmatch(cell) for cell in column[1:]) and set(column[1:]) != {"–"}
    return [spaces + cell if is_figures else cell + spaces for cell, spaces in padded]


def _stacked(rows: Rows, width: int) -> Iterator[str]:
    """Each row as its first cell, with the other cells named beneath it."""
    (_, *titles), *body = rows
    for first, *cells in body:
        yield from _wrapped(first.strip(), width)
        # No-break spaces keep a title on one line with the start of its value.
        named = [f"{title}: ".replace(" ", "\u00a0") + cell for title, cell in zip(titles, cells, strict=True)]
        yield from (line.replace("\u00a0", " ") for line in _wrapped("\u00a0· ".join(named), width, _GAP * 2))
