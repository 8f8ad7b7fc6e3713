"""Choices and shopping. A round's market stays open until the next moves lock, so no round waits for a shopper."""

from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import GM, Option, PlayerId, Refusal
from pbm.games.mordheim import bot, choices, market, recruiting, shopping
from pbm.games.mordheim.desk import Desk
from pbm.games.territories.state import Band, Play, State
from pbm.games.territories.warbands import post_battle
from pbm.games.territories.warbands.keeping import desk_for, recount, trial_desk

_MOST_LINES = 60


def can_shop(band: Band) -> bool:
    """While its exploration dice may still change, a warband does not know what it has to sell."""
    return bool(band.market) and all(choice.kind != "dice" for choice in band.choices)


def take_choices(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    for given in orders:
        try:
            choices.carry_out(desk_for(play, player, aloud=True), given)
        except Refusal as refusal:
            raise Refusal(refusal.why, given.line, refusal.choices, refusal.kind) from None


def take_shopping(play: Play, player: PlayerId, orders: Sequence[Order], confirmed: bool) -> None:
    state, band = play.state, play.state.bands[player]
    if not band.roster:
        raise Refusal(note("roster_is_on_paper"), orders[0].line)
    lines, desk = [one for one in orders if one.word != "DONE"], desk_for(play, player, aloud=True)
    if len(band.basket) + len(lines) > _MOST_LINES:
        raise Refusal(note("too_many_lines", most=_MOST_LINES))
    made = state.round.purchases.setdefault(f"{state.phase}/{player}", [])
    waiting = {shopping.gist(str(line)) for line in band.basket}
    if waiting < {shopping.gist(str(line)) for line in lines}:
        # A waiting list that comes again with more on it is a correction, and no second order.
        band.basket, made[:] = [], [line for line in made if shopping.gist(line) not in waiting]
    known = {shopping.gist(str(line)) for line in (*made, *band.basket)}
    for given in [] if confirmed else lines:
        if given.word != "GIVE" and shopping.gist(str(given)) in known:
            raise Refusal(note("bought_before", order=given), given.line, kind="doubtful")
    made += map(str, lines)
    needs_no_market = all(one.word in ("GIVE", "DISMISS") for one in lines) and not state.round.battle_of(player)
    if lines and (can_shop(band) or needs_no_market):
        shopping.rehearse(desk, lines)
        _shop(play, desk, lines)
        play.answer.append(note("purse_holds", gold=band.gold))
    elif lines:
        band.basket += lines
        shopping.proofread(desk, band.basket)
        play.answer.append(note("basket_waits", orders=band.basket))
    if len(lines) < len(orders):
        choices.take_defaults(desk, only_shown=True)
        play.answer.append(note("market_stays_open"))


def _shop(play: Play, desk: Desk, lines: Sequence[Order]) -> None:
    known = len(desk.band.requests)
    shopping.shop(desk, lines)
    for request in desk.band.requests[known:]:
        play.tell(note("gear_requested", player=desk.player, item=request.item), GM)


def serve_baskets(play: Play, aloud: bool = True) -> None:
    for player, band in play.state.playing.items():
        if band.basket and can_shop(band):
            lines, band.basket = band.basket, []
            _shop(play, desk_for(play, player, aloud and player not in play.debriefed), lines)


def open_markets(play: Play) -> None:
    """For those who did not fight: the others got theirs with the post-battle sequence."""
    for player, band in play.state.playing.items():
        if band.roster and not band.market:
            market.open_market(desk_for(play, player), [hero for hero in band.roster.heroes if hero.is_fit])
        if band.roster:
            band.roster.pass_a_turn()
    serve_baskets(play, aloud=False)
    recount(play.state)


def close_markets(play: Play) -> None:
    """Open choices take their defaults, and hirelings who fought are paid."""
    players = play.state.playing
    _take_every_default(play)
    serve_baskets(play, aloud=False)
    _take_every_default(play)
    for player, band in players.items():
        if band.market:
            recruiting.pay_upkeep(desk_for(play, player), band.market)
            band.market = None
    recount(play.state)


def _take_every_default(play: Play) -> None:
    # One warband's default may put a question to another.
    while asked := [player for player, band in play.state.playing.items() if band.choices]:
        choices.take_defaults(desk_for(play, asked[0]))


def options(state: State, player: PlayerId) -> list[Option]:
    band, desk = state.bands[player], trial_desk(state, player)
    lines = choices.legal_answers(desk)
    if band.roster and post_battle.sequence_ahead(state, player):
        lines.append(bot.nobody_out())
    if can_shop(band):
        lines += [line for line in bot.wares(desk) if bot.is_accepted(desk, [line])]
    return [(line,) for line in lines]
