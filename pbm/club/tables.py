"""A GM's table, matched to the columns that a game wants, with every cell made canonical."""

import math
import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from pbm.club.fields import is_address
from pbm.club.sheets import read_upload, row_with_open_quote
from pbm.club.text_files import read_bytes
from pbm.engine.dice import label_part
from pbm.engine.notes import CommandError, Fault, Note, note
from pbm.engine.parsing.vocabulary import Vocabulary
from pbm.engine.setup import Column, Grid, Row
from pbm.engine.text import folded_words

_TITLE_ROWS = 30
_EMPTY = ("", "-", "–", "—", "n/a", "na", "null")
_COMMENT = re.compile(r"#[# ]|#$")
_NUMBERED_NAME = re.compile(r"#\d+\W* \w")
_BRACKETED_OR_BARE = re.compile(r"<([^<>]+)>|(\w[^\s,;<>\"()]*@[^\s,;<>\"()]*\w)")


class _BadCell(Exception):
    def __init__(self, what: Note) -> None:
        self.what = what


def read_table(path: Path, label: str, columns: Sequence[Column], vocabulary: Vocabulary, language: str) -> list[Row]:
    """Raises CommandError with every fault at once."""
    known = {column.name: column for column in columns}
    headers = {typed: key for typed, key in vocabulary.index("column").items() if key in known}
    headers |= {folded_words(name): name for name in known}
    upload = read_upload(read_bytes(path, label), label, language)
    grid, at = _header_row(upload.grids, headers)
    number, titles = grid[at] if grid else (0, [])
    if open_at := row_with_open_quote(upload, grid, len(titles)):
        raise CommandError(Fault(file=label, row=open_at, what=note("quote_not_closed")))
    names = [headers.get(folded_words(title), "") for title in titles]
    if wrong := _header_faults(titles, names, columns):
        raise CommandError(*(Fault(file=label, row=number, what=what) for what in wrong))

    rows, faults = [], []
    for number, cells in grid[at + 1 :]:
        first = next(filter(None, cells), "")
        if not first or cells == titles or _COMMENT.match(first):
            continue
        row, wrong = _row(cells, names, columns, vocabulary)
        if first.startswith("#") and not _NUMBERED_NAME.match(first):
            unmarked = [cell.removeprefix("#") for cell in cells]
            if sum(map(bool, cells)) == 1 or _row(unmarked, names, columns, vocabulary)[1]:
                continue
            wrong = [note("row_or_comment", typed=first)]
        faults += [Fault(file=label, row=number, what=what) for what in wrong]
        rows.append(Row(number, row))
    if faults or not rows:
        raise CommandError(*(faults or [Fault(file=label, what=note("table_empty"))]))
    return rows


def with_added_names(vocabulary: Vocabulary, columns: Sequence[Column], rows: Sequence[Row]) -> Vocabulary:
    """With the names that this table adds to a domain."""
    if not (naming := [column for column in columns if column.adds_names]):
        return vocabulary
    domain = naming[0].kind
    names: dict[str, list[str]] = {key: [] for key in vocabulary.index(domain).values()}
    for row in rows:
        spellings = [text for column in naming for text in row[column.name].split("|")]
        names.setdefault(label_part(spellings[0]), list(filter(None, spellings)))
    return vocabulary.with_names({domain: names})


def _row(
    cells: Sequence[str], names: Sequence[str], columns: Sequence[Column], vocabulary: Vocabulary
) -> tuple[dict[str, str], list[Note]]:
    """Its cells by column, and what is wrong with them."""
    if any(cells[len(names) :]):
        return {}, [note("row_too_long")]
    typed, row, wrong = dict(zip(names, cells, strict=False)), {}, []
    for column in columns:
        try:
            row[column.name] = _cell(typed.get(column.name, ""), column, vocabulary)
        except _BadCell as bad:
            wrong.append(bad.what)
    return row, wrong


def _header_row(grids: Sequence[Grid], headers: dict[tuple[str, ...], str]) -> tuple[Grid, int]:
    """The grid, and the index of the row in it, that matches the most column names."""
    candidates = [(grid, at) for grid in grids for at in range(min(len(grid), _TITLE_ROWS))]
    return max(
        candidates,
        key=lambda found: len({headers.get(folded_words(cell)) for cell in found[0][found[1]][1]} - {None}),
        default=([], 0),
    )


def _header_faults(titles: Sequence[str], names: Sequence[str], columns: Sequence[Column]) -> list[Note]:
    """An unknown column is ignored, unless it looks like a misspelling of a missing one."""
    absent = [column.name for column in columns if column.name not in names]
    faults = [note("column_twice", column=name) for name in dict.fromkeys(names) if name and names.count(name) > 1]
    for title, name in zip(titles, names, strict=True):
        if not name and (near := get_close_matches(title.lower(), absent, n=1, cutoff=0.75)):
            faults.append(note("column_misspelt", typed=title, near=near[0]))
            absent.remove(near[0])
    return faults + [note("column_missing", column=c.name) for c in columns if c.required and c.name in absent]


def _cell(text: str, column: Column, vocabulary: Vocabulary) -> str:
    if not text or (column.kind != "text" and text.lower() in _EMPTY):
        if column.required:
            raise _BadCell(note("cell_empty", column=column.name))
        return ""
    if column.kind == "address":
        return _addresses(text)
    parts = re.findall(r"[^\s,;/]+", text) if column.many else [text]
    return " ".join(_value(part, column, vocabulary) for part in parts)


def _addresses(text: str) -> str:
    """A name may stand before an address in angle brackets. All else must be an address."""
    named, bracket, rest = text.rpartition(">")
    found = [inside or bare for inside, bare in _BRACKETED_OR_BARE.findall(named + bracket)]
    found += re.findall(r"[^\s,;]+", re.sub(r"\([^()@]*\)", " ", rest) if found else text)
    addresses = [address.lower().removeprefix("mailto:") for address in found]
    if bad := next((address for address in addresses if not is_address(address)), None):
        raise _BadCell(note("cell_address", typed=bad))
    return " ".join(dict.fromkeys(addresses))


def _value(text: str, column: Column, vocabulary: Vocabulary) -> str:
    if column.kind == "text":
        return text
    if column.kind == "number":
        if not (found := re.fullmatch(r"'?\+?([0-9]{1,6})(?:[.,]0{1,2})?", text)):
            raise _BadCell(note("cell_number", column=column.name, typed=text))
        return str(int(found[1]))
    if column.kind == "coordinate":
        try:
            number = float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise _BadCell(note("cell_coordinate", column=column.name, typed=text))
        return str(number)
    if column.adds_names:
        return vocabulary.index(column.kind).get(folded_words(text.partition("|")[0]), text)
    typed = folded_words(re.sub(r"^0+(?=\d)|(?<=\d)[.,]0+$", "", text))
    meant = [key] if (key := vocabulary.index(column.kind).get(typed)) else vocabulary.guesses(column.kind, typed)
    if len(meant) == 1:
        return meant[0]
    near = [[column.kind, key] for key in meant or vocabulary.nearest(column.kind, typed)]
    raise _BadCell(note("cell_name_near" if near else "cell_name", column=column.name, typed=text, choices=near))
