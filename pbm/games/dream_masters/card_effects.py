"""Carries out a card's effects."""

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId
from pbm.games.dream_masters import actions, hyperboles, piles, questions
from pbm.games.dream_masters.cards.effects import RULING, Effect
from pbm.games.dream_masters.state import Play, Task

_ONE_AT_A_TIME = ("memory", "hyperbole", "fragment")


def apply_effect(play: Play, task: Task) -> None:
    state, effect = play.state, task.effect
    assert effect
    if effect.kind in _ONE_AT_A_TIME and effect.amount > 1:
        # Each card that is drawn does its work before the next is.
        single = task.model_copy(update={"effect": effect.model_copy(update={"amount": 1})})
        play.do_next(*[single] * effect.amount)
        return
    if effect.kind == "duel" and not task.rival and state.cards[task.card].kind != "hyperbole":
        questions.ask(play, task.model_copy(update={"kind": "rival"}))
        return
    rivals = state.rivals_of(task.player)
    if effect.who == "rival":
        targets = [rival for rival in [task.rival or state.leading_rival(task.player)] if rival in rivals]
    else:
        targets = rivals if effect.who == "others" else [task.player]
    if not targets:
        play.log(note("no_rival_stands"), task.player)
    for target in targets:
        _apply_to(play, task, effect, target)


def _apply_to(play: Play, task: Task, effect: Effect, target: PlayerId) -> None:
    state, player = play.state, task.player
    seat = state.seats[target]
    match effect.kind:
        case "bonus":
            seat.boosts += (effect,)
            play.log(note("boosted", player=target, stat=effect.stat, change=f"{effect.amount:+}"), target)
        case "heal":
            piles.heal(play, target, effect.amount)
        case "wound":
            if task.card == state.nemesis:
                play.log(note("censored", nemesis=state.cards[state.nemesis].name))
            piles.wound(play, target, effect.amount)
        case "block":
            seat.blocked += effect.amount
            play.log(note("blocked", player=target, n=effect.amount), target)
        case "memory":
            piles.draw_memory(play, player, task.take)
        case "hyperbole":
            piles.draw_hyperbole(play, player)
        case "fragment":
            _seek_fragment(play, player)
        case "forget":
            _forget(play, target, effect.amount)
        case "steal" | "pilfer":
            _steal(play, task.model_copy(update={"kind": "theft", "rival": target}), effect)
        case "duel":
            attack = {"kind": "fight", "rival": target, "stat": effect.stat or task.stat, "effect": None}
            actions.declare_attack(play, task.model_copy(update=attack))
        case "stop" | "counter":
            hyperboles.cancel(play, player, effect.kind)
        case _:
            assert effect.kind == RULING
            pause_for_ruling(play, player, task.card, effect, task.rival)


def _steal(play: Play, theft: Task, effect: Effect) -> None:
    state, player, rival = play.state, theft.player, theft.rival
    # A Hyperbole had its window when it was played.
    if effect.kind == "steal" and state.cards[theft.card].kind != "hyperbole" and state.would_gain_gem(player, rival):
        hyperboles.interruptible(play, theft, note("goes_to_rob", player=player, rival=rival))
    else:
        questions.ask_for_prize(play, theft)


def pause_for_ruling(play: Play, player: PlayerId, card: str, effect: Effect, rival: PlayerId = "") -> None:
    state = play.state
    state.events += 1
    name = state.cards[card].name
    about = note("ruling_on_card" if player else "ruling_on_nemesis", player=player, card=name, text=effect.text)
    play.log(note("paused_for_gm", card=name), *filter(None, [player]))
    play.do_next(Task(kind="ruling", player=player, rival=rival, event=state.events, about=about))


def _seek_fragment(play: Play, player: PlayerId) -> None:
    if hidden := piles.fragments_in_deck(play.state):
        piles.take_from_anywhere(play.state, hidden[0])
        piles.find_fragment(play, player, hidden[0])
    else:
        play.log(note("no_fragment_left"), player)


def _forget(play: Play, player: PlayerId, count: int) -> None:
    state, seat = play.state, play.state.seats[player]
    if not seat.memories:
        play.log(note("nothing_to_forget", player=player), player)
    for _ in range(min(count, len(seat.memories))):
        card = play.dice.pick(play.label("forgetting", player), seat.memories)
        seat.memories = piles.without(seat.memories, card)
        state.discards["memory"] += (card,)
        play.log(note("forgot", player=player, card=state.cards[card].told), player)
