"""What must hold at every step of any game, and how the starter set plays."""

from collections import Counter, defaultdict
from random import Random
from statistics import median

import pytest
from pydantic_core import to_jsonable_python

from pbm.engine.dice import Dice
from pbm.engine.protocol import GM, Close, Join, Leave, Orders, Proceed, Refusal
from pbm.engine.setup import PLAYERS_FILE, Row, Setup
from pbm.engine.simulation import bot_names, public_status, simulate
from pbm.games.dream_masters import odds
from pbm.games.dream_masters.game import DreamMasters

GAME = DreamMasters()


def assert_every_card_is_in_one_place(state):
    held = [seat.memories + seat.fragments + seat.hand for seat in state.seats.values()]
    placed = [card for pile in (*state.decks.values(), *state.discards.values(), *held) for card in pile]
    dealt = {key for key, card in state.cards.items() if card.kind not in ("writer", "nemesis")}
    assert len(placed) == len(dealt) and set(placed) == dealt
    assert all(0 <= seat.soul <= 5 for seat in state.seats.values())


def wild_game(seed, steps=120):
    """Any legal order from anybody at any time, with comings and goings. Yields each state with its next input."""
    chance = Random(seed)
    rules = {"reaction_window": seed % 2 == 1 and "12 hours", "loot_memories": seed % 3 == 0}
    rows = [Row(n, {"name": name}) for n, name in enumerate(bot_names(2 + seed % 5))]
    dice = Dice(lambda turn: f"{seed} {turn}")
    state = GAME.start(Setup({PLAYERS_FILE: rows}, rules), dice).state
    for _ in range(steps):
        if state.ending:
            return
        (wait,) = GAME.waits(state)
        player = chance.choice([*wait.owed_by * 2, chance.choice(state.players)])
        inputs = [Orders(player, chance.choice(GAME.options(state, player))), Proceed()]
        if (luck := chance.random()) < 0.3:
            inputs = [Close(wait.id)]
        elif luck < 0.32:
            inputs = [Leave(player) if len(state.players) > 3 else Join(chance.choice(["Ada", "Zed"]))]
        for given in inputs:
            yield state, given
            step = GAME.handle(state, given, dice)
            assert not isinstance(step, Refusal) or isinstance(given, Join), (given, step.why)
            state = state if isinstance(step, Refusal) else step.state


@pytest.mark.parametrize("seeds", [range(6), pytest.param(range(6, 200), marks=pytest.mark.slow)])
def test_every_option_is_accepted_and_no_card_is_lost(seeds):
    for seed in seeds:
        for state, _ in wild_game(seed):
            assert_every_card_is_in_one_place(state)


def test_a_step_leaves_its_state_alone_and_a_stored_state_plays_on_alike():
    for state, given in wild_game(3, steps=40):
        stored = state.model_dump(mode="json")
        steps = [GAME.handle(one, given, Dice(lambda _: "seed")) for one in (state, GAME.load(stored, 1))]
        assert state.model_dump(mode="json") == stored
        assert steps[0].state.model_dump(mode="json") == steps[1].state.model_dump(mode="json")


def with_other_cards(state, player):
    """The same table, but this player holds other cards and has sealed none."""
    other = state.working_copy()
    seat, deck = other.seats[player], state.decks[state.seats[player].writer]
    cards = (*deck, *seat.hand)
    seat.hand, other.decks[seat.writer] = cards[: len(seat.hand)], cards[len(seat.hand) :]
    other.conditions = tuple(condition for condition in state.conditions if condition.player != player)
    return other


def received(step, reader):
    state = step.state
    return to_jsonable_python(
        [
            [heard.what for heard in step.happenings if reader in heard.audience],
            [report for report in step.reports if report.to == reader],
            [GAME.view(state, reader), GAME.options(state, reader or ""), GAME.waits(state), GAME.names(state)],
            [GAME.documents(state, reader, "map"), GAME.documents(state, reader, "roster")],
            public_status(GAME, state),
        ]
    )


@pytest.mark.parametrize("seeds", [[1, 2, 3], pytest.param(range(4, 30), marks=pytest.mark.slow)])
def test_unplayed_cards_change_nothing_that_others_receive(seeds):
    compared = 0
    for seed in seeds:
        for state, given in wild_game(seed, steps=40):
            if "Bruno" not in state.players or getattr(given, "speaker", "") == "Bruno":
                continue
            other = with_other_cards(state, "Bruno")
            steps = [GAME.handle(one, given, Dice(lambda _: "seed")) for one in (state, other)]
            if isinstance(steps[0], Refusal) or steps[0].state.ending:
                continue
            played = set(steps[0].state.discards["hyperbole"]) - set(state.discards["hyperbole"])
            declared = {task.card for task in (*state.agenda, *steps[0].state.agenda) if task.kind == "declare"}
            if not (played | declared) & set(state.seats["Bruno"].hand):
                compared += other.seats["Bruno"].hand != state.seats["Bruno"].hand
                assert steps[0].answer == steps[1].answer
                for reader in {GM, *state.players} - {"Bruno"}:
                    assert received(steps[0], reader) == received(steps[1], reader)
    assert compared > 20


@pytest.mark.parametrize(
    ("attack", "defence", "ties", "expected"),
    [
        (3, 3, "higher-stat", (45, 45)),
        # Naturals give each side 17 rolls, and the two matching pairs go to the higher total. Of the other 64, the
        # attacker wins the 36 in which his die is no lower, and 7 more are level.
        (3, 2, "higher-stat", (17 + 2 + 36 + 7, 17 + 21)),
        (3, 2, "stall", (17 + 2 + 36, 17 + 21)),
        (20, 0, "higher-stat", (83, 17)),
    ],
)
def test_the_odds_of_a_duel(attack, defence, ties, expected):
    assert odds.Contest(odds.Side("man", attack), odds.Side("mem", defence), ties).odds == expected


@pytest.mark.slow
def test_2000_games_end_and_are_fair_and_brisk():
    wins, fair_share, rounds = Counter(), Counter(), defaultdict(list)
    for seed in range(2000):
        players = 2 + seed % 5
        for step in simulate(DreamMasters(), players, turns=None, seed=seed):
            state = step.state
            assert_every_card_is_in_one_place(state)
            assert state.round < 200, seed
        assert state.ending.kind == "won_by_challenge"
        wins[state.seats[state.winners[0]].writer] += 1
        fair_share.update({seat.writer: 1 / players for seat in state.seats.values()})
        rounds[players].append(state.round)
    shares = {writer: round(wins[writer] / fair, 2) for writer, fair in sorted(fair_share.items())}
    print(shares, {players: (median(lengths), max(lengths)) for players, lengths in rounds.items()})
    assert len(shares) == 6 and all(0.8 <= share <= 1.2 for share in shares.values())
    assert median(rounds[4]) <= 20
