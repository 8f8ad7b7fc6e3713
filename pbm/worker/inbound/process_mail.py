"""One game mail, from its orders to its receipt."""

from datetime import datetime

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, order
from pbm.engine.parsing.order_text import Group
from pbm.engine.protocol import Proceed, Refusal
from pbm.worker.campaign.receipt import Receipt, RefusedLine, Reply
from pbm.worker.campaign.referee import Referee
from pbm.worker.inbound.extract_orders import ExtractedOrders
from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.inbound.order_rules import LATE, OrderMail, confirms_held, fired_rules
from pbm.worker.inbound.stale_answers import is_stale
from pbm.worker.orders import held_orders
from pbm.worker.orders.execute import execute_orders
from pbm.worker.orders.grouping import groups_from_json, last_version
from pbm.worker.orders.handlers.messages import LONGEST_MESSAGE
from pbm.worker.outbound.queue_mail import queue_pending_mail
from pbm.worker.runtime import incidents, subjects
from pbm.worker.runtime.shared_words import QUESTIONS


def process_mail(referee: Referee, inbound: InboundMail, extracted: ExtractedOrders, arrived: datetime) -> None:
    mail, receipt = OrderMail(referee, inbound, extracted, arrived), Receipt()
    seat = mail.seat
    address = inbound.registered_address(seat)
    # Never to an address that is not the seat's own: the receipt holds the code.
    referee.replies[seat.id] = Reply(seat, receipt, address or seat.addresses[0], inbound.parsed.message_id)
    if not mail.is_doubtful:
        incidents.clear(incidents.unreachable_key(address))
    if inbound.refusal:
        receipt.failures.append(RefusedLine("", inbound.refusal))
    elif extracted.parsed_orders.has_orders:
        _take_orders(mail, receipt)
    elif extracted.only_thanks or not _take_message(mail, receipt):
        del referee.replies[seat.id]
    queue_pending_mail(referee)


def confirms_held_order(mail: InboundMail, extracted: ExtractedOrders) -> bool:
    """Whether this mail confirms a held order, and so may be read while a deadline waits for that."""
    tag = subjects.parse_tag(mail.parsed.subject, extracted.seat.code)
    return any(confirms_held(one, tag) for one in extracted.parsed_orders.orders)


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


def _as_meant(mail: OrderMail, written: Group) -> Group:
    """Its last version. In reply to a question, a bare CANCEL is about that held order."""
    group, _ = last_version(mail.referee.game, written)
    first, asked = group.orders[0], mail.timing.tag.held
    if first.word == "CANCEL" and asked and not first.values:
        group.orders = [first.model_copy(update={"values": (str(asked),)})]
    return group


def _hold(mail: OrderMail, groups: list[Group], reasons: list[Note], late: Note | None, receipt: Receipt) -> None:
    if late and late is mail.timing.late:
        reasons = [*reasons, note("late_counts_from_now")]
    is_held = held_orders.hold(mail.referee, mail.seat, groups, reasons, mail.timing.arrived, receipt, on_time=not late)
    if late and not is_held:
        receipt.failures.insert(0, RefusedLine("", late))


def _confirm(mail: OrderMail, given: Order, receipt: Receipt) -> Refusal | None:
    referee, seat = mail.referee, mail.seat
    if mail.is_doubtful:
        return Refusal(note("confirm_by_reply"), given.line)
    numbered = given.model_copy(update={"values": given.values or (str(mail.timing.tag.held),)})
    # The question may have changed once more while the order was held.
    named = [held for held in held_orders.open_for(seat) if held.id == int(numbered.values[0])]
    groups = (group for held in named for group in groups_from_json(held.orders))
    if any(is_stale(referee, seat, group, mail.timing.answered_mail) for group in groups):
        return Refusal(note("held_new_question"), given.line, [(order("CONFIRM", *numbered.values),)])
    return execute_orders(referee, seat, [numbered], receipt)


def _try(mail: OrderMail, group: Group, receipt: Receipt) -> list[Note]:
    """Carries out a group. Returns the reason to ask first, if that turns out to be needed."""
    refusal = execute_orders(mail.referee, mail.seat, group.orders, receipt)
    if refusal and refusal.kind == "doubtful":
        return [refusal.why]
    if refusal:
        receipt.fail(refusal, group.orders)
    elif group.orders[0].word not in QUESTIONS:
        held_orders.cancel_older(mail.referee, mail.seat, group, mail.timing.arrived)
        mail.seat.ordered_at = mail.timing.arrived
        mail.seat.save()
    return []


def _take_message(mail: OrderMail, receipt: Receipt) -> bool:
    """A mail with no orders goes to the GM. Returns whether its sender needs a receipt."""
    referee, seat, inbound, problems = mail.referee, mail.seat, mail.inbound, mail.extracted.parsed_orders.problems
    # A line that is nearly an order may be a sealed move, which is not for the GM's eyes.
    nearly_orders = {problem.line for problem in problems if problem.words or problem.only_names}
    lines = [line.strip() for line in mail.extracted.text.splitlines()]
    text = " ".join(line for line in lines if line and line not in nearly_orders)
    if text and seat.player and inbound.extractions[0].seat.id == seat.id:
        said = subjects.without_codes(text)[:LONGEST_MESSAGE]
        what = note("message_from_player", player=seat.player, address=inbound.parsed.sender, text=said)
        incidents.tell_gms(referee.club, referee.campaign, note("subject_message", player=seat.player), what)
        receipt.said.append(note("message_passed_on"))
    owes = any(seat.player in wait.owed_by for wait in referee.waits)
    waiting = held_orders.confirmations(referee, seat)
    if waiting:
        receipt.failures.append(RefusedLine("", note("still_held"), waiting))
    if not (owes or waiting or nearly_orders or seat.player is None) or not inbound.registered_address(seat):
        return False
    receipt.failures.append(RefusedLine("", note("no_orders_found")))
    receipt.ignored = problems
    receipt.wants_help = True
    return True
