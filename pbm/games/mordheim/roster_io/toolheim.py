"""The YAML files of the roster program Toolheim, turned into order lines."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from textwrap import dedent
from typing import Any

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Refusal
from pbm.engine.text import folded_words
from pbm.games.mordheim.roster_io.roster_lines import find_fighters, member_line
from pbm.games.mordheim.tables.names import listed, word_in
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Hireling

_SECTIONS = {"heros": "hero", "heroes": "hero", "henchmen": "group"}
_SECTION = re.compile(r"^\s*(heros|heroes|henchmen)\s*:\s*(#.*)?$", re.MULTILINE)
_TOP_KEY = re.compile(r"^(\w+) *:(?=\s|$)", re.MULTILINE)
_BARE_HEADING = re.compile(r"^( *- )(?=[^:\n]*XP *\] *$)", re.MULTILINE | re.IGNORECASE)
_HEADING = re.compile(r"(?P<name>.*)\((?P<unit>[^()]*)\)\s*(?:\[\s*(?P<xp>[0-9]{0,3})\s*XP\s*\])?\s*", re.IGNORECASE)
_ENTRY_LINE = re.compile(r"^ *(- +)?(\w+) *:(?: +(?!#)(.*?))?(?: +#.*| *)$", re.MULTILINE)
_MISSES = re.compile(r"miss(?:es)? (?:the )?next (?:([0-9]) )?(?:game|battle)s?", re.IGNORECASE)
_PRICE_IN_NAME = re.compile(r"[{\[(]\s*[0-9]+\s*GC\s*[}\])]", re.IGNORECASE)
_STAT = re.compile(r"\b(M|WS|BS|S|T|W|I|A|Ld)\s*([0-9]?D[36](?:\+[0-9])?|[0-9]+|-)")
_GEAR_KEYS = ("weapons", "armour", "armor", "equipment")
_READ_KEYS = {
    *("warband", "gc", "shards", "hero", "group", "stats", "rules", "injuries", "skills", "spells"),
    *("large", "hiredsword", *_GEAR_KEYS, *_SECTIONS),
}


def is_toolheim(text: str) -> bool:
    return bool(_SECTION.search(text))


def read_toolheim(rulebook: Rulebook, text: str) -> tuple[list[str], list[Note]]:
    file = _load(text)
    remarks, tables = [], [file]
    title = _HEADING.fullmatch(_text(file, "warband"))
    name, warband_type = (title["name"], title["unit"]) if title else (_text(file, "warband"), "")
    lines = [f"{word}: {text.strip()}" for word, text in (("WARBAND", name), ("TYPE", warband_type)) if text]
    for section, key in _SECTIONS.items():
        for entry in filter(None, file.get(section, [])):
            typed = _text(entry, "hero") or _text(entry, "group") if isinstance(entry, dict) else section
            if not (heading := _HEADING.fullmatch(_PRICE_IN_NAME.sub("", typed))):
                raise Refusal(note("yaml_entry_unreadable", typed=typed), kind="unreadable")
            row, word = {**heading.groupdict(""), **_details(entry)}, key.upper()
            if word_in(row["unit"], ["hireling"]):
                row["unit"], word = row["name"], "HIRELING"
            elif _is_set(entry, "hiredsword"):
                word = "HIRELING"
            if word == "HIRELING" and (xp := _earned_xp(rulebook, entry, row)) is not None:
                remarks.append(note("xp_held_rating", name=row["name"].strip(), written=row["xp"], xp=xp))
                row["xp"] = str(xp)
            lines.append(member_line(word, row))
            tables.append(entry)
    if len(tables) == 1:
        raise Refusal(note("yaml_has_nobody"), kind="unreadable")
    stash = [f"{_text(file, key)} {key}" for key in ("gc", "shards") if _text(file, key)]
    if stash := [*stash, *_items(file, "equipment")]:
        lines.append(f"STASH: {', '.join(stash)}")
    unread = {key: None for table in tables for key, value in table.items() if key not in _READ_KEYS and value}
    return lines, [*remarks, *([note("keys_left_out", keys=list(unread))] if unread else [])]


def _load(text: str) -> dict[str, Any]:
    """Each top key is loaded apart: players repeat `heros:`, and their free notes are often not valid YAML."""
    import yaml

    text = dedent(text.expandtabs(2).replace("\N{NO-BREAK SPACE}", " "))
    before, *parts = _TOP_KEY.split(_BARE_HEADING.sub(r"\1hero: ", text))
    file: dict[str, Any] = {}
    row = before.count("\n") + 1
    for key, block in zip(map(str.lower, parts[::2]), parts[1::2], strict=True):
        if key not in _READ_KEYS:
            file[key] = re.sub(r"#.*|[\s|\"0]", "", block)
        else:
            try:
                value = _value(key, block)
            except (yaml.YAMLError, RecursionError, KeyError, TypeError) as error:
                mark = getattr(error, "problem_mark", None)
                raise Refusal(
                    note("yaml_unreadable", row=row + (mark.line if mark else 0)), kind="unreadable"
                ) from None
            if key in _SECTIONS:
                value = [*file.get(key, []), *(value if isinstance(value, list) else [value])]
            file[key] = value
        row += block.count("\n")
    return file


def _value(key: str, block: str) -> Any:
    """Members that are no valid YAML are tried again with even indents, and with each value in quotes."""
    import yaml

    def evened(line: re.Match[str]) -> str:
        return f"{'- ' if line[1] else '  '}{line[2]}: {json.dumps(line[3], ensure_ascii=False) if line[3] else ''}"

    # The base loader makes only text, lists and tables.
    with suppress(*([yaml.YAMLError] if key in _SECTIONS else [])):
        return yaml.load(f"{key}:{block}", Loader=yaml.BaseLoader)[key]
    return yaml.load(f"{key}:{_ENTRY_LINE.sub(evened, block)}", Loader=yaml.BaseLoader)[key]


def _details(entry: Mapping[str, Any]) -> dict[str, str]:
    written = listed(_text(entry, "rules"))
    rules = [rule for rule in written if not _MISSES.fullmatch(rule)]
    misses = [found[1] or "1" for found in map(_MISSES.fullmatch, written) if found]
    notes = [rule for rule in rules if not word_in(rule.partition("(")[0], ["leader"])]
    gear = [item for key in _GEAR_KEYS for item in _items(entry, key)]
    # In these English files a lance is never the Italian for spears.
    gear = ["cavalry lance" if folded_words(item) == ("lance",) else item for item in gear]
    return {
        **dict(_STAT.findall(_text(entry, "stats"))),
        **{key: _text(entry, key) for key in ("injuries", "skills", "spells")},
        "misses": "".join(misses[:1]),
        "gear": ", ".join([*gear, *(["leader"] if len(notes) < len(rules) else [])]),
        "notes": ", ".join(dict.fromkeys([*notes, *(["Large"] if _is_set(entry, "large") else [])])),
    }


def _earned_xp(rulebook: Rulebook, entry: Mapping[str, Any], row: Mapping[str, str]) -> int | None:
    """Toolheim rates a hireling like any model, so players add XP until he has his listed rating. None if not."""
    found = find_fighters(rulebook, "", row["unit"], hired=True)
    if len(found) != 1 or not isinstance(found[0], Hireling) or not row["xp"] or _text(entry, "warbandaddition"):
        return None
    as_a_model = rulebook.tables.large_rating if _is_set(entry, "large") else rulebook.tables.rating
    added = found[0].rating - as_a_model
    return int(row["xp"]) - added if 0 < added <= int(row["xp"]) else None


def _items(table: Mapping[str, Any], key: str) -> list[str]:
    return [item for item in listed(_text(table, key)) if not word_in(item, ["none"])]


def _is_set(table: Mapping[str, Any], key: str) -> bool:
    return _text(table, key).lower() in ("true", "yes")


def _text(table: Mapping[str, Any], key: str) -> str:
    value = table.get(key, "")
    parts = value if isinstance(value, list) else [value]
    return " ".join(", ".join(part for part in parts if isinstance(part, str)).split())
