"""A roster in a spreadsheet, pbm's own or a player's, turned into order lines."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Refusal
from pbm.engine.setup import Grid, Upload
from pbm.engine.text import folded_words
from pbm.games.mordheim.roster_io.roster_lines import DETAILS, member_line
from pbm.games.mordheim.tables.figures import DATA, read_toml
from pbm.games.mordheim.tables.names import STATS, Index, Named, pattern, word_in
from pbm.games.mordheim.tables.rulebook import Rulebook

COLUMNS = ("role", "name", "unit", "count", "xp", *STATS, *DETAILS)
_LISTS = ("gear", "skills", "spells", "injuries", "notes")
_ROLES = ("hero", "group", "hireling", "stash", "warband")
# Enough for a header: a sheet may leave its warriors unnamed, or give their types as their names.
_HEADERS = ({"name", "unit"}, {"unit", "count", "gear"}, {"unit", "WS", "BS"}, {"name", "WS", "BS"})
_TITLE_ROWS = 30
_MOST_NAMED = 12


def read_sheet(rulebook: Rulebook, upload: Upload) -> tuple[list[str], list[Note]]:
    """Of a workbook, the worksheet with the fullest header is read."""
    headers = [
        (len(set(columns) - {""}), -at, grid)
        for grid in upload.grids
        for at, (_, cells) in enumerate(grid[:_TITLE_ROWS])
        if (columns := _columns(cells))
    ]
    if not headers:
        return [], []
    *_, chosen = max(headers, key=lambda header: header[:2])
    lines, left_out = _read_grid(rulebook, chosen)
    if not lines:
        raise Refusal(note("sheet_is_blank"), kind="unreadable")
    if not upload.text and any(any(cells) for grid in upload.grids if grid is not chosen for _, cells in grid):
        left_out.append(note("worksheets_left_out", read=[grid is chosen for grid in upload.grids].index(True) + 1))
    return lines, left_out


def _read_grid(rulebook: Rulebook, grid: Grid) -> tuple[list[str], list[Note]]:
    """Under a title such as Equipment, only a row that is plainly a warrior's is read."""
    above, skipped, unread = list[str](), list[int](), dict[str, None]()
    rows: list[tuple[dict[str, str], int, str]] = []
    header: Sequence[str] = ()
    columns: Sequence[str] = ()
    role, role_is_used, in_table = "", False, True
    for number, cells in grid:
        filled = [cell for cell in cells if _tidy(cell)]
        if found := _columns(cells):
            header, columns, role = cells, found, "" if role_is_used else role
        elif not filled or filled[0].startswith("#"):
            continue
        elif len(filled) == 1 and (title := word_in(filled[0], _ROLES[:3])):
            # pbm's own blank rows have a role and nothing else.
            role, role_is_used, in_table = "" if "role" in columns else title, False, True
        elif not columns:
            in_table = not _words("titles").exactly(filled[0])
            above += (labelled := _labelled(filled))
            skipped += [number] * (len(filled) > max(1, 2 * len(labelled)))
        elif in_table and rows and filled[0].endswith(":") and (key := _column(filled[0])) in _LISTS and filled[1:]:
            rows[-1][0][key] = ", ".join(filter(None, (rows[-1][0][key], *filled[1:])))
        else:
            row = _row(columns, cells)
            is_warrior = _is_unit(rulebook, row["unit"]) or all(row[stat] for stat in STATS)
            is_warrior = is_warrior or bool(word_in(row["role"], _ROLES))
            if not is_warrior and _words("titles").exactly(filled[0]):
                in_table = False
            if not is_warrior and (not in_table or rulebook.item_index.exactly(row["name"] or row["unit"])):
                skipped.append(number)
            elif row["name"] or row["unit"] or row["gear"]:
                if any(cells[len(columns) :]):
                    raise Refusal(note("sheet_row_unreadable", row=number), kind="unreadable")
                rows.append((row, number, role))
                role_is_used = True
                unread |= {
                    text or str(at): None
                    for at, (text, key, cell) in enumerate(zip(header, columns, cells, strict=False), 1)
                    if _tidy(cell) and not key
                }
            elif len(filled) > bool(row["role"]):
                skipped.append(number)
    left_out = [note("columns_left_out", columns=list(unread)[:_MOST_NAMED])] if unread else []
    lines = [line for row in rows for line in _lines(*row)]
    return lines and above + lines, [*left_out, *([note("rows_left_out", rows=_runs(skipped))] if skipped else [])]


