"""A campaign's own tables: their columns, and what can be wrong with them."""

import json
import tomllib
from collections.abc import Iterator

from pydantic import ValidationError

from pbm.engine.notes import Fault, note
from pbm.engine.setup import Column, Setup
from pbm.games.mordheim.tables import club_types
from pbm.games.mordheim.tables.figures import FrozenModel
from pbm.games.mordheim.tables.rulebook import (
    HIRELINGS,
    ITEMS,
    SKILLS,
    SPECIAL_ITEMS,
    SPELLS,
    TABLES_FILE,
    TYPES,
    UNITS,
    Rulebook,
    amended_rows,
    rulebook_for,
    shipped_rows,
    type_from,
)
from pbm.games.mordheim.tables.schemas import Fighter, Hireling, Item, Skill, Spell, Unit, WarbandType

_SHAPES: dict[str, type[FrozenModel]] = {
    UNITS: Unit,
    ITEMS: Item,
    HIRELINGS: Hireling,
    SPECIAL_ITEMS: Item,
    SKILLS: Skill,
    SPELLS: Spell,
}
_TWO_DICE = range(2, 13)
_D66 = [tens * 10 + units for tens in range(1, 7) for units in range(1, 7)]


def _columns(table: str) -> tuple[Column, ...]:
    fields = _SHAPES[table].model_fields
    unused = ("id", "material", "made_from", "found_at" if table == ITEMS else "")
    return tuple(
        Column(
            name,
            "type" if name == "type" else "number" if field.annotation in (int, int | None) else "text",
            required=name in ("name", "type", "lore") or (name == "found_at" and table == SPECIAL_ITEMS),
        )
        for name, field in fields.items()
        if name not in unused
    )


TABLE_COLUMNS = {table: _columns(table) for table in _SHAPES} | {TYPES: club_types.COLUMNS}


def amendments_in(setup: Setup) -> dict[str, str]:
    found = {
        table: json.dumps([dict(row.cells) for row in setup.tables[table]])
        for table in setup.tables.keys() & TABLE_COLUMNS
    }
    return dict(sorted(found.items())) | ({TABLES_FILE: file.text} if (file := setup.files.get(TABLES_FILE)) else {})


def amendment_faults(setup: Setup) -> list[Fault]:
    try:
        rulebook = rulebook_for({TABLES_FILE: file.text} if (file := setup.files.get(TABLES_FILE)) else {})
    except tomllib.TOMLDecodeError as error:
        return [Fault(file=TABLES_FILE, what=note("toml_unreadable", why=str(error)))]
    except ValidationError as error:
        return [Fault(file=TABLES_FILE, what=note("figure_wrong", key=key)) for key in wrong_keys(error)]
    if faults := [*_type_faults(setup), *_row_faults(setup, rulebook)]:
        return faults
    rulebook = rulebook_for(amendments_in(setup))
    return [
        Fault(file=TYPES, row=row.number, what=note("figure_wrong", key=key))
        for row in setup.tables.get(TYPES, ())
        for key in club_types.loose_columns(type_from(dict(row.cells)), rulebook)
    ] + [Fault(file=TABLES_FILE, what=note("figure_wrong", key=key)) for key in _incomplete_tables(rulebook)]


def wrong_keys(error: ValidationError) -> list[str]:
    return list(dict.fromkeys(".".join(map(str, found["loc"])) for found in error.errors()))


def _type_faults(setup: Setup) -> Iterator[Fault]:
    earlier: list[WarbandType] = []
    for row in setup.tables.get(TYPES, ()):
        try:
            kind = type_from(dict(row.cells))
        except ValidationError as error:
            wrong = wrong_keys(error)
        else:
            wrong = list(club_types.clashing_columns(dict(row.cells), kind, earlier))
            earlier.append(kind)
        yield from (Fault(file=TYPES, row=row.number, what=note("figure_wrong", key=key)) for key in wrong)


def _row_faults(setup: Setup, rulebook: Rulebook) -> Iterator[Fault]:
    for table, shape in _SHAPES.items():
        for row in setup.tables.get(table, ()):
            for cells in amended_rows(table, [dict(row.cells)]):
                try:
                    made = None if cells in shipped_rows(table) else shape.model_validate(cells)
                except ValidationError as error:
                    wrong = wrong_keys(error)
                else:
                    wrong = []
                    if isinstance(made, Fighter):
                        wrong += ["race"] * (made.race not in ("", *rulebook.tables.maxima))
                        wrong += ["equipment"] * (made.equipment not in ("", *rulebook.tables.equipment))
                    if isinstance(made, Item) and made.found_at not in ("", *rulebook.tables.locations):
                        wrong = ["found_at"]
                yield from (Fault(file=table, row=row.number, what=note("figure_wrong", key=key)) for key in wrong)


def _incomplete_tables(rulebook: Rulebook) -> Iterator[str]:
    """The keys of tables that leave out a roll, or name something that does not exist."""
    tables = rulebook.tables
    for key, advances in (("hero_advances", tables.hero_advances), ("henchman_advances", tables.henchman_advances)):
        if not {roll for advance in advances for roll in advance.on} >= set(_TWO_DICE):
            yield key
    if not {roll for injury in tables.injuries.values() for roll in injury.on} >= set(_D66):
        yield "injuries"
    for key, injury in tables.injuries.items():
        if any(effect.lasting not in ("", *tables.conditions) for effect in (injury, *injury.then)):
            yield f"injuries.{key}"
    if any(len(row) != len(tables.shard_sizes) for row in tables.shard_prices):
        yield "shard_prices"
    for key, listed in tables.equipment.items():
        kits = (item for kit in listed.kits for item in kit.items)
        if not {*listed.items, *listed.for_heroes, *listed.prices, *kits} <= rulebook.items.keys():
            yield f"equipment.{key}"
    for key, rule in tables.rules.items():
        named = (
            (rule.skill, rulebook.skills),
            (rule.spell, [spell.id for spell in rulebook.spells]),
            (rule.item, rulebook.items),
            (rule.on_six_becomes, rulebook.items),
            (rule.boon, tables.boons),
            (rule.hires_as, rulebook.types),
        )
        if any(name and name not in known for name, known in named):
            yield f"rules.{key}"
    charts = {"locations": tables.locations, "wilds": tables.wilds}
    for key, location in ((f"{chart}.{key}", row) for chart, rows in charts.items() for key, row in rows.items()):
        finds = (*location.finds, *location.accepted, *location.declined)
        if (
            any(find.boon not in ("", *tables.boons) or find.item not in ("", *rulebook.items) for find in finds)
            or location.witnesses not in ("", *tables.boons)
            or any(find.serves not in ("", *rulebook.hirelings) for find in finds)
        ):
            yield key
