"""Players who come and go, and files that are read again, while the campaign runs."""

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId, Refusal
from pbm.engine.setup import Row, Setup
from pbm.games.ludus.city.control import assign_control
from pbm.games.ludus.city.events import offer_hireling
from pbm.games.ludus.players import enrolment
from pbm.games.ludus.state import Play, State
from pbm.games.ludus.turn import battles
from pbm.games.ludus.views import mails


def join(play: Play, player: PlayerId) -> None:
    state = play.state
    if state.phase == "finished":
        raise Refusal(note("campaign_over"))
    if player in state.bands:
        raise Refusal(note("already_playing", player=player))
    state.bands[player] = enrolment.band_from(Row(0, {}))
    play.reports.append(mails.welcome(state, player))


def leave(play: Play, player: PlayerId) -> None:
    """A final result stands."""
    state, turn = play.state, play.state.turn
    if state.phase == "finished" or player not in state.bands:
        return
    state.keep_seats(leaving=player)
    del state.bands[player]
    for by_player in (turn.moves, turn.trips, turn.dealings, turn.queued_totals, turn.log, turn.letters):
        by_player.pop(player, None)
    for by_fighter in (turn.casualties, turn.shopping, turn.sentences, turn.executed):
        by_fighter.pop(player, None)
    state.release_captives_of(player)
    for trip in turn.trips.values():
        if trip.bridge and trip.bridge.collector == player:
            trip.bridge = None
    if battle := turn.battle_of(player):
        battle.remove(player)
        if not battle.present:
            turn.battles.remove(battle)
        elif not battle.result and len(battle.present) == 1:
            battles.RESULT_RULES.award_walkover(play, battle, ruled=False)
        elif not battle.result and battle.standing_claim and not battle.silent:
            battles.RESULT_RULES.set_result(play, battle, battle.standing_claim)
    if turn.offer and turn.offer.player == player:
        offer_hireling(play)
    assign_control(play)


def withdraw(play: Play, player: PlayerId) -> None:
    state = play.state
    if state.phase == "move" and player in state.turn.moves:
        del state.turn.moves[player]
        play.answer.append(note("move_withdrawn", turn=state.turn.number))
    if state.turn.shopping.pop(player, None):
        state.turn.shopped.pop(f"{state.phase}/{player}", None)
        play.answer.append(note("shopping_dropped"))
    if not play.answer:
        raise Refusal(note("no_move_to_withdraw"))


def reload(play: Play, setup: Setup) -> None:
    state = play.state
    fresh = enrolment.settings_from(setup)
    if lacking := [section for section in _sections_in_use(state) if section not in fresh.board.places]:
        raise Refusal(note("map_lacks_sections", places=lacking))
    state.check_units_survive(fresh.rulebook, (band.proposal.roster for band in state.bands.values() if band.proposal))
    state.rules, state.board, state.mission, state.amendments = (
        fresh.rules,
        fresh.board,
        fresh.mission,
        fresh.amendments,
    )
    if not state.ends_early and state.phase != "finished":
        state.last_turn = fresh.last_turn and max(fresh.last_turn, state.turn.number)
    assign_control(play)


def _sections_in_use(state: State) -> list[str]:
    """Sealed moves are left out, as naming their sections would reveal them. One that the map breaks lapses."""
    used = {section for band in state.bands.values() for section in (band.camp, *band.footholds)}
    used |= {section for trip in state.turn.trips.values() for section in (trip.origin, *trip.path)}
    return [section for section in state.board.places if section in used]
