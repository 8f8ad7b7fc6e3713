"""What happens when the moves lock: the event, tolls, battles, and the actions of those who met nobody."""

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId
from pbm.games.ludus.city import camps, routes
from pbm.games.ludus.city.control import controlled_by
from pbm.games.ludus.city.events import roll_event
from pbm.games.ludus.city.modifiers import context_for, modifiers_for
from pbm.games.ludus.city.moves import move_fault
from pbm.games.ludus.figures import figures_of
from pbm.games.ludus.state import Move, PendingTrade, Play, Toll, Trip
from pbm.games.ludus.turn import post_battle
from pbm.games.ludus.turn.battles import declare_battles
from pbm.games.mordheim.post_battle.exploration import explore, location_found, shards_found


def lock_moves(play: Play) -> None:
    state = play.state
    turn = state.turn
    post_battle.take_all_defaults(play, only_shown=True)
    state.phase = "resolution"
    roll_event(play)
    # Every trip is walked before any toll is paid, so that a toll received cannot fund a toll owed.
    turn.trips = {player: _walk(play, player) for player in state.playing}
    tolls = [(player, toll) for player, trip in turn.trips.items() for toll in trip.tolls]
    for player, toll in tolls:
        state.bands[player].enter(-toll.amount, note("ledger_toll_paid", place=toll.place, player=toll.collector))
    for player, toll in tolls:
        state.bands[toll.collector].receive(toll.amount, note("ledger_toll_received", place=toll.place, player=player))
    declare_battles(play)
    for player, trip in turn.trips.items():
        if trip.action in _ACTIONS and not turn.battle_of(player):
            _ACTIONS[trip.action](play, player)


def _walk(play: Play, player: PlayerId) -> Trip:
    state, band = play.state, play.state.bands[player]
    move = state.turn.moves.get(player)
    if move is None:
        play.log(player, note("log_skips" if band.grounded == "evicted" else "log_silent"))
        return Trip(origin=band.camp, silent=band.grounded != "evicted")
    # A correction by the GM may have closed the way since the move was accepted.
    if fault := move_fault(state, player, move):
        play.log(player, note("log_move_lapsed", why=fault.why))
        return Trip(origin=band.camp)
    path = routes.affordable_part(state, player, move.path)
    halted = path != move.path
    play.log(player, note("log_moves", path=[band.camp, *path]) if path else note("log_stays"))
    if halted:
        keeps_action = move.action in routes.legal_actions(state, player, path[-1])
        move = Move(path=path, action=move.action if keeps_action else "")
        play.log(player, note("log_halted" if keeps_action else "log_halted_idle", place=path[-1]))
    trip = Trip(**move.model_dump(), origin=band.camp, halted=halted, tolls=routes.gate_tolls(state, player, path))
    if bridge := routes.toll_bridge(state, player, path):
        amount = play.dice.total(f"bridge/{player}/1", figures_of(play.state).sections[bridge].toll_dice)
        trip.bridge = Toll(place=bridge, collector=state.collectors[bridge], amount=amount)
        play.log(player, note("log_bridge", **trip.bridge.model_dump()))
    return trip


def _trade(play: Play, player: PlayerId) -> None:
    if play.state.bands[player].roster:
        camps.open_market(play, player, "trade", note("after_trade"))
        return
    spent = camps.spend_tokens(play.state.bands[player], camps.SEARCH_TOKENS)
    play.log(player, note("log_trade", effects=[note("effect_trade"), *spent]))
    play.state.turn.dealings[player] = PendingTrade(why=note("after_trade"))


def _explore(play: Play, player: PlayerId) -> None:
    band = play.state.bands[player]
    if not band.roster:
        _explore_on_paper(play, player)
        return
    heroes = [hero for hero in band.roster.heroes if hero.is_fit]
    explore(context_for(play, player, "explore"), heroes)
    if f"exploration/{player}" in band.rolls:
        camps.spend_tokens(band, camps.EXPLORATION_TOKENS)


def _explore_on_paper(play: Play, player: PlayerId) -> None:
    state = play.state
    band, modifiers = state.bands[player], modifiers_for(state, player)
    count = ((band.heroes or 0) + modifiers.extra_dice) // 2
    if not count:
        play.log(player, note("log_explore_no_dice"))
        return
    faces = play.dice.faces(f"exploration/{player}/1", count)
    shards = shards_found(state.rulebook.tables, faces) + modifiers.extra_shards
    band.shards += shards
    play.log(player, note("log_explored", faces=faces, shards=shards))
    choices = camps.spend_tokens(band, camps.EXPLORATION_TOKENS)
    choices += [
        figures_of(play.state).section_rule(key)
        for key in controlled_by(state, player)
        if figures_of(play.state).sections[key].modifiers.die_changes
    ]
    if location := location_found(faces):
        play.log(player, note("log_location", location=location))
    if choices:
        play.log(player, note("log_explore_choices", effects=choices))
    if location or choices:
        state.turn.dealings[player] = PendingTrade(why=note("after_exploring"))


# Control is not here: footholds change in the Update.
_ACTIONS = {"trade": _trade, "explore": _explore, "camp": camps.camp_action}
