"""Carries out orders whose sender is beyond doubt."""

import re
from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import GM, Orders, Refusal
from pbm.store import journal
from pbm.store.models import Seat
from pbm.worker.campaign import meetings
from pbm.worker.campaign.receipt import Receipt
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders.handlers import admit  # Importing the package fills HANDLERS.
from pbm.worker.orders.request import HANDLERS, OrderRequest
from pbm.worker.runtime.shared_words import is_shared, only_asks

# Their other values are addresses or sealed orders, and the list of interventions may be public.
_ONLY_THE_PLAYER_IS_RECORDED = ("ADDRESS", "REPLACE", "FOR", "ADMIT")
_NOT_RECORDED = ("CONFIRM", "LANGUAGE", "TELL")


def execute_orders(
    referee: Referee, seat: Seat, orders: Sequence[Order], receipt: Receipt, confirmed: bool = False
) -> Refusal | None:
    """Carries out one group, or returns why not."""
    return execute(OrderRequest(referee, seat, orders, receipt, execute, confirmed))


def execute(request: OrderRequest) -> Refusal | None:
    referee, first = request.referee, request.order
    turn, told_before = referee.campaign.turn, len(referee.happenings)
    is_gm = request.seat.player is GM
    is_pbms = is_shared(first.word, is_gm, referee.game)
    try:
        if is_pbms:
            HANDLERS[first.word](request)
        else:
            _pass_to_game(request)
    except Refusal as refusal:
        refusal.line = refusal.line or first.line
        if refusal.kind == "late" and not (is_gm or request.by_gm):
            admit.offer_to_gm(request)
        return refusal
    _give_reason(request, told_before)
    request.receipt.slips += [one for one in request.orders if one.guessed]
    if is_gm and not (is_pbms and (only_asks(first.word, referee.game) or first.word in _NOT_RECORDED)):
        values = first.values[:1] if first.word in _ONLY_THE_PLAYER_IS_RECORDED else first.values
        if first.word == "SET" and referee.game.hides_dice:
            # The new value may be a hand of cards.
            values = values[:2]
        what = note("gm_ordered", order=Order(word=first.word, values=values, reason=first.reason))
        journal.record(referee.campaign, min(turn, referee.campaign.turn), referee.club.now, journal.INTERVENTION, what)
    return None


def _pass_to_game(request: OrderRequest) -> None:
    if request.seat.player is not GM:
        request.needs_unlocked_orders()
    elif request.order.word != "SET" and request.values:
        request.needs_no_stake(request.values[0])
    if repeated := _repeated_changes(request):
        request.ask_first(note("change_repeated", orders=repeated))
    if [one.word for one in request.orders] == ["AGREE"] and meetings.was_overtaken(request.referee, request.player):
        request.ask_first(note("agreement_is_to_result"))
    request.play(Orders(request.seat.player, request.orders, request.confirmed, request.by_gm))
    if request.seat.missed_turns:
        request.seat.missed_turns = []
        request.seat.save()


def _repeated_changes(request: OrderRequest) -> list[Order]:
    """Orders such as GOLD +30 that were already given this turn: a mail sent again must not count twice."""
    changes = [one for one in request.orders if any(re.fullmatch(r"[+-]\d+", value) for value in one.values)]
    campaign = request.referee.campaign
    earlier = journal.standing_entries(campaign, campaign.turn, journal.ORDERS) if changes else []
    given = [one for entry in earlier if entry["speaker"] == request.seat.player for one in entry["orders"]]
    return [
        one for one in changes if any((old["word"], tuple(old["values"])) == (one.word, one.values) for old in given)
    ]


def _give_reason(request: OrderRequest, told_before: int) -> None:
    """To everybody who hears what the GM did, unless the game has given it to them."""
    if not (reason := request.order.reason):
        return
    told = request.referee.happenings[told_before:]
    knowing = {one for heard in told if heard.what.values.get("reason") == reason for one in heard.audience}
    audience = dict.fromkeys(one for heard in told for one in heard.audience if one not in knowing)
    request.referee.tell(note("gm_reason", reason=reason), *audience)
