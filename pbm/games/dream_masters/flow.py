"""The order of play: works through the agenda and the queued turns until somebody has to be asked."""

from collections.abc import Callable

from pbm.engine.notes import note
from pbm.engine.protocol import GM, PlayerId, Wait
from pbm.games.dream_masters import actions, card_effects, hyperboles, questions
from pbm.games.dream_masters.state import FULL_SOUL, Plan, Play, State, Task

_TASK_HANDLERS: dict[str, Callable[[Play, Task], None]] = {
    "effect": card_effects.apply_effect,
    "trigger": hyperboles.fire_condition,
    "resolve": hyperboles.resolve,
    "fight": actions.fight,
    "theft": questions.ask_for_prize,
    "rival": questions.aim_card,
    "offer": actions.offer_challenge,
    "challenge": actions.challenge,
}


def waits(state: State) -> list[Wait]:
    if state.ending:
        return []
    if task := questions.open_question(state):
        return [_wait_for(state, task)]
    owed_by = () if state.seats[state.current].queue else (state.current,)
    return [Wait(f"turn-{state.turns}", note("wait_turn", round=state.round), owed_by, "turn")]


def _wait_for(state: State, task: Task) -> Wait:
    name = f"{task.kind}-{task.event}"
    if task.kind == "ruling" and task.about:
        return Wait(name, task.about, concerns=tuple(filter(None, (task.player, task.rival))))
    if task.kind == "window":
        standing = tuple(player for player in task.owed_by if state.seats[player].stands)
        return Wait(name, note("wait_reaction"), standing, state.rules.reaction_window or "answer")
    return Wait(name, note("wait_prize" if task.kind == "prize" else "wait_rival"), task.owed_by, "answer")


def _still_asked(state: State, task: Task) -> tuple[PlayerId, ...]:
    """A card, a leaver or the GM may have left nothing to ask."""
    if task.kind == "window":
        return tuple(player for player in hyperboles.who_may_react(state, task) if player in task.owed_by)
    return task.owed_by if task.owed_by and questions.is_a_choice(state, task) else ()


def run(play: Play) -> None:
    state, opened = play.state, play.state.round
    while not state.ending:
        # Only the next round's hash is already out, so its seed also serves any later round that queues reach.
        play.dice.open_turn(min(state.round, opened + 1))
        if not state.agenda:
            if not _open_turn(play):
                return
            continue
        task = state.agenda[0]
        if task.kind == "ruling":
            return
        if asked := _still_asked(state, task):
            state.replace_task(task, task.model_copy(update={"owed_by": asked}))
            return
        state.agenda = state.agenda[1:]
        if task.owed_by:
            task = task.model_copy(update={"owed_by": ()})
        if task.kind == "end_turn":
            _pass_turn(play)
        elif task.kind == "declare":
            hyperboles.declare(play, task)
        elif task.kind == "prize":
            # What was won is taken, even if a card has felled the winner meanwhile.
            questions.take_prize(play, task)
        elif task.kind != "window" and state.seats[task.player].stands:
            _TASK_HANDLERS[task.kind](play, task)
        elif task.kind in ("fight", "challenge"):
            play.log(note("fell_before_acting", player=task.player), task.player)


def close(play: Play) -> None:
    """Ends the open wait: a silent player explores or gets the default, and a silent table lets it pass."""
    state = play.state
    question = questions.open_question(state)
    if question and question.kind == "ruling":
        state.replace_task(question)
    elif question:
        state.replace_task(question, question.model_copy(update={"owed_by": ()}))
        if question.kind != "window":
            play.log(note("did_not_choose", player=question.player), question.player)
    elif not state.agenda and (seat := state.seats[state.current]).stands and not (seat.queue or seat.blocked):
        play.log(note("stayed_silent", player=state.current), state.current)
        seat.queue = (Plan(action="EXPLORE"),)


def _open_turn(play: Play) -> bool:
    """Returns whether the turn needs no word from its player."""
    state, player = play.state, play.state.current
    seat = state.seats[player]
    if not seat.stands or seat.blocked:
        if not seat.gone:
            play.log(note("misses_turn" if seat.stands else "returns", player=player, soul=FULL_SOUL))
            seat.soul, seat.blocked = seat.soul or FULL_SOUL, max(0, seat.blocked - 1)
        _pass_turn(play, played=False)
        return True
    if not seat.queue:
        return False
    plan, seat.queue = seat.queue[0], seat.queue[1:]
    if why := actions.obstacle(state, player, plan):
        # The later turns were planned around this one, so its player is asked afresh.
        seat.queue = ()
        play.log(note("queue_dropped", player=player, why=why), player, secret_of=player)
        return False
    actions.begin(play, player, plan)
    return True


def _pass_turn(play: Play, played: bool = True) -> None:
    state = play.state
    if played and not state.seats[state.current].queue:
        state.seats[state.current].challenge = ""
    state.turns += 1
    order = list(state.seats)
    if state.current != order[-1]:
        state.current = order[order.index(state.current) + 1]
    elif state.last_round is not None and state.round >= state.last_round:
        _end_on_time(state)
    else:
        state.tallies += (state.tally,)
        state.current, state.round, state.rolled = order[0], state.round + 1, {}


def _end_on_time(state: State) -> None:
    held = state.tally.fragments
    most = max(held.values())
    state.winners = tuple(player for player, count in held.items() if count == most > 0)
    state.ending = note("won_on_time" if most else "ended_unwon", players=state.winners, n=most)


def set_last_round(play: Play, number: int | None) -> None:
    state = play.state
    state.last_round = None if number is None else max(number, state.round)
    what = note("last_round_is" if number else "no_last_round", round=state.last_round)
    play.log(what, *state.players)
    play.tell(what, GM)
