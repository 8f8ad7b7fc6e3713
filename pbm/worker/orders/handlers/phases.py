"""The GM's words that close a phase or the campaign, or look ahead."""

from pbm.engine.notes import note
from pbm.engine.protocol import GM, LastTurn, Proceed, Refusal, Resolve
from pbm.worker.campaign import deadlines
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.orders.standing_orders import run_standing_orders, standing_orders

# More phases than any game has in a turn.
_MOST_PHASES = 100


@handles("RESOLVE")
def resolve(request: OrderRequest) -> None:
    request.needs_running_campaign()
    request.needs_no_stake()
    if request.receipt.failures:
        raise Refusal(note("resolve_after_failure"))
    referee, campaign = request.referee, request.referee.campaign
    held = [one for pair in deadlines.open_deadlines(referee) for one in deadlines.held_in_time(referee, *pair)]
    if players := list(dict.fromkeys(referee.seat(one.seat_id).player for one in held)):
        request.ask_first(note("resolve_over_held", players=players))
        request.say(note("resolve_over_held", players=players))
    request.say(note("phase_closed", turn=campaign.turn, phase=campaign.phase))
    _close_phase(request)


@handles("FINISH")
def finish(request: OrderRequest) -> None:
    request.needs_running_campaign()
    request.play(LastTurn())


@handles("END")
def end(request: OrderRequest) -> None:
    request.needs_running_campaign()
    request.needs_no_stake()
    request.ask_first(note("sure_to_end"))
    told = len(request.referee.happenings)
    request.play(LastTurn())
    # Nobody needs warning of a last turn that ends at once.
    del request.referee.happenings[told:]
    for _ in range(_MOST_PHASES):
        if not request.referee.finished:
            _close_phase(request)
    request.say(note("campaign_over"))


@handles("PREVIEW")
def preview(request: OrderRequest) -> None:
    """It shows sealed orders, so everybody is told."""
    request.needs_running_campaign()
    referee, turn = request.referee, request.referee.campaign.turn
    state = referee.state
    for _, outcome in standing_orders(referee, referee.waits):
        state = state if isinstance(outcome, Refusal) else outcome.state
    step = referee.dry_run(state, Resolve())
    if isinstance(step, Refusal):
        raise step
    request.say(note("preview_follows"), *(heard.what for heard in step.happenings if GM in heard.audience))
    request.receipt.previews += [{"template": one.template, "view": one.view} for one in step.reports if one.to is GM]
    request.receipt.title = note("subject_preview")
    if own := referee.played_by(request.seat):
        own.locked_turns = [*own.locked_turns, turn]
        own.save()
    referee.tell_everyone(note("previewed_by_player" if own else "previewed", turn=turn, player=own and own.player))


def _close_phase(request: OrderRequest) -> None:
    referee = request.referee
    waits = referee.waits
    run_standing_orders(referee, waits)
    # Where orders act at once, a standing order may have met the wait, and the next player must not lose a turn.
    met = waits and not {wait.id for wait in waits} & {wait.id for wait in referee.waits}
    request.play(Proceed() if met else Resolve())
