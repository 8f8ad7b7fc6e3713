"""A campaign's files: their columns, their faults, and the state that they open."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from pydantic import ValidationError

from pbm.engine.board import MAP_FILE, Board, border_faults, map_columns
from pbm.engine.dice import label_part
from pbm.engine.notes import Fault, Note, note
from pbm.engine.setup import PLAYERS_FILE, Column, Row, Setup
from pbm.engine.text import phrase
from pbm.games.mordheim import roster_folder
from pbm.games.mordheim.amendments import TABLE_COLUMNS, amendment_faults, amendments_in
from pbm.games.mordheim.enrolment import WARBAND_COLUMNS, warband_in
from pbm.games.mordheim.figures import WARBAND_TYPES, tags_of
from pbm.games.mordheim.totals import MOST_HEROES
from pbm.games.territories.land import DATA, FIGURES, Land, Scenario, Worth
from pbm.games.territories.state import Band, Rules, State
from pbm.games.territories.warbands.enrolment import enrol_from_file

POINTS_FILE, SCENARIOS_FILE = "points.csv", "scenarios.csv"
TABLES: Mapping[str, Sequence[Column]] = {
    PLAYERS_FILE: (*WARBAND_COLUMNS, Column("start")),
    MAP_FILE: (*map_columns("text"), Column("terrain", "terrain"), Column("edge", "answer")),
    POINTS_FILE: (
        Column("terrain", "terrain"),
        Column("field"),
        Column("type", "type"),
        Column("points", "number", required=True),
    ),
    SCENARIOS_FILE: (
        Column("name", required=True),
        Column("italian"),
        Column("polish"),
        Column("where", "terrain", many=True),
        Column("fields", many=True),
        Column("multiplayer", "answer"),
        Column("min_rating", "number"),
        Column("max_rating", "number"),
    ),
    **TABLE_COLUMNS,
}


@cache
def shipped_table(name: str) -> tuple[Row, ...]:
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return tuple(Row(number, cells) for number, cells in enumerate(csv.DictReader(file), 2))


def _table(setup: Setup, name: str) -> Sequence[Row]:
    return setup.tables.get(name) or shipped_table(name)


class _Spellings:
    """Finds a field however its id or name is cased or spaced. What it does not know comes back as it was."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._ids = {phrase(row[column]): row["id"] for column in ("name", "id") for row in rows if row[column]}

    def __call__(self, typed: str) -> str:
        return self._ids.get(phrase(typed), typed)


def _map_rows(setup: Setup) -> list[Row]:
    rows = _table(setup, MAP_FILE)
    field = _Spellings(rows)
    tidied = ({"id": field(row["id"]), "neighbours": " ".join(map(field, row["neighbours"].split()))} for row in rows)
    return [Row(row.number, {**row.cells, **cells}) for row, cells in zip(rows, tidied, strict=True)]


def _land(setup: Setup) -> Land:
    rows = _map_rows(setup)
    field = _Spellings(rows)
    ours = {(row["id"], float(row["x"]), float(row["y"])) for row in shipped_table(MAP_FILE)}
    alike = tuple(row["id"] for row in rows if (row["id"], float(row["x"]), float(row["y"])) in ours)
    return Land(
        board=Board.from_rows(rows),
        terrain={row["id"]: row["terrain"] or "wilds" for row in rows},
        rim=tuple(row["id"] for row in rows if row["edge"] == "yes"),
        # An edited copy of our map keeps its names. Another map may share a corner with it by chance.
        shipped=alike if 2 * len(alike) > len(ours) else (),
        worths=tuple(
            Worth(where=field(row["field"]) or row["terrain"], type=row["type"], points=int(row["points"]))
            for row in setup.tables.get(POINTS_FILE, ())
        ),
        scenarios=tuple(
            Scenario(
                name={"en": row["name"], "it": row["italian"], "pl": row["polish"]},
                where=(*row["where"].split(), *map(field, row["fields"].split())),
                multiplayer=row["multiplayer"] == "yes" if row["multiplayer"] else None,
                min_rating=row.whole("min_rating") or 0,
                max_rating=row.whole("max_rating"),
            )
            for row in _table(setup, SCENARIOS_FILE)
        ),
    )


def settings_from(setup: Setup) -> State:
    """A campaign with no warbands yet."""
    rules = Rules.model_validate(setup.rules)
    return State(rules=rules, land=_land(setup), amendments=amendments_in(setup), last_round=setup.turns)


def band_from(row: Row) -> Band:
    return Band(**warband_in(row), gold_on_file=bool(row["gold"]))


