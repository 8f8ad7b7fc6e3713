"""The rows of warband_rules.toml at work."""

from dataclasses import replace

import pytest

from pbm.games.mordheim.market import prices
from pbm.games.mordheim.market.recruiting import pay_upkeep
from pbm.games.mordheim.market.trading import describe_market, open_market
from pbm.games.mordheim.orders.choices import questions, take_defaults
from pbm.games.mordheim.post_battle import sequence
from pbm.games.mordheim.post_battle.experience import take_advances
from pbm.games.mordheim.post_battle.exploration import explore
from pbm.games.mordheim.post_battle.injuries import injure
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.warband.limits import breaches, most_models
from pbm.games.mordheim.warband.losses import kill
from pbm.games.mordheim.warband.rules import reminders
from tests.games.ludus.table import GAME, Table, setup_of
from tests.games.mordheim.warbands import BOOK, STARTING, Band, founding_faults, said
from tests.support.paths import CHECKOUT


def test_the_rules_name_only_what_exists():
    tags = {*BOOK.items, *(tag for item in BOOK.items.values() for tag in item.tags)}
    lores = {"", *(spell.lore for spell in BOOK.spells)}
    lists = {key for skill in BOOK.skills.values() for key in skill.lists}
    for rule in BOOK.tables.rules.values():
        units = {key for kind, units in BOOK.units.items() if rule.suits(BOOK.tags_of(kind)) for key in units}
        assert units and {*rule.units, *rule.escorts, *rule.eats, rule.guard, rule.raises} <= {"", *units}, rule.id
        assert {*rule.may_use, *rule.never_uses, *rule.must_have, *rule.search_but, *rule.list_prices} <= tags, rule.id
        assert {*rule.guarded_from, *rule.rerolls_injuries} <= BOOK.tables.injuries.keys()
        assert {rule.lore, rule.successor_lore} <= lores
        assert not rule.text or (rule.italian and rule.polish and rule.italian_text and rule.polish_text)
    for unit in (unit for units in BOOK.units.values() for unit in units.values()):
        assert set(unit.lores) <= lores and set(unit.skills) <= lists and set(unit.never_uses) <= tags
        assert set(unit.special_rules) <= BOOK.tables.special_rules.keys()


def test_what_is_left_to_the_players_is_on_their_roster_and_in_the_manual():
    assert [rule.id for rule in reminders(BOOK, Band("dwarf-rangers").roster)] == ["inscribe-runes"]
    assert reminders(BOOK, Band("reiklanders").roster) == []
    manual = (CHECKOUT / "docs" / "rosters.md").read_text(encoding="utf-8")
    assert [rule.name for rule in BOOK.tables.rules.values() if rule.text and rule.name not in manual] == []


def test_a_troll_makes_no_injury_roll():
    band = Band("orc-mob").roll("injury/Ada/troll", 1)
    injure(band.context, band["Troll"], "Ben")
    assert band["Troll"] and "no injury roll" in band.story


def test_a_troll_is_paid_or_fed_or_leaves():
    def settled(gold, lines="", goblins=2):
        band = Band("orc-mob", gold=gold)
        band["Goblin"].count = goblins
        band.band.market.to_pay = [band["Troll"].key]
        assert "can eat 2 models" in said(describe_market(band.context, band.band.market))
        band.do(lines)
        pay_upkeep(band.context, band.band.market)
        assert band.story
        return band.band.gold, bool(band["Troll"]), bool(band["Goblin"])

    assert settled(20) == (5, True, True)
    assert settled(20, "DISMISS 2 Goblin") == (20, True, False)
    assert settled(14) == (14, True, False)
    assert settled(14, goblins=1) == (14, False, True)


def test_a_goblin_dies_of_promotion_and_an_ungor_rolls_again():
    orcs = Band("orc-mob").roll("advance/Ada/goblin", 66, 11)
    take_advances(orcs.context, [orcs["Goblin"]])
    assert (len(orcs.roster.heroes), orcs["Goblin"].count, orcs["Goblin"].advances) == (2, 1, ("I",))
    assert "kill him" in orcs.story and [death.name for death in orcs.band.dead] == ["Goblin"]
    herd = Band("beastmen-raiders").roll("advance/Ada/ungor", 66, 23)
    take_advances(herd.context, [herd["Ungor"]])
    assert (len(herd.roster.heroes), herd["Ungor"].count, herd["Ungor"].advances) == (2, 3, ("S",))


