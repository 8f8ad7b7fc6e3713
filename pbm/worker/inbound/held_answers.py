"""What a reply says about the held orders that it was asked about: yes, no, a number, or one of their parts."""

from collections.abc import Sequence

from pbm.engine.orders import Order, order
from pbm.engine.parsing.order_text import ParsedOrders
from pbm.engine.parsing.problems import ParseProblem
from pbm.engine.protocol import Option
from pbm.engine.sentences.situation import Reading, Understanding
from pbm.store.models import Held, Outgoing, Seat
from pbm.worker.campaign import meetings
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders import held_orders
from pbm.worker.orders.grouping import groups_from_json

_ANSWERS_TO_AN_OFFER = {"yes": "ACCEPT", "no": "DECLINE"}

Answer = tuple[ParsedOrders, list[Reading]]
"""The orders to carry out now, and the readings to ask about again."""


def ids_in_question(mail: Outgoing | None) -> list[int]:
    """The held orders that a mail of ours asks about. A reminder only names some."""
    return [*mail.metadata.readings, *filter(None, [mail.metadata.held])] if mail else []


def asked_ids(mail: Outgoing) -> list[int]:
    """Those in its question, or else those that it names."""
    offered = (one for choice in mail.metadata.choices for one in choice)
    return ids_in_question(mail) or [int(one.values[0]) for one in offered if one.word == "CONFIRM" and one.values]


def asked_about(referee: Referee, seat: Seat, answered: Outgoing | None) -> list[Held]:
    """The held orders that a mail asked about, or that it named as still open.

    Where it only named them and asks something else, such as whether a result is right, a yes is for that question.
    """
    ids = asked_ids(answered) if answered else []
    asked = [held for held in held_orders.open_for(seat) if held.id in ids] if ids else []
    if asked and answered and not ids_in_question(answered):
        assents = {one[0].word for one in answered.metadata.options if one[0].word == "AGREE" or says(one[0], "yes")}
        if assents - {one.word for held in asked for one in orders_in(held)} or meetings.acceptance(
            referee, seat.player
        ):
            return []
    return asked


def says(option: Order, answer: str) -> bool:
    """Whether it is the yes or the no to a question of the game's, as ACCEPT and "CHOOSE 3 yes" are."""
    return answer in _ANSWERS_TO_AN_OFFER and str(option).split()[-1] in (answer, _ANSWERS_TO_AN_OFFER[answer])


def orders_in(held: Held) -> Reading:
    return tuple(one for group in groups_from_json(held.orders) for one in group.orders)


def chosen_by(earlier: dict[int, Reading], orders: Sequence[Order]) -> int | None:
    """The reading that these orders repeat, or that they tell from the others."""
    given, readings = set(map(str, orders)), {key: set(map(str, reading)) for key, reading in earlier.items()}
    shared = set.intersection(*readings.values()) if len(readings) > 1 else set()
    return next((key for key, reading in readings.items() if given and reading - shared <= given <= reading), None)


def amends(orders: Sequence[Order], earlier: Sequence[Reading], options: Sequence[Option]) -> bool:
    words = {one.word for one in orders}
    is_part = any(words < {one.word for one in option} for option in options)
    return is_part and words < {one.word for one in earlier[0]}


def failed_orders(exact: ParsedOrders) -> list[ParseProblem]:
    """The lines that failed although their keyword is in capitals, and so are no sentences."""
    failed = (one for one in exact.problems if one.words and one.kind != "doubtful")
    return [one for one in failed if one.line.partition(" ")[0].isupper()]


def with_answer(word: str, held_id: int, exact: ParsedOrders) -> ParsedOrders:
    return ParsedOrders(orders=[order(word, held_id), *exact.orders], problems=failed_orders(exact))


def answer_in(
    referee: Referee, seat: Seat, found: Understanding, asked: Sequence[Held], exact: ParsedOrders
) -> Answer | None:
    """None if the sentences are no answer. The `exact` orders beside one count too."""
    earlier = {held.id: orders_in(held) for held in asked if held.is_reading}
    if len(earlier) > 1 and len(found.readings) == 1 and not found.answer:
        chosen = chosen_by(earlier, found.readings[0])
        return (with_answer("CONFIRM", chosen, exact), []) if chosen else None
    exact = ParsedOrders(orders=exact.orders, problems=failed_orders(exact))
    words = {one.word for one in exact.orders} | {word for one in exact.problems for word in one.words}
    if not found.answer or words & {"CONFIRM", "CANCEL"}:
        return None
    if found.answer == "no":
        return with_answer("CANCEL", asked[0].id, exact), []
    number = int(found.answer) if found.answer.isdigit() else 1 if len(asked) == 1 else 0
    if not 0 < number <= len(asked):
        return exact, [*{tuple(map(str, one)): one for one in earlier.values()}.values()]
    grammar, held = referee.grammar(seat.player), orders_in(asked[number - 1])
    rival_groups = set(map(grammar.group_of, words))
    rivals = [one for one in held if grammar.group_of(one.word) in rival_groups]
    if not rivals:
        return with_answer("CONFIRM", asked[number - 1].id, exact), []
    # Another move takes this one's place. Another purchase may be meant beside it or instead, so its writer is asked.
    left = tuple(one for one in held if one not in rivals or grammar.specs[one.word].repeatable)
    left = tuple(one for one in left if str(one) not in map(str, exact.orders))
    return exact, [left] if left and exact.orders else []
