"""One game mail, from its orders to its receipt."""

from datetime import datetime
from functools import partial

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, order
from pbm.engine.parsing.order_text import Group, ParsedOrders
from pbm.engine.protocol import Proceed, Refusal
from pbm.worker.campaign.receipt import Receipt, RefusedLine, Reply
from pbm.worker.campaign.referee import Referee
from pbm.worker.inbound.chat import take_chat, take_chat_beside_orders
from pbm.worker.inbound.extract_orders import ExtractedOrders
from pbm.worker.inbound.held_answers import asked_ids, ids_in_question
from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.inbound.order_rules import LATE, OrderMail, confirms_held, fired_rules
from pbm.worker.inbound.sentences import read_mail
from pbm.worker.inbound.stale_answers import is_stale
from pbm.worker.orders import held_orders
from pbm.worker.orders.execute import execute_orders
from pbm.worker.orders.grouping import groups_from_json, groups_in, last_version
from pbm.worker.outbound.queue_mail import queue_pending_mail
from pbm.worker.runtime import incidents, subjects
from pbm.worker.runtime.shared_words import only_asks


def process_mail(referee: Referee, inbound: InboundMail, extracted: ExtractedOrders, arrived: datetime) -> None:
    if extracted.from_responder:
        return
    mail, receipt = OrderMail(referee, inbound, extracted, arrived), Receipt()
    seat = mail.seat
    address = inbound.registered_address(seat)
    # Never to an address that is not the seat's own: the receipt holds the code.
    referee.replies[seat.id] = Reply(seat, receipt, address or seat.addresses[0], inbound.parsed.message_id)
    if not mail.is_doubtful:
        incidents.clear(incidents.unreachable_key(address))
    if inbound.refusal:
        receipt.failures.append(RefusedLine("", inbound.refusal))
    elif mail.sentences.orders.has_orders or mail.sentences.readings or mail.sentences.refused:
        _take_orders(mail, receipt)
        _propose(mail, receipt)
        take_chat_beside_orders(mail, receipt)
        _name_what_is_still_held(mail, receipt)
    elif (extracted.only_thanks and not mail.sentences.chat) or not take_chat(mail, receipt):
        del referee.replies[seat.id]
    queue_pending_mail(referee)


def confirms_held_order(inbound: InboundMail, extracted: ExtractedOrders) -> bool:
    """Whether this mail confirms a held order, and so may be read while a deadline waits for that."""
    answered, seat, orders = inbound.answered_mail, extracted.seat, extracted.parsed_orders
    if answered and answered.seat_id == seat.id and asked_ids(answered):
        orders = read_mail(inbound.referee(seat.campaign_id), seat, extracted, answered).orders
    tag = subjects.parse_tag(inbound.parsed.subject, seat.code)
    return any(confirms_held(one, tag) for one in orders.orders)


def _take_orders(mail: OrderMail, receipt: Receipt) -> None:
    for one in mail.confirmations:
        if refusal := _confirm(mail, one, receipt):
            receipt.fail(refusal)
    held: list[Group] = []
    reasons: list[Note] = []
    late = None
    for written in mail.other_groups(receipt):
        fired, group = fired_rules(mail, written), _as_meant(mail, written)
        if refused := [why for rule, why in fired.items() if rule.outcome == "refuse"]:
            receipt.fail(Refusal(refused[0], written.orders[0].line))
        elif doubts := list(fired.values()) or _try(mail, group, receipt):
            held.append(group)
            reasons += [doubt for doubt in doubts if doubt not in reasons]
            late = late or fired.get(LATE)
    if held:
        _hold(mail, held, reasons, late, receipt)
    mail.referee.play(Proceed())


def _name_what_is_still_held(mail: OrderMail, receipt: Receipt) -> None:
    """Whoever replies to a question with other orders may believe that they have answered it."""
    asked = [(order("CONFIRM", key),) for key in ids_in_question(mail.arrival.answered_mail)]
    waiting = held_orders.confirmations(mail.referee, mail.seat) if asked else []
    if left := [one for one in waiting if one in asked and one not in receipt.choices]:
        receipt.remind_of(left)


