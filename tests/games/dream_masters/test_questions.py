"""The questions that come in the middle of a turn, answered by mail, and in games that were stored without them."""

from pbm.engine.dice import Dice
from pbm.engine.orders import order
from pbm.engine.protocol import Orders, Proceed
from pbm.engine.registry import load_game
from pbm.engine.simulation import simulate
from tests.support.links import tap

GAME = load_game("dream-masters")
PLAYERS = [{"name": "Ann", "writer": "Kafka"}, {"name": "Bo", "writer": "Dante"}, {"name": "Cy", "writer": "Poe"}]


def test_the_holder_of_the_stop_card_is_warned_and_asked_and_saves_the_game(club):
    club.start(PLAYERS, game="dream-masters")
    club.do("SET nemesis Lucifer\nSET Ann hand H2\nSET Cy hand none\nSET Cy memories M1\nSET Bo fragments 4")
    club.do("SET Cy fragments 2\nROLL attack Bo 10")
    assert "Beware: Bo can win on the next turn, by taking the fragments of Cy." in club.ask("Ann", "STATUS").text
    club.ask("Ann", "DRAW")
    club.ask("Bo", "ATTACK Cy")
    assert "If it succeeds, Bo can take the whole Gem" in club.latest("Ann").text
    tap(club, club.latest("Ann"), "PASS")

    assert "Choose your prize" in club.latest("Bo").subject
    tap(club, club.latest("Bo"), "TAKE fragments")
    assert "before this takes effect: Bo challenges the Nemesis" in club.latest("Ann").text
    assert "That stops the challenge by Bo." in tap(club, club.latest("Ann"), "PLAY H2").text
    assert (club.status()["winners"], club.status()["waiting_for"]) == ([], ["Cy"])


def test_the_rival_of_a_lands_duel_is_chosen_with_a_button(club):
    club.start(PLAYERS, game="dream-masters").do("SET land Malebolge")
    club.ask("Ann", "EXPLORE")
    question = club.latest("Ann")
    assert "Choose your rival" in question.subject
    assert "Ann attacks Cy." in tap(club, question, "ATTACK Cy VOL").text


def test_a_window_that_was_stored_for_a_player_with_no_card_plays_on():
    stored = next(simulate(GAME, 2, None, 1)).state.model_dump(mode="json")
    del stored["warned_of"], stored["rules"]["nemesis_rolls"]
    stored["rules"]["reaction_window"], stored["seats"]["Bruno"]["hand"] = "12 hours", []
    attack = {"player": "Ada", "rival": "Bruno", "event": 1, "about": {"kind": "attacks"}}
    window = {**attack, "kind": "window", "owed_by": ["Bruno"]}
    stored["agenda"] = [window, {**attack, "kind": "fight"}, {"kind": "end_turn"}]
    state = GAME.load(stored, 1)
    assert [(wait.id, wait.owed_by) for wait in GAME.waits(state)] == [("window-1", ("Bruno",))]
    for given in (Orders("Bruno", [order("PASS")]), Proceed()):
        state = GAME.handle(state, given, Dice(lambda _: "seed")).state
    assert "rolled_off" in [entry.what.kind for entry in state.chronicle]
    assert state.current == "Bruno"
