"""What the rest of a mail, beside its exact orders, may mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pbm.engine.orders import Order, order
from pbm.engine.parsing.order_text import ParsedOrders
from pbm.engine.parsing.problems import ParseProblem
from pbm.engine.protocol import GM, Option, Refusal
from pbm.engine.sentences.situation import Reading
from pbm.engine.text import folded_words
from pbm.store.models import Outgoing, Seat
from pbm.worker.campaign import meetings
from pbm.worker.campaign.decisions import decisions, options_of
from pbm.worker.campaign.referee import Referee
from pbm.worker.inbound import held_answers
from pbm.worker.inbound.extract_orders import ExtractedOrders, is_thanks
from pbm.worker.inbound.look_ups import look_up_questions
from pbm.worker.inbound.understanding import options_for, understand, why_not
from pbm.worker.orders.grouping import groups_in
from pbm.worker.runtime.shared_words import is_shared
from pbm.worker.runtime.subjects import without_codes

_SHORTEST_SENTENCE = 5


@dataclass
class Sentences:
    """A mail, once its sentences are read. `orders` are to be carried out now: exact ones, answers and questions."""

    orders: ParsedOrders
    readings: list[Reading] = field(default_factory=list)
    refused: list[tuple[Reading, Refusal]] = field(default_factory=list)
    chat: list[str] = field(default_factory=list)
    """The lines that are no order, reading, greeting or signature."""
    is_telling: bool = False
    """Whether the chat names something that a legal order could."""
    unused_names: list[str] = field(default_factory=list)
    loose_questions: list[str] = field(default_factory=list)
    """The lines that INFO answers although they may ask something else."""
    is_a_date: bool = False
    """Whether it only suggests a date for a battle. Those lines are chat as well."""
    is_stray_yes: bool = False
    """Whether the mail is only a yes, to nothing that pbm or a person asked."""


def read_mail(referee: Referee, seat: Seat, extracted: ExtractedOrders, answered: Outgoing | None) -> Sentences:
    """`answered` is the mail of ours that it replies to, if that went to this seat."""
    exact = ParsedOrders() if extracted.in_quote else extracted.parsed_orders
    asked = held_answers.asked_about(referee, seat, answered)
    earlier = {held.id: held_answers.orders_in(held) for held in asked if held.is_reading}
    if chosen := held_answers.chosen_by(earlier, exact.orders):
        return Sentences(held_answers.with_answer("CONFIRM", chosen, exact.model_copy(update={"orders": []})))
    options = options_for(referee, seat) if earlier else []
    # Part of an order, in reply to a reading, changes that part of it.
    if earlier and exact.orders and held_answers.amends(exact.orders, [*earlier.values()], options):
        exact = ParsedOrders()
    if seat.status == "active" and (
        sentences := [one for one in exact.orders if _is_sentence(referee, seat, one, exact)]
    ):
        exact = exact.model_copy(update={"orders": [one for one in exact.orders if one not in sentences]})
    lines = _other_lines(extracted.text, exact, seat)
    if (extracted.only_thanks and not (asked or _awaits_an_ok(referee, seat, answered))) or seat.status != "active":
        return Sentences(extracted.parsed_orders)
    # "Tell Ben I go north" is no order of either kind. It is chat, and as it is not read it may hold a secret.
    messages = [one.line for one in exact.problems if _is_message(one) and one.kind == "doubtful"]
    unread = Sentences(extracted.parsed_orders, chat=messages, is_telling=bool(messages))
    only_greets = exact.orders and is_thanks("\n".join(lines), referee.club.vocabulary(referee.game), seat.player)
    # Beside orders, an "ok" to a reminder is only a greeting.
    may_answer = asked and (held_answers.ids_in_question(answered) or not exact.orders)
    if not any(lines) or (only_greets and not may_answer):
        return unread

    options = options or options_for(referee, seat)
    found = understand(
        referee,
        seat,
        without_codes("\n".join(lines)).split("\n"),
        options,
        exact.orders,
        [*earlier.values()],
        extracted.text,
    )
    loose_questions = [] if answered and answered.metadata.reply_to else look_up_questions(referee, seat, lines, found)
    if may_answer and (answer := held_answers.answer_in(referee, seat, found, asked, exact)):
        return Sentences(*answer)
    if only_greets:
        return unread
    if found.answer == "yes" and not exact.orders and (approvals := _approvals_shown(referee, seat, answered)):
        return Sentences(ParsedOrders(), readings=approvals)
    if answered and found.answer == "yes" and not exact.orders and meetings.acceptance(referee, seat.player):
        return Sentences(ParsedOrders(orders=[order("AGREE")]))
    if extracted.only_thanks and not asked and found.answer != "yes":
        return Sentences(extracted.parsed_orders)
    if found.answer and not exact.orders and answered and not answered.metadata.reply_to:
        found.readings += [tuple(one) for one in options if held_answers.says(one[0], found.answer)]
    if found.answer == "yes" and not (exact.orders or messages or found.readings or found.refused or found.questions):
        return _stray_yes(extracted, answered)
    messages += [text for text, is_telling in found.other_questions if is_telling]
    questions = [text for text, is_telling in found.other_questions if not is_telling]
    read = {lines[at] for at in found.used_lines}
    meant = [*found.readings, *(reading for reading, _ in found.refused)]
    waiting = _waiting(referee, seat, exact, meant, options)
    now = [one for one in exact.orders if one not in waiting]
    problems = [problem for problem in exact.problems if not any(line and line in problem.line for line in read)]
    asks = {str(one): one for one in found.questions}.values()
    orders = ParsedOrders(orders=[*now, *asks], problems=problems)
    failed = [problem.line for problem in problems if problem.kind != "doubtful"]
    # "Would Saturday at six do?" is for the opponent to read, whether or not its writer confirms the date.
    is_a_date = not exact.orders and {one.word for reading in found.readings for one in reading} == {"MEET"}
    rest = [
        at for at in range(len(lines)) if at not in found.greeting_lines and (is_a_date or at not in found.used_lines)
    ]
    rest = [at for at in rest if not any(lines[at] in line for line in failed)]
    return Sentences(
        extracted.parsed_orders if extracted.in_quote and not meant and not found.questions else orders,
        [tuple(one for one in reading if one not in now) for reading in found.readings],
        found.refused,
        [*(lines[at] for at in rest), *(() if is_a_date else (*questions, *messages))],
        is_telling=bool(messages) or not found.telling_lines.isdisjoint(rest),
        unused_names=found.unused_names,
        loose_questions=loose_questions,
        is_a_date=is_a_date,
    )


def _awaits_an_ok(referee: Referee, seat: Seat, answered: Outgoing | None) -> bool:
    """To a person's question, or to the date that an opponent offers, an "ok" is more than thanks."""
    if not answered:
        return False
    is_question = answered.metadata.reply_to and "?" in answered.text
    return bool(is_question or meetings.acceptance(referee, seat.player))


