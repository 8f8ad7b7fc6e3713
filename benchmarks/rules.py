"""The rules core alone, for one turn of Ludus with ten players."""

from collections import defaultdict
from statistics import median
from typing import Any

from benchmarks.clubs import GAME
from benchmarks.measuring import Bench, Row, Took, expect, stopwatch
from pbm.engine.dice import Dice
from pbm.engine.protocol import Input
from pbm.engine.registry import load_game
from pbm.engine.simulation import simulate

_TURNS = 12


def measure(bench: Bench) -> list[Row]:
    phases: list[Took] = []
    turns: list[Took] = []
    for seed in range(bench.scaled(5)):
        game = _Timed()
        for _ in simulate(game, 10, _TURNS, seed):
            pass
        expect(len(game.turns) == _TURNS, "every turn")
        phases += game.moves.values()
        turns += game.turns.values()
    return [
        Row("The rules core, 10 players: moves checked and resolved", _median(phases), limit=0.010),
        Row("The whole turn, with battles, post-battle rolls, shopping and results", _median(turns)),
    ]


def _median(times: list[Took]) -> Took:
    return Took(median(took.wall for took in times), median(took.cpu for took in times))


class _Timed:
    """Ludus with a clock on `handle`, so that the bots' own thinking does not count."""

    def __init__(self) -> None:
        self._game = load_game(GAME)
        self.turns: dict[int, Took] = defaultdict(Took)
        self.moves: dict[int, Took] = defaultdict(Took)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._game, name)

    def handle(self, state: Any, given: Input, dice: Dice) -> Any:
        turn, phase = self._game.progress(state)
        with stopwatch() as took:
            step = self._game.handle(state, given, dice)
        for total in [self.turns[turn], *([self.moves[turn]] if phase == "move" else [])]:
            total.wall += took.wall
            total.cpu += took.cpu
        return step
