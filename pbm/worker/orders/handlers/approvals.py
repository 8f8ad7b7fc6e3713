"""The GM admits or refuses newcomers, and settles held orders."""

from pbm.engine.notes import note
from pbm.engine.orders import order
from pbm.engine.protocol import GM, Join, Orders, Refusal
from pbm.store.models import Held, Seat
from pbm.worker.campaign.receipt import Receipt
from pbm.worker.orders import held_orders
from pbm.worker.orders.grouping import groups_from_json
from pbm.worker.orders.handlers.on_behalf import as_player
from pbm.worker.orders.handlers.seats import close_seat, welcome
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.runtime.shared_words import is_the_games


@handles("APPROVE", "REFUSE")
def decide(request: OrderRequest) -> None:
    """APPROVE and REFUSE: a newcomer, else the game's own question about that player, else a held order."""
    referee, named = request.referee, request.values[0]
    if applicant := referee.seat_of(named, "applicant"):
        _decide_on_newcomer(request, applicant)
    elif _game_asks_about(request, named):
        request.needs_no_stake(named)
        request.play(Orders(GM, request.orders))
    else:
        seats = [seat for seat in referee.seats if seat.player]
        found = [
            held
            for seat in seats
            for held in held_orders.open_for(seat)
            if named in (seat.player, str(held.id)) and not held.is_reading
        ]
        if not found:
            raise Refusal(note("nothing_to_approve", name=named))
        if len(found) > 1:
            choices = [(order(request.order.word, held.id),) for held in found]
            raise Refusal(note("approve_which"), choices=choices, kind="ambiguous")
        _decide_on_held(request, found[0])


def _game_asks_about(request: OrderRequest, player: str) -> bool:
    asks = any(player in wait.concerns and not wait.deadline for wait in request.referee.waits)
    if not asks or not is_the_games(request.referee.game, request.order.word, gm=True):
        return False
    return not isinstance(request.referee.dry_run(request.referee.state, Orders(GM, request.orders)), Refusal)


def _decide_on_newcomer(request: OrderRequest, seat: Seat) -> None:
    referee, name = request.referee, seat.player or ""
    if request.order.word == "REFUSE":
        close_seat(request, seat, note("application_refused"))
        request.say(note("newcomer_refused", name=name))
        return
    request.play(Join(name))
    seat.status = "active"
    groups, seat.application = groups_from_json(seat.application), []
    seat.save()
    receipt = welcome(referee, seat, note("application_approved", name=name))
    # The game's own welcome asks for what is missing, and was written before these orders.
    if groups:
        referee.reports = [report for report in referee.reports if report.to != name]
    receipt.wants_position = not any(report.to == name for report in referee.reports)
    for group in groups:
        if refusal := request.execute(as_player(request, seat, receipt, group)):
            receipt.fail(refusal, group.orders)
    if _game_asks_about(request, name):
        request.play(Orders(GM, request.orders))
    others = (other.player for other in referee.seats if other is not seat)
    referee.tell(note("player_joined", player=name), *others, can_wait=True)


def _decide_on_held(request: OrderRequest, held: Held) -> None:
    referee = request.referee
    seat = referee.seat(held.seat_id)
    if request.order.word == "REFUSE":
        held.status = "cancelled"
        held.save()
        orders = [one for group in groups_from_json(held.orders) for one in group.orders]
        referee.tell(note("held_refused", orders=orders), seat.player)
        request.say(note("held_refused_for", player=seat.player))
        return
    receipt = Receipt()
    held_orders.release(as_player(request, seat, receipt), held)
    mail = referee.write_to(seat)
    mail.said += receipt.said
    mail.failures += receipt.failures
    referee.tell(note("held_approved"), seat.player)
    request.say(note("held_failed_for" if receipt.failures else "held_approved_for", player=seat.player))
