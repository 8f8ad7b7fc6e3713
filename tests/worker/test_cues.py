"""A button says what it does, and a subject says what happened."""

import pytest

from pbm.engine.orders import order
from pbm.engine.registry import load_game
from pbm.games.mordheim.tables import Item
from pbm.render.buttons import button_rows
from pbm.worker.speech import Voice
from tests.harness import GM, NAME, THREE_PLAYERS
from tests.worker.test_links import tap


def rows(game, *options):
    wording = Voice(None, load_game(game), "en").wording()
    found = button_rows([tuple(order(*line.split()) for line in one.split(";")) for one in options], wording, str)
    return [(row.title, [button.label for button in row.buttons], bool(row.hint)) for row in found]


def test_bare_words_share_a_row_only_with_their_neighbours():
    assert rows("territories", "AGREE", "DISPUTE", "WINNER Ada", "WINNER Ben", "TIE", "YIELD") == [
        ("", ["AGREE", "DISPUTE"], False),
        ("WINNER", ["Ada", "Ben"], False),
        ("", ["TIE"], False),
        ("", ["YIELD"], True),
    ]


def test_a_destination_is_the_whole_title_of_its_actions():
    assert rows("ludus", "DESTINATION N;ACTION control", "DESTINATION N;ACTION explore") == [
        ("DESTINATION North Gate (N)", ["control", "explore"], False)
    ]


def test_news_of_a_deadline_or_a_result_is_in_the_subject(club):
    club.start()
    for player in ("Ada", "Ben", "Cat"):
        club.do("STAY" if player == "Cat" else "DESTINATION N\nACTION control", player)
    club.tick()
    assert club.latest("Ada").subject.startswith("Closing early: Monday 2 March, 22:00 [")
    club.do("RESOLVE")
    club.ask("Ada", "WINNER Ada")
    assert club.latest("Ben").subject.startswith("A result is reported at North Gate (N): ")


def test_a_club_may_give_a_headline_to_other_news(club):
    club.start().write("templates/phrases/own.toml", 'headline_player_left = "Farewell, {player}"')
    club.do("REMOVE Cat")
    club.tick()
    assert club.latest("Ada").subject.startswith("Farewell, Cat [")


def test_the_gm_hears_at_once_of_a_physical_roll_that_was_not_used(club):
    club.write(f"campaigns/{NAME}/rosters/Ada.txt", "HERO Hans, Captain: sword\nGROUP Lads, 3 Warrior: spear\n")
    club.start([{"name": "Ada", "type": "reiklanders", "camp": 30, "base": 6}, THREE_PLAYERS[1]])
    club.battle().do("ROLL exploration Ada 4")
    club.ask("Ada", "WINNER Ada\nOUT nobody")
    club.ask("Ben", "AGREE")
    assert "wrong number of dice" in club.latest(GM).text
    assert club.status()["phase"] == "resolution"


def test_an_items_rule_falls_back_on_whichever_language_is_given():
    assert Item(name="Seal", italian_text="Ripete").rule == {"en": "Ripete", "it": "Ripete", "pl": "Ripete"}
    assert Item(name="Seal", text="Reroll", polish_text="Przerzut").rule["pl"] == "Przerzut"
    assert not Item(name="Seal").rule


def test_the_call_for_a_roster_asks_for_all_that_a_roster_needs(club):
    club.start([{"name": "Ada"}, {"name": "Ben"}], game="territories")
    about_rosters = club.latest("Ada").text.partition("If you keep it on paper")[0]
    assert "“TYPE Reikland" in about_rosters


@pytest.mark.parametrize("game", ["ludus", "territories"])
def test_the_gm_prices_unlisted_gear_with_the_link_that_is_offered(club, game):
    roster = "HERO Hans, Captain: sword\nGROUP Lads, 3 Warrior: spear\n"
    club.write(f"campaigns/{NAME}/rosters/Ada.txt", roster)
    club.start(
        [{"name": "Ada", "type": "reiklanders"} | ({"camp": 30, "base": 6} if game == "ludus" else {})], game=game
    )
    club.do("STAY\nVISIT market" if game == "ludus" else "STAY", "Ada")
    club.do("RESOLVE")
    club.do("BUY magic lamp FOR Hans", "Ada")
    before = club.status()["players"]["Ada"]["gold"]
    club.tick(days=1)
    tap(club, GM, "SET Ada price 20")
    assert club.status()["players"]["Ada"]["gold"] == before - 20
