"""Where warbands come in."""

from itertools import combinations

import pytest

from pbm.engine.dice import Dice
from pbm.engine.orders import order
from pbm.engine.protocol import GM, Join, Orders, Refusal, Resolve
from pbm.engine.setup import PLAYERS_FILE, Row, Setup
from pbm.games.territories.game import Territories
from pbm.games.territories.rules.fair_starts import worth
from pbm.render.maps import load_artwork
from pbm.render.maps.view import MapView

GAME = Territories()
DICE = Dice(lambda turn: "starts")


def opened(*types):
    cells = [{"name": f"P{n}", "type": kind, "gold": "0", "rating": "90"} for n, kind in enumerate(types)]
    return GAME.start(Setup({PLAYERS_FILE: [Row(n, row) for n, row in enumerate(cells)]}), DICE).state


def after(state, *inputs):
    for given in inputs:
        state = GAME.handle(state, given, DICE).state
    return state


def joined(state):
    details = [[order("TYPE", "skaven")], [order("GOLD", 5), order("RATING", 90)]]
    return after(state, Join("New"), *(Orders("New", group) for group in details), Resolve())


def test_the_shipped_map_has_the_rulebooks_places_and_its_picture():
    state = opened("skaven")
    terrains = list(state.land.terrain.values())
    assert len(terrains) >= 60
    assert (terrains.count("pit"), terrains.count("settlement")) == (1, 4)
    assert {"city", "mixed", "wilds"} < set(terrains)
    (document,) = GAME.documents(state, GM, "map")
    assert load_artwork(GAME.templates / "maps/ostermark.json").depicts(MapView.model_validate(document.view["map"]))


def test_a_start_is_worth_the_best_score_of_three_rounds():
    land = opened("skaven").land
    # By B5, C5 and the Pit: 4 + 7 + 11. By Sigmarhaven: 3 + 6 + 9. From a corner, to a settlement: 2 + 3 + 5.
    assert [worth(land, field) for field in ("A5", "A8", "A1")] == [22, 18, 10]


@pytest.mark.parametrize(("count", "most_apart"), [(2, 0), (3, 0), (4, 0), (5, 2), (6, 2), (8, 4), (10, 5), (12, 8)])
def test_starts_are_on_the_rim_apart_and_of_like_worth(count, most_apart):
    state = opened(*["skaven"] * count)
    starts, ring = [band.field for band in state.bands.values()], sorted(state.land.rim, key=state.land.bearing)
    assert not any(one in state.land.neighbours(other) for one, other in combinations(starts, 2))
    places = sorted(ring.index(field) for field in starts)
    gaps = [(later - earlier) % len(ring) for earlier, later in zip(places, places[1:] + places[:1], strict=True)]
    assert min(gaps) >= len(ring) / count / 2
    worths = [worth(state.land, field) for field in starts]
    assert max(worths) - min(worths) <= most_apart


def with_starts(*starts):
    rows = [Row(n, {"name": f"P{n}", "type": "skaven", "start": start}) for n, start in enumerate(starts)]
    return Setup({PLAYERS_FILE: rows})


def test_the_gms_uneven_starts_bring_a_warning():
    (warning,) = GAME.warnings(with_starts("A5", "G1"))
    assert (warning.kind, warning.values["most"], warning.values["least"]) == ("starts_uneven", 22, 10)
    assert GAME.warnings(with_starts("A5", "G6")) == []


def test_the_other_starts_match_one_that_the_gm_chose():
    assert GAME.warnings(with_starts("A5", "")) == []


def test_warbands_come_from_their_own_side():
    state = opened("undead", "dwarf-rangers", "kislevites", "beastmen-raiders")
    south, east, north, west = (state.land.board.places[band.field] for band in state.bands.values())
    assert (north.y, south.y) == (0, 5.22)
    assert west.x <= 1
    assert east.x >= 8


def test_a_newcomer_gets_a_free_rim_field_far_from_enemies():
    state = joined(opened("beastmen-raiders"))
    field = state.bands["New"].field
    assert field in state.land.rim
    assert state.land.distances(state.bands["P0"].field)[field] >= 8
    assert state.territories("New") == [field]


def test_with_the_whole_rim_held_a_newcomer_gets_a_field_of_the_best_scorer():
    state = opened("beastmen-raiders", "dwarf-rangers")
    state.owners = {field: "P0" if field.startswith("A") else "P1" for field in state.land.rim} | state.owners
    before = dict(state.owners)
    state = joined(state)
    field = state.bands["New"].field
    assert before[field] == "P1"
    assert not any(band.field in state.land.neighbours(field) for band in state.bands.values())


def test_a_newcomer_whom_the_gm_puts_beside_an_enemy_is_safe_for_one_round():
    state = opened("skaven")
    beside = state.land.neighbours(state.bands["P0"].field)[0]
    state = after(state, Join("New"), Orders(GM, [order("SET", "New", "start", beside)]))
    state = after(
        state, Orders("New", [order("TYPE", "skaven")]), Orders("New", [order("GOLD", 5), order("RATING", 9)])
    )
    attack, state = Orders("P0", [order("MOVE", beside)]), after(state, Resolve())
    assert GAME.handle(state, attack, DICE).why.kind == "newcomer_is_safe"
    assert not isinstance(GAME.handle(after(state, Resolve()), attack, DICE), Refusal)
