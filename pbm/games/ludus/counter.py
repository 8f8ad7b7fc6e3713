"""The orders of a warband with a roster: shopping, which runs now or waits for a market, and answers to choices."""

from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.engine.orders import Order, order
from pbm.engine.protocol import Option, PlayerId, Refusal
from pbm.games.ludus import sequence
from pbm.games.ludus.keeping import CAMP_MARKET, desk_for, reading_desk
from pbm.games.ludus.state import Move, Play, State
from pbm.games.mordheim import bot, choices, shopping
from pbm.games.mordheim.aftermath import Casualties
from pbm.games.mordheim.goods import GOLD, SHARDS

_MOST_LINES = 60


def _goes_to_market(move: Move | None) -> bool:
    return move is not None and (move.action == "trade" or CAMP_MARKET in move.visits)


def _market_is_ahead(state: State, player: PlayerId) -> bool:
    if state.phase == "move":
        return _goes_to_market(state.turn.moves.get(player))
    exploring = state.bands[player].market and sequence.is_exploring(state, player)
    return bool(exploring or sequence.battle_ahead(state, player))


def take_shopping(play: Play, player: PlayerId, orders: Sequence[Order], confirmed: bool) -> None:
    state, turn, band = play.state, play.state.turn, play.state.bands[player]
    lines = [one for one in orders if one.word != "DONE"]
    if lines and not band.roster:
        raise Refusal(note("roster_is_on_paper"), lines[0].line)
    earlier = turn.shopped.setdefault(f"{state.phase}/{player}", [])
    queued = turn.shopping.get(player, [])
    waiting = {shopping.gist(str(one)) for one in queued if one.word != "DONE"}
    if waiting and waiting < {shopping.gist(str(one)) for one in lines}:
        # The same list with more on it takes the place of the one that waits, as a move does.
        earlier[:], queued = [line for line in earlier if shopping.gist(line) not in waiting], []
    this_turn = (line for phase in ("move", "resolution") for line in turn.shopped.get(f"{phase}/{player}", ()))
    ordered = {shopping.gist(line) for line in (*this_turn, *earlier, *map(str, queued))}
    repeats = (one for one in lines if one.word != "GIVE" and shopping.gist(str(one)) in ordered)
    if not confirmed and (again := next(repeats, None)):
        raise Refusal(note("bought_before", order=again), again.line, kind="doubtful")
    earlier += map(str, lines)
    if len(queued) + len(orders) > _MOST_LINES:
        raise Refusal(note("too_many_lines", most=_MOST_LINES))
    is_done = len(lines) < len(orders)
    if _market_is_ahead(state, player):
        shopping.proofread(desk_for(play, player), [*queued, *lines])
        turn.shopping[player] = [*queued, *orders]
        listed = [one for one in turn.shopping[player] if one.word != "DONE"]
        play.answer.append(note("shopping_queued" if listed else "no_shopping_queued", orders=listed))
        if is_done:
            choices.take_defaults(desk_for(play, player, answering=True), only_shown=True)
        return
    desk, asked = desk_for(play, player, answering=True), len(band.requests)
    shopping.rehearse(desk, lines)
    stood = shopping.shop(desk, lines)
    sequence.tell_requests(play, player, asked)
    if lines:
        play.answer.append(note("purse_holds", gold=band.gold))
    if is_done and stood:
        _finish(play, player, quietly=bool(lines))


def _finish(play: Play, player: PlayerId, quietly: bool = False) -> None:
    band, dealing = play.state.bands[player], play.state.turn.dealings.get(player)
    if not (quietly or band.choices or (dealing and band.roster)):
        raise Refusal(note("totals_wanted" if dealing else "nothing_to_finish"))
    choices.take_defaults(desk_for(play, player, answering=True), only_shown=True)
    if dealing and band.roster:
        dealing.done = True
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
    state = play.state
    in_battle = sequence.battle_ahead(state, player)
    for given in orders:
        report = state.turn.casualties.get(player, Casualties())
        is_gain = given.word == "SHARDS" or (given.word == "GOLD" and given.values[0].startswith("+"))
        if in_battle and is_gain and int(given.values[0]) >= 0:
            field = SHARDS if given.word == "SHARDS" else GOLD
            report.loot = report.loot.model_copy(update={field: int(given.values[0])})
            play.answer.append(note(f"loot_{field}_noted", n=int(given.values[0])))
        elif given.word != "UNCHANGED":
            raise Refusal(note("totals_are_kept"), given.line)
        elif in_battle:
            report.filed = True
        else:
            _finish(play, player)
        if in_battle:
            state.turn.casualties[player] = report
    if any(given.word == "UNCHANGED" for given in orders):
        sequence.echo_casualties(play, player)


def take_choices(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    desk = desk_for(play, player, answering=True)
    for given in orders:
        try:
            choices.carry_out(desk, given)
        except Refusal as refusal:
            refusal.line = given.line
            raise


def options(state: State, player: PlayerId) -> list[Option]:
    band, desk = state.bands[player], reading_desk(state, player)
    found: list[Option] = [(answer,) for answer in choices.legal_answers(desk)]
    if sequence.battle_ahead(state, player):
        found.append((bot.nobody_out(),))
    if band.market and not _market_is_ahead(state, player):
        found += [(line,) for line in bot.wares(desk) if bot.is_accepted(desk, [line])]
        found += [(order("DONE"),)] if player in state.turn.dealings else []
    return found
