"""Choices in the middle of a turn: the prize of a win, and the rival of a drawn card's duel."""

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId
from pbm.games.dream_masters import piles
from pbm.games.dream_masters.state import FRAGMENT, Play, State, Task


def ask(play: Play, question: Task) -> None:
    """The player is asked only if there is still a choice when the question comes up."""
    play.state.events += 1
    play.do_next(question.model_copy(update={"event": play.state.events, "owed_by": (question.player,)}))


def open_question(state: State) -> Task | None:
    """What the game has stopped for: a choice, a reaction window or the GM's ruling."""
    return next((task for task in state.agenda if task.owed_by or task.kind == "ruling"), None)


def asked_of(state: State, player: PlayerId) -> Task | None:
    question = open_question(state)
    return question if question and player in question.owed_by else None


def is_a_choice(state: State, question: Task) -> bool:
    if question.kind == "rival":
        return state.seats[question.player].stands and len(state.rivals_of(question.player)) > 1
    return len(prizes(state, question)) > 1 and not is_on_offer(state, question, question.take)


def prizes(state: State, question: Task) -> list[str]:
    """The fragments, which go all together, and one copy of each Memory."""
    victim = state.seats[question.rival]
    gem = [FRAGMENT] if victim.fragments and _may_take_fragments(question) else []
    return [*gem, *{tuple(state.cards[key].name.items()): key for key in victim.memories}.values()]


def is_on_offer(state: State, question: Task, take: str) -> bool:
    offered = prizes(state, question)
    return take in offered or bool(piles.match(state, take, piles.without(offered, FRAGMENT)))


def _may_take_fragments(question: Task) -> bool:
    return not (question.effect and question.effect.kind == "pilfer")


def ask_for_prize(play: Play, win: Task) -> None:
    ask(play, win.model_copy(update={"kind": "prize"}))


def take_prize(play: Play, question: Task) -> None:
    piles.rob(play, question.player, question.rival, question.take, gem=_may_take_fragments(question))


def aim_card(play: Play, question: Task) -> None:
    """The duel, and what else the card does to a rival, falls on the one chosen."""
    state, chosen = play.state, {"rival": question.rival}
    state.agenda = tuple(
        task.model_copy(update=chosen) if (task.kind, task.card) == ("effect", question.card) else task
        for task in state.agenda
    )
    rival = question.rival or state.leading_rival(question.player)
    if rival:
        play.do_next(question.model_copy(update={"kind": "effect", "rival": rival}))
    else:
        play.log(note("no_rival_stands"), question.player)
