"""A button says what it does, and a subject says what happened."""

from pbm.engine.orders import order
from pbm.engine.registry import load_game
from pbm.render.buttons import button_rows
from pbm.worker.runtime.renderer import Renderer
from tests.support.harness import GM, NAME, THREE_PLAYERS


def rows(game, *options):
    wording = Renderer(None, load_game(game), "en").wording()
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
    club.ask("Cat", "AWAY 20/3")
    for player in ("Ada", "Ben"):
        club.do("DESTINATION N\nACTION control", player)
    club.tick()
    assert club.latest("Cat").subject.startswith("Closing early: Monday 2 March, 22:01 [")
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
