"""What a player may order now, with the odds."""

from typing import NamedTuple

from pbm.engine.orders import order
from pbm.engine.protocol import Option, PlayerId
from pbm.games.dream_masters import actions, hyperboles, odds
from pbm.games.dream_masters.cards.card import Card
from pbm.games.dream_masters.state import NEMESIS, Plan, State


class Choice(NamedTuple):
    plan: Plan
    odds: odds.Odds


def turn_choices(state: State, player: PlayerId) -> list[Choice]:
    seat, certain = state.seats[player], odds.Odds(100, 0)
    contests = odds.challenges(state, player) if seat.has_gem else {}
    found = [Choice(Plan(action="CHALLENGE", stat=stat), contest.odds) for stat, contest in contests.items()]
    found += [Choice(Plan(action="LOOT", rival=other), certain) for other in actions.lootable_by(state, player)]
    found.append(Choice(Plan(action="EXPLORE"), odds.exploring(state, player)))
    for rival in state.rivals_of(player):
        for stat, contest in odds.duels(state, player, rival).items():
            found.append(Choice(Plan(action="ATTACK", rival=rival, stat=stat), contest.odds))
    return [*found, Choice(Plan(action="DRAW"), certain)] if state.decks[seat.writer] else found


def orders_of(plan: Plan) -> Option:
    word, whom = ("ATTACK", NEMESIS) if plan.action == "CHALLENGE" else (plan.action, plan.rival)
    action = order(word, *filter(None, (whom, plan.stat)))
    return (action, order("TAKE", plan.take)) if plan.take else (action,)


def triggers_for(card: Card) -> tuple[str, ...]:
    if card.has("counter"):
        return ("PROVOKED",)
    return ("ATTACKED", "CHALLENGED") if card.has("stop") else ("ATTACKED", "CHALLENGED", "PROVOKED")


def card_options(state: State, player: PlayerId, card: Card) -> list[Option]:
    """To play it now, where that can be done, and then to seal it."""
    rivals = state.rivals_of(player)
    now: list[Option] = []
    if state.seats[player].stands and hyperboles.is_timely(state, card):
        now = [(order("PLAY", card.id, rival),) for rival in rivals] if card.is_aimed else [(order("PLAY", card.id),)]
    return [*now, *((order(trigger, card.id),) for trigger in triggers_for(card))]


def options(state: State, player: PlayerId) -> list[Option]:
    if state.ending or player not in state.players:
        return []
    window = hyperboles.open_window(state)
    found: list[Option] = [(order("PASS"),)] if window and player in window.owed_by else []
    found += [orders_of(choice.plan) for choice in turn_choices(state, player)]
    hand = [state.cards[key] for key in hyperboles.playable(state, player)]
    return found + [option for card in hand for option in card_options(state, player, card)]
