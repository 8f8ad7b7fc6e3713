"""Whatever it is given, and whether it accepts it or not, `handle` leaves the state that it was given as it was."""

import runpy
from collections import Counter
from random import Random
from typing import get_args

import pytest

from pbm.engine.dice import Dice
from pbm.engine.orders import order
from pbm.engine.protocol import Close, Input, Join, LastTurn, Leave, Orders, Proceed, Refusal, Reload, Resolve, Withdraw
from pbm.engine.registry import game_names, load_game
from pbm.engine.simulation import bot_names, simulate
from tests.support.paths import CHECKOUT

EXAMPLE = "lowest-bid"


class Watched:
    """A game that compares the state before and after every input."""

    def __init__(self, game):
        self.game = game
        self.accepted, self.refused = Counter(), Counter()

    def __getattr__(self, name):
        return getattr(self.game, name)

    def check(self, setup):
        self.setup = setup
        return self.game.check(setup)

    def handle(self, state, given, dice):
        before = state.model_dump_json()
        outcome = self.game.handle(state, given, dice)
        assert state.model_dump_json() == before, given
        (self.refused if isinstance(outcome, Refusal) else self.accepted)[type(given)] += 1
        return outcome


def game_named(name):
    if name != EXAMPLE:
        return load_game(name)
    return runpy.run_path(str(CHECKOUT / "examples" / EXAMPLE / "lowest_bid" / "__init__.py"))["LowestBid"]()


def gm_orders(game, state, players, chance):
    """One line for each of the GM's words, from the forms whose slots are easy to fill."""
    choices = {"player": players, "number": ["2", "7"], "amount": ["+3", "1", "-900"], **game.names(state)}
    for spec in (spec for spec in game.orders if spec.speaker == "gm"):
        if forms := [form for form in spec.slots if all(slot.only or choices.get(slot.domain) for slot in form)]:
            values = [slot.only or chance.choice(list(choices[slot.domain])) for slot in chance.choice(forms)]
            yield Orders(None, [order(spec.word, *values)])


def other_inputs(game, state, players, earlier_options, chance):
    player = chance.choice(players)
    options = list(game.options(state, player))
    earlier_options += chance.sample(options, min(3, len(options)))
    # Those of another moment or another player are often refused.
    groups = earlier_options[-3:] + chance.sample(earlier_options, min(3, len(earlier_options)))
    yield from (Orders(player, group) for group in groups)
    yield from gm_orders(game, state, players, chance)
    yield from (Close(wait.id) for wait in list(game.waits(state))[:2])
    yield from (Proceed(), Resolve(), LastTurn(), Join("Zoe"), Join(player), Leave(player), Withdraw(player))
    yield Reload(game.setup)


@pytest.mark.parametrize("name", dict.fromkeys([*game_names(), EXAMPLE]))
def test_handle_leaves_its_argument_as_it_was(name):
    game, chance, earlier_options = Watched(game_named(name)), Random(7), []
    players = bot_names(game.demo_players)
    states = [(step.state, step.state.model_dump_json()) for step in simulate(game, len(players), 3, seed=4)]
    for state, _ in chance.sample(states[:-1], min(12, len(states) - 1)) + states[-1:]:
        for given in other_inputs(game, state, players, earlier_options, chance):
            game.handle(state, given, Dice.stand_in())
    assert all(state.model_dump_json() == as_it_was for state, as_it_was in states)
    assert set(game.accepted + game.refused) == set(get_args(Input))
    assert game.accepted[Orders] and game.refused[Orders]
