"""Markets, prices and the camps, on the roster in ludus/table.py."""

import pytest

from pbm.engine.protocol import Withdraw
from pbm.games.ludus.city.modifiers import modifiers_for
from pbm.games.mordheim.market import prices
from tests.games.ludus.table import RISEN, ROSTER, UNDEAD, Table

pytestmark = pytest.mark.usefixtures("quiet_dice")
LAME = ROSTER.replace("axe", "axe; injuries leg wound, chest wound")


@pytest.mark.parametrize(
    ("section", "hirelings"),
    [
        ("N", "road-warden=20"),
        ("SWB", "highwayman=17"),
        (3, "grave-robber=22"),
        (7, "freelancer=25"),
        (8, "warlock=15 bone-goliath=225 aenur=150"),
        (13, "wolf-priest-of-ulric=30 kislev-ranger=15 norse-shaman=22"),
        (14, "swordsmith=30"),
        (18, "merchant=10 cathayan-merchant=20"),
        (19, "dwarf-troll-slayer=12 dwarf-treasure-hunter=27"),
        (20, "chaos-centaur=32"),
        (22, "dark-elf-assassin=35 road-warden=40"),
        (24, "bard=10"),
        (26, "ogre-bodyguard=40"),
        (27, "thief=15 halfling-thief=25"),
        (29, "pit-fighter=15"),
        (34, "witch-hunter=15 warrior-priest-of-sigmar=20"),
        (35, "witch=15"),
        (36, "gaoler=15"),
        (39, "warlock=15"),
        (40, "elf-mage=22"),
    ],
)
def test_l45_half_fees(section, hirelings):
    state = Table(holds=section).state
    for key, fee in (pair.split("=") for pair in hirelings.split()):
        assert prices.hiring_fee(state.rulebook, state.rulebook.hirelings[key], modifiers_for(state, "Ada")) == int(fee)
        assert (
            prices.hiring_fee(state.rulebook, state.rulebook.hirelings[key], modifiers_for(state, "Ben"))
            == state.rulebook.hirelings[key].cost
        )


@pytest.mark.parametrize(
    ("section", "goods"),
    [
        (11, "halfling-cookbook=15 holy-tome=50 mordheim-map=10 tome-of-magic=100 sword=10"),
        (14, "sword=5 bow=5 pistol=7 helmet=5 shield=2 heavy-armour=25 lantern=10"),
        (15, "horse=20 warhorse=40 wardog=25"),
        (16, "cathayan-silk-clothes=25 hunting-arrows=12 lantern=5 net=2 rope-and-hook=2 superior-blackpowder=15"),
        (19, "bugman-s-ale=25 gromril-armour=75 gromril-sword=20 ithilmar-sword=30"),
        (21, "crimson-shade=17 black-lotus=5 healing-herbs=10 garlic=0 tears-of-shallaya=5"),
        (27, "mandrake-root=12 dark-venom=15 healing-herbs=20"),
        (29, "net=2"),
        (34, "holy-relic=7 unholy-relic=15"),
        (39, "unholy-relic=7 holy-relic=15"),
        (40, "tome-of-magic=100"),
        ("16 29", "net=2"),
    ],
)
def test_l46_half_prices(section, goods):
    state = Table(holds=section).state
    for key, price in (pair.split("=") for pair in goods.split()):
        assert prices.item_price(state.rulebook.items[key], modifiers_for(state, "Ada")) == int(price), key


def test_le9_prices():
    table = Table({"camp": 2, "type": "shadow-warriors", "roster": "HERO Hans, Shadow Master"}, holds="8 38 E")
    table.say("Ada", "DESTINATION E | ACTION trade")
    table.roll("veterans/Ada", 623).resolve()
    assert (table.spent("HIRE Troll Slayer"), table.ada.market.veterans) == (22, 5)
    assert prices.with_percent(69, table.ada.market.terms) == 82
    pistol = table.state.rulebook.items["pistol"]
    for table, price, rarity in [
        (Table(RISEN).visit("market"), 60, 8),
        (Table({"camp": 9}).visit("market"), 30, 6),
        (Table().trade(), 15, 9),
    ]:
        modifiers = table.ada.market.terms
        assert (
            prices.item_price(pistol, modifiers),
            prices.rarity(table.state.rulebook, pistol, modifiers, table.ada.type),
        ) == (
            price,
            rarity,
        )


