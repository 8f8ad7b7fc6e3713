"""A warband keeps its colour and emblem, whoever comes or goes."""

import pytest

from pbm.engine.dice import Dice
from pbm.engine.orders import order
from pbm.engine.protocol import GM, Join, Leave, Orders
from pbm.engine.registry import load_game
from pbm.engine.simulation import simulate


def opened(name):
    game = load_game(name)
    return game, next(step.state for step in simulate(game, 4, 3, seed=1) if step.state.phase == "move")


def after(game, state, *inputs):
    for given in inputs:
        state = game.handle(state, given, Dice.stand_in()).state
    return game.load(state.model_dump(mode="json"), game.state_format)


def emblems(game, state):
    """As the map draws them. The standings beside it must agree."""
    view = game.documents(state, GM, "map")[0].view
    drawn = {name: at for at, name in enumerate((view.get("city") or view["map"])["players"]) if name}
    assert all(row["index"] == drawn[row["player"]] for row in [*view["standings"], *view.get("rovers", ())])
    return drawn


@pytest.mark.parametrize("name", ["ludus", "territories"])
def test_when_players_leave_and_join(name):
    game, state = opened(name)
    first, second, third, fourth = state.players
    state = after(game, state, Leave(first))
    assert emblems(game, state) == {second: 1, third: 2, fourth: 3}
    state = after(game, state, Join("Zoe"), Leave(third))
    assert emblems(game, state) == {second: 1, fourth: 3, "Zoe": 4}


def test_when_rovers_come_and_go():
    game, state = opened("territories")
    one, other = [field for field in state.land.fields if field not in state.owners][:2]
    state = after(game, state, Orders(GM, [order("ROVER", one, "Orcs")]), Orders(GM, [order("ROVER", other, "Rats")]))
    state = after(game, state, Join("Zoe"), Orders(GM, [order("DISBAND", "Orcs")]))
    assert list(emblems(game, state).items())[4:] == [("Rats", 5), ("Zoe", 6)]
