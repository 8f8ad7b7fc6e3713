"""The order of a round: what is waited for, and what follows when a wait ends."""

from pbm.engine.copying import copied
from pbm.engine.notes import note
from pbm.engine.protocol import GM, PlayerId, Refusal, Wait
from pbm.games.mordheim.campaign.state import Opening
from pbm.games.territories.rules import alliances, battles, encounters, moves, neutrals, results, scoring, starts
from pbm.games.territories.rules.retreats import update_map
from pbm.games.territories.state import Play, Round, State
from pbm.games.territories.views import mails
from pbm.games.territories.warbands import enrolment, post_battle, trade


def waits(state: State) -> list[Wait]:
    """The GM's approvals come last: they hold up nothing but the set-up."""
    return [*_phase_waits(state), *enrolment.approval_waits(state)]


def _phase_waits(state: State) -> list[Wait]:
    number = state.round.number
    if state.phase == "setup":
        owing = tuple(name for name, band in state.players.items() if enrolment.outstanding(band))
        return [Wait("setup", note("owes_setup"), owing, "setup")] if owing and not state.setup_closed else []
    if state.phase == "move":
        owing = tuple(name for name in state.playing if name not in state.round.moves)
        return [Wait(f"move/{number}", note("owes_move", turn=number), owing, "move", sealed=True)]
    if state.phase == "defence":
        owing = tuple(encounters.undecided(state))
        return [Wait(f"defence/{number}", note("owes_defence"), owing, "defence")] if owing else []
    if state.phase == "battle":
        unsettled = (results.wait_for(state, battle) for battle in state.round.battles)
        return [*filter(None, unsettled), *post_battle.waits(state)]
    return []


def proceed(play: Play) -> None:
    """Moves on for as long as nothing is waited for."""
    state = play.state
    if state.phase == "setup" and not waits(state):
        _begin(play)
    if state.phase == "defence" and not _phase_waits(state):
        _close_defences(play)
    if state.phase == "battle":
        post_battle.run_what_is_due(play)
    trade.run_queued_shopping(play)
    if state.phase == "battle" and not _phase_waits(state):
        _close_round(play)


def close_wait(play: Play, wait_id: str) -> None:
    state = play.state
    for wait in (wait for wait in _phase_waits(state) if wait.id == wait_id):
        if state.phase == "setup":
            state.setup_closed = True
        elif state.phase != "battle":
            resolve(play)
        elif battle := next((one for one in state.round.battles if results.wait_for(state, one) == wait), None):
            results.RESULT_RULES.time_out(play, battle)
        else:
            post_battle.close_wait(play, wait_id)
    proceed(play)


def resolve(play: Play) -> None:
    """Closes the phase, with defaults for the silent."""
    state = play.state
    if state.phase == "finished":
        raise Refusal(note("campaign_over"))
    if state.phase == "setup":
        enrolment.approve_legal_rosters(play)
        _begin(play)
    elif state.phase == "move":
        _lock_moves(play)
    elif state.phase == "defence":
        _close_defences(play)
    else:
        results.RESULT_RULES.set_default_results(play)
        post_battle.take_defaults(play)
    proceed(play)


def _begin(play: Play) -> None:
    """One whose roster is still with the GM comes in later, as a newcomer."""
    state = play.state
    entrants = [name for name, band in state.players.items() if not (band.application and band.missing)]
    for player, field in starts.opening_places(state, entrants).items():
        _admit(play, player, field)
    for player in (name for name in state.players if name not in state.playing):
        play.tell(note("not_enrolled", player=player), player, GM)
    _open_round(play)
    play.reports += mails.first_notices(state)


def _admit(play: Play, player: PlayerId, field: str) -> None:
    state, band = play.state, play.state.bands[player]
    if loser := state.owners.get(field):
        play.tell(note("field_goes_to_newcomer", place=field, player=player), loser)
    band.first_round, band.field, band.start = state.round.number + 1, field, ""
    state.owners[field] = player


def _open_round(play: Play) -> None:
    state = play.state
    state.last_tracks = state.round.tracks()
    state.round, state.phase = Round(number=state.round.number + 1), "move"
    points = {player: band.points for player, band in state.playing.items()}
    state.round.opening = Opening(owners=dict(state.owners), points=points)
    state.runners = {side: runner for side, runner in state.runners.items() if side in state.bands}
    play.dice.open_turn(state.round.number)
    if state.round.number == state.last_round:
        play.tell(note("last_turn", turn=state.last_round), *state.players, GM, of_last_turn=True)
    for band in state.bands.values():
        band.open_ledger()
        band.defence = band.defence if state.rules.defence == "standing" else None


def _lock_moves(play: Play) -> None:
    state = play.state
    trade.close_markets(play)
    alliances.take_effect(play)
    neutrals.move_unled_rovers(play)
    in_play = [name for name, band in state.bands.items() if band.first_round]
    encounters.carry_out_moves(play, {name: moves.reach(state, name) for name in in_play})
    state.phase = "defence"
    if encounters.undecided(state):
        play.reports += mails.moves_revealed(state)


def _close_defences(play: Play) -> None:
    encounters.carry_out_defences(play)
    encounters.capture_undefended_fields(play)
    battles.declare_battles(play)
    battles.arrange_side_games(play)
    play.state.phase = "battle"
    if play.state.round.battles:
        play.reports += mails.battles_declared(play.state)


def _close_round(play: Play) -> None:
    state = play.state
    update_map(play)
    for player in state.playing:
        scoring.search(play, player)
        scoring.score(play, player)
    trade.open_markets(play)
    if state.last_round is not None and state.round.number >= state.last_round:
        trade.close_markets(play)
        state.phase = "finished"
    closed = copied(state)
    if state.phase != "finished":
        for player, band in state.players.items():
            is_ready = not (band.first_round or band.missing or band.application)
            if is_ready and (field := starts.newcomers_place(state, player)):
                _admit(play, player, field)
        _open_round(play)
    play.reports += mails.summaries(closed, state)