def test_l33_camp_markets():
    assert Table({"camp": 1}).visit("market").spent("BUY sword") == 40
    assert Table({"camp": 1}).visit("market").spent("SELL sword") == -5
    assert Table().visit("market").spent("BUY sword") == 10
    table = Table({"camp": 2}).visit("market").roll("initiative/Ada", 5, 3).roll("search/Ada", 66)
    assert (table.spent("BUY pistol"), table.spent("BUY pistol"), table.spent("HIRE Warlock")) == (0, 15, 15)


def finds(table, item, roll):
    return table.roll("search/Ada", roll).spent(f"BUY {item}") > 0


def test_l47_search_bonuses_add_up_and_each_hero_searches_once():
    assert not finds(Table().visit("market"), "pistol", 34)
    assert finds(Table(holds=17).visit("market"), "pistol", 33)
    assert finds(Table(holds=18).visit("market"), "pistol", 34)
    assert finds(Table({"type": "marienburgers"}).visit("market"), "pistol", 34)
    assert finds(Table({"roster": ROSTER.replace("axe", "axe; skills Streetwise")}).visit("market"), "pistol", 33)
    assert "No hero is left" in Table().visit("market").refused("Ada", "BUY 4 pistols")
    assert "No hero is left" in Table().roll("injury/Ada/otto", 45).fight("OUT Otto").refused("Ada", "BUY 3 pistols")


def test_l35_and_l42_craftsmen_and_the_house_help_their_own_searches():
    assert finds(Table().visit("bowyer, market"), "repeater crossbow", 33)
    assert not finds(Table().visit("bowyer, market"), "pistol", 33)
    assert finds(Table().visit("smith, market"), "pistol", 33)
    assert finds(Table().visit("furrier, market"), "horse", 33)
    assert not finds(Table().visit("smith, market").end_turn().visit("market"), "pistol", 33)
    assert finds(Table({"base": 3}).resolve().visit("market"), "pistol", 34)


def test_l47_recruits_veterans_resale_and_wyrdstone():
    assert Table({**RISEN, "camp": 9}, holds=3).visit("market").spent("RECRUIT 2 Zombies") == 20
    assert Table(holds=3).visit("market").spent("RECRUIT 2 Warriors") == 50
    assert Table(holds=25).visit("market").ada.market.veterans == 9
    assert Table(holds=32).visit("market").ada.market.veterans == 6
    assert Table(RISEN, holds=32).visit("market").ada.market.veterans == 9
    assert Table(holds=25).trade().ada.market.veterans == 6
    assert Table(holds="14 26").visit("market").spent("BUY halberd | SELL halberd | SELL helmet FROM Hans") == -10
    assert Table({"shards": 3}, holds=38).visit("market").spent("SELL 3 shards") == -78


def test_selling_no_shards_does_not_sell_them_all():
    assert "must be from 1" in Table({"shards": 3}).visit("market").refused("Ada", "SELL 0 shards")


def test_a_tome_from_the_wizards_tower_gives_a_chosen_spell():
    table = Table({"gold": 300}, holds=40).visit("market").roll("search/Ada", 66).roll("price/Ada", 2)
    assert (table.spent("BUY tome of magic FOR Hans"), table.member("Hans").owed_skills) == (125, 1)


def test_a_group_is_bought_for_and_reinforced_model_by_model():
    table = Table({"roster": ROSTER.replace("shield", "shield; xp 3")}).visit("market")
    assert table.spent("BUY helmet FOR The Lads") == 30
    assert table.spent("RECRUIT 2 FOR The Lads") == 2 * (25 + 10 + 5 + 10 + 2 * 3)
    assert table.ada.rating == 68 + 3 * 3 + 2 * (5 + 3)
    table = Table({"roster": ROSTER.replace("shield", "shield; xp 4")}).visit("market")
    assert "need 8 XP of veterans, and 6 are left" in table.refused("Ada", "RECRUIT 2 The Lads")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("BUY axe, mace FOR Hans", "Too many close combat weapons for Hans"),
        ("BUY helmet FOR Hans", "Too many helmets"),
        ("BUY bow FOR The Lads", "Too many shooters: 3 of 8"),
        ("BUY halberd, flail FOR Uwe", "two bulky weapons"),
        ("BUY 2 swords FOR The Lads", "equipped alike"),
        ("BUY weeping blades", "Not open to the Reiklanders"),
        ("BUY 5 heavy armour", "costs 250 gc"),
        ("BUY 2 lance", "could be Cavalry lance or Spear"),
        ("BUY moon cheese", "I do not know"),
        ("RECRUIT 2 Champions", "3 × Champion"),
        ("RECRUIT 3 FOR The Lads", "at most 5 models"),
        ("RECRUIT 0 FOR The Lads", "must be from 1 to 5"),
        ("HIRE Warlock | HIRE Warlock", "only one Warlock"),
        ("HIRE Dark Elf Assassin", "Will not serve"),
        ("HIRE Highwayman | HIRE Road Warden", "never serve together"),
        ("HIRE Wolf Priest", "Will not serve"),
        ("SELL 2 shards", "only 0 shards"),
        ("SELL bow", "cannot find"),
        ("DISMISS Hans", "cannot be dismissed"),
    ],
)
def test_a_refused_line_brings_down_all_the_shopping(line, why):
    table = Table().visit("market")
    assert why in table.refused("Ada", f"BUY lantern | {line}")
    assert (table.ada.gold, table.gear()) == (200, [])


