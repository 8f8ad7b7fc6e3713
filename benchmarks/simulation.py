"""`pbm simulate` with 120 players, and with 12."""

import json
from collections import deque
from functools import partial

from benchmarks.clubs import GAME
from benchmarks.measuring import PBM, Bench, Row, Took, expect, in_turns, process, stopwatch
from pbm.engine.registry import load_game
from pbm.engine.simulation import public_status, simulate


def measure(bench: Bench) -> list[Row]:
    turns = bench.scaled(12)
    whole = in_turns(3, partial(_command, 12, turns), partial(_command, 120, turns))
    inner = in_turns(3, partial(_call, 12, turns), partial(_call, 120, turns))
    return [
        Row(f"`pbm simulate` with 120 players, {turns} turns", whole[1], "12 players", whole[0], 12),
        Row("The same without start-up", inner[1], "12 players", inner[0]),
    ]


def _command(players: int, turns: int) -> Took:
    took, printed = process([*PBM, "simulate", "--game", GAME, f"--players={players}", f"--turns={turns}", "--json"])
    _check(json.loads(printed), players, turns)
    return took


def _call(players: int, turns: int) -> Took:
    game = load_game(GAME)
    with stopwatch() as took:
        state = deque(simulate(game, players, turns, seed=1), maxlen=1)[0].state
    _check(public_status(game, state), players, turns)
    return took


def _check(status: dict, players: int, turns: int) -> None:
    expect((status["phase"], status["turn"], len(status["players"])) == ("finished", turns, players), "a campaign")
