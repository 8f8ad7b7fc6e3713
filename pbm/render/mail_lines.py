"""The lines of a mail, from which both its plain text and its HTML part are written.

A template says what a line is with a filter, as in `{{ _("Standings") | heading }}`. docs/templates.md lists them.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from pbm.engine.text import without_invisible

Kind = Literal[
    "heading", "duties", "story", "warning", "offer", "choice", "list", "detail", "aside", "rank", "paragraph",
    "blank", "buttons", "map", "footer",
]  # fmt: skip

# What stands before and after a line's words in the plain text.
_MARKS: dict[Kind, tuple[str, str]] = {"heading": ("== ", " =="), "list": ("- ", ""), "detail": ("  ", "")}
_FOOTER = "· · ·"
_HEADING = re.compile(r"== (.+) ==")


@dataclass(frozen=True)
class Line:
    kind: Kind
    words: str = ""
    stress: str = ""
    """A part of the words to set in bold."""
    starts: tuple[str, ...] = ()
    """Of a choice: how the orders of its buttons begin."""
    caption: str = ""
    """What the HTML says in place of the words. A choice keeps its words if it has no buttons."""
    cells: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()


class _Printed(str):
    """A line's plain text, which reaches the template's output with the line still attached."""

    line: Line

    def __str__(self) -> Self:
        return self


def _printed(line: Line, text: str | None = None) -> _Printed:
    before, after = _MARKS.get(line.kind, ("", ""))
    printed = _Printed(f"{before}{line.words}{after}" if text is None else text)
    printed.line = line
    return printed


def _filter(kind: Kind) -> Any:
    return lambda words, stress="", caption="": _printed(Line(kind, str(words), str(stress), caption=caption))


def _choice(
    words: str, *starts: str | Sequence[Mapping[str, Any]], caption: str = "", stress: str = "", listed: bool = False
) -> _Printed:
    spelt = (one if isinstance(one, str) else flat((part["word"], part["values"]) for part in one) for one in starts)
    return _printed(Line("choice", words, stress, tuple(spelt), caption), "- " * listed + words)


def _rank(words: str, cells: Sequence[object], titles: Sequence[str], is_own: bool = False) -> _Printed:
    return _printed(Line("rank", words, words if is_own else "", cells=tuple(map(str, cells)), titles=tuple(titles)))


def flat(orders: Iterable[tuple[str, Sequence[str]]]) -> str:
    """Orders in the form of a choice's `starts`, such as "DESTINATION 14 ACTION control"."""
    return " ".join(part for word, values in orders for part in (word, *values))


FILTERS = {
    "heading": _filter("heading"),
    "duty": _filter("duties"),
    "story": _filter("story"),
    "warning": _filter("warning"),
    "offer": _filter("offer"),
    "item": _filter("list"),
    "detail": _filter("detail"),
    "aside": _filter("aside"),
    "paragraph": _filter("paragraph"),
    "choice": _choice,
    "rank": _rank,
}
PLACES = {
    "buttons_here": lambda: _printed(Line("buttons")),
    "map_here": lambda: _printed(Line("map")),
    "footer_here": lambda: _printed(Line("footer"), _FOOTER),
}


def lines_of(output: Iterable[str]) -> Iterator[Line]:
    """`output` is what a template yields, piece by piece."""
    marked: Line | None = None
    rest = ""
    for piece in (*output, "\n"):
        if isinstance(piece, _Printed) and not (marked or rest):
            marked = piece.line
            continue
        *ended, begun = piece.split("\n")
        for end in ended:
            yield from _split(marked, rest + end) if marked else [_unmarked(without_invisible(rest + end))]
            marked, rest = None, ""
        rest += begun


def _split(line: Line, more: str) -> Iterator[Line]:
    """Somebody's message may have several lines, and none of them is taken for layout."""
    first, *others = without_invisible(line.words + more).split("\n")
    if first.strip() or line.kind in ("buttons", "map", "footer"):
        yield replace(line, words=first)
    else:
        yield Line("blank")
    yield from (Line(line.kind, words) if words.strip() else Line("blank") for words in others)


def _unmarked(text: str) -> Line:
    """A club's or a plug-in's template may write the plain text's own marks in place of the filters."""
    if not text.strip():
        return Line("blank")
    if text == _FOOTER:
        return Line("footer")
    if heading := _HEADING.fullmatch(text):
        return Line("heading", heading[1])
    if text.startswith("- "):
        return Line("list", text.removeprefix("- "))
    return Line("detail" if text.startswith(" ") else "paragraph", text.strip())