def _as_meant(mail: OrderMail, written: Group) -> Group:
    """Its last version. In reply to a question, a bare CANCEL is about that held order."""
    group, _ = last_version(mail.referee.game, written)
    first, asked = group.orders[0], mail.arrival.tag.held
    if first.word == "CANCEL" and asked and not first.values:
        group.orders = [first.model_copy(update={"values": (str(asked),)})]
    return group


def _hold(mail: OrderMail, groups: list[Group], reasons: list[Note], late: Note | None, receipt: Receipt) -> None:
    if late and late is mail.arrival.late:
        reasons = [*reasons, note("late_counts_from_now")]
    is_held = held_orders.hold(
        mail.referee, mail.seat, groups, reasons, mail.arrival.arrived, receipt, on_time=not late
    )
    if late and not is_held:
        receipt.failures.insert(0, RefusedLine("", late))


def _confirm(mail: OrderMail, given: Order, receipt: Receipt) -> Refusal | None:
    referee, seat = mail.referee, mail.seat
    if mail.is_doubtful:
        return Refusal(note("confirm_by_reply"), given.line)
    numbered = given.model_copy(update={"values": given.values or (str(mail.arrival.tag.held),)})
    # The question may have changed once more while the order was held.
    named = [held for held in held_orders.open_for(seat) if held.id == int(numbered.values[0])]
    groups = (group for held in named for group in groups_from_json(held.orders))
    if any(is_stale(referee, seat, group, mail.arrival.answered_mail) for group in groups):
        return Refusal(note("held_new_question"), given.line, [(order("CONFIRM", *numbered.values),)])
    return execute_orders(referee, seat, [numbered], receipt)


def _try(mail: OrderMail, group: Group, receipt: Receipt) -> list[Note]:
    """Carries out a group. Returns the reason to ask first, if that turns out to be needed."""
    refusal = execute_orders(mail.referee, mail.seat, group.orders, receipt)
    if refusal and refusal.kind == "doubtful":
        return [refusal.why]
    if refusal:
        receipt.fail(refusal, group.orders)
    elif not only_asks(group.orders[0].word, mail.referee.game):
        held_orders.cancel_older(mail.referee, mail.seat, group, mail.arrival.arrived)
        mail.seat.ordered_at = mail.arrival.arrived
        mail.seat.save()
    return []


def _propose(mail: OrderMail, receipt: Receipt) -> None:
    """Readings are held whatever the rules say, which only add their reasons. They replace those of an earlier mail."""
    referee, seat = mail.referee, mail.seat
    worded = partial(held_orders.in_own_language, referee, seat)
    for reading, refusal in mail.sentences.refused:
        why = note("reading_refused", orders=worded(reading), why=refusal.why)
        receipt.failures.append(RefusedLine("", why, refusal.choices))
    readings = [
        list(groups_in(referee.game, seat.player, ParsedOrders(orders=worded(one)))) for one in mail.sentences.readings
    ]
    for group in readings[0] if readings and not mail.is_doubtful else ():
        held_orders.cancel_older(referee, seat, group, mail.arrival.arrived)
    for groups in () if mail.is_doubtful else readings[1:]:
        held_orders.cancel_same_reading(seat, groups)
    for groups in readings:
        fired = {rule: why for group in groups for rule, why in fired_rules(mail, group).items()}
        if refused := [why for rule, why in fired.items() if rule.outcome == "refuse"]:
            receipt.fail(Refusal(refused[0], groups[0].orders[0].line))
            return
        receipt.proposal_doubts = list(fired.values())
        if names := mail.sentences.unused_names:
            receipt.proposal_doubts.append(note("reading_left_out", names=", ".join(names)))
        held_orders.propose(referee, seat, groups, mail.arrival.arrived, receipt, on_time=LATE not in fired)
