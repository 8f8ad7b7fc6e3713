"""Orders that wait for their owner's confirmation."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from pbm.club.timing import duration_in
from pbm.engine.notes import Note, not_overtaken, note
from pbm.engine.orders import Order, order
from pbm.engine.parsing.order_text import Group
from pbm.engine.protocol import GM, Option, Orders, Refusal, Step
from pbm.store.models import Held, Seat
from pbm.worker.campaign.receipt import ConfirmationRequest, Proposal, Receipt
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders.effects_in_words import has_rolled, in_words
from pbm.worker.orders.grouping import groups_from_json, groups_to_json
from pbm.worker.orders.request import OrderRequest
from pbm.worker.runtime.shared_words import is_shared


def dry_run(
    referee: Referee, seat: Seat, groups: Sequence[Group], receipt: Receipt
) -> tuple[list[Group], list[Step[Any]]]:
    """The groups that would stand, and the game's steps for them. Those that would not go into the receipt."""
    state, kept, steps = referee.state, [], []
    for group in groups:
        if not is_shared(group.orders[0].word, gm=seat.player is GM, game=referee.game):
            step = referee.dry_run(state, Orders(seat.player, group.orders, confirmed=True))
            if isinstance(step, Refusal):
                receipt.fail(step, group.orders)
                continue
            state = step.state
            steps.append(step)
        kept.append(group)
    return kept, steps


def hold(
    referee: Referee,
    seat: Seat,
    groups: Sequence[Group],
    reasons: list[Note],
    arrived: datetime,
    receipt: Receipt,
    on_time: bool,
) -> bool:
    """Returns whether any would stand. Only those are held: nobody confirms an order just to see it refused."""
    kept, _ = dry_run(referee, seat, groups, receipt)
    if not kept:
        return False
    held = _create(referee, seat, kept, arrived, on_time)
    receipt.question = ConfirmationRequest(held, [one for group in kept for one in group.orders], reasons)
    return True


def propose(
    referee: Referee, seat: Seat, groups: Sequence[Group], arrived: datetime, receipt: Receipt, on_time: bool
) -> None:
    """Holds one reading of a mail's sentences, if it would stand."""
    kept, steps = dry_run(referee, seat, groups, receipt)
    if kept:
        held = _create(referee, seat, kept, arrived, on_time, is_reading=True)
        outcome = not_overtaken([what for step in steps if not has_rolled(step) for what in step.answer])
        for group in kept:
            if is_shared(group.orders[0].word, gm=seat.player is GM, game=referee.game):
                outcome += [what for one in group.orders for what in in_words(referee, one)]
            elif seat.player:
                outcome += referee.game.consequences(referee.state, seat.player, group.orders)
        orders = [one for group in kept for one in group.orders]
        receipt.proposals.append(Proposal(held, orders, outcome))


def in_own_language(referee: Referee, seat: Seat, reading: Sequence[Order]) -> list[Order]:
    """The sentence reader writes free text in English, whatever language it read."""

    def worded(given: Order) -> Order:
        if given.word in ("EXTEND", "AWAY") and len(given.values) == 1:
            with suppress(ValueError):
                text = duration_in(seat.language, given.values[0])
                return given.model_copy(update={"worded": ((seat.language, text),)})
        return referee.game.in_language(referee.state, seat.player, given, seat.language) if seat.player else given

    return [worded(one) for one in reading]


def _create(
    referee: Referee, seat: Seat, groups: Sequence[Group], arrived: datetime, on_time: bool, is_reading: bool = False
) -> int:
    return Held.add(
        seat=seat,
        turn=referee.campaign.turn,
        step=referee.campaign.step,
        arrived_at=arrived,
        asked_at=referee.club.now,
        on_time=on_time,
        orders=groups_to_json(groups),
        is_reading=is_reading,
    )


def close(held: Held, status: str) -> None:
    """The other readings of the same mail go with it."""
    if held.is_reading:
        same_mail = (Held.seat == held.seat_id) & (Held.arrived_at == held.arrived_at) & Held.is_reading
        Held.update(status="cancelled").where(same_mail, Held.status == "open").execute()
    held.status = status
    held.save()


def release(request: OrderRequest, held: Held) -> None:
    """Carries out a held order, as the request's seat and into its receipt."""
    campaign = request.referee.campaign
    if held.status != "open":
        raise Refusal(note(f"held_already_{held.status}"))
    if held.turn != campaign.turn or (request.seat.player is GM and held.step != campaign.step):
        raise Refusal(note("held_expired", turn=held.turn))
    close(held, "confirmed")
    for group in groups_from_json(held.orders):
        if refusal := request.execute(replace(request, orders=group.orders, confirmed=True)):
            request.receipt.fail(refusal, group.orders)
        else:
            cancel_older(request.referee, request.seat, group, held.arrived_at)
    request.seat.ordered_at = max(held.arrived_at, request.seat.ordered_at or held.arrived_at)
    request.seat.save()


def cancel_older(referee: Referee, seat: Seat, newer: Group, than: datetime) -> None:
    """A newer order of the same group takes the place of a held one; for a GM, only if it is about the same player."""

    def matter(group: Group) -> tuple[str, set[str]]:
        names = {other.player for other in referee.every_seat} if seat.player is GM else ()
        return group.name, {value for value in group.orders[0].values[:1] if value in names}

    for held in open_for(seat):
        remaining = groups_to_json([kept for kept in groups_from_json(held.orders) if matter(kept) != matter(newer)])
        if held.arrived_at <= than and len(remaining) < len(held.orders):
            held.orders = remaining
            held.status = "open" if remaining else "cancelled"
            held.save()


def cancel_same_reading(seat: Seat, groups: Sequence[Group]) -> None:
    """A reading that is proposed again takes the place of its earlier self."""

    def lines(reading: Sequence[Group]) -> list[str]:
        return [str(one) for group in reading for one in group.orders]

    for held in open_for(seat):
        if held.is_reading and lines(groups_from_json(held.orders)) == lines(groups):
            held.status = "cancelled"
            held.save()


def cancel_all(seat: Seat) -> bool:
    """Returns whether there was any."""
    return bool(Held.update(status="cancelled").where(Held.seat == seat, Held.status == "open").execute())


def confirmations(referee: Referee, seat: Seat) -> list[Option]:
    """The lines that would confirm each of this turn's held orders."""
    return [(order("CONFIRM", held.id),) for held in open_for(seat) if held.turn == referee.campaign.turn]


def open_for(seat: Seat) -> list[Held]:
    return Held.where("seat_id = ? AND status = 'open' ORDER BY id", seat.id)
