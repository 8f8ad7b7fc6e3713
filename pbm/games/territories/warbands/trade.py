"""Choices and shopping. A round's market stays open until the next moves lock, so no round waits for a shopper."""

from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import Option, PlayerId, Refusal
from pbm.games.mordheim.campaign import legal_orders, shopping_queue
from pbm.games.mordheim.market import recruiting, trading
from pbm.games.mordheim.orders import choices, shopping
from pbm.games.territories.state import Band, Play, State
from pbm.games.territories.warbands.context import context_for, preview_context


def can_shop(band: Band) -> bool:
    return bool(band.market) and not band.is_exploring


def take_choices(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    shopping_queue.take_choices(context_for(play, player, answering=True), orders)


def take_shopping(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state, band = play.state, play.state.bands[player]
    if not band.roster:
        raise Refusal(note("roster_is_on_paper"), orders[0].line)
    lines, context = [one for one in orders if one.word != "DONE"], context_for(play, player, answering=True)
    shopping_queue.check_length(band.basket, lines)
    ordered = state.round.purchases.setdefault(f"{state.phase}/{player}", [])
    band.basket = shopping_queue.record_lines(lines, band.basket, ordered, play.confirmed)
    needs_no_market = not any(map(shopping.needs_market, lines)) and not state.round.battle_of(player)
    if lines and (can_shop(band) or needs_no_market):
        shopping.dry_run(context, lines)
        shopping_queue.shop(play, context, lines)
        play.answer.append(note("purse_holds", gold=band.gold))
    elif lines:
        band.basket += lines
        shopping.check_names(context, band.basket)
        play.answer.append(note("basket_waits", orders=band.basket))
    if len(lines) < len(orders):
        choices.take_defaults(context, only_shown=True)
        play.answer.append(note("market_stays_open"))


def run_queued_shopping(play: Play, aloud: bool = True) -> None:
    for player, band in play.state.playing.items():
        if band.basket and can_shop(band):
            lines, band.basket = band.basket, []
            shopping_queue.shop(
                play, context_for(play, player, as_news=aloud and player not in play.owed_summary), lines
            )


def open_markets(play: Play) -> None:
    """For those who did not fight: the others got theirs with the post-battle sequence."""
    for player, band in play.state.playing.items():
        if band.roster and not band.market:
            trading.open_market(context_for(play, player), [hero for hero in band.roster.heroes if hero.is_fit])
        if band.roster:
            band.roster.pass_a_turn()
    run_queued_shopping(play, aloud=False)
    play.state.recount()


def close_markets(play: Play) -> None:
    """Open choices take their defaults, and hirelings who fought are paid."""
    players = play.state.playing
    _take_every_default(play)
    run_queued_shopping(play, aloud=False)
    _take_every_default(play)
    for player, band in players.items():
        if band.market:
            recruiting.pay_upkeep(context_for(play, player), band.market)
            band.market = None
    play.state.recount()


def _take_every_default(play: Play) -> None:
    if play.state.phase == "move":
        # A question that a default raises stays open, to be asked. Only the campaign's end leaves no time for that.
        for player in play.state.playing:
            choices.take_defaults(context_for(play, player), only_shown=True)
        return
    # One warband's default may put a question to another.
    while asked := [player for player, band in play.state.playing.items() if band.choices]:
        choices.take_defaults(context_for(play, asked[0]))


def options(state: State, player: PlayerId) -> list[Option]:
    band = state.bands[player]
    owes_report = bool(band.roster and state.round.sequence_ahead(player))
    return legal_orders.options(preview_context(state, player), owes_report, can_shop(band))
