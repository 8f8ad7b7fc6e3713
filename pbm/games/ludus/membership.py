"""Players who come and go, and files that are read again, while the campaign runs."""

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId, Refusal
from pbm.engine.setup import Row, Setup
from pbm.games.ludus import battles, enrolment, reports
from pbm.games.ludus.control import survey
from pbm.games.ludus.events import offer_hireling
from pbm.games.ludus.state import Play, State
from pbm.games.mordheim.battle import Result
from pbm.games.mordheim.book import Book


def join(play: Play, player: PlayerId) -> None:
    state = play.state
    if state.phase == "finished":
        raise Refusal(note("campaign_over"))
    if player in state.bands:
        raise Refusal(note("already_playing", player=player))
    state.bands[player] = enrolment.band_from(Row(0, {}))
    play.reports.append(reports.welcome(state, player))


def leave(play: Play, player: PlayerId) -> None:
    state, turn = play.state, play.state.turn
    if state.bands.pop(player, None) is None:
        return
    for by_player in (turn.moves, turn.trips, turn.dealings, turn.queued_totals, turn.log):
        by_player.pop(player, None)
    for by_fighter in (turn.casualties, turn.shopping, turn.sentences, turn.executed):
        by_fighter.pop(player, None)
    for band in state.bands.values():
        freed = [member for member in band.roster.members if member.captor == player] if band.roster else []
        for member in freed:
            member.captor = ""
        ransoms = [choice for choice in band.choices if choice.kind == "ransom" and band.roster]
        moot = [choice for choice in ransoms if choice.member in [member.key for member in freed]]
        band.choices = [one for one in band.choices if one not in moot and one.details.get("owner") != player]
    for trip in turn.trips.values():
        if trip.bridge and trip.bridge.collector == player:
            trip.bridge = None
    if battle := turn.battle_of(player):
        battle.players.remove(player)
        battle.claims = {
            name: claim for name, claim in battle.claims.items() if player not in (name, claim and claim.winner)
        }
        if not battle.present:
            turn.battles.remove(battle)
        elif not battle.result and len(battle.present) == 1:
            battles.settle(play, battle, Result(kind="walkover", winner=battle.present[0]))
        elif not battle.result and battle.standing_claim and not battle.silent:
            battles.settle(play, battle, battle.standing_claim)
    if turn.offer and turn.offer.player == player:
        offer_hireling(play)
    survey(play)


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
    if lost := _units_lost(state, fresh.book):
        raise Refusal(note("tables_lack_units", units=lost))
    state.rules, state.board, state.mission, state.amendments = (
        fresh.rules,
        fresh.board,
        fresh.mission,
        fresh.amendments,
    )
    if not state.ends_early and state.phase != "finished":
        state.last_turn = fresh.last_turn and max(fresh.last_turn, state.turn.number)
    survey(play)


def _units_lost(state: State, book: Book) -> list[str]:
    proposed = (band.proposal.roster for band in state.bands.values() if band.proposal)
    return [
        member.unit
        for roster in (*proposed, *(band.roster for band in state.bands.values() if band.roster))
        for member in roster.members
        if member.unit not in (book.hirelings if member.hired else book.units[roster.type])
    ]


def _sections_in_use(state: State) -> list[str]:
    """Sealed moves are left out, as naming their sections would reveal them. One that the map breaks lapses."""
    used = {section for band in state.bands.values() for section in (band.camp, *band.footholds)}
    used |= {section for trip in state.turn.trips.values() for section in (trip.origin, *trip.path)}
    return [section for section in state.board.places if section in used]