@pytest.mark.parametrize(
    ("line", "canonical"),
    [
        ("compra spada per Hans", "BUY sword FOR Hans"),
        ("KUP miecz: Hans", "BUY sword FOR Hans"),
        ("compro 2 asce e un elmo per Otto", "BUY 2 axe FOR Otto, helmet FOR Otto"),
        ("Compra frecce da caccia per Uwe", "BUY hunting arrows FOR Uwe"),
        ("compra arma a due mani a Uwe", "BUY double-handed weapon FOR Uwe"),
        ("vendo 3 pezzi di malapietra", "SELL 3 shards"),
        ("assegna spada da Hans a Otto", "GIVE sword FROM Hans FOR Otto"),
        ("buy Rune axe for 30 gc for Hans", "BUY Rune axe 30 gc FOR Hans"),
        ("Buy me a beer", None),
        ("sell my soul", None),
        ("Give my regards to Ben", None),
        ("out of office until Monday", None),
    ],
)
def test_free_text_is_an_order_only_if_it_makes_sense(line, canonical):
    table = Table()
    assert [str(one) for one in table.read("Ada", line).orders] == ([canonical] if canonical else [])
    assert [str(one) for one in table.read("Ada", canonical or "").orders] == ([canonical] if canonical else [])


def test_gear_moves_at_any_time_but_buying_needs_a_market():
    table = Table()
    table.say("Ada", "GIVE sword FROM Hans TO Uwe | GIVE shield FROM The Lads TO stash | GIVE shield TO Eyes")
    assert (table.gear("Uwe"), table.gear("Eyes"), table.gear()) == (
        ["dagger", "sword"],
        ["dagger", "shield"],
        ["shield"],
    )
    assert "at no market" in table.refused("Ada", "BUY sword")


def test_shopping_sent_with_the_move_does_a_whole_turn_and_goes_with_that_move():
    table = Table({"gold": 0, "shards": 1})
    table.say("Ada", "VISIT market | SELL shards | RECRUIT Max, Youngblood: sword | BUY helmet FOR Max")
    table.resolve()
    assert (table.state.turn.number, table.ada.gold, table.gear("Max")) == (2, 0, ["dagger", "helmet", "sword"])
    table.say("Ada", "VISIT market | SELL sword FROM Max")
    assert "is dropped" in table.say("Ada", "DESTINATION N")
    table.say("Ada", "STAY | VISIT market | SELL sword FROM Max")
    table.play(Withdraw("Ada"))
    assert table.state.turn.shopping == {}


def test_a_queued_line_that_fails_is_skipped_and_the_market_stays_open():
    table = Table({"gold": 12}).visit("market", "BUY heavy armour | BUY sword")
    assert (table.state.phase, table.ada.gold, table.gear()) == ("resolution", 2, ["sword"])


def test_a_purchase_repeated_in_one_phase_is_asked_about():
    table = Table().visit("market")
    table.say("Ada", "BUY sword", confirmed=False)
    assert "already ordered" in table.refused("Ada", "compra spada", confirmed=False)
    assert table.spent("compra spada") == 10


def test_l6_a_dramatis_persona_must_be_found_and_serves_one_warband():
    table = Table().fight().roll("initiative/Ada", 4, 3, 3)
    assert (table.spent("HIRE Johann"), table.ada.hirelings) == (0, [])
    table.roll("initiative/Ben", 3).say("Ben", "HIRE Johann")
    assert table.ben.gold == 130
    assert "Already in the warband of Ben" in table.refused("Ada", "HIRE Johann")