def opening_state(setup: Setup) -> tuple[State, list[Fault]]:
    """With the faults of the rosters in its folder."""
    state, field = settings_from(setup), _Spellings(_map_rows(setup))
    for row in setup.players:
        state.bands[row["name"]] = band_from(row)
        state.bands[row["name"]].start = field(row["start"])
    return state, roster_folder.enrol_all(state, setup.files, partial(enrol_from_file, state))


def faults_in(setup: Setup) -> list[Fault]:
    rows = _map_rows(setup)
    found = [*_in(MAP_FILE, _id_faults(rows)), *border_faults(rows, lambda *_: False), *amendment_faults(setup)]
    if found:
        return found
    rules = Rules()
    # A wrong switch is reported with campaign.toml, and must not hide the other faults.
    with suppress(ValidationError):
        rules = Rules.model_validate(setup.rules)
    state, roster_faults = opening_state(replace(setup, rules=rules.model_dump()))
    return [
        *_in(MAP_FILE, _shape_faults(state, rows)),
        *_in(PLAYERS_FILE, _player_faults(state, setup.players)),
        *_in(POINTS_FILE, _place_faults(state.land, rows, setup.tables.get(POINTS_FILE, ()), "terrain", "field")),
        *_in(SCENARIOS_FILE, _place_faults(state.land, rows, setup.tables.get(SCENARIOS_FILE, ()), "where", "fields")),
        *_in("campaign.toml", _pairing_faults(state)),
        *roster_faults,
    ]


def _in(file: str, found: Iterable[tuple[int, Note]]) -> list[Fault]:
    return [Fault(file=file, row=row, what=what) for row, what in found]


def _id_faults(rows: Sequence[Row]) -> Iterator[tuple[int, Note]]:
    """An id is typed in orders and becomes part of a file's name."""
    for row in rows:
        if not row["id"].replace("-", "").isalnum() or row["id"] in (*FIGURES.points, "all", "none"):
            yield row.number, note("land_id_wrong", typed=row["id"])


def _shape_faults(state: State, rows: Sequence[Row]) -> Iterator[tuple[int, Note]]:
    land = state.land
    steps = land.distances(rows[0]["id"])
    if cut_off := next((row for row in rows if steps[row["id"]] == len(rows)), None):
        yield cut_off.number, note("land_cut_off", place=cut_off["id"], other=rows[0]["id"])
    spots: dict[tuple[float, float], str] = {}
    for row in rows:
        if (other := spots.setdefault((float(row["x"]), float(row["y"])), row["id"])) != row["id"]:
            yield row.number, note("land_same_spot", place=row["id"], other=other)
    unplaced = [band for band in state.bands.values() if not band.start]
    free = set(land.rim) - {band.start for band in state.bands.values()}
    if not land.rim or len(free) < len(unplaced):
        yield 0, note("land_rim_too_short", fields=len(land.rim), players=len(state.bands))


def _player_faults(state: State, rows: Sequence[Row]) -> Iterator[tuple[int, Note]]:
    first_there: dict[str, str] = {}
    for row in rows:
        start = state.bands[row["name"]].start
        if start and start not in state.land.board:
            yield row.number, note("land_lacks_field", typed=start)
        elif start and (other := first_there.setdefault(start, row["name"])) != row["name"]:
            yield row.number, note("land_start_shared", place=start, player=other)
        if (row.whole("heroes") or 0) > MOST_HEROES:
            yield row.number, note("too_many_heroes", most=MOST_HEROES)


def _place_faults(
    land: Land, map_rows: Sequence[Row], rows: Sequence[Row], terrains: str, fields: str
) -> Iterator[tuple[int, Note]]:
    field = _Spellings(map_rows)
    for row in rows:
        if not (row[terrains] or row[fields]):
            yield row.number, note("land_row_is_nowhere", columns=[terrains, fields])
        for typed in [] if field(row[fields]) in land.board else row[fields].split():
            if field(typed) not in land.board or fields == "field":
                yield row.number, note("land_lacks_field", typed=row[fields] if fields == "field" else typed)
                break


def _pairing_faults(state: State) -> Iterator[tuple[int, Note]]:
    known = {tag for kind in WARBAND_TYPES for tag in tags_of(kind)} | set(map(label_part, state.bands))
    for pair in state.rules.barred_alliances:
        if len(pair) != 2:
            yield 0, note("land_pairing_not_two")
        yield from ((0, note("land_pairing_unknown", typed=side)) for side in pair if label_part(side) not in known)
