"""What a player may order now, with the odds."""

from typing import NamedTuple

from pbm.engine.orders import order
from pbm.engine.protocol import Option, PlayerId
from pbm.games.dream_masters import actions, hyperboles, odds, questions
from pbm.games.dream_masters.cards.card import Card
from pbm.games.dream_masters.state import NEMESIS, Plan, State, Task


class Choice(NamedTuple):
    plan: Plan
    odds: odds.Odds


def turn_choices(state: State, player: PlayerId) -> list[Choice]:
    seat, certain = state.seats[player], odds.Odds(100, 0)
    contests = odds.challenges(state, player) if seat.has_gem else {}
    found = [Choice(Plan(action="CHALLENGE", stat=stat), contest.odds) for stat, contest in contests.items()]
    found += [Choice(Plan(action="LOOT", rival=other), certain) for other in actions.lootable_by(state, player)]
    found.append(Choice(Plan(action="EXPLORE"), odds.exploring(state, player)))
    found += _attacks(state, player)
    return [*found, Choice(Plan(action="DRAW"), certain)] if state.decks[seat.writer] else found


def _attacks(state: State, player: PlayerId, cause: Card | None = None) -> list[Choice]:
    return [
        Choice(Plan(action="ATTACK", rival=rival, stat=stat), contest.odds)
        for rival in state.rivals_of(player)
        for stat, contest in odds.duels(state, player, rival, cause).items()
    ]


def duel_choices(state: State, question: Task) -> list[Choice]:
    """Of the duel that a drawn card has started, which may fix the characteristic."""
    fixed = question.effect.stat if question.effect else ""
    attacks = _attacks(state, question.player, state.cards[question.card])
    return [choice for choice in attacks if fixed in ("", choice.plan.stat)]


def answers(state: State, question: Task) -> list[Option]:
    if question.kind == "prize":
        return [(order("TAKE", prize),) for prize in questions.prizes(state, question)]
    if question.kind == "rival":
        return [orders_of(choice.plan) for choice in duel_choices(state, question)]
    return [(order("PASS"),)]


def orders_of(plan: Plan) -> Option:
    word, whom = ("ATTACK", NEMESIS) if plan.action == "CHALLENGE" else (plan.action, plan.rival)
    action = order(word, *filter(None, (whom, plan.stat)))
    return (action, order("TAKE", plan.take)) if plan.take else (action,)


def triggers_for(card: Card) -> tuple[str, ...]:
    if card.has("counter"):
        return ("PROVOKED",)
    return ("ATTACKED", "CHALLENGED") if card.has("stop") else ("ATTACKED", "CHALLENGED", "PROVOKED")


def card_options(state: State, player: PlayerId, card: Card) -> list[Option]:
    """To play it now, where that can be done, and then to seal it. One who is asked has no need to seal it."""
    question = questions.asked_of(state, player)
    # The first option is the mail's example, so it aims at whoever is to be answered.
    rivals = sorted(state.rivals_of(player), key=lambda rival: not question or rival != question.player)
    now: list[Option] = []
    if state.seats[player].stands and hyperboles.is_timely(state, card):
        now = [(order("PLAY", card.id, rival),) for rival in rivals] if card.is_aimed else [(order("PLAY", card.id),)]
    if now and question:
        return now
    return [*now, *((order(trigger, card.id),) for trigger in triggers_for(card))]


def options(state: State, player: PlayerId) -> list[Option]:
    if state.ending or player not in state.players:
        return []
    if question := questions.asked_of(state, player):
        found = answers(state, question)
    else:
        found = [orders_of(choice.plan) for choice in turn_choices(state, player)]
    hand = [state.cards[key] for key in hyperboles.playable(state, player)]
    return found + [option for card in hand for option in card_options(state, player, card)]
