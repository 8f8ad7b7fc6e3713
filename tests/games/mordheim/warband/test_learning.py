"""Skills and spells."""

import json

from pbm.games.mordheim.campaign.legal_orders import options
from pbm.games.mordheim.orders.choices import questions
from pbm.games.mordheim.orders.roster_corrections import amend_roster
from pbm.games.mordheim.post_battle.experience import take_advances
from pbm.games.mordheim.tables.rulebook import rulebook_for
from pbm.games.mordheim.warband.learning import known_spells, open_skills, open_spells
from pbm.games.mordheim.warband.losses import kill
from pbm.games.mordheim.warband.spells import roll_first_spells
from tests.games.mordheim.warbands import BOOK, Band, said


def offered(band, name):
    return {skill.id for skill in open_skills(BOOK, band.roster, band[name])}


def spells(band, name):
    return [(spell.label["en"], spell.difficulty) for spell in known_spells(BOOK, band.roster, band[name])]


def test_a_hero_takes_only_a_skill_of_his_own_lists():
    band = Band("reiklanders", "HERO Otto, Champion: skills to name 1")
    assert "Mighty Blow" in band.refused("SKILL Otto: Volare")
    assert "cannot learn Dodge" in band.refused("SKILL Otto: Dodge")
    assert "no list of spells" in band.refused("SPELL Otto: Fires of U'Zhul")
    band.do("SKILL Otto: mighty blwo")
    assert (band["Otto"].skills, band["Otto"].owed_skills) == (("Mighty Blow",), 0)


def test_an_advance_offers_each_of_his_skills_and_each_offer_is_accepted():
    band = Band("skaven", "HERO Skitter, Night Runner: skills Quick Shot; skills to name 1")
    lines = [option[0] for option in options(band.context, False, False)]
    # Combat has 6, Shooting 8 of which he knows one, and the Skaven 5.
    assert len(lines) == 6 + 7 + 5
    for line in lines:
        band.do(f"{line.word} {line.values[0]}", band.context.dry_run_copy())
    text = said(questions(band.context))
    assert "Tail Fighting" in text and "Dodge" not in text


def test_some_skills_are_for_leaders_casters_or_one_unit():
    band = Band("sisters-of-sigmar", "HERO Sister Superior")
    assert offered(band, "Matriarch") - offered(band, "Sister Superior") == {
        *("battle-tongue", "utter-determination", "sorcery", "warrior-wizard")
    }


def test_a_promoted_henchman_keeps_to_the_first_two_lists_that_he_draws_on():
    band = Band("averlanders", "HERO Pip, Halfling Scout: skills Dodge; skills to name 1")
    assert {"haggle", "quick-shot"} <= offered(band, "Pip") and "mighty-blow" not in offered(band, "Pip")
    band.do("SKILL Pip: Quick Shot")
    assert {"sprint", "nimble"} <= offered(band, "Pip") and "haggle" not in offered(band, "Pip")
    band["Pip"].notes += ("academic",)
    assert "haggle" in offered(band, "Pip")


def test_a_casters_spell_is_rolled_and_a_repeat_is_easier():
    band = Band("undead").roll("follow-up/Ada/necromancer", 4, 4)
    roll_first_spells(band.context, band["Necromancer"])
    roll_first_spells(band.context, band["Necromancer"])
    assert spells(band, "Necromancer") == [("Spell of Doom", 9)]
    assert "No advance" in band.refused("SPELL Necromancer")
    band["Necromancer"].owed_skills = 2
    assert "Lifestealer" in band.refused("SPELL Necromancer: Warpfire")
    band.do("SPELL Necromancer: dice | SPELL Necromancer: Incantesimo del Risveglio")
    assert spells(band, "Necromancer") == [("Spell of Doom", 8), ("Spell of Awakening", None)]
    assert "difficulty drops by 1" in band.story


def test_casters_are_hired_with_their_spells():
    band = Band("reiklanders").roll("follow-up/Ada/warlock", 1, 5)
    band.do("HIRE Warlock")
    assert spells(band, "Warlock") == [("Fires of U'Zhul", 7), ("Luck of Shemtek", 6)]
    dwarfs = Band("black-dwarfs").roll("follow-up/Ada/sorcerer", 5)
    roll_first_spells(dwarfs.context, dwarfs["Sorcerer"])
    assert spells(dwarfs, "Sorcerer") == [("Sacrificial Ritual", 10), ("Lava Flow", 7)]


def test_a_seer_keeps_to_the_lore_of_his_first_spell():
    band = Band("marauders-of-chaos")
    band.do("SPELL Seer: Foresight")
    assert {spell.lore for spell in open_spells(BOOK, band.roster, band["Seer"])} == {"tchar-rituals"}


def test_a_hero_whom_the_gm_gave_a_spell_goes_on_in_its_lore():
    band = Band("reiklanders", "HERO Otto, Champion: spells Warpfire; skills to name 1")
    band.do("SPELL Otto: Gnawdoom")
    assert spells(band, "Otto") == [("Warpfire", 8), ("Gnawdoom", 7)]


def test_a_successor_may_take_a_prayer_for_her_first_advance():
    band = Band("sisters-of-sigmar").roll("follow-up/Ada/augur", 3).roll("advance/Ada/augur", 11)
    kill(band.context, band["Matriarch"])
    take_advances(band.context, [band["Augur"]] * 2)
    assert "in place of the roll" in said(questions(band.context))
    band.do("CHOOSE 1 yes")
    assert (spells(band, "Augur"), band["Augur"].owed_skills) == ([("Soulfire", 9)], 1)


def test_a_club_adds_skills_and_spells_and_the_gm_allows_an_exception():
    skills = [{"name": "Flight", "italian": "Volare", "lists": "speed"}]
    lore = [{"lore": "necromancy", "name": "Lifestealer", "difficulty": "8"}]
    book = rulebook_for({"skills.csv": json.dumps(skills), "spells.csv": json.dumps(lore)})
    band = Band("undead", "HERO Dreg: skills to name 1", book=book)
    band["Vampire"].owed_skills = 1
    band.do("SKILL Vampire: Volare | SPELL Necromancer: Lifestealer")
    assert known_spells(book, band.roster, band["Necromancer"])[0].difficulty == 8
    assert "cannot learn" in band.refused("SKILL Dreg: Volare")
    amend_roster(band.context, "Dreg skills Volare; skills to name 0")
    assert (band["Vampire"].skills, band["Dreg"].skills, band["Dreg"].owed_skills) == (("Volare",), ("Volare",), 0)


def test_a_hireling_learns_from_his_own_lists():
    band = Band("reiklanders", "HIRELING Ela, Elf Ranger | HIRELING Will, Human Scout | HERO Otto, Champion")
    assert {"fey", "luck", "quick-shot", "dodge"} <= offered(band, "Ela")
    assert offered(band, "Ela").isdisjoint({"mighty-blow", "haggle", "step-aside", "backstabber"})
    assert ("quick-shot" in offered(band, "Will"), "pistolier" in offered(band, "Will")) == (True, False)
    assert "fey" not in offered(band, "Otto")
