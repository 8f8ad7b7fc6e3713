"""A player's orders. They are noted here, and carried out once the whole mail has been read."""

from collections.abc import Sequence

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import Option, PlayerId, Refusal
from pbm.games.dream_masters import hyperboles, views
from pbm.games.dream_masters.options import options, orders_of
from pbm.games.dream_masters.state import TRIGGERS, Play, State, Task
from pbm.games.dream_masters.turn_plan import TurnPlan

# The longer form comes first, or a name that is also a small word, such as Ed, would be passed over.
_TARGETS = ("player", "writer", "")
_FORMS: dict[str, Sequence[str]] = {
    "EXPLORE": ["", "deck=land"],
    "ATTACK": [f"{whom} {how}" for how in ("", "stat") for whom in ("", "foe", "player", "writer")],
    "LOOT": _TARGETS,
    "DRAW": ["", "deck=hyperbole"],
    "STAT": ["stat"],
    "TAKE": ["prize"],
    "CHALLENGE": ["", "answer stat", "foe answer", "foe stat", "answer", "stat", "foe"],
    "PLAY": [f"hyperbole {whom} {when}" for when in ("trigger", "") for whom in _TARGETS],
    **{str(trigger): [f"hyperbole {whom}" for whom in _TARGETS] for trigger in TRIGGERS},
}
PASS_SPEC = OrderSpec("PASS", group="reaction", any_turn=True)
# A turn cannot be taken back, so none of a mail's orders runs unless all of them can.
TURN_SPECS = tuple(
    OrderSpec(word, forms, "turn", repeatable=word != "CHALLENGE", any_turn=True, conditional=word == "PLAY")
    for word, forms in _FORMS.items()
)


def take_turn(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state = play.state
    asked = TurnPlan(state, player, orders)
    seat = state.seats[player]
    if asked.question and asked.answer:
        state.replace_task(asked.question, asked.answer)
    if asked.plays:
        hyperboles.mark_window_answered(state, player)
    for declared in asked.plays:
        hyperboles.schedule(state, declared)
    for condition in asked.conditions:
        hyperboles.seal(state, condition)
    seat.queue = tuple(asked.plans) or seat.queue
    seat.challenge = seat.challenge if asked.challenge is None else asked.challenge
    at_once = bool(asked.plans) and asked.acts_now
    done = orders_of(asked.plans[0]) if at_once else _order_of(asked.answer) if asked.answer else ()
    if done or asked.plays:
        cards = [order("PLAY", task.card, *filter(None, [task.rival])) for task in asked.plays]
        play.answer.append(note("carried_out", orders=[*cards, *done]))
    play.answer += [note("secret", what=what) for what in views.sealed(state, player, skip=int(at_once))]
    if asked.challenge == "":
        play.answer.append(note("challenge_yes"))


def cards_in_words(state: State, player: PlayerId, orders: Sequence[Order]) -> list[Note]:
    """What each card of a legal turn does, to whom, and at what price."""
    asked = TurnPlan(state, player, [one for one in orders if one.word in _FORMS])
    said = []
    for task in asked.plays:
        card = state.cards[task.card]
        kind = "would_play" if not card.is_aimed else "would_play_against" if task.rival else "would_play_at_leader"
        said.append(note(kind, card=card.told, rival=task.rival or state.leading_rival(player)))
    said += [note("would_seal", card=state.cards[condition.card].told) for condition in asked.conditions]
    if said and (price := state.law("censor")):
        said.append(note("would_be_censored", nemesis=state.cards[state.nemesis].name, n=price))
    return said


def _order_of(answer: Task) -> Option:
    if answer.kind == "prize":
        return (order("TAKE", answer.take),)
    return (order("ATTACK", *filter(None, (answer.rival, answer.stat))),)


def take_pass(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    if not hyperboles.open_window(play.state):
        raise Refusal(note("nothing_to_pass"), choices=options(play.state, player)[:3])
    hyperboles.mark_window_answered(play.state, player)
    play.answer.append(note("passed"))


def withdraw(play: Play, player: PlayerId) -> None:
    state, seat = play.state, play.state.seats[player]
    if not (seat.queue or seat.challenge or any(condition.player == player for condition in state.conditions)):
        raise Refusal(note("nothing_is_sealed"))
    state.drop_sealed_orders(player)
    play.answer.append(note("sealed_withdrawn"))
