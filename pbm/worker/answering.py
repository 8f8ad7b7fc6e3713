"""One game mail, from its orders to its receipt."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import Proceed, Refusal
from pbm.engine.reading import Group, Reading
from pbm.store.models import Seat
from pbm.worker import holding, subjects, troubles
from pbm.worker.answer import Answer, Failure
from pbm.worker.obeying import obey, sound_groups
from pbm.worker.publishing import Reply, publish
from pbm.worker.referee import Referee
from pbm.worker.senders import Correspondence, Writing
from pbm.worker.shared_words import QUESTIONS, specs_of

# How long after a missed deadline a mail that names no turn is more likely late than early.
_LIKELY_LATE = timedelta(hours=24)
_LONGEST_RELAY = 4000


@dataclass(frozen=True)
class _Circumstances:
    """`doubts` are the reasons to ask before acting; `late` is the one that concerns the turn.

    `missed` takes the place of `late` for orders that are tied to no turn.
    """

    arrived: datetime
    answered: subjects.Answered
    doubts: list[Note]
    late: Note | None
    missed: Note | None


def answer_mail(referee: Referee, mail: Correspondence, writing: Writing, arrived: datetime) -> None:
    seat, letter = Seat.get_by_id(writing.seat.id), mail.letter
    circumstances = _circumstances(referee, mail, writing, seat, arrived)
    answer = Answer()
    if not circumstances.doubts:
        troubles.clear(troubles.unreachable_key(mail.registered_address(seat)))
    if mail.refusal:
        answer.failures.append(Failure("", mail.refusal))
    elif writing.reading.has_orders:
        _take_orders(referee, seat, writing.reading, circumstances, answer)
    elif writing.only_thanks or not _take_message(referee, mail, writing, answer):
        return
    # Never to an address that is not the seat's own: the answer holds the code.
    publish(referee, Reply(seat, answer, mail.registered_address(seat) or seat.addresses[0], letter.message_id))


def held_order_named(mail: Correspondence, writing: Writing) -> bool:
    """Whether this mail confirms a held order, and so may be read while a deadline waits for that."""
    answered = subjects.answered(mail.letter.subject, writing.seat.code)
    return all(_confirms_held(one, answered) for one in writing.reading.orders) and bool(writing.reading.orders)


def _circumstances(
    referee: Referee, mail: Correspondence, writing: Writing, seat: Seat, arrived: datetime
) -> _Circumstances:
    campaign, previous = referee.campaign, mail.answered_mail
    answered = subjects.answered(mail.letter.subject, seat.code)
    if answered.turn is None and previous and previous.seat_id == seat.id:
        answered = subjects.answered(previous.tag, seat.code)
    doubts = mail.doubts(writing)
    if seat.ordered_at and arrived < seat.ordered_at:
        doubts.append(note("held_overtaken", arrived=arrived))

    just_missed = answered.turn is None and seat.missed_at and arrived - seat.missed_at < _LIKELY_LATE
    turn = campaign.turn if answered.turn is None else answered.turn
    if turn == campaign.turn and (arrived < campaign.turn_opened_at or (just_missed and campaign.step == 1)):
        turn -= 1
    late = None
    if turn != campaign.turn and not referee.finished:
        late = note("late_for_turn" if turn > 0 else "late_for_setup", turn=turn, current=campaign.turn)
    missed = seat.missed_at and (previous.queued_at < seat.missed_at if previous else late or just_missed)
    return _Circumstances(arrived, answered, doubts, late, note("late_for_deadline") if missed else None)


def _take_orders(referee: Referee, seat: Seat, reading: Reading, now: _Circumstances, answer: Answer) -> None:
    own_words = {spec.word for spec in referee.game.orders if spec.open_to(gm=seat.player is None)}
    confirmations = [
        one
        for one in reading.orders
        if _confirms_held(one, now.answered) or (one.word == "CONFIRM" and one.word not in own_words)
    ]
    for one in confirmations:
        if not now.doubts:
            holding.confirm(referee, seat, int(one.values[0]) if one.values else now.answered.held, one.line, answer)
        else:
            answer.fail(Refusal(note("confirm_by_reply"), one.line))
    rest = reading.model_copy(update={"orders": [one for one in reading.orders if one not in confirmations]})

    held: list[Group] = []
    any_turn = {spec.word for spec in referee.game.orders if spec.any_turn}
    words = {one.word for one in rest.orders} - set(QUESTIONS)
    late = now.missed if words and words <= any_turn else now.late
    reasons = [*([late] if late else []), *now.doubts]
    in_doubt = bool(reasons)
    for group in sound_groups(referee, seat.player, rest, answer):
        first = group.orders[0]
        answers_this_phase = (now.answered.turn, now.answered.step) == (referee.campaign.turn, referee.campaign.step)
        if first.word == "RESOLVE" and not now.doubts and not answers_this_phase:
            answer.fail(Refusal(note("resolve_other_phase"), first.line))
        elif repeated := keep_last_version(referee, group):
            held.append(group)
            reasons.append(note("held_twice", word=repeated))
        elif in_doubt and first.word not in QUESTIONS:
            held.append(group)
        elif (refusal := obey(referee, seat.player, group.orders, answer)) and refusal.kind == "doubtful":
            held.append(group)
            reasons.append(refusal.why)
        elif refusal:
            answer.fail(refusal)
        elif first.word not in QUESTIONS:
            holding.cancel_older(seat, group.name, now.arrived)
            seat.ordered_at = now.arrived
            seat.save()
    if held:
        row = holding.hold(referee, seat, held, reasons, now.arrived, answer)
        if late and row:
            row.on_time = False
            row.save()
        elif late:
            answer.failures.insert(0, Failure("", late))
    referee.play(Proceed())


def _confirms_held(given: Order, answered: subjects.Answered) -> bool:
    return given.word == "CONFIRM" and bool(given.values or answered.held)


def keep_last_version(referee: Referee, group: Group) -> str:
    """Where a group says one thing in two ways, keeps the last version, and returns the word that came twice."""
    repeatable = {spec.word for spec in specs_of(referee.game) if spec.repeatable}
    single = [one for one in group.orders if one.word not in repeatable]
    if len({(one.word, one.values) for one in single}) == len({one.word for one in single}):
        first = {one.word: one for one in reversed(single)}
        group.orders = [one for one in group.orders if first.get(one.word, one) is one]
        return ""
    version: list[Order] = []
    repeated = ""
    for one in group.orders:
        if one.word not in repeatable and any(one.word == earlier.word for earlier in version):
            version, repeated = [], one.word
        version.append(one)
    group.orders = version
    return repeated


def _take_message(referee: Referee, mail: Correspondence, writing: Writing, answer: Answer) -> bool:
    """A mail with no orders goes to the GM. Returns whether its sender needs an answer."""
    seat = writing.seat
    # A line that is nearly an order may be a sealed move, which is not for the GM's eyes.
    nearly_orders = {problem.line for problem in writing.reading.problems if problem.words}
    lines = [line.strip() for line in writing.text.splitlines()]
    text = " ".join(line for line in lines if line and line not in nearly_orders)
    is_first = mail.writings[0].seat.id == seat.id
    if text and seat.player and is_first:
        said = subjects.without_codes(text)[:_LONGEST_RELAY]
        what = note("message_from_player", player=seat.player, address=mail.letter.sender, text=said)
        troubles.tell_gms(referee.club, referee.campaign, note("subject_message", player=seat.player), what)
        answer.said.append(note("message_passed_on"))
    owes = any(seat.player in wait.owed_by for wait in referee.waits)
    if not (owes or nearly_orders or seat.player is None) or not mail.registered_address(seat):
        return False
    answer.failures.append(Failure("", note("no_orders_found")))
    answer.ignored = writing.reading.problems
    answer.wants_help = True
    return True
