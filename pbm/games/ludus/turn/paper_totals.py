"""When a paper warband's totals are asked for, and when they take effect."""

from collections.abc import Sequence

from pbm.engine.copy_on_write import having
from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId, Refusal, Wait
from pbm.games.ludus.city import camps
from pbm.games.ludus.city.events import pass_offer_on
from pbm.games.ludus.state import PendingTrade, Play, State
from pbm.games.mordheim.campaign import battle_report
from pbm.games.mordheim.warband.totals import Totals, answer_applied, as_orders, read_totals


def take_totals(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state = play.state
    turn, band = state.turn, state.bands[player]
    totals = read_totals(band, orders)
    reserve = state.reserve_of(player)
    if band.gold + totals.changes.get("gold", 0) < reserve:
        raise Refusal(note("bridge_reserved", amount=reserve), next(o.line for o in orders if o.word == "GOLD"))
    if band.first_turn:
        battle_report.query_totals(play, player, totals)
    battle = turn.battle_of(player)
    if battle and not battle.result and player in battle.present and _are_final_totals(orders):
        battle_report.queue_totals(play, player, totals)
        return
    _enter(play, player, totals)
    play.answer.extend(answer_applied(band, totals))
    if totals.hirelings is not None:
        play.answer.append(note("hirelings_stand" if band.hirelings else "hirelings_none", hirelings=band.hirelings))
    if band.debt:
        play.answer.append(note("debt_stands", amount=band.debt))
    if _are_final_totals(orders) and player in turn.dealings:
        close(play, player)
    if band.first_turn and band.gold - reserve < camps.fee_owed(state, band):
        play.answer.append(note("warn_fee", camp=band.camp))


def _are_final_totals(orders: Sequence[Order]) -> bool:
    """Whether these are the totals that follow a battle or a deal. HIRELINGS alone is a statement of fact."""
    return any(one.word != "HIRELINGS" for one in orders)


def open_after_battle(play: Play, player: PlayerId, optional: bool) -> None:
    turn = play.state.turn
    if play.state.bands[player].roster:
        return
    if (queued := turn.queued_totals.pop(player, None)) is not None:
        _enter(play, player, queued)
    elif player not in turn.reported_totals and player not in turn.dealings:
        turn.dealings[player] = PendingTrade(why=note("after_battle"), optional=optional)


def drop(play: Play, player: PlayerId) -> None:
    """No battle was fought, so there is no post-battle sequence."""
    play.state.turn.dealings.pop(player, None)
    battle_report.drop_queued_totals(play, player)


def close(play: Play, player: PlayerId) -> None:
    del play.state.turn.dealings[player]
    logged = len(play.state.turn.log.get(player, []))
    camps.continue_visits(play, player)
    for what in play.state.turn.log.get(player, [])[logged:]:
        play.tell(what, player)


def lapse(play: Play, player: PlayerId) -> None:
    play.state.turn.missed_totals.append(player)
    play.log(player, note("log_no_totals", why=play.state.turn.dealings[player].why))
    close(play, player)


def wait_for(state: State, player: PlayerId) -> Wait:
    turn, band = state.turn, state.bands[player]
    why = turn.dealings[player].why
    what = note("owes_shopping", why=why) if band.roster else note("owes_totals", why=why, now=as_orders(band))
    return Wait(f"totals/{turn.number}/{player}/{len(turn.trips[player].visits)}", what, (player,), "totals")


def block_turn_end(state: State) -> bool:
    """Even optional totals are waited for where they decide the score, or whether a bill can be paid."""
    for player, pending in state.turn.dealings.items():
        if not pending.optional or state.is_last_turn:
            return True
        band, bridge = state.bands[player], state.turn.trips[player].bridge
        if band.gold < camps.fee_owed(state, band) + (bridge.amount if bridge else 0):
            return True
    return False


def keep_deadlines(state: State) -> None:
    """The turn stays open, so those whose totals were optional are now given a deadline, and that is kept."""
    for pending in having(state.turn.dealings, "optional").values():
        pending.optional = False


def _enter(play: Play, player: PlayerId, totals: Totals) -> None:
    state = play.state
    battle_report.enter_totals(play, player, totals)
    if state.phase == "resolution" and (totals.changes or totals.hirelings is None):
        state.turn.reported_totals.append(player)
    pass_offer_on(play)
