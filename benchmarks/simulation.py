"""`pbm simulate` with 120 players, and with 12."""

import json
from functools import partial

from benchmarks.clubs import GAME
from benchmarks.measuring import PBM, Bench, Row, Took, expect, in_turns, process, stopwatch
from pbm.engine.registry import load_game
from pbm.engine.simulation import simulate


def measure(bench: Bench) -> list[Row]:
    turns = bench.scaled(12)
    few, many = in_turns(1, partial(_command, 12, turns), partial(_command, 120, turns))
    (step_of_few, few_steps, few_fought), (step, steps, fought) = (_a_step(players, turns) for players in (12, 120))
    counts = f"{steps:,} steps against {few_steps:,}; {fought:,} warbands sent to battle against {few_fought:,}"
    return [
        Row(f"`pbm simulate` with 120 players, {turns} turns", many, "12 players", few, 12),
        Row("Its mean step", step, "12 players", step_of_few, also=[(counts, True)]),
    ]


def _command(players: int, turns: int) -> Took:
    took, printed = process([*PBM, "simulate", "--game", GAME, f"--players={players}", f"--turns={turns}", "--json"])
    status = json.loads(printed)
    expect((status["phase"], status["turn"], len(status["players"])) == ("finished", turns, players), "a campaign")
    return took


def _a_step(players: int, turns: int) -> tuple[Took, int, int]:
    """With the number of steps, and of times that a warband had a battle."""
    game, steps, fighting = load_game(GAME), 0, {}
    with stopwatch() as took:
        for step in simulate(game, players, turns, seed=1):
            steps += 1
            fighting[step.state.turn.number] = step.state.turn.battles
    fought = sum(len(battle.players) for battles in fighting.values() for battle in battles)
    return Took(took.wall / steps, took.cpu / steps), steps, fought
