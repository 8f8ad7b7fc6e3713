"""What somebody may say about their own seat and orders."""

from pbm.club.dates import end_of_day
from pbm.engine.notes import note
from pbm.engine.parsing.order_text import ParsedOrders
from pbm.engine.protocol import GM, Orders, Refusal, Withdraw
from pbm.store.models import Held
from pbm.worker.campaign import deadlines
from pbm.worker.orders import held_orders
from pbm.worker.orders.dates import last_day_away
from pbm.worker.orders.grouping import groups_from_json, groups_in, groups_to_json
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.outbound.players_guide import attach_guide
from pbm.worker.runtime.shared_words import NONE, is_the_games


@handles("JOIN")
def join(request: OrderRequest) -> None:
    request.say(note("already_joined"))


@handles("LANGUAGE")
def language(request: OrderRequest) -> None:
    is_new = request.seat.language != request.values[0]
    request.seat.language = request.values[0]
    request.seat.save()
    request.say(note("language_set", language=request.values[0]))
    if is_new and request.seat.player:
        attach_guide(request.referee, request.receipt)


@handles("CONFIRM")
def confirm(request: OrderRequest) -> None:
    """With no number, the word may be the game's own."""
    seat, referee = request.seat, request.referee
    if request.values and (held := Held.get_or_none(Held.id == int(request.values[0]), Held.seat == seat)):
        held_orders.release(request, held)
        return
    waiting = held_orders.confirmations(referee, seat)
    refusal = Refusal(note("confirm_which" if waiting else "nothing_held"), choices=waiting)
    if request.values or not is_the_games(referee.game, "CONFIRM", gm=seat.player is GM):
        raise refusal
    request.needs_unlocked_orders()
    try:
        request.play(Orders(seat.player, request.orders))
    except Refusal:
        if waiting:
            raise refusal from None
        raise


@handles("CANCEL")
def cancel(request: OrderRequest) -> None:
    """With a number, as in a reply to a question, only that held order."""
    if request.values:
        held = next((one for one in held_orders.open_for(request.seat) if one.id == int(request.values[0])), None)
        if held is None:
            raise Refusal(note("nothing_held"))
        held_orders.close(held, "cancelled")
        request.say(note("held_cancelled"))
        request.receipt.wants_position = not held.is_reading
        return
    request.needs_unlocked_orders()
    if held_orders.cancel_all(request.seat):
        request.say(note("held_cancelled"))
        if isinstance(request.referee.dry_run(request.referee.state, Withdraw(request.player)), Refusal):
            return
    request.play(Withdraw(request.player))


@handles("WAIT")
def wait(request: OrderRequest) -> None:
    if not (stands := deadlines.stop_early_close(request.referee, request.player)):
        raise Refusal(note("nothing_to_wait_for"))
    request.say(stands)


@handles("AWAY")
def away(request: OrderRequest) -> None:
    seat, club = request.seat, request.referee.club
    if request.values == (NONE,):
        seat.away_until = None
        request.say(note("away_ended"))
    else:
        day = last_day_away(request.referee, request.orders[0])
        seat.away_until = end_of_day(day, club.zone)
        request.say(note("away_noted", day=day))
        request.referee.tell(note("player_away", player=request.player, day=day), GM)
    seat.save()


@handles("STANDING")
def standing(request: OrderRequest) -> None:
    seat, referee = request.seat, request.referee
    if is_change := bool(request.values or request.orders[1:]):
        request.needs_unlocked_orders()
        seat.standing = groups_to_json(
            list(groups_in(referee.game, seat.player, ParsedOrders(orders=list(request.orders[1:]))))
        )
        seat.save()
    groups = groups_from_json(seat.standing)
    orders = [one for group in groups for one in group.orders]
    said = [note("standing_set", orders=orders) if orders else note("standing_none")]
    for group in groups:
        step = referee.dry_run(referee.state, Orders(seat.player, group.orders, confirmed=True))
        if isinstance(step, Refusal) and step.kind != "late":
            said.append(note("standing_doubt", why=step.why))
    request.say(*(said if is_change else (note("secret", what=what) for what in said)))
