"""The orders of a warband with a roster: shopping, which runs now or waits for a market, and answers to choices."""

from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.engine.orders import Order, order
from pbm.engine.protocol import Option, PlayerId, Refusal
from pbm.games.ludus.city.modifiers import CAMP_MARKET, context_for, preview_context
from pbm.games.ludus.state import Move, Play, State
from pbm.games.ludus.turn import post_battle
from pbm.games.mordheim.campaign import battle_report, legal_orders, shopping_queue
from pbm.games.mordheim.orders import choices, shopping


def _goes_to_market(move: Move | None) -> bool:
    return move is not None and (move.action == "trade" or CAMP_MARKET in move.visits)


def _market_is_ahead(state: State, player: PlayerId) -> bool:
    if state.phase == "move":
        return _goes_to_market(state.turn.moves.get(player))
    exploring = state.bands[player].market and state.bands[player].is_exploring
    return bool(exploring or post_battle.battle_ahead(state, player))


def take_shopping(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state, turn, band = play.state, play.state.turn, play.state.bands[player]
    lines = [one for one in orders if one.word != "DONE"]
    if lines and not band.roster:
        raise Refusal(note("roster_is_on_paper"), lines[0].line)
    ordered = turn.shopped.setdefault(f"{state.phase}/{player}", [])
    other_phases = (phase for phase in ("move", "resolution") if phase != state.phase)
    earlier = [line for phase in other_phases for line in turn.shopped.get(f"{phase}/{player}", ())]
    queued = shopping_queue.record_lines(lines, turn.shopping.get(player, []), ordered, play.confirmed, earlier)
    shopping_queue.check_length(queued, orders)
    is_done = len(lines) < len(orders)
    if _market_is_ahead(state, player):
        shopping.check_names(context_for(play, player), [*queued, *lines])
        turn.shopping[player] = [*queued, *orders]
        listed = [one for one in turn.shopping[player] if one.word != "DONE"]
        play.answer.append(note("shopping_queued" if listed else "no_shopping_queued", orders=listed))
        if is_done:
            choices.take_defaults(context_for(play, player, answering=True), only_shown=True)
        return
    context = context_for(play, player, answering=True)
    shopping.dry_run(context, lines)
    stood = shopping_queue.shop(play, context, lines)
    if lines:
        play.answer.append(note("purse_holds", gold=band.gold))
    if is_done and stood:
        _finish(play, player, quietly=bool(lines))


def _finish(play: Play, player: PlayerId, quietly: bool = False) -> None:
    band, pending = play.state.bands[player], play.state.turn.dealings.get(player)
    if not (quietly or band.choices or (pending and band.roster)):
        raise Refusal(note("totals_wanted" if pending else "nothing_to_finish"))
    choices.take_defaults(context_for(play, player, answering=True), only_shown=True)
    if pending and band.roster:
        pending.done = True
        play.answer.append(note("market_left"))


def follow_move(play: Play, player: PlayerId) -> None:
    """Shopping that came with a move goes with it."""
    turn = play.state.turn
    if player in turn.shopping and not _goes_to_market(turn.moves.get(player)):
        del turn.shopping[player]
        turn.shopped.pop(f"move/{player}", None)
        play.answer.append(note("shopping_dropped"))


def take_totals(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    """Totals are worked out here. What is left of these words is loot, and "nothing to report"."""
    for given in orders:
        if given.word == "UNCHANGED" and not post_battle.battle_ahead(play.state, player):
            _finish(play, player)
            continue
        battle_report.take_total_as_report(play, player, given)
        if given.values:
            kind = "loot_gold_noted" if given.word == "GOLD" else "loot_shards_noted"
            play.answer.append(note(kind, n=int(given.values[0])))
    if any(given.word == "UNCHANGED" for given in orders):
        battle_report.echo_casualties(play, player)


def take_choices(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    shopping_queue.take_choices(context_for(play, player, answering=True), orders)


def options(state: State, player: PlayerId) -> list[Option]:
    can_shop = bool(state.bands[player].market) and not _market_is_ahead(state, player)
    found = legal_orders.options(
        preview_context(state, player), bool(post_battle.battle_ahead(state, player)), can_shop
    )
    return [*found, (order("DONE"),)] if can_shop and player in state.turn.dealings else found
