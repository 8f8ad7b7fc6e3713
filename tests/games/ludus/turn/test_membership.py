"""Players who join or leave a running campaign, and files that are read again."""

from pbm.engine.board import MAP_FILE
from pbm.engine.dice import Dice
from pbm.engine.protocol import GM, Join, Leave, Proceed, Refusal, Reload, Resolve, Withdraw
from pbm.engine.setup import PLAYERS_FILE, Row, Setup
from pbm.games.ludus.game import Ludus
from tests.support.inputs import says

GAME = Ludus()
PAPER = {"type": "reiklanders", "gold": "50", "rating": "100", "heroes": "5", "camp": "30", "base": "6"}
PLAYERS = {PLAYERS_FILE: [Row(2, {"name": name, **PAPER}) for name in ("Ada", "Ben")]}


def play(*inputs, state=None):
    dice = Dice(lambda _: "seed")
    state = state or GAME.start(Setup(PLAYERS), dice).state
    for given in inputs:
        step = GAME.handle(state, given, dice)
        if isinstance(step, Refusal):
            return step.why.kind
        state = GAME.handle(step.state, Proceed(), dice).state
    return state


def test_a_newcomer_sits_out_until_complete_and_then_has_a_first_turn(quiet_dice):
    waiting = play(Join("Cat"), Resolve())
    assert next(iter(GAME.waits(waiting))).owed_by == ("Ada", "Ben")
    details = [says("Cat", "TYPE pirates"), says("Cat", "GOLD 20", "RATING 90"), says("Cat", "CAMP 30")]
    assert play(*details, says("Cat", "DESTINATION N"), state=waiting) == "newcomer_sits_out"
    admitted = play(*details, Resolve(), state=waiting)
    assert next(iter(GAME.waits(admitted))).owed_by == ("Ada", "Ben", "Cat")
    beyond = next(section for section in admitted.board.neighbours("N") if section not in admitted.camps)
    assert play(says("Cat", f"DESTINATION {beyond}"), state=admitted) == "first_turn_limit"
    assert "Ada" in play(says("Ada", f"DESTINATION {beyond}"), state=admitted).turn.moves


def test_a_leaver_gives_a_walkover_and_leaves_the_standings(quiet_dice):
    meeting = play(says("Ada", "DESTINATION N"), says("Ben", "DESTINATION N"), Resolve(), says("Ben", "WINNER Ben"))
    assert next(iter(GAME.waits(meeting))).concerns == ("Ada", "Ben")
    after = play(Leave("Ben"), state=meeting)
    assert (after.turn.number, list(after.bands), after.bands["Ada"].footholds) == (2, ["Ada"], {"N": 1})
    assert [sheet.name for sheet in GAME.documents(after, GM, "roster")] == ["roster-Ada"]


def test_a_move_is_withdrawn_once(quiet_dice):
    assert play(says("Ada", "STAY"), Withdraw("Ada")).turn.moves == {}
    assert play(says("Ada", "STAY"), Withdraw("Ada"), Withdraw("Ada")) == "no_move_to_withdraw"


def test_a_reload_takes_rules_and_length_but_no_map_without_a_section_in_use(quiet_dice):
    state = play(Reload(Setup(PLAYERS, {"camps_score": True}, turns=5)))
    assert (state.rules.camps_score, state.last_turn) == (True, 5)
    rows = [Row(2, {"id": a, "x": "0", "y": "0", "neighbours": b}) for a, b in (("1", "W"), ("W", "1"))]
    assert play(Reload(Setup({**PLAYERS, MAP_FILE: rows}))) == "map_lacks_sections"