def _stray_yes(extracted: ExtractedOrders, answered: Outgoing | None) -> Sentences:
    """It is for the person whose message it answers, and otherwise for nobody."""
    if answered and answered.metadata.reply_to:
        return Sentences(extracted.parsed_orders, chat=[extracted.text])
    return Sentences(extracted.parsed_orders, is_stray_yes=True)


def _is_sentence(referee: Referee, seat: Seat, given: Order, exact: ParsedOrders) -> bool:
    """Whether a line only begins like an order, as "Sell two shards and get Hans a helmet" does.

    It is one if it reads as more kinds of order than its keyword gives, or as something legal where that is refused.
    """
    words = given.line.split()
    if (
        len(words) < _SHORTEST_SENTENCE
        or words[0].isupper()
        or is_shared(given.word, gm=seat.player is GM, game=referee.game)
    ):
        return False
    slots = referee.grammar(seat.player).specs[given.word].slots_of(given.values) or ()
    if all(slot.domain != "text" for slot in slots) or sum(one.line == given.line for one in exact.orders) > 1:
        return False
    others = [one for one in exact.orders if one is not given]
    readings = understand(referee, seat, [given.line], options_for(referee, seat), others).readings
    read = {one.word for one in readings[0] if one not in others} if readings else set()
    return given.word in read and (len(read) > 1 or bool(why_not(referee, seat, exact.orders)))


def _is_message(problem: ParseProblem) -> bool:
    return not {"TELL", "ANONYMOUS"}.isdisjoint(problem.words)


def _other_lines(text: str, exact: ParsedOrders, seat: Seat) -> list[str]:
    """With an empty line for each exact order, and for each that failed although its keyword is in capitals."""
    taken = [*(one.line for one in exact.orders), *(one.line for one in held_answers.failed_orders(exact))]
    taken += [one.line for one in exact.problems if _is_message(one)]
    whole, name = set(taken), folded_words(seat.player or "")
    wrapped = "\n".join(whole - {line.strip() for line in text.splitlines()})
    lines = (line.strip() for line in text.splitlines())
    return ["" if line in whole or line in wrapped or folded_words(line) == name else line for line in lines]


def _waiting(
    referee: Referee, seat: Seat, exact: ParsedOrders, meant: Sequence[Reading], options: Sequence[Option]
) -> list[Order]:
    """Exact orders wait with the sentences that add to them, unless they are a whole option that can be changed."""
    grammar = referee.grammar(seat.player)
    specs, whole = grammar.specs, [set(map(str, option)) for option in options]
    read = {one for reading in meant for one in reading} - set(exact.orders)
    names = {grammar.group_of(one.word) for one in read}
    waiting = []
    for group in groups_in(referee.game, seat.player, ParsedOrders(orders=exact.orders)):
        is_whole = set(map(str, group.orders)) in whole and not any(specs[one.word].repeatable for one in group.orders)
        waiting += group.orders if group.name in names and not is_whole else []
    return waiting


def _approvals_shown(referee: Referee, seat: Seat, answered: Outgoing | None) -> list[Reading]:
    """What a GM's bare yes may approve. One that replies to a player's message is for that player."""
    if seat.player is not GM or not answered or answered.metadata.reply_to:
        return []
    shown = (what for key, what in decisions(referee).items() if key in answered.metadata.decisions)
    return [tuple(option) for what in shown for option in options_of(what) if option[0].word == "APPROVE"]
