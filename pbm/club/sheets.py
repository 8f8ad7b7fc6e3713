"""The cells of a CSV or XLSX file, however it was saved."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pbm.club.text_files import decoded
from pbm.engine.notes import CommandError, Fault, note
from pbm.engine.setup import Grid, Upload

_CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f]")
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
        raise CommandError(Fault(file=name, what=note("sheet_too_large", most=_MOST_TEXT_MB)))
    text = decoded(raw, language)
    return Upload(name, text, list(_delimited(text)))


def _delimited(text: str) -> Iterator[Grid]:
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            yield [(reader.line_num, [_tidy(cell) for cell in row]) for row in reader]
        except csv.Error:
            continue


def _worksheets(raw: bytes, label: str) -> list[Grid]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_MB * 1_000_000:
                raise CommandError(Fault(file=label, what=note("sheet_too_large", most=_MOST_UNPACKED_MB)))
        book = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
        return [
            [
                (number, [_tidy(cell) for cell in row])
                for number, row in enumerate(
                    islice(sheet.iter_rows(max_col=_MOST_COLUMNS, values_only=True), _MOST_ROWS), 1
                )
            ]
            for sheet in book.worksheets
        ]
    except CommandError:
        raise
    except Exception:  # openpyxl lets the errors of its zip and XML readers through as they are.
        raise CommandError(Fault(file=label, what=note("sheet_damaged"))) from None


def _tidy(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else " ".join(_CONTROL.sub("", str(cell)).split())
