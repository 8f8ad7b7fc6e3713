"""Orders that wait for their owner's confirmation."""

from collections.abc import Sequence
from datetime import datetime

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.engine.reading import Group
from pbm.store.models import Held, Seat
from pbm.worker.answer import Answer, Question
from pbm.worker.obeying import input_for, obey
from pbm.worker.referee import Referee


def hold(
    referee: Referee, seat: Seat, groups: Sequence[Group], reasons: list[Note], arrived: datetime, answer: Answer
) -> Held | None:
    """Only what would stand is held, so that nobody confirms an order just to see it refused."""
    state, kept = referee.state, []
    for group in groups:
        given = input_for(seat.player, group.orders)
        step = referee.rehearse(state, given) if given else None
        if isinstance(step, Refusal):
            answer.fail(step)
        else:
            state = step.state if step else state
            kept.append(group)
    if not kept:
        return None
    held = Held.create(
        seat=seat,
        turn=referee.campaign.turn,
        step=referee.campaign.step,
        arrived_at=arrived,
        asked_at=referee.club.now,
        on_time=True,
        orders=[{"group": group.name, "orders": group.orders} for group in kept],
    )
    answer.question = Question(held.id, [one for group in kept for one in group.orders], reasons)
    return held


def confirm(referee: Referee, seat: Seat, held_id: int | None, line: str, answer: Answer) -> None:
    held = Held.get_or_none(Held.id == held_id, Held.seat == seat)
    campaign = referee.campaign
    if held is None:
        waiting = [row.id for row in _open(seat) if row.turn == campaign.turn]
        choices = [(Order(word="CONFIRM", values=(str(number),)),) for number in waiting]
        answer.fail(Refusal(note("confirm_which" if waiting else "nothing_held"), line, choices))
    elif held.status != "open":
        answer.fail(Refusal(note(f"held_already_{held.status}"), line))
    elif held.turn != campaign.turn or (seat.player is None and held.step != campaign.step):
        answer.fail(Refusal(note("held_expired", turn=held.turn), line))
    else:
        held.status = "confirmed"
        held.save()
        for group in held.orders:
            orders = [Order.model_validate(one) for one in group["orders"]]
            if refusal := obey(referee, seat.player, orders, answer, confirmed=True):
                answer.fail(refusal)
            else:
                cancel_older(seat, group["group"], held.arrived_at)


def cancel_older(seat: Seat, group: str, than: datetime) -> None:
    """A newer order of the same group takes the place of a held one."""
    for held in _open(seat):
        remaining = [kept for kept in held.orders if kept["group"] != group]
        if held.arrived_at <= than and remaining != held.orders:
            held.orders = remaining
            held.status = "open" if remaining else "cancelled"
            held.save()


def _open(seat: Seat) -> list[Held]:
    return list(Held.select().where(Held.seat == seat, Held.status == "open"))
