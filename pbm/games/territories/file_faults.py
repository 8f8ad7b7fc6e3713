"""What can be wrong with a campaign's files."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from pydantic import ValidationError

from pbm.engine.board import MAP_FILE, border_faults
from pbm.engine.dice import label_part
from pbm.engine.notes import Fault, Note, note
from pbm.engine.setup import PLAYERS_FILE, Row, Setup
from pbm.games.mordheim.tables.amendments import amendment_faults
from pbm.games.mordheim.warband.totals import MOST_HEROES
from pbm.games.territories.files import POINTS_FILE, SCENARIOS_FILE, FieldFinder, map_rows, opening_state
from pbm.games.territories.land import FIGURES, Land
from pbm.games.territories.state import Rules, State


def faults_in(setup: Setup) -> list[Fault]:
    rows = map_rows(setup)
    found = [*_in(MAP_FILE, _id_faults(rows)), *border_faults(rows, lambda *_: False), *amendment_faults(setup)]
    if found:
        return found
    rules = Rules()
    # A wrong switch is reported with campaign.toml, and must not hide the other faults.
    with suppress(ValidationError):
        rules = Rules.model_validate(setup.rules)
    state, roster_faults = opening_state(replace(setup, rules=rules.model_dump()))
    field = FieldFinder(rows)
    return [
        *_in(MAP_FILE, _shape_faults(state, rows)),
        *_in(PLAYERS_FILE, _player_faults(state, setup.players)),
        *_in(POINTS_FILE, _points_faults(state.land, field, setup.tables.get(POINTS_FILE, ()))),
        *_in(SCENARIOS_FILE, _scenario_faults(state.land, field, setup.tables.get(SCENARIOS_FILE, ()))),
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


def _points_faults(land: Land, field: FieldFinder, rows: Sequence[Row]) -> Iterator[tuple[int, Note]]:
    for row in rows:
        if not (row["terrain"] or row["field"]):
            yield row.number, note("land_row_is_nowhere", columns=["terrain", "field"])
        elif row["field"] and field(row["field"]) not in land.board:
            yield row.number, note("land_lacks_field", typed=row["field"])


def _scenario_faults(land: Land, field: FieldFinder, rows: Sequence[Row]) -> Iterator[tuple[int, Note]]:
    for row in rows:
        if not (row["where"] or row["fields"]):
            yield row.number, note("land_row_is_nowhere", columns=["where", "fields"])
        elif unknown := [typed for typed in field.listed_in(row["fields"]) if typed not in land.board]:
            yield row.number, note("land_lacks_field", typed=unknown[0])


def _pairing_faults(state: State) -> Iterator[tuple[int, Note]]:
    known = {tag for kind in state.rulebook.types for tag in state.rulebook.tags_of(kind)} | set(
        map(label_part, state.bands)
    )
    for pair in state.rules.barred_alliances:
        if len(pair) != 2:
            yield 0, note("land_pairing_not_two")
        yield from ((0, note("land_pairing_unknown", typed=side)) for side in pair if label_part(side) not in known)
