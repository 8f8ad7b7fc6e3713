"""Players who come and go."""

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId, Refusal
from pbm.engine.setup import Row
from pbm.games.mordheim.campaign.battle import Result
from pbm.games.territories import files
from pbm.games.territories.rules import results
from pbm.games.territories.state import Play, TerritoryBattle
from pbm.games.territories.views import mails


def join(play: Play, player: PlayerId) -> None:
    if play.state.phase == "finished" or player in play.state.bands:
        raise Refusal(note("already_playing", player=player) if player in play.state.bands else note("campaign_over"))
    play.state.keep_seats()
    play.state.bands[player] = files.band_from(Row(0, {}))
    play.reports.append(mails.welcome(play.state, player))


def leave(play: Play, player: PlayerId) -> None:
    """Its fields become nobody's, and a lone opponent wins without a fight. A final result stands."""
    state, now = play.state, play.state.round
    if state.phase == "finished" or player not in state.bands:
        return
    state.keep_seats(leaving=player)
    del state.bands[player]
    state.owners = {field: owner for field, owner in state.owners.items() if owner != player}
    state.runners = {side: runner for side, runner in state.runners.items() if runner != player}
    for table in (now.moves, now.challenges, now.trips, now.retreats, now.casualties, now.queued_totals, now.log):
        table.pop(player, None)
    now.letters.pop(player, None)
    lists = [now.heard, now.sparring, now.totals_due, now.sequenced, now.unreported]
    for names in (*lists, *(names for band in state.bands.values() for names in (band.friends, band.allies))):
        names[:] = [name for name in names if name != player]
    state.release_captives_of(player)
    if battle := now.battle_of(player):
        _leave_battle(play, battle, player)


def _leave_battle(play: Play, battle: TerritoryBattle, player: PlayerId) -> None:
    battle.remove(player)
    battle.fortified = None if battle.fortified == player else battle.fortified
    if not any(side in play.state.bands for side in battle.players) or not battle.present:
        play.state.round.battles.remove(battle)
    elif battle.result and battle.result.winner == player:
        battle.result = Result(kind="tie" if battle.result.was_fought else "annulled")
    elif not battle.result and battle.standing_claim and not battle.silent and len(battle.present) > 1:
        results.RESULT_RULES.set_result(play, battle, battle.standing_claim)
    elif not battle.result:
        results.RESULT_RULES.award_walkover(play, battle)
        results.award_to_allies(play, battle)
