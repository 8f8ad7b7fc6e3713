"""Bots play a game on its rules alone: no clock, mail or database."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

from pbm.engine.dice import Dice
from pbm.engine.notes import CommandError
from pbm.engine.protocol import FINISHED, Close, Game, Input, Orders, Proceed, Refusal, Resolve, State, Step, View
from pbm.engine.setup import Row, Setup, Upload

_NAMES = ["Ada", "Bruno", "Chiara", "Dario", "Elena", "Fabio", "Gaia", "Hugo", "Irene", "Jan", "Kasia", "Luca"]


def bot_names(count: int) -> list[str]:
    return [_NAMES[n % len(_NAMES)] + (str(n // len(_NAMES) + 1) if n >= len(_NAMES) else "") for n in range(count)]


def simulate(game: Game[State], players: int, turns: int | None, seed: int) -> Iterator[Step[State]]:
    """Every step of a campaign, to its end. The same seed gives the same campaign."""
    chance = Random(seed)
    sample = game.sample_files(bot_names(players), chance, for_bots=True)
    files = {name: Upload(name, text) for name, text in sample.items() if isinstance(text, str)}
    tables = {
        name: [Row(number, cells) for number, cells in enumerate(rows, 2)]
        for name, rows in sample.items()
        if not isinstance(rows, str)
    }
    dice = Dice(lambda turn: f"simulation {seed} turn {turn}")
    setup = Setup(tables, turns=turns, files=files)
    if faults := game.check(setup):
        raise CommandError(*(fault.what for fault in faults))
    step = game.start(setup, dice)
    yield step
    while game.progress(step.state)[1] != FINISHED:
        for given in _next_inputs(game, step.state, chance):
            outcome = game.handle(step.state, given, dice)
            if isinstance(outcome, Refusal) and outcome.kind == "doubtful" and isinstance(given, Orders):
                outcome = game.handle(step.state, replace(given, confirmed=True), dice)
            if isinstance(outcome, Refusal):
                raise outcome
            step = outcome
            yield step


def _next_inputs(game: Game[State], state: State, chance: Random) -> list[Input]:
    wait = next(iter(game.waits(state)))
    if wait.deadline is None:
        return [Resolve()]
    for player in wait.owed_by:
        if groups := game.bot(state, player, chance):
            return [*(Orders(player, group) for group in groups), Proceed()]
    return [Close(wait.id)]


def public_status(game: Game[Any], state: Any) -> View:
    turn, phase = game.progress(state)
    owing = dict.fromkeys(player for wait in game.waits(state) for player in wait.owed_by)
    return {
        "game": game.name,
        "turn": turn,
        "phase": phase,
        "paused": False,
        "deadline": None,
        "waiting_for": list(owing),
        **game.status(state),
    }
