"""The GM's words that close a phase or the campaign, or look ahead."""

from pbm.engine.notes import note
from pbm.engine.protocol import GM, LastTurn, Proceed, Refusal, Resolve
from pbm.worker.campaign import deadlines
from pbm.worker.orders.request import Act
from pbm.worker.orders.standing_orders import stand_in_for_the_silent, standing_orders

# More phases than any game has in a turn.
_MOST_PHASES = 100


def resolve(act: Act) -> None:
    act.needs_running_campaign()
    act.needs_no_stake()
    if act.answer.failures:
        raise Refusal(note("resolve_after_failure"))
    referee, campaign = act.referee, act.referee.campaign
    held = [one for pair in deadlines.open_deadlines(referee) for one in deadlines.held_in_time(referee, *pair)]
    if players := list(dict.fromkeys(referee.seat(one.seat_id).player for one in held)):
        act.ask_first(note("resolve_over_held", players=players))
        act.say(note("resolve_over_held", players=players))
    act.say(note("phase_closed", turn=campaign.turn, phase=campaign.phase))
    _close_phase(act)


def finish(act: Act) -> None:
    act.needs_running_campaign()
    act.play(LastTurn())


def end(act: Act) -> None:
    act.needs_running_campaign()
    act.needs_no_stake()
    act.ask_first(note("sure_to_end"))
    told = len(act.referee.happenings)
    act.play(LastTurn())
    # Nobody needs warning of a last turn that ends at once.
    del act.referee.happenings[told:]
    for _ in range(_MOST_PHASES):
        if not act.referee.finished:
            _close_phase(act)
    act.say(note("campaign_over"))


def preview(act: Act) -> None:
    """It shows sealed orders, so everybody is told."""
    act.needs_running_campaign()
    referee, turn = act.referee, act.referee.campaign.turn
    state = referee.state
    for _, outcome in standing_orders(referee, referee.waits):
        state = state if isinstance(outcome, Refusal) else outcome.state
    step = referee.rehearse(state, Resolve())
    if isinstance(step, Refusal):
        raise step
    act.say(note("preview_follows"), *(heard.what for heard in step.happenings if GM in heard.audience))
    act.answer.previews += [{"template": one.template, "view": one.view} for one in step.reports if one.to is GM]
    act.answer.title = note("subject_preview")
    if own := referee.played_by(act.seat):
        own.locked_turns = [*own.locked_turns, turn]
        own.save()
    referee.tell_everyone(note("previewed_by_player" if own else "previewed", turn=turn, player=own and own.player))


def _close_phase(act: Act) -> None:
    referee = act.referee
    waits = referee.waits
    stand_in_for_the_silent(referee, waits)
    # Where orders act at once, a standing order may have met the wait, and the next player must not lose a turn.
    met = waits and not {wait.id for wait in waits} & {wait.id for wait in referee.waits}
    act.play(Proceed() if met else Resolve())
