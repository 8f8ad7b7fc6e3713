"""The tables that a campaign plays by: the shipped data files, with the campaign's own amendments over them."""

import csv
import json
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, lru_cache, reduce
from typing import Any

from pbm.engine.dice import label_part
from pbm.games.mordheim.tables.figures import DATA, Alignment, read_table, read_toml
from pbm.games.mordheim.tables.names import Index, Label, Named, plain
from pbm.games.mordheim.tables.schemas import Condition, Hireling, Item, Rule, Skill, Spell, Tables, Unit, WarbandType

UNITS, ITEMS, HIRELINGS, SPECIAL_ITEMS = "units.csv", "items.csv", "hirelings.csv", "special-items.csv"
SKILLS, SPELLS = "skills.csv", "spells.csv"
TYPES = "warband-types.csv"
TABLES_FILE = "tables.toml"
SHIPPED_TYPES = read_table(DATA / "warband_types.toml", WarbandType)
Cells = dict[str, str]
Amendments = Mapping[str, str]
"""By file name: the text of tables.toml, or a table's rows as JSON."""


class Rulebook:
    def __init__(self, amendments: Amendments) -> None:
        def rows(table: str) -> list[Cells]:
            return amended_rows(table, json.loads(amendments.get(table, "[]")))

        self.tables = Tables.model_validate(merged(_shipped_tables(), tomllib.loads(amendments.get(TABLES_FILE, ""))))
        self.types = SHIPPED_TYPES | {kind.id: kind for kind in map(type_from, json.loads(amendments.get(TYPES, "[]")))}
        self._tags = {key: frozenset((key, kind.alignment, *kind.kin)) for key, kind in self.types.items()}
        self.units: dict[str, dict[str, Unit]] = {key: {} for key in self.types}
        for unit in map(Unit.model_validate, rows(UNITS)):
            self.units[unit.type][unit.id] = unit
        self._unit_indexes: dict[str, Index[Unit]] = {}
        self.hirelings = {row["id"]: Hireling.model_validate(row) for row in rows(HIRELINGS)}
        special = [{"tags": "", **row} for row in rows(SPECIAL_ITEMS)]
        items = [*rows(ITEMS), *({**row, "tags": f"{row['tags']} unsold"} for row in special)]
        self.items = {item.id: item for item in _with_materials([Item.model_validate(row) for row in items])}
        self.club_items = {row["id"] for row in items} - {row["id"] for row in shipped_rows(ITEMS)}
        self.skills = {row["id"]: Skill.model_validate(row) for row in rows(SKILLS)}
        self.spells = [Spell.model_validate(row) for row in rows(SPELLS)]
        self._rules: dict[str, list[Rule]] = {}

    @cached_property
    def skill_index(self) -> Index[Skill]:
        return Index(self.skills.values())

    @cached_property
    def spell_index(self) -> Index[Spell]:
        """One row for each name, though several lores may have it."""
        return Index(self.spells)

    def tags_of(self, warband_type: str) -> frozenset[str]:
        """All that a type answers to in a table's `only` and `never`."""
        return self._tags.get(warband_type, frozenset())

    def alignment_of(self, warband_type: str) -> Alignment | None:
        return self.types[warband_type].alignment if warband_type in self.types else None

    def rules_of(self, warband_type: str) -> list[Rule]:
        if warband_type not in self._rules:
            tags = self.tags_of(warband_type)
            self._rules[warband_type] = [rule for rule in self.tables.rules.values() if rule.suits(tags)]
        return self._rules[warband_type]

    @cached_property
    def item_index(self) -> Index[Item]:
        return Index(self.items.values())

    @cached_property
    def hireling_index(self) -> Index[Hireling]:
        return Index(self.hirelings.values())

    @cached_property
    def condition_index(self) -> Index[Condition]:
        return Index(self.tables.conditions.values())

    def unit_index(self, warband_type: str) -> Index[Unit]:
        if warband_type not in self._unit_indexes:
            self._unit_indexes[warband_type] = Index(self.units[warband_type].values())
        return self._unit_indexes[warband_type]

    def item(self, key: str) -> Item:
        """Gear that is in no table is its own name, with no price and no tags."""
        return self.items.get(key) or Item(id=key, name=key)

    def label(self, key: str) -> Label:
        """The name of a condition or a boon, or else the free text itself."""
        known: Named | None = self.tables.conditions.get(key) or self.tables.boons.get(key)
        return known.label if known else plain(key)


