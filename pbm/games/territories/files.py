"""A campaign's files: their columns, and the state that they open or, when read again, amend."""

import csv
from collections.abc import Mapping, Sequence
from functools import cache, partial

from pbm.engine.board import MAP_FILE, Board, map_columns
from pbm.engine.notes import Fault, note
from pbm.engine.protocol import Refusal
from pbm.engine.setup import PLAYERS_FILE, Column, Row, Setup
from pbm.engine.text import folded_words
from pbm.games.mordheim.campaign import roster_folder
from pbm.games.mordheim.campaign.enrolment import WARBAND_COLUMNS, warband_in
from pbm.games.mordheim.tables.amendments import TABLE_COLUMNS, amendments_in
from pbm.games.territories.land import DATA, FieldPoints, Land, Scenario
from pbm.games.territories.state import ANY, Band, Play, Rules, State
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


class FieldFinder:
    """Finds a field however its id or name is cased or spaced. What it does not know comes back as it was."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._ids = {folded_words(row[column]): row["id"] for column in ("name", "id") for row in rows if row[column]}

    def __call__(self, typed: str) -> str:
        return self._ids.get(folded_words(typed), typed)

    def listed_in(self, cell: str) -> list[str]:
        """Several ids, or one name that may have spaces in it."""
        return [self(cell)] if folded_words(cell) in self._ids else [self(typed) for typed in cell.split()]


def map_rows(setup: Setup) -> list[Row]:
    rows = _table(setup, MAP_FILE)
    field = FieldFinder(rows)
    tidied = ({"id": field(row["id"]), "neighbours": " ".join(map(field, row["neighbours"].split()))} for row in rows)
    return [Row(row.number, {**row.cells, **cells}) for row, cells in zip(rows, tidied, strict=True)]


def _land(setup: Setup) -> Land:
    rows = map_rows(setup)
    field = FieldFinder(rows)
    ours = {(row["id"], float(row["x"]), float(row["y"])) for row in shipped_table(MAP_FILE)}
    alike = tuple(row["id"] for row in rows if (row["id"], float(row["x"]), float(row["y"])) in ours)
    return Land(
        board=Board.from_rows(rows),
        terrain={row["id"]: row["terrain"] or "wilds" for row in rows},
        rim=tuple(row["id"] for row in rows if row["edge"] == "yes"),
        # An edited copy of our map keeps its names. Another map may share a corner with it by chance.
        shipped=alike if 2 * len(alike) > len(ours) else (),
        worths=tuple(
            FieldPoints(where=field(row["field"]) or row["terrain"], type=row["type"], points=int(row["points"]))
            for row in setup.tables.get(POINTS_FILE, ())
        ),
        scenarios=tuple(
            Scenario(
                name={"en": row["name"], "it": row["italian"], "pl": row["polish"]},
                where=(*row["where"].split(), *field.listed_in(row["fields"])),
                multiplayer=row["multiplayer"] == "yes" if row["multiplayer"] else None,
                min_rating=row.whole("min_rating") or 0,
                max_rating=row.whole("max_rating"),
            )
            for row in _table(setup, SCENARIOS_FILE)
        ),
    )


def _settings_from(setup: Setup) -> State:
    """A campaign with no warbands yet."""
    rules = Rules.model_validate(setup.rules)
    return State(rules=rules, land=_land(setup), amendments=amendments_in(setup), last_round=setup.turns)


def band_from(row: Row) -> Band:
    return Band(**warband_in(row), gold_on_file=bool(row["gold"]))


def opening_state(setup: Setup) -> tuple[State, list[Fault]]:
    """With the faults of the rosters in its folder."""
    state, field = _settings_from(setup), FieldFinder(map_rows(setup))
    for row in setup.players:
        state.bands[row["name"]] = band_from(row)
        state.bands[row["name"]].start = field(row["start"])
    return state, roster_folder.enrol_all(state, {} if setup.started else setup.files, partial(enrol_from_file, state))


def reload(play: Play, setup: Setup) -> None:
    """Sealed orders are not counted as using a field, as naming it would reveal them. One that breaks lapses."""
    state, fresh = play.state, _settings_from(setup)
    used = {*state.owners, *(battle.place for battle in state.round.battles)}
    used |= {band.field or band.start for band in state.bands.values()}
    used |= {field for trip in state.round.trips.values() for field in (trip.origin, trip.arrival) if field}
    if lacking := [field for field in state.land.fields if field in used and field not in fresh.land.board]:
        raise Refusal(note("map_lacks_sections", places=lacking))
    state.check_units_survive(
        fresh.rulebook, (band.application.roster for band in state.bands.values() if band.application)
    )
    state.rules, state.land, state.amendments = fresh.rules, fresh.land, fresh.amendments
    state.guard_posts = [field for field in state.guard_posts if field in state.land.board]
    for band in state.bands.values():
        if band.defence:
            band.defence = [field for field in band.defence if field == ANY or field in state.land.board]
    if not state.ends_early and state.phase != "finished":
        state.last_round = max(fresh.last_round, state.round.number) if fresh.last_round else None
