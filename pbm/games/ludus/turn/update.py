"""The end of a turn: the last payments in their order, then the Update."""

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId
from pbm.games.ludus.city import camps, executions
from pbm.games.ludus.city.control import assign_control, controlled_by
from pbm.games.ludus.city.events import resolve_offer
from pbm.games.ludus.figures import figures_of
from pbm.games.ludus.state import Play, Toll
from pbm.games.mordheim.campaign.battle import Battle


def close_turn(play: Play) -> None:
    state = play.state
    for battle in state.turn.battles:
        for player in battle.players:
            play.log(
                player, note("log_battle_result", place=battle.place, result=battle.result and battle.result.as_note())
            )
    _refund_annulled(play)
    _pay_prizes(play)
    _pay_bridge(play)
    for player, band in state.playing.items():
        band.grounded, band.perk = "", ""
        camps.collect_fee(play, player)
        camps.roll_base_effect(play, player)
    resolve_offer(play)
    for player, band in state.playing.items():
        _change_footholds(play, player)
        executions.grant_footholds(play, player)
        band.repay_debt()
        band.turns_in_debt = band.turns_in_debt + 1 if band.debt else 0
    _update_control(play)


def freeze_ratings_and_control(play: Play) -> None:
    play.state.recount()
    for band in play.state.bands.values():
        band.frozen_rating = band.rating
    play.state.lots = {}
    assign_control(play)


def _refund_annulled(play: Play) -> None:
    state = play.state
    refunds: list[tuple[PlayerId, Toll]] = []
    for battle in state.turn.battles:
        for player in battle.present if battle.result and battle.result.kind == "annulled" else ():
            state.turn.trips[player].bridge = None
            refunds += [(player, toll) for toll in state.turn.trips[player].tolls]
    for player, toll in refunds:
        state.bands[player].receive(toll.amount, note("ledger_toll_refund", place=toll.place))
    for _, toll in refunds:
        if collector := state.bands.get(toll.collector):
            collector.forfeit(toll.amount, note("ledger_toll_refund", place=toll.place))


def _pay_prizes(play: Play) -> None:
    state, prize = play.state, figures_of(play.state).winner_prize
    for battle in state.turn.battles if prize else ():
        if battle.result and battle.result.was_fought and battle.result.winner in state.bands:
            state.bands[battle.result.winner].receive(prize, note("ledger_prize", place=battle.place))


def _pay_bridge(play: Play) -> None:
    """A warband pays what it has, and no debt: it could not know the sum."""
    state = play.state
    for player, trip in state.turn.trips.items():
        if toll := trip.bridge:
            paid = state.reserve_of(player)
            state.bands[player].enter(-paid, note("ledger_toll_paid", place=toll.place, player=toll.collector))
            trip.bridge = None
            state.bands[toll.collector].receive(paid, note("ledger_toll_received", place=toll.place, player=player))


def footholds_won(battle: Battle, player: PlayerId) -> int:
    winner = battle.default_result.winner
    return -1 if player in battle.absent or winner not in (None, player) else int(winner == player)


def _change_footholds(play: Play, player: PlayerId) -> None:
    turn, band = play.state.turn, play.state.bands[player]
    place = turn.trips[player].destination
    change = int(turn.trips[player].action == "control")
    if (battle := turn.battle_of(player)) and (result := battle.result):
        change = footholds_won(battle, player)
        if result.was_fought and player in battle.present:
            band.tokens = []
    before = band.footholds.get(place, 0)
    if max(0, before + change) != before:
        band.set_footholds(place, before + change)
        play.log(player, note("log_footholds", place=place, before=before, after=before + change))


def _update_control(play: Play) -> None:
    state = play.state
    before = {player: controlled_by(state, player) for player in state.bands}
    freeze_ratings_and_control(play)
    for player, held in before.items():
        now = controlled_by(state, player)
        if gained := [section for section in now if section not in held]:
            play.log(player, note("log_control_gained", places=gained))
        if lost := [section for section in held if section not in now]:
            play.log(player, note("log_control_lost", places=lost))
