"""The cells of a CSV or XLSX file, however it was saved."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path

from pbm.club.text_files import decoded
from pbm.engine.notes import CommandError, Fault, note
from pbm.engine.setup import Grid, Upload
from pbm.engine.text import without_invisible

_DELIMITERS = ",;\t|"
_MOST_UNPACKED_MB = 50
_MOST_TEXT_MB = 1
_MOST_ROWS = 10_000
_MOST_COLUMNS = 100


def find_sheet(folder: Path, name: str, label: str) -> Path | None:
    """The CSV file, or an XLSX in its place, in upper or lower case."""
    names = {name.lower(), Path(name).with_suffix(".xlsx").name.lower()}
    found = sorted(
        (path for path in folder.iterdir() if path.name.lower() in names), key=lambda path: path.name.lower()
    )
    if len(found) > 1:
        raise CommandError(Fault(file=f"{label}/{name}", what=note("sheet_twice", other=found[1].name)))
    return found[0] if found else None


def read_upload(raw: bytes, name: str, language: str) -> Upload:
    if raw.startswith(b"PK\x03\x04"):
        return Upload(name, grids=_worksheets(raw, name))
    if len(raw) > _MOST_TEXT_MB * 1_000_000:
        raise CommandError(Fault(file=name, what=note("text_too_large", most=_MOST_TEXT_MB)))
    text = decoded(raw, language)
    return Upload(name, text, list(_delimited(text)))


def _delimited(text: str) -> Iterator[Grid]:
    """One grid for each delimiter."""
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            yield [(reader.line_num, [_tidy(cell) for cell in row]) for row in reader]
        except csv.Error:
            yield []


def row_with_open_quote(upload: Upload, grid: Grid, width: int) -> int | None:
    """The first row in which a quote runs on over what follows. A cell may still hold a note of several lines."""
    if not upload.text or not grid:
        return None
    delimiter, lines = _DELIMITERS[upload.grids.index(grid)], upload.text.split("\n")
    for (previous, _), (last, _) in pairwise([(0, []), *grid]):
        written = lines[previous:last]
        reader = csv.reader([*written, ""], delimiter=delimiter, skipinitialspace=True, strict=len(written) > 1)
        try:
            cells = next(reader)
        except csv.Error:
            return previous + 1
        never_closed = reader.line_num > len(written)
        holds_a_row = (
            len(written) > 1
            and sum(cell.count(delimiter) for cell in cells) >= max(width - 1, 1)
            and any(line.count(delimiter) >= width - 1 for line in written[1:])
        )
        if never_closed or holds_a_row:
            return previous + 1
    return None


def _worksheets(raw: bytes, label: str) -> list[Grid]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_MB * 1_000_000:
                raise CommandError(Fault(file=label, what=note("sheet_too_large", most=_MOST_UNPACKED_MB)))
        book = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
        return [
            _within_limits(sheet.iter_rows(max_col=2 * _MOST_COLUMNS, values_only=True), label)
            for sheet in book.worksheets
        ]
    except CommandError:
        raise
    except Exception:  # openpyxl lets the errors of its zip and XML readers through as they are.
        raise CommandError(Fault(file=label, what=note("sheet_damaged"))) from None


def _within_limits(rows: Iterable[Sequence[object]], label: str) -> Grid:
    """Formatting alone can stretch a sheet to a million rows, so only filled cells just past the limits count."""
    grid = []
    for number, row in enumerate(islice(rows, 2 * _MOST_ROWS), 1):
        if any(cell is not None for cell in (row[_MOST_COLUMNS:] if number <= _MOST_ROWS else row)):
            what = note("sheet_too_long", rows=_MOST_ROWS, columns=_MOST_COLUMNS)
            raise CommandError(Fault(file=label, what=what))
        grid.append((number, [_tidy(cell) for cell in row[:_MOST_COLUMNS]]))
    return grid[:_MOST_ROWS]


def _tidy(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else " ".join(without_invisible(str(cell)).split())
