"""Spreadsheets and Toolheim's YAML, turned into the order lines that they stand for."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pbm.engine.notes import note
from pbm.engine.protocol import Refusal
from pbm.engine.setup import Grid, Upload
from pbm.engine.text import folded_words
from pbm.games.mordheim.tables.names import STATS, listed, word_in
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.members import clean_name

DETAILS = ("gear", "skills", "spells", "injuries", "notes", "misses", "owed_skills")
COLUMNS = ("role", "name", "unit", "count", "xp", *STATS, *DETAILS)
_ROLES = {"hero": "HERO", "group": "GROUP", "hireling": "HIRELING", "stash": "STASH", "warband": "WARBAND"}
_TITLE_ROWS = 30
_TOOLHEIM = re.compile(r"^\s*(heros|heroes|henchmen)\s*:\s*(#.*)?$", re.MULTILINE)
_HEADING = re.compile(r"(?P<name>.*)\((?P<unit>[^()]*)\)\s*(?:\[\s*(?P<xp>[0-9]+)\s*XP\s*\])?\s*", re.IGNORECASE)


def lines_from(rulebook: Rulebook, upload: Upload) -> list[str]:
    """None for a file that holds no roster. Raises a Refusal for one that does, but cannot be read."""
    if _TOOLHEIM.search(upload.text):
        return list(_toolheim(rulebook, upload.text))
    headers = [
        (len(set(columns) - {""}), -at, columns, grid[at + 1 :])
        for grid in upload.grids
        for at, (_, cells) in enumerate(grid[:_TITLE_ROWS])
        if {"name", "unit"} <= set(columns := [word_in(cell, COLUMNS) if folded_words(cell) else "" for cell in cells])
    ]
    if not headers:
        return []
    *_, columns, rows = max(headers, key=lambda header: header[:2])
    if lines := list(_sheet(columns, rows)):
        return lines
    raise Refusal(note("sheet_is_blank"), kind="unreadable")


def _sheet(columns: list[str], rows: Grid) -> Iterator[str]:
    for number, cells in rows:
        row = dict.fromkeys(COLUMNS, "")
        row |= {key: _tidy(cell) for key, cell in zip(columns, cells, strict=False) if key}
        is_header = word_in(row["name"], ["name"]) and word_in(row["unit"], ["unit"])
        if (
            is_header
            or next(filter(None, cells), "#").startswith("#")
            or not (row["name"] or row["unit"] or row["gear"])
        ):
            continue
        word = _ROLES.get(word_in(row["role"], _ROLES), "")
        if any(cells[len(columns) :]) or (row["role"] and not word):
            raise Refusal(note("sheet_row_unreadable", row=number), kind="unreadable")
        if word == "WARBAND":
            yield from (f"{key}: {text}" for key, text in (("WARBAND", row["name"]), ("TYPE", row["unit"])) if text)
        elif word == "STASH":
            yield f"STASH: {row['gear'] or row['name']}"
        elif not row["unit"] or not all(row[key].isdecimal() for key in ("count", "xp") if row[key]):
            raise Refusal(note("sheet_row_unreadable", row=number), kind="unreadable")
        else:
            # GROUP takes a hero's unit too, whereas HERO would promote a henchman.
            yield _line(word or "GROUP", row)


def _tidy(cell: str) -> str:
    return "" if cell in ("-", "–", "—") else re.sub(r"^'?0*([0-9]+)(?:[.,]0+)?$", r"\1", cell)


def _line(word: str, row: Mapping[str, str]) -> str:
    clauses = [row.get("gear", "").replace(";", ",")]
    clauses += [f"xp {row['xp']}"] if row.get("xp") else []
    clauses += [" ".join(f"{stat}{row[stat]}" for stat in STATS if row.get(stat))]
    headings = {"owed_skills": "skills to name"}
    clauses += [f"{headings.get(key, key)} {row[key].replace(';', ',')}" for key in DETAILS[1:] if row.get(key)]
    unit = f"{row.get('count', '')} {row['unit']}".strip()
    return f"{word} {clean_name(row['name'])}, {unit}: {'; '.join(filter(None, clauses))}"


def _toolheim(rulebook: Rulebook, text: str) -> Iterator[str]:
    import yaml

    try:
        # The base loader makes only text, lists and tables.
        file = yaml.load(text.expandtabs(2).replace("\N{NO-BREAK SPACE}", " "), Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise Refusal(note("yaml_unreadable", row=mark.line + 1 if mark else 1), kind="unreadable") from None
    if not isinstance(file, dict):
        raise Refusal(note("yaml_unreadable", row=1), kind="unreadable")
    if title := _HEADING.fullmatch(_text(file, "warband")):
        yield from (f"{word}: {text.strip()}" for word, text in (("WARBAND", title[1]), ("TYPE", title[2])) if text)
    for section, key, word in (("heros", "hero", "HERO"), ("heroes", "hero", "HERO"), ("henchmen", "group", "GROUP")):
        entries = file.get(section) or []
        for entry in entries if isinstance(entries, list) else [entries]:
            heading = _HEADING.fullmatch(_text(entry, key)) if isinstance(entry, dict) else None
            if not heading:
                typed = _text(entry, key) if isinstance(entry, dict) else section
                raise Refusal(note("yaml_entry_unreadable", typed=typed), kind="unreadable")
            yield _line(word, {**heading.groupdict(""), **_toolheim_details(rulebook, entry)})
    stash = [f"{_text(file, key)} {unit}" for key, unit in (("gc", "gc"), ("shards", "shards")) if _text(file, key)]
    if stash := [*stash, *listed(_text(file, "equipment"))]:
        yield f"STASH: {', '.join(stash)}"


def _toolheim_details(rulebook: Rulebook, entry: Mapping[str, Any]) -> dict[str, str]:
    rules = listed(_text(entry, "rules"))
    injuries = [rule for rule in rules if rulebook.condition_index.exactly(rule)]
    notes = [rule for rule in rules if rule not in injuries and not word_in(rule, ["leader"])]
    lists = listed(_text(entry, "skilllists"))
    stats = dict(re.findall(r"\b(M|WS|BS|S|T|W|I|A|Ld)\s*([0-9]?D[36](?:\+[0-9])?|[0-9]+)", _text(entry, "stats")))
    # In these English files a lance is never the Italian for spears.
    gear = ["cavalry lance" if folded_words(item) == ("lance",) else item for item in listed(_text(entry, "weapons"))]
    gear += listed(_text(entry, "armour"))
    return {
        **stats,
        "gear": ", ".join([*gear, *(["leader"] if len(notes) + len(injuries) < len(rules) else [])]),
        "injuries": ", ".join(injuries),
        "notes": ", ".join([*notes, *([" / ".join(lists)] if lists else [])]),
    }


def _text(table: Mapping[str, Any], key: str) -> str:
    value = table.get(key, "")
    parts = value if isinstance(value, list) else [value]
    return " ".join(", ".join(part for part in parts if isinstance(part, str)).split())
