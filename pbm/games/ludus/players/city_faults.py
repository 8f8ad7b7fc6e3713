"""What can be wrong with a club's city.toml, each fault on its row."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence

from pydantic import ValidationError

from pbm.engine.notes import Fault, Note, note
from pbm.engine.setup import Setup
from pbm.games.ludus.figures import CITY_FILE, SHIPPED, Figures, InCamp, Worded, figures_from
from pbm.games.mordheim.tables.amendments import amendments_in, wrong_keys
from pbm.games.mordheim.tables.names import STATS
from pbm.games.mordheim.tables.rulebook import Rulebook, rulebook_for

# The map, the order words or pbm's own sentences depend on these.
_FIXED = {
    "sections": ("kind", "bonus", "name", "italian", "polish"),
    "events": ("also", "reported"),
    "bases": ("found_on", "camps", "name", "italian", "polish"),
    "places": ("dice",),
}
_PERKS = {one.perk for base in SHIPPED.bases.values() for one in base.outcomes}
_TOKENS = {"", *(one.token for place in SHIPPED.places.values() for one in place.outcomes)}


def city_faults(setup: Setup) -> list[Fault]:
    if not (file := setup.files.get(CITY_FILE)):
        return []
    try:
        figures = figures_from(file.text)
    except tomllib.TOMLDecodeError as error:
        row = re.search(r"line (\d+)", str(error))
        return [Fault(file=CITY_FILE, row=int(row[1]) if row else 0, what=note("toml_syntax"))]
    except ValidationError as error:
        found = [_wrong(key) for key in wrong_keys(error)]
    else:
        found = [*map(_wrong, _fixed_keys_changed(figures))]
        found = found or [*map(_wrong, _unusable_keys(figures, rulebook_for(amendments_in(setup)))), *_gaps(figures)]
    return [Fault(file=CITY_FILE, row=_row_of(file.text, key), what=what) for key, what in found]


def _wrong(key: str) -> tuple[str, Note]:
    return key, note("figure_wrong", key=key)


def _fixed_keys_changed(figures: Figures) -> Iterator[str]:
    for table, fields in _FIXED.items():
        ours = getattr(SHIPPED, table)
        for key, row in getattr(figures, table).items():
            if key not in ours:
                yield f"{table}.{key}"
            else:
                yield from (f"{table}.{key}.{f}" for f in fields if getattr(row, f) != getattr(ours[key], f))


def _unusable_keys(figures: Figures, rulebook: Rulebook) -> Iterator[str]:
    for key, event in figures.events.items():
        known: dict[str, Iterable[str]] = {
            "hireling": rulebook.hirelings,
            "near": figures.sections,
            "winner_modifiers": figures.modifiers,
        }
        yield from (f"events.{key}.{field}" for field in known if getattr(event, field) not in ("", *known[field]))
        if len(event.profile.split()) not in (0, len(STATS)):
            yield f"events.{key}.profile"
    yield from (f"scenarios.{k}" for k, one in figures.scenarios.items() if not one or k not in SHIPPED.scenarios)
    for key, base in figures.bases.items():
        yield from [f"bases.{key}.outcomes"] * (not _is_complete(base, 1))
    for key, place in figures.places.items():
        yield from [f"places.{key}.outcomes"] * (not _is_complete(place, place.dice))


def _is_complete(row: InCamp, dice: int) -> bool:
    rolls = range(dice, 6 * dice + 1)
    covered = all(any(not one.on or roll in one.on for one in row.outcomes) for roll in rolls)
    return covered and all(one.perk in _PERKS and one.token in _TOKENS for one in row.outcomes)


def _gaps(figures: Figures) -> Iterator[tuple[str, Note]]:
    """Rolls with no one weather, and changes that the players could not read about."""
    rolls = [roll for weather in figures.weather.values() for roll in weather.on]
    if wrong := [roll for roll in range(2, 13) if rolls.count(roll) != 1]:
        yield "weather", note("weather_rolls_wrong", rolls=wrong)
    for key, weather in figures.weather.items():
        if key not in SHIPPED.weather and not (weather.name and weather.rule):
            yield f"weather.{key}", note("figure_needs_name", key=f"weather.{key}")
    for table in ("sections", "events", "bases"):
        rows: Mapping[str, Worded] = getattr(figures, table)
        for key in (key for key, row in rows.items() if row != getattr(SHIPPED, table)[key] and not row.rule):
            yield f"{table}.{key}", note("figure_needs_text", key=f"{table}.{key}")


def _row_of(text: str, key: str) -> int:
    """The first line that sets most of a dotted key; 0 if none sets any of it."""
    wanted, table, best = key.split("."), list[str](), (0, 0)
    for number, line in enumerate(text.splitlines(), 1):
        if header := re.match(r"\s*\[([\w.\"-]+)\]", line):
            path = table = _parts(header[1])
        elif setting := re.match(r"\s*([\w.\"-]+)\s*=", line):
            path = [*table, *_parts(setting[1])]
        else:
            continue
        best = max(best, (_shared_length(path, wanted), -number))
    return -best[1]


def _parts(dotted: str) -> list[str]:
    return dotted.replace('"', "").split(".")


def _shared_length(one: Sequence[str], other: Sequence[str]) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
