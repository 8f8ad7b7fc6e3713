"""Comings and goings, and files that are read again."""

from dataclasses import replace

import pytest

from pbm.engine.dice import Dice
from pbm.engine.protocol import GM, Join, LastTurn, Leave, Proceed, Refusal, Reload, Resolve, Withdraw
from pbm.engine.setup import PLAYERS_FILE, Row, Setup
from pbm.games.dream_masters.cards.sheet import CARDS_FILE, starter_rows
from pbm.games.dream_masters.game import DreamMasters
from tests.support.inputs import says

GAME = DreamMasters()
WRITERS = {"Ann": "kafka", "Bo": "dante", "Cy": "poe"}
SETUP = Setup({PLAYERS_FILE: [Row(2, {"name": name, "writer": writer}) for name, writer in WRITERS.items()]})


def after(*inputs):
    dice = Dice(lambda _: "seed")
    step = GAME.start(SETUP, dice)
    for given in inputs:
        step = GAME.handle(step.state, given, dice)
        if isinstance(step, Refusal):
            raise step
    return step


def refusal_of(*inputs):
    with pytest.raises(Refusal) as refused:
        after(*inputs)
    return refused.value.why.kind


def test_a_newcomer_sits_last_with_a_free_writer_until_the_table_is_full():
    step = after(Join("Dee"))
    seat = step.state.seats["Dee"]
    assert step.state.players == ["Ann", "Bo", "Cy", "Dee"]
    assert (seat.soul, len(seat.hand)) == (5, 1) and seat.writer not in WRITERS.values()
    assert {heard.audience for heard in step.happenings} == {("Dee",)}
    assert refusal_of(*map(Join, ["Dee", "Ed", "Flo", "Gil"])) == "table_is_full"


def test_a_leaver_passes_the_turn_and_leaves_the_fragments_to_be_looted():
    gone = [says(GM, "SET Ann fragments 2"), Leave("Ann")]
    assert GAME.waits(after(*gone).state)[0].owed_by == ("Bo",)
    assert refusal_of(*gone, says("Ann", "EXPLORE")) == "not_at_table"
    state = after(*gone, says("Bo", "LOOT Ann"), says("Cy", "DRAW"), Proceed()).state
    assert (len(state.seats["Bo"].fragments), state.round, state.current) == (2, 2, "Bo")


def test_a_leaver_is_looted_by_their_writers_name_too():
    state = after(says(GM, "SET Ann fragments 2"), Leave("Ann"), says("Bo", "LOOT kafka"), Proceed()).state
    assert len(state.seats["Bo"].fragments) == 2


def test_the_last_one_left_wins():
    assert GAME.status(after(Leave("Ann"), Leave("Cy"), Leave("Bo")).state)["winners"] == ["Bo"]


def test_a_nemesis_outside_the_set_waits_for_the_gm_before_the_first_turn():
    rows = [row for row in starter_rows() if row["kind"] != "nemesis"]
    rows.append(Row(200, {"kind": "nemesis", "name": "Silence", "spi": "7", "mem": "7", "effect": "Nobody may speak"}))
    dice = Dice(lambda _: "seed")
    state = GAME.start(replace(SETUP, tables={**SETUP.tables, CARDS_FILE: rows}), dice).state
    (wait,) = GAME.waits(state)
    assert (wait.deadline, wait.what.values["text"]) == (None, "Nobody may speak")
    assert [report.to for report in GAME.handle(state, Resolve(), dice).reports] == ["Ann"]


def test_withdrawn_turns_and_conditions_do_not_run():
    sealed = [says(GM, "SET Bo hand H8"), says("Bo", "DRAW", "ATTACKED H8")]
    state = after(*sealed, Withdraw("Bo"), says("Ann", "ATTACK Bo"), Proceed()).state
    assert (state.current, state.seats["Bo"].hand) == ("Bo", ("H8",))
    assert refusal_of(Withdraw("Bo")) == "nothing_is_sealed"


def test_a_reload_changes_and_adds_cards_but_removes_none():
    def reload(rows):
        return Reload(replace(SETUP, tables={**SETUP.tables, CARDS_FILE: rows}, rules={"ties": "stall"}, turns=9))

    kafka, *rest = starter_rows()
    added = Row(200, {"id": "M99", "kind": "memory", "name": "Inkwell", "effect": "heal 1"})
    state = after(reload([Row(2, {**kafka.cells, "man": "7"}), *rest, added])).state
    assert GAME.status(state)["players"]["Ann"]["man"] == 7
    assert (len(state.decks["memory"]), state.rules.ties, state.last_round) == (43, "stall", 9)
    assert not state.is_starter_set
    assert refusal_of(reload([row for row in starter_rows() if row["id"] != "H36"])) == "cards_in_play_missing"


def test_a_reload_does_not_undo_finish():
    state = after(LastTurn(), Reload(SETUP), Resolve(), Resolve(), Resolve()).state
    assert GAME.progress(state) == (1, "finished")
