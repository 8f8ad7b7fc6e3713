"""One game mail, from its orders to its receipt."""

from datetime import datetime

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, order
from pbm.engine.parsing.order_text import Group, ParsedOrders
from pbm.engine.protocol import Proceed, Refusal
from pbm.store.models import Seat
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.receipt import Receipt, RefusedLine, Reply
from pbm.worker.campaign.referee import Referee
from pbm.worker.inbound.extract_orders import ExtractedOrders
from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.inbound.lateness import Circumstances, answers_this_phase, circumstances_of, why_late, would_count_twice
from pbm.worker.inbound.stale_answers import is_stale
from pbm.worker.orders import held_orders
from pbm.worker.orders.execute import execute_orders
from pbm.worker.orders.grouping import groups_from_json, keep_last_version, readable_groups
from pbm.worker.orders.handlers.messages import LONGEST_MESSAGE
from pbm.worker.outbound.queue_mail import queue_pending_mail
from pbm.worker.runtime import incidents, subjects
from pbm.worker.runtime.shared_words import QUESTIONS


def process_mail(referee: Referee, mail: InboundMail, extracted: ExtractedOrders, arrived: datetime) -> None:
    seat, parsed = referee.seat(extracted.seat.id), mail.parsed
    circumstances = circumstances_of(referee, mail, extracted, seat, arrived)
    answer = Receipt()
    # Never to an address that is not the seat's own: the answer holds the code.
    referee.replies[seat.id] = Reply(
        seat, answer, mail.registered_address(seat) or seat.addresses[0], parsed.message_id
    )
    if not circumstances.doubts:
        incidents.clear(incidents.unreachable_key(mail.registered_address(seat)))
    if mail.refusal:
        answer.failures.append(RefusedLine("", mail.refusal))
    elif extracted.parsed_orders.has_orders:
        _take_orders(referee, seat, extracted.parsed_orders, circumstances, answer)
    elif extracted.only_thanks or not _take_message(referee, mail, extracted, answer):
        del referee.replies[seat.id]
    queue_pending_mail(referee)


def confirms_held_order(mail: InboundMail, extracted: ExtractedOrders) -> bool:
    """Whether this mail confirms a held order, and so may be read while a deadline waits for that."""
    answered = subjects.parse_tag(mail.parsed.subject, extracted.seat.code)
    return any(_confirms_held(one, answered) for one in extracted.parsed_orders.orders)


def _take_orders(
    referee: Referee, seat: Seat, parsed_orders: ParsedOrders, circumstances: Circumstances, answer: Receipt
) -> None:
    confirmations = [one for one in parsed_orders.orders if _confirms_held(one, circumstances.answered)]
    for one in confirmations:
        if refusal := _confirm(referee, seat, one, circumstances, answer):
            answer.fail(refusal)
    rest = parsed_orders.model_copy(
        update={"orders": [one for one in parsed_orders.orders if one not in confirmations]}
    )

    held: list[Group] = []
    reasons: list[Note] = []
    lateness = None
    # Only a confirmation is read while a deadline that has passed waits for one.
    timed = deadlines.running_deadlines(referee) if confirmations else []
    after_deadline = any(
        row.due < circumstances.arrived and deadlines.notices_sent_at(row, wait) for row, wait in timed
    )
    for group in readable_groups(referee, seat.player, rest, answer) if seat.status == "active" else ():
        first = group.orders[0]
        late = why_late(referee, seat, group, circumstances)
        doubts = [] if first.word in QUESTIONS else [*filter(None, [late]), *circumstances.doubts]
        if repeated := keep_last_version(referee.game, group):
            doubts.append(note("held_twice", word=repeated))
        if would_count_twice(referee, seat, group, circumstances):
            doubts.append(note("held_same_mail"))
        if is_stale(referee, seat, group, circumstances.answered_mail):
            doubts.append(note("held_new_question"))
        if first.word == "CANCEL" and circumstances.answered.held and not first.values:
            group.orders = [first.model_copy(update={"values": (str(circumstances.answered.held),)})]
        if after_deadline and first.word not in QUESTIONS:
            answer.fail(Refusal(note("only_confirmation_counts"), first.line))
        elif first.word == "RESOLVE" and not circumstances.doubts and not answers_this_phase(referee, circumstances):
            answer.fail(Refusal(note("resolve_other_phase"), first.line))
        elif first.word == "CONFIRM" and circumstances.doubts and held_orders.open_for(seat):
            answer.fail(Refusal(note("confirm_by_reply"), first.line))
        elif doubts := doubts or _try(referee, seat, group, circumstances.arrived, answer):
            held.append(group)
            reasons += [doubt for doubt in doubts if doubt not in reasons]
            lateness = lateness or late
    if held:
        if lateness and lateness is circumstances.late:
            reasons.append(note("late_counts_from_now"))
        is_held = held_orders.hold(referee, seat, held, reasons, circumstances.arrived, answer, on_time=not lateness)
        if lateness and not is_held:
            answer.failures.insert(0, RefusedLine("", lateness))
    referee.play(Proceed())