def _columns(cells: Sequence[str]) -> list[str]:
    """What each cell of a header stands for. Empty for any other row."""
    columns = [_column(cell) if cell else "" for cell in cells]
    return columns if any(needed <= set(columns) for needed in _HEADERS) else []


def _labelled(cells: Sequence[str]) -> list[str]:
    """The lines for cells such as "Gold crowns", "35"."""
    lines = []
    for label, value in pairwise(cells):
        key = word_in(label, ("gold", "shards")) or next((word.id for word in _words("labels").exactly(label)), "")
        if key in ("WARBAND", "TYPE") and not value.endswith(":"):
            lines.append(f"{key}: {value}")
        elif key and (amount := _figure(value)).isdecimal():
            lines.append(f"STASH: {amount} {key}")
    return lines


def _column(header: str) -> str:
    header = re.sub(r"\s*[0-9]+$", "", header)
    if not folded_words(header):
        return ""
    return word_in(header, COLUMNS) or next((word.id for word in _words("columns").exactly(header)), "")


@cache
def _words(table: str) -> Index[Named]:
    rows = read_toml(DATA / "sheet_words.toml")[table].items()
    return Index(
        Named(id=key, name=english, italian=italian, polish=polish) for key, (english, italian, polish) in rows
    )


def _row(columns: Sequence[str], cells: Sequence[str]) -> dict[str, str]:
    """Several columns may make one list, as Weapons and Armour do."""
    row = dict.fromkeys(COLUMNS, "")
    for key, cell in zip(columns, map(_tidy, cells), strict=False):
        if key and cell:
            cell = cell.replace(" / ", ", ") if key in _LISTS else _figure(cell) if key in ("xp", *STATS) else cell
            row[key] = f"{row[key]}, {cell}" if row[key] and key in _LISTS else row[key] or cell
    return row if "unit" in columns else row | {"unit": row["name"], "name": ""}


def _figure(cell: str) -> str:
    """Without its unit, or what a weapon makes of it: 4", 20 XP, 3(4)."""
    return re.sub(rf"""^([0-9]+)\s*(?:["″”]|\([0-9+]+\)|{pattern("xp", "gold")})$""", r"\1", _tidy(cell))


def _is_unit(rulebook: Rulebook, text: str) -> bool:
    return bool(text) and any(
        index.find(text) for index in (*map(rulebook.unit_index, rulebook.units), rulebook.hireling_index)
    )


def _lines(row: Mapping[str, str], number: int, section: str) -> list[str]:
    role = word_in(row["role"], _ROLES) if row["role"] else section or "group"
    if role == "warband":
        return [f"{key}: {text}" for key, text in (("WARBAND", row["name"]), ("TYPE", row["unit"])) if text]
    if role == "stash":
        return [f"STASH: {row['gear'] or row['name']}"]
    if not (role and row["unit"] and all(row[key].isdecimal() for key in ("count", "xp") if row[key])):
        raise Refusal(note("sheet_row_unreadable", row=number), kind="unreadable")
    # GROUP takes a hero's unit too, whereas HERO would promote a henchman.
    return [member_line(role.upper(), row)]


def _tidy(cell: str) -> str:
    return "" if cell in ("-", "–", "—") else re.sub(r"^'?0*([0-9]+)(?:[.,]0+)?$", r"\1", cell)


def _runs(numbers: Sequence[int]) -> list[str]:
    """3, 4, 5 and 9 are "3–5" and "9"."""
    known = set(numbers)
    firsts, lasts = ([n for n in numbers if n + step not in known] for step in (-1, 1))
    return [str(a) if a == b else f"{a}–{b}" for a, b in zip(firsts, lasts, strict=True)][:_MOST_NAMED]
