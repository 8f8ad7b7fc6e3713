"""Orders that the GM enters for a player, such as phoned-in ones."""

from collections.abc import Sequence
from dataclasses import replace

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.parsing.order_text import Group, ParsedOrders
from pbm.engine.protocol import Orders, Refusal
from pbm.engine.text import folded_words
from pbm.store import journal
from pbm.store.models import Seat
from pbm.worker.campaign.receipt import Receipt, RefusedLine
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders import held_orders
from pbm.worker.orders.grouping import last_version, read_strictly, readable_groups
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.runtime.shared_words import is_shared


@handles("FOR")
def enter_for(request: OrderRequest) -> None:
    """The GM is shown what was read, and not the receipt: that could tell of the player's other sealed orders."""
    referee, seat = request.referee, request.named_seat()
    parsed_orders = read_strictly(referee, seat.player, request.values[1])
    if not parsed_orders.has_orders:
        raise Refusal(note("usage_for"))
    if not request.confirmed and (repeated := _would_count_twice(referee, seat, parsed_orders)):
        request.ask_first(note("change_repeated", orders=repeated))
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


def _would_count_twice(referee: Referee, seat: Seat, parsed_orders: ParsedOrders) -> list[Order]:
    """Lines that the GM has entered this turn, and that add to what stands, as a casualty does and a move does not."""
    entered = {
        (one["word"], folded_words(" ".join(one["values"])))
        for entry in journal.standing_entries(referee.campaign, referee.campaign.turn, journal.ORDERS)
        if entry["speaker"] == seat.player and entry.get("by_gm")
        for one in entry["orders"]
    }
    repeated: list[Order] = []
    for group in readable_groups(referee, seat.player, parsed_orders, Receipt()):
        again = [one for one in group.orders if (one.word, folded_words(" ".join(one.values))) in entered]
        if again and not is_shared(group.orders[0].word, gm=False, game=referee.game):
            given = Orders(seat.player, group.orders, confirmed=True, by_gm=True)
            if not isinstance(once := referee.dry_run(referee.state, given), Refusal):
                twice = referee.dry_run(once.state, given)
                repeated += again if isinstance(twice, Refusal) or twice.state != once.state else []
    return repeated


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