def _confirm(
    referee: Referee, seat: Seat, given: Order, circumstances: Circumstances, answer: Receipt
) -> Refusal | None:
    if circumstances.doubts:
        return Refusal(note("confirm_by_reply"), given.line)
    numbered = given.model_copy(update={"values": given.values or (str(circumstances.answered.held),)})
    # The question may have changed once more while the order was held.
    groups = (
        group
        for held in held_orders.open_for(seat)
        if held.id == int(numbered.values[0])
        for group in groups_from_json(held.orders)
    )
    if any(is_stale(referee, seat, group, circumstances.answered_mail) for group in groups):
        return Refusal(note("held_new_question"), given.line, [(order("CONFIRM", *numbered.values),)])
    return execute_orders(referee, seat, [numbered], answer)


def _try(referee: Referee, seat: Seat, group: Group, arrived: datetime, answer: Receipt) -> list[Note]:
    """Carries out a group. Returns the reason to ask first, if that turns out to be needed."""
    refusal = execute_orders(referee, seat, group.orders, answer)
    if refusal and refusal.kind == "doubtful":
        return [refusal.why]
    if refusal:
        answer.fail(refusal, group.orders)
    elif group.orders[0].word not in QUESTIONS:
        held_orders.cancel_older(referee, seat, group, arrived)
        seat.ordered_at = arrived
        seat.save()
    return []


def _confirms_held(given: Order, answered: subjects.SubjectTag) -> bool:
    return given.word == "CONFIRM" and bool(given.values or answered.held)


def _take_message(referee: Referee, mail: InboundMail, extracted: ExtractedOrders, answer: Receipt) -> bool:
    """A mail with no orders goes to the GM. Returns whether its sender needs an answer."""
    seat = extracted.seat
    # A line that is nearly an order may be a sealed move, which is not for the GM's eyes.
    nearly_orders = {
        problem.line
        for problem in extracted.parsed_orders.problems
        if problem.words or problem.why.kind == "keyword_missing"
    }
    lines = [line.strip() for line in extracted.text.splitlines()]
    text = " ".join(line for line in lines if line and line not in nearly_orders)
    is_first = mail.extractions[0].seat.id == seat.id
    if text and seat.player and is_first:
        said = subjects.without_codes(text)[:LONGEST_MESSAGE]
        what = note("message_from_player", player=seat.player, address=mail.parsed.sender, text=said)
        incidents.tell_gms(referee.club, referee.campaign, note("subject_message", player=seat.player), what)
        answer.said.append(note("message_passed_on"))
    owes = any(seat.player in wait.owed_by for wait in referee.waits)
    waiting = held_orders.confirmations(referee, seat)
    if waiting:
        answer.failures.append(RefusedLine("", note("still_held"), waiting))
    if not (owes or waiting or nearly_orders or seat.player is None) or not mail.registered_address(seat):
        return False
    answer.failures.append(RefusedLine("", note("no_orders_found")))
    answer.ignored = extracted.parsed_orders.problems
    answer.wants_help = True
    return True
