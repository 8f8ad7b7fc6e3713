"""The set-up: warbands from players.csv, and what their players add by mail."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from pbm.engine.board import MAP_FILE, Board, border_faults, map_columns
from pbm.engine.notes import Fault, Note, note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import Option, PlayerId, Refusal, Wait
from pbm.engine.setup import PLAYERS_FILE, Column, Row, Setup
from pbm.games.ludus.city import camps
from pbm.games.ludus.figures import (
    CITY_FILE,
    base_found,
    is_camp,
    is_entrance,
    shipped_map,
)
from pbm.games.ludus.players import campaign_files
from pbm.games.ludus.players.city_faults import city_faults
from pbm.games.ludus.state import Band, Play, Rules, State
from pbm.games.mordheim.campaign import enrolment
from pbm.games.mordheim.tables.amendments import TABLE_COLUMNS, amendment_faults, amendments_in
from pbm.games.mordheim.warband.totals import MOST_HEROES, new_value

TABLES = {
    PLAYERS_FILE: (*enrolment.WARBAND_COLUMNS, Column("camp", "section"), Column("base", "number")),
    MAP_FILE: map_columns("section"),
    **TABLE_COLUMNS,
}
DETAIL_SPECS = (*enrolment.DETAIL_SPECS, OrderSpec("FALLBACK", ["section"], "details"))
_NEEDED = ("type", "camp", "gold", "rating")


def faults_in(setup: Setup) -> list[Fault]:
    rows = setup.tables.get(MAP_FILE, shipped_map())
    faults = border_faults(rows, may_be_one_way=lambda place, other: is_camp(place) and not is_camp(other))
    faults = faults or _map_faults(rows)
    camp_ids = [row["id"] for row in rows if is_camp(row["id"])]
    for row in setup.players:
        found = []
        if row["camp"] and row["camp"] not in camp_ids:
            found.append(note("not_a_camp", place=row["camp"], camps=camp_ids))
        if row["base"] and not base_found(int(row["base"]), "1"):
            found.append(note("base_not_2d6"))
        if (row.whole("heroes") or 0) > MOST_HEROES:
            found.append(note("too_many_heroes", most=MOST_HEROES))
        faults += [Fault(file=PLAYERS_FILE, row=row.number, what=what) for what in found]
    faults += [*amendment_faults(setup), *campaign_files.mission_faults(setup)]
    faults = faults or city_faults(setup)
    return faults or campaign_files.enrol_from_files(_with_bands(replace(setup, rules=_sound_rules(setup))), setup)


def _sound_rules(setup: Setup) -> Mapping[str, Any]:
    """Faults in the rules are reported with campaign.toml; the rosters can be checked all the same."""
    try:
        return Rules.model_validate(setup.rules).model_dump()
    except ValidationError:
        return {}


def _map_faults(rows: Sequence[Row]) -> list[Fault]:
    board = Board.from_rows(rows)
    camp_ids = [place for place in board.places if is_camp(place)]
    if not camp_ids:
        return [Fault(file=MAP_FILE, what=note("map_without_camp"))]
    reachable = board.cheapest_paths(camp_ids, lambda _: 0)

    def fault_at(place: str) -> Note | None:
        neighbours = board.neighbours(place)
        if not is_camp(place):
            return None if place in reachable else note("map_unreachable", place=place)
        if inside := [other for other in neighbours if not is_camp(other) and not is_entrance(other)]:
            return note("map_camp_touches_district", place=place, other=inside[0])
        return None if any(map(is_entrance, neighbours)) else note("map_camp_without_entrance", place=place)

    return [Fault(file=MAP_FILE, row=row.number, what=what) for row in rows if (what := fault_at(row["id"]))]


def opening_state(setup: Setup) -> State:
    state = _with_bands(setup)
    campaign_files.enrol_from_files(state, setup)
    for band in state.bands.values():
        band.open_ledger()
    return state


def _with_bands(setup: Setup) -> State:
    state = settings_from(setup)
    state.bands = {row["name"]: band_from(row) for row in setup.players}
    return state


def settings_from(setup: Setup) -> State:
    """A campaign with no warbands yet."""
    mission = campaign_files.mission_in(setup)
    return State(
        rules=Rules.model_validate(setup.rules),
        board=Board.from_rows(setup.tables.get(MAP_FILE, shipped_map())),
        last_turn=setup.turns or (mission.turns if mission else None),
        mission=mission,
        amendments=amendments_in(setup) | ({CITY_FILE: file.text} if (file := setup.files.get(CITY_FILE)) else {}),
        bands={},
    )


def band_from(row: Row) -> Band:
    warband = enrolment.warband_in(row, _NEEDED)
    return Band(**warband, adopted=bool(row["gold"]), camp=row["camp"], base_roll=row.whole("base"))


def outstanding(band: Band) -> list[str]:
    """What its player has still to send."""
    return [field for field in band.missing if not (band.proposal and field in enrolment.FROM_A_ROSTER)]


def setup_wait(state: State) -> Wait | None:
    owing = tuple(player for player, band in state.bands.items() if outstanding(band))
    return Wait("setup", note("owes_setup"), owing, "setup") if owing and not state.setup_closed else None


def camp_options(state: State) -> list[Option]:
    return [(order("CAMP", camp),) for camp in state.camps]


def choose_camp(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state = play.state
    if early := next((one for one in orders if one.word != "CAMP" or not one.values), None):
        raise Refusal(
            note("moves_not_open" if state.phase == "setup" else "newcomer_sits_out"), early.line, camp_options(state)
        )
    band = state.bands[player]
    band.camp = checked_camp(state, orders[-1])
    band.supplied("camp")
    play.answer.append(note("camp_chosen", camp=band.camp))


def checked_camp(state: State, given: Order) -> str:
    if given.values[-1] not in state.camps:
        raise Refusal(note("not_a_camp", place=given.values[-1], camps=state.camps), given.line)
    return given.values[-1]


def take_details(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state = play.state
    band = state.bands[player]
    for given in orders:
        if given.word == "WARBAND":
            play.answer.append(enrolment.name_warband(band, given))
        elif given.word == "FALLBACK":
            band.fallback = checked_camp(state, given)
            play.answer.append(note("fallback_set", camp=band.fallback))
        else:
            enrolment.set_type(band, given, in_play=bool(band.first_turn))
            play.answer.append(note("type_set", type=band.type, alignment=play.state.rulebook.alignment_of(band.type)))


def check_starting_gold(state: State, player: PlayerId, orders: Sequence[Order]) -> None:
    for given in orders:
        most = state.rules.starting_gold
        if given.word == "GOLD" and new_value(state.bands[player], "gold", given.values[0], given.line) > most:
            raise Refusal(note("over_starting_gold", amount=most), given.line)


def admit(play: Play, player: PlayerId) -> None:
    """The warband plays from the turn that is about to open."""
    band = play.state.bands[player]
    band.first_turn, band.frozen_rating = play.state.turn.number + 1, band.rating
    if not band.camp:
        band.camp = camps.cheapest_camp(play.state, band, play.state.camps)
        band.supplied("camp")
    if band.base_roll is None:
        camps.roll_base(play, player, "setup")
