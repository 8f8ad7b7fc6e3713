"""Rosters by mail as it goes in real life: second tries, lines that run on, and chat."""

import pytest

from pbm.engine.registry import load_game
from pbm.worker.runtime.renderer import Renderer

pytestmark = pytest.mark.slow

ADA = """HERO Hans, Captain: sword, helmet
HERO Otto, Champion: axe
HERO Kurt, Youngblood: club
GROUP The Lads, 3 Warrior: spear, shield
"""
BEN = "HERO Jack, Ship's Captain: sword\nHERO Bill, Ship's Mate: axe\nGROUP Dogs, 3 Crew: club\n"
OGRE = "HIRELING Grog, Ogre Bodyguard\n"


def opened(club, gold=200, roster=ADA):
    kinds = {"Ada": "reiklanders", "Ben": "pirates"}
    club.prepare([{"name": name, "type": kind, "camp": 30, "base": 6, "gold": gold} for name, kind in kinds.items()])
    club.write("campaigns/autumn/rosters/Ada.txt", roster)
    club.write("campaigns/autumn/rosters/Ben.txt", BEN)
    return club.open()


def in_battle(club, **options):
    return opened(club, **options).battle()


def at_market(club, **options):
    in_battle(club, **options)
    club.do("OUT none", "Ada")
    club.do("OUT none", "Ben")
    club.do("WINNER Ada")
    return club


def in_setup(club):
    return club.start([{"name": name, "type": "reiklanders", "camp": 30, "base": 6} for name in ("Ada", "Ben")])


def ada(club):
    return club.player("Ada")


def mails(club, who):
    return "\n".join(mail.text for mail in club.sent(who))


def test_one_purchase_sent_with_the_report_does_not_cost_a_hireling_whom_the_shards_would_pay(club):
    in_battle(club, gold=5, roster=ADA + OGRE)
    club.ask("Ben", "WINNER Ada\nOUT none\nDONE")
    club.ask("Ada", "WINNER Ada\nOUT none\nBUY club FOR Otto")
    assert "Grog leaves" not in mails(club, "Ada")


@pytest.mark.parametrize("out", ["OUT Hans\nOtto\n2 The Lads", "OUT Hans, Otto and\nKurt", "OUT Hans\nand Otto"])
def test_casualties_on_following_lines_are_read_or_queried_before_the_dice_roll(club, out):
    in_battle(club)
    club.do("WINNER Ada\nOUT none", "Ben")
    club.ask("Ada", f"WINNER Ada\n{out}")
    said, last = mails(club, "Ada"), out.split("\n")[-1].removeprefix("and ").removeprefix("2 ")
    assert "I have rolled" not in said or f"{last}, injury roll" in said


def test_a_refused_shopping_line_names_the_good_lines_that_fell_with_it(club):
    answer = at_market(club).ask("Ada", "SELL shards\nBUY sword FOR Pippo\nBUY shield FOR Kurt\nDONE")
    assert "I left them out too: “SELL shards; BUY Shield FOR Kurt; DONE”".lower() in answer.text.lower()


def test_a_refused_casualty_line_says_that_the_result_fell_with_it(club):
    answer = in_battle(club).ask("Ada", "WINNER Ada\nOUT Hanz")
    assert "I left them out too: “WINNER Ada”" in answer.text


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ("BUY lantern FOR Hans", "BUY lantern FOR hans"),
        ("BUY lantern FOR Hans", "BUY 1 lantern FOR Hans"),
        ("RECRUIT 1 The Lads", "Recluta 1 the lads"),
    ],
)
def test_the_same_purchase_retyped_is_not_paid_twice_unasked(club, first, again):
    at_market(club).ask("Ada", first)
    gold = ada(club)["gold"]
    club.ask("Ada", again)
    assert ada(club)["gold"] == gold


def test_a_purchase_sent_with_the_move_and_again_after_the_reveal_is_not_paid_twice_unasked(club):
    opened(club).do("VISIT Market\nBUY lantern FOR Hans", "Ada")
    club.do("VISIT Market", "Ben")
    club.do("RESOLVE")
    club.ask("Ada", "BUY lantern FOR Hans")
    assert ada(club)["gold"] == 190


def test_a_resent_list_with_one_more_line_can_be_had_without_buying_the_old_line_twice(club):
    opened(club).ask("Ada", "VISIT Market\nBUY lantern FOR Hans")
    club.ask("Ada", "VISIT Market\nBUY lantern FOR Hans\nBUY helmet FOR Otto")
    club.do("RESOLVE")
    assert ada(club)["gold"] == 180


def test_dismissing_a_hireling_after_his_battle_does_not_dodge_his_upkeep(club):
    gold = ada(at_market(club, gold=100, roster=ADA + OGRE))["gold"]
    club.ask("Ada", "DISMISS Grog\nDONE")
    assert ada(club)["gold"] == gold - 30


def test_a_greeting_under_a_long_purchase_is_not_glued_to_it(club):
    line = "BUY lantern FOR Hans, rope and hook FOR Otto, helmet FOR Otto, net FOR Otto"
    gold = ada(at_market(club))["gold"]
    club.ask("Ada", f"{line}\nCiao\nAda")
    assert ada(club)["gold"] == gold - 30


def test_a_signature_under_a_long_roster_line_is_not_gear(club):
    group = "GROUP The Lads of the North Gate, 3 Warrior: spear, shield, helmet, club"
    assert "club Ben" not in in_setup(club).ask("Ben", f"HERO Hans, Captain: sword\n{group}\nBen").text


def test_a_roster_line_without_its_keyword_is_not_dropped_in_silence(club):
    roster = "HERO Hans, Captain: sword\nOtto, Champion: axe\nGROUP The Lads, 3 Warrior: spear, shield"
    assert "Otto" in in_setup(club).ask("Ada", roster).text


@pytest.mark.parametrize(
    ("chat", "effect"),
    [("Spell Hans with an s please", "Learnt by"), ("Rename Kurt later, I have no idea yet", "From now on")],
)
def test_chat_teaches_no_spell_and_renames_nobody(club, chat, effect):
    assert effect not in at_market(club).ask("Ada", chat).text


@pytest.mark.parametrize("name", ["Hanz", "Lads"])
def test_a_physical_injury_roll_for_a_name_not_on_the_roster_is_matched_or_refused(club, name):
    answer, stood = in_battle(club).attempt(f"ROLL injury Ada {name} 1" + "1" * (name == "Hanz"))
    assert not stood or "Hans" in answer or "The Lads" in answer


def test_a_sale_past_the_debt_does_not_undo_the_sales_that_pay_it(club):
    opened(club, gold=5).do("ROLL base-effect Ada 1")
    club.do("RESOLVE")
    assert ada(club)["debt"] == 10
    club.ask("Ada", "SELL sword FROM Hans\nSELL helmet FROM Hans\nSELL axe")
    assert ada(club)["debt"] == 0


def test_a_bad_injury_roll_is_explained_in_words(club):
    assert "has – digits" not in in_battle(club).attempt("ROLL injury Ada Otto 7")[0]


@pytest.mark.parametrize("language", ["en", "it", "pl"])
def test_shards_are_read_as_pbm_prints_them(club, language):
    in_battle(club)
    wording = Renderer(None, load_game("ludus"), language).wording()
    for count, read in ((1, "1 shard"), (2, "2 shards"), (5, "5 shards")):
        assert f": {read}." in club.do(f"LOOT {wording.show(count, 'shards')}", "Ada")