def rulebook_for(amendments: Amendments) -> Rulebook:
    return _rulebook(tuple(sorted(amendments.items())))


@lru_cache(maxsize=8)
def _rulebook(amendments: tuple[tuple[str, str], ...]) -> Rulebook:
    return Rulebook(dict(amendments))


def type_from(row: Cells) -> WarbandType:
    """A row that names a shipped type changes the figures that it fills. Any other is a new type."""
    cells = {column: cell for column, cell in row.items() if cell}
    key = label_part(cells["name"].partition("|")[0])
    if key not in SHIPPED_TYPES:
        return WarbandType.model_validate({**cells, "id": key})
    no_names = {"name": "", "italian": "", "polish": ""}
    return WarbandType.model_validate({**SHIPPED_TYPES[key].model_dump(), **cells, **no_names, "id": key})


def amended_rows(table: str, amendments: list[Cells]) -> list[Cells]:
    """A row that has a shipped row's name, in any language, changes the cells that it fills. Any other is new."""
    rows = {(_section(row), row["id"]): row for row in shipped_rows(table)}
    for given in amendments:
        cells = {column: cell for column, cell in given.items() if cell}
        key = label_part(cells["name"].partition("|")[0])
        known = (at for at, row in rows.items() if at[0] == _section(cells) and key in _keys_of(row))
        if at := (_section(cells), key) if (_section(cells), key) in rows else next(known, None):
            rows[at] = {**rows[at], **cells, "name": rows[at]["name"]}
        else:
            rows[_section(cells), key] = {**cells, "id": key}
    return list(rows.values())


def _section(row: Cells) -> str | None:
    """Units of two warbands may share a name, and so may spells of two lores."""
    return row.get("type") or row.get("lore")


def _keys_of(row: Cells) -> list[str]:
    return [label_part(name) for column in ("name", "italian", "polish") for name in row.get(column, "").split("|")]


@cache
def shipped_rows(table: str) -> tuple[Cells, ...]:
    if table == SPECIAL_ITEMS:
        return ()
    with (DATA / table).open(encoding="utf-8", newline="") as file:
        rows = [{column: cell for column, cell in row.items() if cell} for row in csv.DictReader(file)]
    return tuple({**row, "id": label_part(row["name"].partition("|")[0])} for row in rows)


@cache
def _shipped_tables() -> dict[str, Any]:
    names = ("campaign", "injuries", "exploration", "equipment", "warband_rules", "special_rules", "wilds")
    return reduce(merged, (read_toml(DATA / f"{name}.toml") for name in names))


def merged(shipped: Any, given: Any) -> Any:
    if not (isinstance(shipped, dict) and isinstance(given, dict)):
        return given
    return shipped | {key: merged(shipped.get(key), value) for key, value in given.items()}


def _with_materials(items: list[Item]) -> Iterator[Item]:
    for material in (item for item in items if item.times):
        english = material.label["en"].split()[0]
        italian, polish = (material.label[language].partition(" ")[2] for language in ("it", "pl"))
        for weapon in (item for item in items if "forgeable" in item.tags):
            yield material.model_copy(
                update={
                    "id": f"{label_part(english)}-{weapon.id}",
                    "name": "|".join(f"{english} {name.lower()}" for name in weapon.name.split("|")),
                    "italian": "|".join(f"{name} {italian}" for name in weapon.italian.split("|") if name),
                    "polish": "|".join(
                        f"{name} {polish}" for name in weapon.polish.split("|") if name and material.polish
                    ),
                    "cost": weapon.cost * material.times,
                    "tags": tuple(dict.fromkeys((*weapon.tags, *material.tags))),
                    "counts_as": weapon.counts_as or weapon.id,
                    "material": material.id,
                    "made_from": weapon.id,
                    "only": weapon.only or material.only,
                }
            )
    yield from (item for item in items if not item.times)
