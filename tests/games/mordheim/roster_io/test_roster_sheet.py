"""What a roster and a battle sheet tell at the table."""

import re
from html import unescape

import pytest

from pbm.games.mordheim.roster_io.profiles import armour_save, profile_line, profile_of, profiles
from pbm.games.mordheim.tables.rulebook import rulebook_for
from tests.games.ludus.table import ROSTER, worded

BOOK = rulebook_for({})


@pytest.mark.parametrize(
    ("item", "strength", "line"),
    [
        ("sword", None, "the user's Strength, Parry"),
        ("halberd", None, "S+1, Two-handed"),
        ("double-handed-weapon", 4, "S6, Two-handed, Strike Last"),
        ("gromril-axe", 3, "S3, save −2"),
        ("ithilmar-sword", 3, "S3, Parry, Ithilmar"),
        ("crossbow", 5, "30″, S4, Move or Fire"),
        ("throwing-knives", 4, "6″, S4, Thrown Weapon"),
        ("brace-of-warplock-pistols", 3, "8″, S5, save −3, Prepare Shot, Hand-to-hand"),
        ("sunstaff", 3, "24″, S4, no save, Accurate"),
        ("tufenk", 4, "8″, S2, Fire, Prepare Shot"),
        ("starsword", 3, "S4, no save, Parry"),
        ("obsidian-axe", 3, "S4, save −1, Blemished, Strike Last"),
        ("heavy-armour", None, "save 5+, Movement Penalty"),
    ],
)
def test_an_items_profile_in_a_line(item, strength, line):
    assert worded(profile_line(BOOK.items[item], strength)) == line


def test_every_profile_is_an_items_and_its_rules_are_translated():
    materials = {item.material for item in BOOK.items.values()}
    assert profiles().keys() - BOOK.items.keys() - materials == set()
    assert [item.id for item in BOOK.items.values() if item.is_arms and not profile_of(item)] == []
    assert all(rule.italian and rule.polish for one in profiles().values() for rule in one.special_rules)


@pytest.mark.parametrize(
    ("gear", "save"),
    [
        ("helmet buckler", None),
        ("shield", 6),
        ("light-armour shield", 5),
        ("heavy-armour kite-shield", 3),
        ("gromril-armour light-armour shield", 3),
        ("toughened-leathers shield", 6),
        ("heavy-armour barding", 5),
        ("light-armour shield cathayan-quilted-silk-armour", 4),
        ("heavy-armour shield warhorse barding", 2),
    ],
)
def test_the_armour_save(gear, save):
    assert armour_save(BOOK, gear.split()) == save


def printed(club, pattern):
    """The `club` fixture files a PDF as its HTML."""
    html = next(club.home.glob(f"outputs/autumn/turn-01/{pattern}.pdf")).read_text()
    return " ".join(unescape(re.sub(r"<style.*?</style>|<[^>]+>", " ", html, flags=re.DOTALL)).split())


def sheets_for_a_battle(club):
    """Ada's roster and the battle sheet, once she meets Ben, who keeps his warband on paper."""
    players = [{"name": name, "type": "reiklanders", "gold": 50, "camp": 30, "base": 6} for name in ("Ada", "Ben")]
    club.start([players[0], {**players[1], "rating": 100}])
    for name in ("Ada", "Ben"):
        club.do("DESTINATION N\nACTION control", name)
    club.do("RESOLVE")
    assert club.tick() == []
    return printed(club, "roster-Ada"), printed(club, "battle-N")


def test_the_roster_and_the_battle_sheet_hold_what_the_table_needs(club):
    more = "HIRELING Zed, Warlock: spells Fires of U'Zhul, Fires of U'Zhul\nHERO Ill, Champion: games to miss 1"
    club.write("campaigns/autumn/rosters/Ada.txt", ROSTER.replace("helmet", "light armour, shield; xp 22") + more)
    roster, battle = sheets_for_a_battle(club)
    assert "4 4 4 3 3 1 4 1 8 5+ 22 ■ 20 ●●○□ 24 ○○○□ 28 ○○○□ 32 □ □ □ □ □ Sword S3, Parry." in roster
    assert "Fires of U'Zhul (difficulty 6)" in roster and roster.count("Fires of") == battle.count("Fires of") == 1
    # Nine of the ten models fight, and a quarter of them is more than two.
    assert "3 out: rout test on 8" in roster and "Rout test from 3 out of action, on Leadership 8." in battle
    assert "Hans 4 4 4 3 3 1 4 1 8 5+ Sword, Dagger." in battle and "Sits out: Ill" in battle
    assert "Hidden Treasure (7): +2 XP for finding the chest." in battle


def test_a_hireling_has_his_own_gear_or_a_pointer_to_the_book(club):
    hired = "HIRELING Sir, Freelancer\nHIRELING Grog, Ogre Bodyguard\nHIRELING Ela, Elf Ranger: axe\nHIRELING Aenur"
    club.write("campaigns/autumn/items.csv", "name,cost,tags\nRune axe,30,weapon melee\n")
    club.write("campaigns/autumn/rosters/Ada.txt", ROSTER.replace("helmet", "rune axe") + hired)
    roster, battle = sheets_for_a_battle(club)
    assert "Rune axe no figures here: see the book." in roster
    assert "Cavalry lance S4, Cavalry Weapon, +2 Strength in a charge. Sword S4, Parry. Heavy armour," in roster
    assert "One of: 2 \N{MULTIPLICATION SIGN} Sword (S4, Parry)" in roster and "Elf bow" not in roster
    assert roster.count("For gear that is not listed here, see the book.") == 1
    assert "Sir 4 4 3 4 3 1 4 1 7 4+ Cavalry lance, Sword." in battle and "Grog 6 3 2 4 4 3 3 2 7 6+ One of:" in battle
    assert "Comes with: Elf bow, Sword, Elven cloak." in club.ask("Ada", "INFO Elf Ranger").text
