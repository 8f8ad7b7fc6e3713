"""Players who come and go, orders taken back, and files that are read again."""

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId, Refusal
from pbm.engine.setup import Row, Setup
from pbm.games.mordheim.battle import Result
from pbm.games.territories import files, reports, results
from pbm.games.territories.state import ANY, Clash, Play


def join(play: Play, player: PlayerId) -> None:
    if play.state.phase == "finished" or player in play.state.bands:
        raise Refusal(note("already_playing", player=player) if player in play.state.bands else note("campaign_over"))
    play.state.bands[player] = files.band_from(Row(0, {}))
    play.reports.append(reports.welcome(play.state, player))


def leave(play: Play, player: PlayerId) -> None:
    """Its fields become nobody's, and a lone opponent wins without a fight. A final result stands."""
    state, now = play.state, play.state.round
    if state.phase == "finished" or state.bands.pop(player, None) is None:
        return
    state.owners = {field: owner for field, owner in state.owners.items() if owner != player}
    state.runners = {side: runner for side, runner in state.runners.items() if runner != player}
    for table in (now.moves, now.challenges, now.trips, now.retreats, now.casualties, now.queued_totals, now.log):
        table.pop(player, None)
    lists = [now.heard, now.sparring, now.totals_due, now.sequenced, now.unreported]
    for names in (*lists, *(names for band in state.bands.values() for names in (band.friends, band.allies))):
        names[:] = [name for name in names if name != player]
    state.release_captives_of(player)
    if battle := now.battle_of(player):
        _leave_battle(play, battle, player)


def _leave_battle(play: Play, battle: Clash, player: PlayerId) -> None:
    battle.remove(player)
    battle.fortified = None if battle.fortified == player else battle.fortified
    if not any(side in play.state.bands for side in battle.players) or not battle.present:
        play.state.round.battles.remove(battle)
    elif battle.result and battle.result.winner == player:
        battle.result = Result(kind="tie" if battle.result.was_fought else "annulled")
    elif not battle.result and battle.standing_claim and not battle.silent and len(battle.present) > 1:
        results.UMPIRE.settle(play, battle, battle.standing_claim)
    elif not battle.result:
        results.UMPIRE.settle_if_unopposed(play, battle)
        results.settle_if_only_allies_are_left(play, battle)


def withdraw(play: Play, player: PlayerId) -> None:
    state, now = play.state, play.state.round
    if not (band := state.players.get(player)):
        raise Refusal(note("not_playing", player=player))
    if state.phase == "move" and player in now.heard:
        now.heard.remove(player)
        now.moves.pop(player, None)
        band.defence = None
        play.answer.append(note("move_withdrawn", turn=now.number))
    elif state.phase == "defence" and band.defence is not None:
        band.defence = None
        play.answer.append(note("defence_withdrawn"))
    if player in now.challenges and not now.battle_of(player):
        del now.challenges[player]
        play.answer.append(note("challenge_withdrawn"))
    for ally in (ally for ally in band.allies if ally not in band.friends):
        band.friends.append(ally)
        play.answer.append(note("secret", what=note("alliance_kept", player=ally)))
    if band.basket:
        band.basket = []
        now.purchases.pop(f"{state.phase}/{player}", None)
        play.answer.append(note("shopping_dropped"))
    if not play.answer:
        raise Refusal(note("no_move_to_withdraw"))


def reload(play: Play, setup: Setup) -> None:
    """Sealed orders are not counted as using a field, as naming it would reveal them. One that breaks lapses."""
    state, fresh = play.state, files.settings_from(setup)
    used = {*state.owners, *(battle.place for battle in state.round.battles)}
    used |= {band.field or band.start for band in state.bands.values()}
    used |= {field for trip in state.round.trips.values() for field in (trip.origin, trip.arrival) if field}
    if lacking := [field for field in state.land.fields if field in used and field not in fresh.land.board]:
        raise Refusal(note("map_lacks_sections", places=lacking))
    state.check_units_survive(
        fresh.book, (band.application.roster for band in state.bands.values() if band.application)
    )
    state.rules, state.land, state.amendments = fresh.rules, fresh.land, fresh.amendments
    state.guard_posts = [field for field in state.guard_posts if field in state.land.board]
    for band in state.bands.values():
        if band.defence:
            band.defence = [field for field in band.defence if field == ANY or field in state.land.board]
    if not state.ends_early and state.phase != "finished":
        state.last_round = max(fresh.last_round, state.round.number) if fresh.last_round else None
