"""How fair the territory campaign's starts are: `python -m benchmarks.starts` prints the table of its manual page.

Warbands on paper make for the richest ground, defend what they can, and win half of their battles.
"""

from argparse import ArgumentParser
from random import Random
from statistics import mean

from pbm.engine.dice import Dice
from pbm.engine.orders import order
from pbm.engine.protocol import GM, Input, Orders, Proceed, Refusal, Resolve
from pbm.engine.setup import PLAYERS_FILE, Row, Setup
from pbm.games.territories.game import Territories
from pbm.games.territories.rules import fair_starts, moves
from pbm.games.territories.state import State

GAME = Territories()


def opened(players: int) -> State:
    cells = {"type": "skaven", "gold": "0", "rating": "100"}
    rows = [Row(seat, {"name": f"P{seat}", **cells}) for seat in range(players)]
    return GAME.start(Setup({PLAYERS_FILE: rows}), Dice.stand_in()).state


def best_step(state: State, player: str, chance: Random) -> str:
    """The first of the three steps that gain most. A field on which another warband stands counts half."""
    land = state.land
    gains = {field: land.points(field) / (1 + len(state.standing_on(field))) for field in land.fields}
    gains |= dict.fromkeys(state.territories(player), 0)

    def gain(walk: tuple[str, ...]) -> float:
        here = gains[walk[-1]] * (4 - len(walk))
        onward = [gain((*walk, field)) for field in land.neighbours(walk[-1]) if field not in walk and len(walk) < 3]
        return here + max(onward, default=0)

    return max(moves.steps(state, player), key=lambda field: gain((field,)) + chance.random())


def played(state: State, rounds: int, seed: int) -> State:
    chance, dice = Random(seed), Dice(lambda turn: f"{seed}/{turn}")

    def take(given: Input) -> State:
        step = GAME.handle(state, given, dice)
        assert not isinstance(step, Refusal), step
        return step.state

    for number in range(1, rounds + 1):
        for player in state.players:
            state = take(Orders(player, [order("MOVE", best_step(state, player, chance))]))
            state = take(Orders(player, [order("DEFEND", "all")]))
        state = take(Resolve())
        for battle in state.round.battles:
            state = take(Orders(GM, [order("WINNER", chance.choice(battle.players))]))
        state = take(Proceed())
        assert state.round.number == number + 1
    return state


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.starts", description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=6)
    options = parser.parse_args()
    print(f"| Players | Starts | Worth | After {fair_starts.ROUNDS} rounds | After {options.rounds} |")
    print("|--:|---|---|---|---|")
    for players in range(2, 13):
        state = opened(players)
        starts = [band.field or "" for band in state.players.values()]
        ends = [played(state, options.rounds, seed) for seed in range(options.games)]
        columns: list[list[float]] = [[fair_starts.worth(state.land, field) for field in starts]]
        for rounds in (fair_starts.ROUNDS, options.rounds):
            columns.append([mean(sum(end.bands[name].scores[:rounds]) for end in ends) for name in state.players])
        ranges = " | ".join(f"{min(column):.0f} to {max(column):.0f}" for column in columns)
        print(f"| {players} | {' '.join(sorted(starts))} | {ranges} |", flush=True)


if __name__ == "__main__":
    main()
