"""`pbm simulate` with 120 players, and with 12."""

import json
import sys

from benchmarks.clubs import GAME
from benchmarks.measuring import Bench, Row, Took, expect, in_turns, process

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
    turns, steps, fought = bench.scaled(12), {}, {}

    def simulate(players: int) -> Took:
        arguments = ["simulate", "--game", GAME, f"--players={players}", f"--turns={turns}", "--json"]
        took, printed = process([sys.executable, "-c", _COUNTING, *arguments])
        line, counts = printed.splitlines()
        status, (steps[players], fought[players]) = json.loads(line), map(int, counts.split())
        played = (status["phase"], status["turn"], len(status["players"]))
        expect(played == ("finished", turns, players), "a campaign")
        return took

    few, many = in_turns(5, lambda: simulate(12), lambda: simulate(120))
    counts = f"{steps[120]:,} steps against {steps[12]:,}; warbands fought {fought[120]:,} times against {fought[12]:,}"
    return [Row(f"`pbm simulate` with 120 players, {turns} turns", many, "12 players", few, 12, [(counts, True)])]
