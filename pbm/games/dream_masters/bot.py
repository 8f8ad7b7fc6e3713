"""Players for the demo and the simulator. They use only what a person in their seat would know."""

from random import Random

from pbm.engine.orders import Order, order
from pbm.engine.protocol import Option, PlayerId
from pbm.games.dream_masters import hyperboles, piles, questions
from pbm.games.dream_masters.cards.card import WHOLE_GEM, Card
from pbm.games.dream_masters.options import Choice, answers, duel_choices, orders_of, turn_choices
from pbm.games.dream_masters.state import FULL_SOUL, State, Task

# Worths are in fragments.
_MEMORY = 0.3
_SOUL = 0.15
_HYPERBOLE = 0.55
_RANDOMNESS = 0.15
_WORTH_GUARDING = 2
_CHANCE_OF_QUEUEING = 0.25


def orders_for(state: State, player: PlayerId, chance: Random) -> list[Option]:
    hidden = len(piles.fragments_in_deck(state))
    question = questions.asked_of(state, player)
    if question and question.kind == "window":
        return [(_reaction(state, player, hyperboles.announced(state, question)),)]
    if question and question.kind == "rival":
        return [orders_of(max(duel_choices(state, question), key=lambda one: _worth(state, player, one, hidden)).plan)]
    if question:
        return answers(state, question)[:1]
    choice = max(
        turn_choices(state, player), key=lambda one: _worth(state, player, one, hidden) + chance.uniform(0, _RANDOMNESS)
    )
    cards = [_use(state, player, state.cards[key], choice, hidden) for key in state.seats[player].hand]
    sealed = {(condition.trigger, condition.card) for condition in state.conditions if condition.player == player}
    new = [one for one in cards if one and (one.word, one.values[0]) not in sealed]
    is_quiet = hidden > WHOLE_GEM // 2 and state.seats[player].soul == FULL_SOUL
    queued = [order("EXPLORE")] if is_quiet and chance.random() < _CHANCE_OF_QUEUEING else []
    return [(*new, *orders_of(choice.plan), *queued)]


def _reaction(state: State, player: PlayerId, task: Task) -> Order:
    """Cards are kept for a challenge, unless the Gem is about to be completed with this player's fragments."""
    if hyperboles.is_decisive(state, task) and (task.kind != "fight" or task.rival == player):
        for card in (state.cards[key] for key in hyperboles.playable(state, player)):
            cancels = card.has("counter" if task.kind == "resolve" else "stop")
            if cancels and hyperboles.is_timely(state, card):
                return order("PLAY", card.id)
            if card.is_aimed and (card.has("bonus") or card.has("duel") or card.has("wound")):
                return order("PLAY", card.id, task.player)
    return order("PASS")


def _worth(state: State, player: PlayerId, choice: Choice, hidden: int) -> float:
    seat, plan = state.seats[player], choice.plan
    win, lose = choice.odds.win / 100, choice.odds.lose / 100
    # Falling costs a turn, and leaves the fragments to the first comer.
    soul = _SOUL if seat.soul > 1 else 2 * _SOUL + len(seat.fragments)
    if plan.action == "CHALLENGE":
        return 10 * WHOLE_GEM * win
    if plan.action == "DRAW":
        return _HYPERBOLE / (1 + len(seat.hand))
    if plan.action == "EXPLORE":
        # Somebody has to find the last fragments, however deep they lie.
        return (1 - lose) * (_MEMORY + (2 * _MEMORY if hidden else 0)) - lose * soul
    rival = state.seats[plan.rival]
    prize = len(rival.fragments) or (_MEMORY if rival.memories else 0)
    completes = state.would_gain_gem(player, plan.rival)
    # While fragments are still hidden, those in hand can be stolen back before they count.
    return win * prize * (2 if completes else 1 / (1 + hidden / 2)) - lose * soul


def _use(state: State, player: PlayerId, card: Card, choice: Choice, hidden: int) -> Order | None:
    seat, leader = state.seats[player], state.leading_rival(player)
    if card.has("counter"):
        return order("PROVOKED", card.id)
    if card.has("stop"):
        return order("ATTACKED" if len(seat.fragments) >= _WORTH_GUARDING else "CHALLENGED", card.id)
    if seat.soul <= state.law("censor") or (card.is_aimed and not leader):
        return None
    if card.held_bonuses:
        decisive = choice.plan.action == "CHALLENGE" or (choice.plan.action == "ATTACK" and not hidden)
        return order("PLAY", card.id) if decisive else None
    if card.has("heal") and seat.soul > FULL_SOUL - 2:
        return None
    if card.is_aimed:
        return order("PLAY", card.id, leader) if state.seats[leader].fragments else None
    return order("PLAY", card.id)
