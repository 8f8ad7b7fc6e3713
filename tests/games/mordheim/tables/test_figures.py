"""The shipped tables hold together, and read as the printed ones do."""

from random import Random

import pytest

from pbm.games.mordheim.campaign.bot import sample_roster
from pbm.games.mordheim.market import prices
from pbm.games.mordheim.post_battle.exploration import location_found, shards_found
from pbm.games.mordheim.roster_io.proposal import faults_of
from pbm.games.mordheim.tables.amounts import amount_from, most_of
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.rulebook import SHIPPED_TYPES
from tests.games.mordheim.warbands import BOOK, roster_of


def test_l6_there_are_41_hired_swords_15_personae_2_priests_and_30_locations():
    kinds = [hireling.kind for hireling in BOOK.hirelings.values()]
    assert [kinds.count(kind) for kind in ("sword", "persona", "priest")] == [41, 15, 2]
    assert len(BOOK.tables.locations) == 30


def test_l2_each_of_the_37_lists_makes_a_legal_warband():
    for key in SHIPPED_TYPES:
        roster = sample_roster(BOOK, key, Modifiers(), 500, Random(1), ["Wolves", "Crows", "Embers", "Strays", "Nails"])
        assert faults_of(BOOK, roster_of(key, roster), Modifiers(), 500) == []


def test_every_name_finds_its_own_row_and_only_two_units_start_over_their_maxima():
    for key, units in BOOK.units.items():
        for unit in units.values():
            assert all(BOOK.unit_index(key).find(name) == [unit] for name in unit.spellings), unit.name
    fighters = [*BOOK.hirelings.values(), *(unit for units in BOOK.units.values() for unit in units.values())]
    over = [
        fighter.id
        for fighter in fighters
        for value, most in zip(fighter.profile, BOOK.tables.maxima[fighter.race] if fighter.race else (), strict=False)
        if isinstance(value, int) and value > most
    ]
    assert over == ["ruffian", "flagellant"]
    for item in BOOK.items.values():
        assert all(BOOK.item_index.find(name) == [item] for name in item.label.values()), item.name


@pytest.mark.parametrize(
    ("warriors", "shards", "price"), [(2, 1, 45), (3, 1, 40), (8, 4, 70), (9, 4, 65), (14, 8, 110), (15, 12, 100)]
)
def test_wyrdstone_prices_go_by_size_without_hirelings(warriors, shards, price):
    roster = roster_of("reiklanders", f"HERO Captain\nGROUP {warriors} Warriors\nHIRELING Ogre")
    assert prices.shard_price(BOOK, roster, shards, Modifiers()) == price


def test_ogres_are_rated_as_large_and_count_twice_for_wyrdstone():
    roster = roster_of("maneaters", "HERO Captain\nGROUP 2 Bulls: xp 3")
    assert (roster.rating(BOOK), prices.shard_price(BOOK, roster, 1, Modifiers())) == (40 + 2 * 23, 40)


def test_exploration_dice():
    totals = (5, 6, 11, 12, 17, 18, 24, 25, 30, 31, 35, 36)
    assert [shards_found(BOOK.tables, [total]) for total in totals] == [1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7]
    assert [location_found(faces) for faces in ([1, 2], [2, 2, 5, 5], [1, 1, 1, 6, 6])] == ["", "55", "111"]


def test_amounts():
    assert [amount_from("2D6x5", [2, 3]), amount_from("D3", [4]), amount_from("D6+1", [6]), most_of("20")] == [
        25,
        2,
        7,
        20,
    ]