def test_gear_queued_for_a_persona_who_is_not_found_goes_to_nobody_else():
    table = Table().meet().roll("initiative/Ada", 6, 6, 6, 6, 6)
    carried = [member.gear for member in table.ada.roster.members]
    table.say("Ada", "WINNER Ada | OUT nobody | HIRE Johann: helmet")
    table.say("Ben", "AGREE | OUT nobody")
    assert table.ada.market
    assert (table.ada.hirelings, [member.gear for member in table.ada.roster.members]) == ([], carried)


def test_l61_priests_join_as_heroes():
    table = Table({"type": "middenheimers"}).visit("market")
    assert (table.spent("HIRE Priest of Morr | HIRE Wolf Priest"), table.ada.heroes) == (95, 5)
    assert "3 × Champion" in table.refused("Ada", "RECRUIT Champion")


def test_upkeep_follows_each_battle_and_an_unpaid_hireling_leaves():
    ada = {"roster": ROSTER + "HIRELING Grog, Ogre Bodyguard", "gold": 45}
    table = Table(ada).fight().end_turn()
    assert (table.ada.gold, table.ada.hirelings) == (15, ["ogre-bodyguard"])
    assert table.fight().end_turn().ada.hirelings == []


def test_unknown_gear_never_blocks_a_turn_and_the_gm_decides():
    table = Table().visit("market", "BUY Rune axe 30 gc FOR Uwe | BUY Moon hat FOR Otto")
    assert (table.state.turn.number, table.ada.gold, table.gear("Uwe")) == (2, 170, ["Rune axe", "dagger"])
    table.gm("REFUSE Ada")
    assert (table.ada.gold, table.gear("Uwe")) == (200, ["dagger"])
    assert "needs a price" in table.refused(None, "APPROVE Ada")
    table.gm("SET Ada price 12")
    assert (table.ada.gold, table.gear("Otto")) == (188, ["Moon hat", "axe", "dagger"])


def test_l34_a_debt_blocks_buying_until_gear_is_sold():
    table = Table({"gold": 7}).roll("base-effect/Ada", 1).resolve()
    table.say("Ada", "SELL helmet")
    assert (table.ada.gold, table.ada.debt) == (0, 3)
    assert "You owe 3 gc" in table.visit("market").refused("Ada", "BUY club")
    table.say("Ada", "SELL spear FROM The Lads | BUY club")
    assert (table.ada.gold, table.ada.debt) == (15 - 3 - 3, 0)


def test_l51_the_bridge_toll_cannot_be_spent():
    table = Table({"gold": 15})
    table.resolve()
    way = table.state.board.cheapest_paths(["N"], lambda section: 0 if section not in table.state.camps else None)["23"]
    beyond = next(section for section in table.state.board.neighbours("23") if section not in way and section.isdigit())
    table.gm(" | ".join(f"SET Ada footholds {section} 1" for section in (*way, beyond)) + " | SET Ben footholds 23 2")
    table.say("Ada", f"ENTRANCE N | ROUTE {', '.join([*way[1:], beyond])} | ACTION trade")
    assert "as 6 gc are owed in tolls" in table.resolve().refused("Ada", "BUY sword")


@pytest.mark.parametrize(
    ("place", "roll", "injuries", "fit"),
    [
        ("sawbones", 2, ["leg-wound", "chest-wound", "nervous-condition"], True),
        ("sawbones", 3, ["leg-wound", "chest-wound", "stupidity"], True),
        ("sawbones", 4, ["leg-wound", "chest-wound"], True),
        ("sawbones", 5, ["leg-wound"], True),
        ("sawbones", 6, ["chest-wound"], True),
        ("apothecary", 3, ["leg-wound", "chest-wound"], False),
        ("apothecary", 5, ["chest-wound"], False),
        ("apothecary", 6, ["chest-wound"], True),
    ],
)
def test_l37_cures(place, roll, injuries, fit):
    table = Table({"roster": LAME, "camp": 30 if place == "apothecary" else 9}).roll(f"{place}/Ada", roll)
    otto = table.visit(place, "PATIENT Otto: leg wound").member("Otto")
    assert (otto.injuries, otto.is_fit, otto.profile["M"]) == (
        tuple(injuries),
        fit,
        3 if "leg-wound" in injuries else 4,
    )


def test_l37_deaths_and_what_cannot_be_treated():
    table = Table({"roster": LAME}).roll("apothecary/Ada", 1).visit("apothecary")
    assert (table.member("Otto"), table.ada.gold) == (None, 200 - 20 + 2)
    table = Table({**RISEN, "camp": 1, "roster": UNDEAD.replace("Dreg", "Dreg: injuries leg wound")})
    assert table.roll("sawbones/Ada", 1).visit("sawbones").member("Zombie").count == 1
    table = Table({"roster": LAME}).roll("apothecary/Ada", 2)
    assert "can take Otto (Leg wound)" in table.refused("Ada", "VISIT apothecary | PATIENT Otto: chest wound")
    assert table.visit("apothecary").visit("apothecary").ada.gold == 180


