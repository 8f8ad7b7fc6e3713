"""Hyperboles, and the ways they interrupt: sealed conditions and reaction windows."""

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId
from pbm.games.dream_masters import piles
from pbm.games.dream_masters.cards.card import Card, CardId
from pbm.games.dream_masters.cards.effects import Effect
from pbm.games.dream_masters.state import Condition, Play, State, Task, Trigger

_CANCELS = {"counter": ("resolve",), "stop": ("fight", "challenge")}
_TRIGGERS: dict[str, Trigger] = {"fight": "ATTACKED", "challenge": "CHALLENGED", "resolve": "PROVOKED"}


def interruptible(play: Play, task: Task, what: Note) -> None:
    """Announces a task, which runs once the conditions that it triggers and any reaction window have had their say."""
    state = play.state
    state.events += 1
    play.log(what, task.player)
    task = task.model_copy(update={"event": state.events, "about": what})
    play.do_next(_trigger_of(task), task)


def _trigger_of(task: Task) -> Task:
    return task.model_copy(update={"kind": "trigger", "trigger": _TRIGGERS.get(task.kind)})


def announced(state: State, window: Task) -> Task:
    """The task that this window, or this trigger, comes before."""
    return next(task for task in state.agenda if task.event == window.event and task.kind not in ("trigger", "window"))


def is_decisive(state: State, task: Task) -> bool:
    """A challenge to the Nemesis, or an attack or a theft that could complete the Gem."""
    if task.kind == "challenge":
        return state.seats[task.player].has_gem
    if task.kind != "resolve":
        return state.would_gain_gem(task.player, task.rival)
    rival = task.rival or state.leading_rival(task.player)
    steals = state.cards[task.card].has("steal") and rival in state.rivals_of(task.player)
    return steals and state.would_gain_gem(task.player, rival)


def who_may_react(state: State, window: Task) -> tuple[PlayerId, ...]:
    """The size of a hand is public. Asking only those whose cards would help would give the cards away."""
    task = announced(state, window)
    if not state.seats[task.player].stands or not (state.rules.reaction_window or is_decisive(state, task)):
        return ()
    return tuple(rival for rival in state.rivals_of(task.player) if state.seats[rival].hand)


def pending(state: State, *kinds: str) -> Task | None:
    """The innermost of the tasks that have been announced and have not yet run."""
    return next((task for task in state.agenda if task.kind in kinds), None)


def playable(state: State, player: PlayerId) -> tuple[CardId, ...]:
    """The hand, less the cards that are declared and await their place."""
    return piles.without(state.seats[player].hand, *(task.card for task in state.agenda if task.kind == "declare"))


def schedule(state: State, declared: Task) -> None:
    """First declared, first served: only a counter goes ahead of a Hyperbole that is already on the table."""
    agenda, at = state.agenda, 0
    ahead = pending(state, "resolve", "fight", "challenge", "ruling")
    counters = state.cards[declared.card].has("counter")
    if ahead and (ahead.kind == "ruling" or (ahead.kind == "resolve" and not counters)):
        at = agenda.index(ahead) + 1
    while at < len(agenda) and agenda[at].kind == "declare":
        at += 1
    state.agenda = (*agenda[:at], declared, *agenda[at:])


def fire_condition(play: Play, task: Task) -> None:
    """One at a time, so that no card is spent on something that an earlier one has stopped. Then the window."""
    state = play.state
    for condition in state.conditions:
        if _sets_off(state, task, condition):
            state.conditions = tuple(other for other in state.conditions if other is not condition)
            play.do_next(task)
            owner, rival = condition.player, condition.rival or task.player
            schedule(state, Task(kind="declare", player=owner, card=condition.card, rival=rival, take=condition.take))
            return
    if not any(other.kind == "window" and other.event == task.event for other in state.agenda):
        play.do_next(task.model_copy(update={"kind": "window", "owed_by": who_may_react(state, task)}))


def _sets_off(state: State, trigger: Task, condition: Condition) -> bool:
    owner = condition.player
    concerned = owner == trigger.rival if trigger.trigger == "ATTACKED" else owner != trigger.player
    return condition.trigger == trigger.trigger and concerned and state.seats[owner].stands


def seal(state: State, condition: Condition) -> None:
    """A card sealed for the very thing that a window is open for is played at once, and answers the window."""
    state.conditions = (*(other for other in state.conditions if other.card != condition.card), condition)
    if window := open_window(state):
        trigger = _trigger_of(announced(state, window))
        if _sets_off(state, trigger, condition):
            state.replace_task(window, trigger, window)
            mark_window_answered(state, condition.player)


def declare(play: Play, task: Task) -> None:
    state, player = play.state, task.player
    seat, card = state.seats[player], state.cards[task.card]
    if card.id not in seat.hand:
        return
    if not (seat.stands and is_timely(state, card)):
        play.log(note("hyperbole_kept", player=player, card=card.name), player, secret_of=player)
        return
    seat.hand = piles.without(seat.hand, card.id)
    state.discards["hyperbole"] += (card.id,)
    state.conditions = tuple(condition for condition in state.conditions if condition.card != card.id)
    aimed = card.is_aimed and task.rival
    what = note("plays_against" if aimed else "plays", player=player, card=card.told, rival=task.rival)
    played = task.model_copy(update={"kind": "resolve"})
    if card.has("counter"):
        play.log(what, player)
        resolve(play, played)
    else:
        interruptible(play, played, what)


def is_timely(state: State, card: Card) -> bool:
    """A card that cancels needs something to cancel."""
    return all(pending(state, *kinds) for effect, kinds in _CANCELS.items() if card.has(effect))


def resolve(play: Play, task: Task) -> None:
    effects = piles.effects_of(play.state.cards[task.card], task.player, task.rival, task.take)
    if price := play.state.law("censor"):
        censure = Effect(kind="wound", amount=price)
        effects.append(Task(kind="effect", player=task.player, card=play.state.nemesis, effect=censure))
    play.do_next(*effects)


def cancel(play: Play, player: PlayerId, effect: str) -> None:
    state = play.state
    if task := pending(state, *_CANCELS[effect]):
        state.agenda = tuple(other for other in state.agenda if other.event != task.event)
        card = state.cards[task.card].name if task.card else None
        told = filter(None, (player, task.player, task.rival if task.kind == "fight" else ""))
        play.log(note(f"cancelled_{task.kind}", player=task.player, card=card), *told)


def open_window(state: State) -> Task | None:
    window = pending(state, "window", "ruling")
    return window if window and window.kind == "window" else None


def mark_window_answered(state: State, player: PlayerId) -> None:
    if window := open_window(state):
        state.replace_task(window, window.model_copy(update={"owed_by": piles.without(window.owed_by, player)}))
