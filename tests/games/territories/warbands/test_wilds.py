"""Exploring outside the city, and the rosters of neutral sides."""

import pytest

from pbm.engine.dice import Dice
from pbm.games.mordheim.market import prices, trading
from pbm.games.mordheim.orders import choices
from pbm.games.mordheim.post_battle import locations
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.warband.limits import breaches
from pbm.games.territories.state import Play, TerritoryBattle
from pbm.games.territories.warbands.context import context_for
from pbm.games.territories.warbands.neutral_rosters import neutral_roster
from tests.games.territories.rules.test_starts import opened

KEYS = [str(face) * count for count in range(2, 7) for face in range(1, 7)]


def fight(setting, rating=100, number=1):
    state = opened("skaven").working_copy()
    battle = TerritoryBattle(
        place="A1", players=["P0", "NPC A1"], kind="guards", setting=setting, ratings={"P0": rating}
    )
    state.round.battles, state.round.number = [battle], number
    return state, battle


def exploring(kind, setting="wilds"):
    state, battle = fight(setting)
    rosters = (neutral_roster(state, battle, f"NPC {n}") for n in range(50))
    state.bands["P0"].roster = next(one for one in rosters if one.type == kind)
    return context_for(Play(state, dice=Dice(lambda turn: "wilds")), "P0")


def visit(context, key):
    locations.visit(context, key, context.roster.heroes, context.modifiers, swapped=False)


@pytest.mark.parametrize(("setting", "name"), [("wilds", "Stash"), ("settlement", "Stash"), ("city", "Gunsmith")])
def test_the_ground_of_the_battle_decides_the_chart(setting, name):
    context = exploring("skaven", setting)
    assert locations.location_at(context, "1111", context.modifiers).name == name


@pytest.mark.parametrize("kind", ["reiklanders", "orc-mob", "beastmen-raiders"])
@pytest.mark.parametrize("answer", ["yes", "no"])
def test_each_of_the_30_rows_runs_to_its_end(kind, answer):
    start = exploring(kind)
    assert list(start.rulebook.tables.wilds) == KEYS
    for key in KEYS:
        context = start.dry_run_copy()
        visit(context, key)
        for choice in [one for one in context.band.choices if one.kind == "location"]:
            context.band.choices.remove(choice)
            locations.answer_location(context, choice, answer)
        choices.take_defaults(context)
        assert context.band.choices == []


def test_a_good_warband_is_fed_at_a_farm_and_not_asked_to_attack_it():
    context = exploring("reiklanders")
    context.roster.members[-1].count += 7 - sum(member.count for member in context.roster.members)
    visit(context, "333")
    assert context.band.choices == []
    assert prices.shard_price(context.rulebook, context.roster, 1, Modifiers()) == 40  # 35 for seven models


def test_witnesses_turn_a_row_into_the_farmhouse():
    context = exploring("skaven")
    context.roster.boons = ["seen-333"]
    assert locations.location_at(context, "333", context.modifiers).id == "11"


def test_the_pedlars_discount_is_rounded_up():
    context = exploring("skaven")
    visit(context, "3333")
    trading.open_market(context, context.roster.heroes)
    locations.answer_location(context, context.band.choices[0], "no")
    costs = [prices.item_price(context.rulebook.items[key], context.band.market.terms) for key in ("sword", "mace")]
    assert costs == [8, 3]


@pytest.mark.parametrize("rating", [70, 100, 160, 250])
def test_a_neutral_side_is_legal_and_as_strong_as_its_opponent(rating):
    for number in range(1, 6):
        state, battle = fight("wilds", rating, number)
        roster = neutral_roster(state, battle, "NPC A1")
        assert abs(roster.rating(state.rulebook) - rating) <= 5
        assert list(breaches(state.rulebook, roster, Modifiers())) == []