def test_a_visit_with_no_patient_is_not_priced():
    with_patient, without = (Table({"roster": roster, "camp": 9}) for roster in (LAME, ROSTER))
    with_patient.say("Ada", "VISIT sawbones")
    without.say("Ada", "VISIT sawbones")
    assert "10 gc" in with_patient.story
    assert "will be skipped" in without.story
    assert "10 gc" not in without.story


def test_l38_l39_recruits_from_the_special_places():
    table = Table().roll("barrel/Ada", 5).visit("barrel")
    table.say("Ada", "CHOOSE 1 Champion: Max")
    assert (table.member("Max").xp, table.ada.gold, table.state.turn.number) == (8, 200, 2)
    assert Table().roll("barrel/Ada", 6).visit("barrel").spent("CHOOSE 1 Ogre") == 40
    assert Table().roll("barrel/Ada", 1).visit("barrel", "PATIENT Otto").member("Otto").injuries == (
        "nervous-condition",
    )
    table = Table({"camp": 2}).roll("goat/Ada", 6).visit("goat")
    assert "not one of the answers" in table.refused("Ada", "CHOOSE 1 Road Warden")
    table = Table({"camp": 9}).visit("slaver")
    table.say("Ada", "CHOOSE 1 Swordsman")
    assert (table.gear("Swordsman"), table.ada.gold) == (["dagger"], 195)


def test_l40_the_pit():
    table = Table({"camp": 1}).visit("pit", "PATIENT Hans")
    table.say("Ada", "CHOOSE 1 won")
    assert (table.member("Hans").xp, table.ada.gold) == (24, 240)
    assert Table({"camp": 1}).visit("pit").end_turn().ada.gold == 190


def test_l42_l43_bases_act_on_the_roster_and_their_offers_lapse():
    tavern = Table({"base": 2}).resolve()
    tavern.say("Ada", "CHOOSE 1 Youngblood")
    assert (tavern.ada.heroes, Table({"base": 2}).resolve().roll("base-effect/Ada", 1).resolve().ada.choices) == (4, [])
    assert Table({"roster": ROSTER.replace("3 Warrior", "1 Warrior")}).resolve().spent("CHOOSE 1 The Lads") == 40
    assert Table({"base": 11, "camp": 2}).roll("base-effect/Ada", 5).resolve().spent("CHOOSE 1 Warlock") == 0
    assert Table({"base": 11}).resolve().gear() == ["blessed-water"]
    cemetery = Table({**RISEN, "base": 11, "camp": 1}).resolve()
    assert (cemetery.member("Zombie").count, cemetery.ada.gold) == (1, 200)
    ruins = Table({"base": 9}).roll("base-effect/Ada", 2).roll("random-model/Ada", 6).roll("injury/Ada/the-lads", 1)
    assert ruins.resolve().member("The Lads").count == 2


def test_l55_the_ogre_joins_the_roster_or_maims_a_hero():
    table = Table(ben={"gold": 300}).roll("event", 11).resolve()
    table.say("Ada", "ACCEPT")
    assert (table.ada.gold, table.ada.rating, table.ada.hirelings) == (90, 93, ["ogre-bodyguard"])
    table = Table(ben={"gold": 300}).roll("event", 11).resolve()
    table.say("Ada", "DECLINE")
    assert table.member("Uwe").injuries == ("nervous-condition",)


def test_some_hirelings_leave_steal_or_serve_free_after_a_battle():
    ada = {"roster": ROSTER + "HIRELING Pip, Halfling Thief\nHIRELING Ela, Elf Mage"}
    table = Table(ada).roll("follow-up/Ada/pip", 6).fight().end_turn()
    assert (table.ada.gold, table.ada.shards, table.ada.hirelings) == (200, 3, ["halfling-thief"])
    table = Table(ada).roll("follow-up/Ada/pip", 1).fight()
    assert (table.ada.shards, table.ada.hirelings) == (0, [])


def test_shopping_from_a_trade_that_met_a_battle_is_not_bought_twice():
    table = Table(holds="N")
    table.say("Ada", "DESTINATION N | ACTION trade | BUY sword FOR Uwe")
    table.say("Ben", "DESTINATION N")
    assert "already ordered" in table.resolve().refused("Ada", "compra spada per uwe", confirmed=False)
