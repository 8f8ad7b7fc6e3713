"""Writes .xlsx files, in which no text becomes a formula."""

import io
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

_NARROWEST, _WIDEST = 8, 60


def make_workbook(sheets: Mapping[str, Sequence[Sequence[Any]]]) -> bytes:
    """Each sheet's first row is its header. Numbers and times stay so, and a name such as =1+1 is no formula."""
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        widths: dict[int, int] = {}
        for row, values in enumerate(rows, 1):
            for column, value in enumerate(values, 1):
                cell = sheet.cell(row, column)
                if isinstance(value, int | float | datetime | None):
                    cell.value = value
                else:
                    cell.value = ILLEGAL_CHARACTERS_RE.sub("", str(value))
                    cell.data_type = "s"
                cell.font = Font(bold=row == 1)
                widths[column] = max(widths.get(column, _NARROWEST), len(str(value)) + 2)
        for column, width in widths.items():
            sheet.column_dimensions[get_column_letter(column)].width = min(width, _WIDEST)
        sheet.freeze_panes = "A2"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
