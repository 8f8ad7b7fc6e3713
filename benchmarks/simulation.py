"""`pbm simulate` with 120 players, and with 12."""

import json
import sys

from benchmarks.clubs import GAME
from benchmarks.measuring import Bench, Row, Took, expect, process

# The command itself, with a count of what is played: the map does not grow with the players, so their battles do.
_COUNTING = """
import atexit
from pbm.cli.app import main
from pbm.engine import simulation

simulate, steps, battles = simulation.simulate, [], {}

def counted(*arguments):
    for step in simulate(*arguments):
        steps.append(None)
        battles[step.state.turn.number] = step.state.turn.battles
        yield step

simulation.simulate = counted
atexit.register(lambda: print(len(steps), sum(len(one.players) for turn in battles.values() for one in turn)))
main()
"""


def measure(bench: Bench) -> list[Row]:
    turns = bench.scaled(12)
    before, (many, steps, fought), after = (_simulate(players, turns) for players in (12, 120, 12))
    few, few_steps, few_fought = min(before, after, key=lambda run: run[0].wall)
    also = [(f"{steps:,} steps against {few_steps:,}; warbands fought {fought:,} times against {few_fought:,}", True)]
    return [Row(f"`pbm simulate` with 120 players, {turns} turns", many, "12 players", few, 12, also)]


def _simulate(players: int, turns: int) -> tuple[Took, int, int]:
    arguments = ["simulate", "--game", GAME, f"--players={players}", f"--turns={turns}", "--json"]
    took, printed = process([sys.executable, "-c", _COUNTING, *arguments])
    line, counts = printed.splitlines()
    status, (steps, fought) = json.loads(line), map(int, counts.split())
    expect((status["phase"], status["turn"], len(status["players"])) == ("finished", turns, players), "a campaign")
    return took, steps, fought
