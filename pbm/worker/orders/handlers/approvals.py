"""The GM admits or refuses newcomers, and settles held orders."""

from pbm.engine.notes import note
from pbm.engine.orders import order
from pbm.engine.protocol import GM, Join, Orders, Refusal
from pbm.store.models import Held, Seat
from pbm.worker.campaign.receipt import Answer
from pbm.worker.orders import held_orders
from pbm.worker.orders.grouping import thawed
from pbm.worker.orders.handlers.on_behalf import as_player
from pbm.worker.orders.handlers.seats import part_with, welcome
from pbm.worker.orders.request import Act
from pbm.worker.runtime.shared_words import is_the_games


def decide(act: Act) -> None:
    """APPROVE and REFUSE: a newcomer, else the game's own question about that player, else a held order."""
    referee, named = act.referee, act.values[0]
    if applicant := referee.seat_of(named, "applicant"):
        _decide_on_newcomer(act, applicant)
    elif _game_asks_about(act, named):
        act.needs_no_stake(named)
        act.play(Orders(GM, act.orders))
    else:
        seats = [seat for seat in referee.seats if seat.player]
        found = [held for seat in seats for held in held_orders.open_for(seat) if named in (seat.player, str(held.id))]
        if not found:
            raise Refusal(note("nothing_to_approve", name=named))
        if len(found) > 1:
            choices = [(order(act.order.word, held.id),) for held in found]
            raise Refusal(note("approve_which"), choices=choices, kind="ambiguous")
        _decide_on_held(act, found[0])


def _game_asks_about(act: Act, player: str) -> bool:
    asks = any(player in wait.concerns and not wait.deadline for wait in act.referee.waits)
    if not asks or not is_the_games(act.referee.game, act.order.word, gm=True):
        return False
    return not isinstance(act.referee.rehearse(act.referee.state, Orders(GM, act.orders)), Refusal)


def _decide_on_newcomer(act: Act, seat: Seat) -> None:
    referee, name = act.referee, seat.player or ""
    if act.order.word == "REFUSE":
        part_with(act, seat, note("application_refused"))
        act.say(note("newcomer_refused", name=name))
        return
    act.play(Join(name))
    seat.status = "active"
    groups, seat.application = thawed(seat.application), []
    seat.save()
    receipt = welcome(referee, seat, note("application_approved", name=name))
    # The game's own welcome asks for what is missing, and was written before these orders.
    if groups:
        referee.reports = [report for report in referee.reports if report.to != name]
    receipt.wants_position = not any(report.to == name for report in referee.reports)
    for group in groups:
        if refusal := act.obey(as_player(act, seat, receipt, group)):
            receipt.fail(refusal, group.orders)
    if _game_asks_about(act, name):
        act.play(Orders(GM, act.orders))
    referee.tell(note("player_joined", player=name), *(other.player for other in referee.seats if other is not seat))


def _decide_on_held(act: Act, held: Held) -> None:
    referee = act.referee
    seat = referee.seat(held.seat_id)
    if act.order.word == "REFUSE":
        held.status = "cancelled"
        held.save()
        orders = [one for group in thawed(held.orders) for one in group.orders]
        referee.tell(note("held_refused", orders=orders), seat.player)
        act.say(note("held_refused_for", player=seat.player))
        return
    receipt = Answer()
    held_orders.release(as_player(act, seat, receipt), held)
    mail = referee.write_to(seat)
    mail.said += receipt.said
    mail.failures += receipt.failures
    referee.tell(note("held_approved"), seat.player)
    act.say(note("held_failed_for" if receipt.failures else "held_approved_for", player=seat.player))
