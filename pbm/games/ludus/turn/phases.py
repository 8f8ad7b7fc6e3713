"""The order of play: what is waited for, and what follows when a wait ends."""

from collections.abc import Iterator
from contextlib import suppress

from pbm.engine.copying import copied
from pbm.engine.notes import note
from pbm.engine.protocol import GM, Refusal, Wait
from pbm.games.ludus.city.control import assign_control, points
from pbm.games.ludus.city.events import offer_wait
from pbm.games.ludus.figures import figures_of
from pbm.games.ludus.players import approvals, enrolment
from pbm.games.ludus.state import Play, State, Turn
from pbm.games.ludus.turn import battles, paper_totals, post_battle
from pbm.games.ludus.turn.resolution import lock_moves
from pbm.games.ludus.turn.update import close_turn, freeze_ratings_and_control
from pbm.games.ludus.views import mails
from pbm.games.mordheim.campaign.state import Opening


def waits(state: State) -> Iterator[Wait]:
    """Those that hold up the phase come first. The GM's approvals hold up only the set-up."""
    yield from filter(None, _phase_waits(state))
    yield from approvals.waits(state)


def _phase_waits(state: State) -> Iterator[Wait | None]:
    turn = state.turn
    if state.phase == "setup":
        yield enrolment.setup_wait(state)
    elif state.phase == "move":
        owing = tuple(
            name for name, band in state.playing.items() if name not in turn.moves and band.grounded != "evicted"
        )
        yield Wait(f"move/{turn.number}", note("owes_move", turn=turn.number), owing, "move", sealed=True)
    elif state.phase == "resolution":
        yield from (battle.wait(turn.number) for battle in turn.battles)
        yield from post_battle.waits(state)
        yield from (paper_totals.wait_for(state, player) for player in turn.dealings)
        yield offer_wait(state)


def proceed(play: Play) -> None:
    """Moves on if nothing is waited for any more."""
    state = play.state
    if state.phase == "setup" and not any(waits(state)):
        _start_playing(play)
    elif state.phase == "resolution":
        post_battle.advance(play)
        unsettled = any(not battle.result for battle in state.turn.battles)
        if not (unsettled or paper_totals.block_turn_end(state) or any(post_battle.waits(state)) or offer_wait(state)):
            _end_turn(play)
        else:
            paper_totals.keep_deadlines(state)


def close_wait(play: Play, wait_id: str) -> None:
    state = play.state
    if state.phase in ("move", "finished"):
        resolve(play)
        return
    state.setup_closed = True
    for battle in state.turn.battles:
        if (wait := battle.wait(state.turn.number)) and wait.id == wait_id:
            battles.RESULT_RULES.time_out(play, battle)
    post_battle.close_wait(play, wait_id)
    for player in [player for player in state.turn.dealings if paper_totals.wait_for(state, player).id == wait_id]:
        (post_battle.lapse if state.bands[player].roster else paper_totals.lapse)(play, player)
    if state.turn.offer and (wait := offer_wait(state)) and wait.id == wait_id:
        state.turn.offer.accepted = True
    proceed(play)


def resolve(play: Play) -> None:
    """Closes the phase, with defaults for the silent."""
    state = play.state
    if state.phase == "finished":
        raise Refusal(note("campaign_over"))
    if state.phase == "setup":
        for player, band in state.bands.items():
            if band.proposal and not band.proposal.faults:
                with suppress(Refusal):
                    approvals.approve(play, player)
        _start_playing(play)
    elif state.phase == "move":
        lock_moves(play)
        proceed(play)
        if play.state.phase == "resolution":
            play.reports += mails.moves_revealed(state)
    else:
        battles.RESULT_RULES.set_default_results(play)
        _end_turn(play)


def _start_playing(play: Play) -> None:
    for player, band in play.state.bands.items():
        if band.must_be_approved and "rating" in band.missing:
            play.tell(note("not_enrolled", player=player), player, GM)
        else:
            enrolment.admit(play, player)
    freeze_ratings_and_control(play)
    _open_turn(play)
    play.reports += mails.first_notice(play.state)


def _end_turn(play: Play) -> None:
    state = play.state
    post_battle.finish(play)
    while state.turn.dealings:
        paper_totals.lapse(play, next(iter(state.turn.dealings)))
    close_turn(play)
    if state.is_last_turn:
        post_battle.take_all_defaults(play)
        state.phase = "finished"
    for band in state.bands.values():
        if band.roster:
            band.roster.pass_a_turn()
    for player, band in state.bands.items():
        if band.proposal and band.proposal.approved and state.phase != "finished":
            approvals.take_effect(play, player, state.turn.number + 1)
    closed = copied(state)
    if state.phase != "finished":
        for player, band in state.bands.items():
            if not band.first_turn and not band.missing and not band.proposal:
                enrolment.admit(play, player)
                assign_control(play)
        _open_turn(play)
    play.reports += mails.results(closed, state)


def _open_turn(play: Play) -> None:
    state = play.state
    number = state.turn.number + 1
    play.dice.open_turn(number)
    for band in state.bands.values():
        band.open_ledger()
    state.last_tracks = state.turn.tracks()
    state.turn = Turn(number=number, weather=figures_of(play.state).weather_rolled(play.dice.total("weather/1", 2)))
    state.turn.opening = Opening(owners=dict(state.control), points={one: points(state, one) for one in state.playing})
    state.phase = "move"
    if state.is_last_turn:
        play.tell(note("last_turn", turn=number), *state.bands, GM, of_last_turn=True)
