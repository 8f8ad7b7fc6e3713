"""Orders that the GM enters for a player, such as phoned-in ones."""

from collections.abc import Sequence
from dataclasses import replace

from pbm.engine.notes import note
from pbm.engine.parsing.order_text import Group
from pbm.engine.protocol import Refusal
from pbm.store.models import Seat
from pbm.worker.campaign.receipt import Receipt, RefusedLine
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders import held_orders
from pbm.worker.orders.grouping import last_version, read_strictly, readable_groups
from pbm.worker.orders.request import OrderRequest, handles


@handles("FOR")
def enter_for(request: OrderRequest) -> None:
    """The GM is shown what was read, and not the receipt: that could tell of the player's other sealed orders."""
    referee, seat = request.referee, request.named_seat()
    parsed_orders = read_strictly(referee, seat.player, request.values[1])
    if not parsed_orders.has_orders:
        raise Refusal(note("usage_for"))
    receipt = referee.write_to(seat)
    known = len(receipt.failures)
    groups = readable_groups(referee, seat.player, parsed_orders, receipt)
    request.receipt.failures += [replace(failure, choices=()) for failure in receipt.failures[known:]]
    known = len(receipt.failures)
    has_secrets = referee.game.hides_dice or has_sealed_orders(referee, seat)
    stood = enter_groups(request, seat, groups, receipt)
    for failure in receipt.failures[known:]:
        why = note("refused_in_secret", player=seat.player) if has_secrets else failure.why
        request.receipt.failures.append(RefusedLine(failure.line, why))
    if stood:
        request.say(note("entered_for", player=seat.player, orders=[one for group in stood for one in group.orders]))


def has_sealed_orders(referee: Referee, seat: Seat) -> bool:
    return any(wait.sealed and seat.player not in wait.owed_by for wait in referee.waits)


def enter_groups(request: OrderRequest, seat: Seat, groups: Sequence[Group], receipt: Receipt) -> list[Group]:
    """Carries out a player's orders on the GM's word, and returns those that stood."""
    referee, stood = request.referee, []
    for written in groups:
        group, repeated = last_version(referee.game, written)
        if repeated:
            receipt.fail(Refusal(note("held_twice", word=repeated), group.orders[0].line))
        elif refusal := request.execute(as_player(request, seat, receipt, group)):
            receipt.fail(refusal, group.orders)
        else:
            held_orders.cancel_older(referee, seat, group, referee.club.now)
            stood.append(group)
    referee.tell(note("entered_by_gm"), seat.player)
    return stood


def as_player(request: OrderRequest, seat: Seat, receipt: Receipt, group: Group | None = None) -> OrderRequest:
    return replace(
        request, seat=seat, receipt=receipt, orders=group.orders if group else (), confirmed=True, by_gm=True
    )