@pytest.mark.parametrize(
    ("kind", "more", "most"),
    [
        ("carnival-of-chaos", "HERO Brute: Halfling cookbook", 17),
        ("reiklanders", "HERO Youngblood: Halfling cookbook\nHERO Youngblood: Halfling cookbook", 16),
        ("reiklanders", "HERO Youngblood: Halfling cookbook\nHIRELING Halfling Scout", 17),
        ("undead", "HERO Dreg: Halfling cookbook", 15),
    ],
)
def test_the_size_limit(kind, more, most):
    assert most_models(BOOK, Band(kind, more).roster) == most


def test_a_tribe_is_a_find_that_the_gm_notes():
    band = Band("marauders-of-chaos")
    band.roster.boons = ["hung-tribe"]
    assert most_models(BOOK, band.roster) == 12


def test_a_snotling_mob_counts_as_one_model():
    # 1 + 3 + 1 + 2 and the mob make 8.
    assert prices.shard_price(BOOK, Band("night-goblins").roster, 1, Modifiers()) == 35
    assert founding_faults("night-goblins", "GROUP 5 Goblin\nGROUP 5 Goblin\nGROUP 2 Goblin") == ""


@pytest.mark.parametrize(
    ("kind", "more", "fault"),
    [
        ("maneaters", "GROUP Sabretusk", "for each Mountain Guide"),
        ("night-goblins", "GROUP 2 Cave Squig", "for each Night Goblin"),
        ("outlaws", "HERO Champion: bow\n" * 2 + "HERO Petty Thief: bow\n" * 2, "4 places in all"),
    ],
)
def test_units_that_depend_on_others(kind, more, fault):
    assert fault in founding_faults(kind, more)


def dice_question(band, heroes):
    explore(band.context, [band[name] for name in heroes])
    return [answer.id for choice in band.band.choices if choice.kind == "dice" for answer in choice.answers]


def test_a_standing_augur_rolls_two_dice_and_keeps_one():
    band = Band("sisters-of-sigmar").roll("exploration/Ada", 615)
    assert "drop 1" in dice_question(band, ["Matriarch", "Augur"])
    take_defaults(band.context)
    assert "rolls 6 + 5" in band.story
    assert dice_question(Band("sisters-of-sigmar"), ["Matriarch"]) == []


@pytest.mark.parametrize(
    ("details", "answer"),
    [("skills Wyrdstone Hunter", "reroll 4"), ("master map", "reroll 4"), ("skills Resource Hunter", "change 4 5")],
)
def test_skills_and_maps_help_exploring(details, answer):
    band = Band("dwarf-rangers", f"HERO Bardin, Apprentice Runesmith: {details}").roll("exploration/Ada", 4)
    assert answer in dice_question(band, ["Bardin"])


@pytest.mark.parametrize(("die", "item"), [(5, "mordheim-map"), (6, "master-map")])
def test_a_map_is_rolled_for_when_it_is_bought(die, item):
    band = Band("reiklanders").roll("search/Ada", 66).roll("location/Ada", die)
    band.do("BUY Mordheim map")
    assert [piece.item for piece in band.roster.stash] == [item] and "what it is worth" in band.story


@pytest.mark.parametrize(("bear_falls", "keeps_gear"), [(False, True), (True, False)])
def test_a_standing_bear_guards_its_tamer(bear_falls, keeps_gear):
    band = Band("kislevites").roll("injury/Ada/bear-tamer", 36).roll("injury/Ada/trained-bear", 6)
    out = {band["Bear Tamer"].key: 1, band["Trained Bear"].key: int(bear_falls)}
    sequence.run(band.context, sequence.Casualties(filed=True, out=out), sequence.BattleOutcome(False, "Ben", 90, 90))
    assert bool(band["Bear Tamer"].gear) == keeps_gear == ("stands guard" in band.story)


def test_an_extra_tough_dwarf_rolls_again_once():
    band = Band("dwarf-rangers", "HERO Bardin, Troll Slayer: skills Extra Tough").roll(
        "injury/Ada/bardin", 11, 22, 12, 13
    )
    injure(band.context, band["Bardin"], "Ben")
    assert band["Bardin"].injuries == ("leg-wound",) and "roll again" in band.story
    injure(band.context, band["Bardin"], "Ben")
    assert not band["Bardin"]


