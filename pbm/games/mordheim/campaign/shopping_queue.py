"""A player's shopping lists and choices, and the GM's word on gear that is in no table."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, order
from pbm.engine.protocol import GM, PlayerId, Refusal, Step, Wait
from pbm.games.mordheim.campaign.state import CampaignPlay
from pbm.games.mordheim.market import trading
from pbm.games.mordheim.orders import choices, shopping
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.pending import Request

_MOST_LINES = 60


def announcing_log(play: CampaignPlay[Any], speaker: PlayerId | None) -> Callable[[PlayerId, Note], None]:
    """A context's log that also tells those concerned at once: the `speaker` in the answer, and any other as news."""

    def log(whose: PlayerId, what: Note) -> None:
        play.log(whose, what)
        if whose == speaker:
            play.answer.append(what)
        else:
            play.tell(what, whose)

    return log


def check_length(*lists: Sequence[Order]) -> None:
    if sum(map(len, lists)) > _MOST_LINES:
        raise Refusal(note("too_many_lines", most=_MOST_LINES))


def record_lines(
    lines: Sequence[Order], waiting: list[Order], ordered: list[str], confirmed: bool, earlier: Iterable[str] = ()
) -> list[Order]:
    """Adds the lines to those `ordered` in this phase, and asks about one that is there or `earlier` already.

    Returns what is still waiting: the same list with more on it takes the place of the old, as a move does.
    """
    waiting_words = {shopping.comparable_words(str(one)) for one in waiting if one.word != "DONE"}
    if waiting_words and waiting_words < {shopping.comparable_words(str(one)) for one in lines}:
        ordered[:], waiting = [line for line in ordered if shopping.comparable_words(line) not in waiting_words], []
    known = {shopping.comparable_words(line) for line in (*earlier, *ordered, *map(str, waiting))}
    for given in () if confirmed else lines:
        if given.word != "GIVE" and shopping.comparable_words(str(given)) in known:
            raise Refusal(note("bought_before", order=given), given.line, kind="doubtful")
    ordered += map(str, lines)
    return waiting


def shop(step: Step[Any], context: WarbandContext, lines: Sequence[Order]) -> bool:
    """Tells the GM of any gear that needs a decision. Returns whether every line stood."""
    already_told = len(context.band.requests)
    stood = shopping.shop(context, lines)
    for request in context.band.requests[already_told:]:
        step.tell(note("gear_requested", player=context.player, item=request.item), GM)
    return stood


def take_choices(context: WarbandContext, orders: Sequence[Order]) -> None:
    for given in orders:
        try:
            choices.carry_out(context, given)
        except Refusal as refusal:
            refusal.line = given.line
            raise


def _pricing(player: PlayerId) -> Order:
    """An example of how the GM names a price."""
    return order("SET", player, "price", 20)


def gear_wait(player: PlayerId, request: Request) -> Wait:
    is_priced = request.price is not None
    kind, yes = ("decide_gear", order("APPROVE", player)) if is_priced else ("decide_price", _pricing(player))
    answers = [(yes,), (order("REFUSE", player),)]
    what = note(kind, player=player, item=request.item, amount=request.price, answers=answers)
    return Wait(f"gear/{player}/{request.item}/{request.member}/{request.price}", what, concerns=(player,))


def decide_on_gear(context: WarbandContext, given: Order, named_price: int | None) -> Note:
    """Decides the oldest request. Gear that came with a price is paid for, so another or a refusal undoes that."""
    request, refused = context.band.requests.pop(0), given.word == "REFUSE"
    price = request.price if named_price is None else named_price
    if price is None and not refused:
        raise Refusal(note("price_needed", item=request.item, example=_pricing(context.player)), given.line)
    if request.price is not None and (refused or price != request.price):
        trading.take_back(context, request)
    if price is not None and price != request.price:
        trading.deliver(context, request, price)
    kind = "gear_refused" if refused else "gear_approved"
    return note(kind, player=context.player, item=request.item, amount=price, gold=context.band.gold)