def test_the_spell_of_awakening_raises_a_slain_enemy_with_his_profile_and_arms():
    band = Band("sisters-of-sigmar", foe="undead").roll("injury/Ada/matriarch", 11)
    foe = band.context.of("Ben")
    foe.roster.named(BOOK, "Necromancer").spells = ("Spell of Awakening",)
    injure(band.context, band["Matriarch"], "Ben")
    assert "raise him as a zombie" in said(questions(foe))
    take_defaults(foe)
    risen = foe.roster.members[-1]
    assert (risen.name, risen.role, risen.profile["WS"], risen.xp) == ("Matriarch", "group", 4, 0)
    assert [piece.item for piece in risen.gear] == ["sigmarite-warhammer", "dagger"]
    assert breaches(BOOK, foe.roster, Modifiers()) == []


@pytest.mark.parametrize(
    ("captor", "fates"),
    [
        ("amazons", "release sell sacrifice ransom"),
        ("restless-dead", "release sell zombie ransom"),
        ("pit-fighters", "release ransom"),
    ],
)
def test_what_may_be_done_with_a_captive(captor, fates):
    band = Band("reiklanders", foe=captor).roll("injury/Ada/champion", 61)
    injure(band.context, band["Champion"], "Ben")
    foe = band.context.of("Ben")
    assert [answer.id for answer in foe.band.choices[0].answers] == fates.split()
    assert ("sell him" in said(questions(foe))) == ("sell" in fates)


@pytest.mark.parametrize(
    ("kind", "more", "heir"),
    [
        ("witch-hunters", "HERO Zed, Flagellant", "Warrior Priest"),
        ("norse-explorers", "HERO Bondsmen", "Bondsmen"),
        ("pirates", "HERO Ship's Mate\nHERO Cabin Boy: Ld 9", "Ship's Mate"),
    ],
)
def test_who_succeeds_a_dead_leader(kind, more, heir):
    band = Band(kind, more)
    kill(band.context, band.roster.leader)
    assert band.roster.leader.name == heir


def test_a_dead_emissary_is_replaced_before_anything_else_is_bought():
    band = Band("battle-monks")
    kill(band.context, band["Emissary"])
    for line in ("BUY sword", "RECRUIT Officer", "RECRUIT 1 FOR Soldier", "HIRE Pyromaniac"):
        assert "must recruit a new Emissary" in band.refused(line)
    assert (band.do("RECRUIT Li, Emissary | BUY sword"), band.roster.leader.name) == (70, "Li")


def test_searches_for_rare_items():
    dead = Band("restless-dead", "HERO Necromancer").roll("follow-up/Ada/necromancer", 1, 2, 4)
    assert dead.band.market.searchers == [dead["Liche"].key, dead["Necromancer"].key]
    dead.band.market.searchers.remove(dead["Liche"].key)
    assert dead.do("BUY lucky charm") == 10
    caravan = Band("merchant-caravans").roll("follow-up/Ada/merchant", 6)
    caravan["Merchant"].skills = ("Wholesale",)
    open_market(caravan.context, [caravan["Merchant"]])
    assert len(caravan.band.market.searchers) == 4
    ogres = Band("maneaters").roster
    items = [BOOK.items[key] for key in ("lucky-charm", "luck-gnoblar")]
    assert [prices.search_bonus(BOOK, ogres, item, Modifiers()) for item in items] == [-1, 0]


def test_a_dog_of_war_opens_the_mercenaries_hirelings():
    band = Band("maneaters")
    assert "Will not serve" in band.refused("HIRE Freelancer")
    band["Captain"].skills = ("Dog of War",)
    assert band.do("HIRE Freelancer") == 50


def test_a_founding_caster_has_a_spell_by_his_first_battle():
    table = Table({"type": "undead", "roster": STARTING["undead"]}).roll("follow-up/Ada/necromancer", 2).meet()
    assert table.member("Necromancer").spells == ("Re-Animation",)


def test_a_started_campaigns_roster_files_are_not_judged_again():
    setup = setup_of({"Ada": {"gold": "", "roster": STARTING["reiklanders"] + "\nHERO Youngblood: flail"}, "Ben": {}})
    assert len(GAME.check(setup)) == 1
    assert GAME.check(replace(setup, started=True)) == []
