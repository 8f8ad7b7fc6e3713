"""Cuts what somebody wrote into the groups that stand or fall together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pbm.engine.orders import Order
from pbm.engine.parsing.order_text import Group, ParsedOrders, groups_of, parse_orders
from pbm.engine.protocol import GM, Game, Option, Viewer
from pbm.engine.text import fold, folded_words
from pbm.worker.campaign import meetings
from pbm.worker.campaign.receipt import Receipt, RefusedLine
from pbm.worker.campaign.referee import Referee
from pbm.worker.runtime.shared_words import is_shared, specs_of

_MOST_CHOICES = 4


def read_strictly(referee: Referee, speaker: Viewer, text: str) -> ParsedOrders:
    """For text that holds no chat, such as a terminal's: a doubtful line is a mistake."""
    parsed_orders = parse_orders(text, referee.grammar(speaker))
    parsed_orders.problems = [problem.model_copy(update={"kind": "unreadable"}) for problem in parsed_orders.problems]
    return parsed_orders


def readable_groups(referee: Referee, speaker: Viewer, parsed_orders: ParsedOrders, receipt: Receipt) -> list[Group]:
    """The groups in which every line could be read. The rest go into the receipt."""
    groups = list(groups_in(referee.game, speaker, parsed_orders))
    fatal = {problem.line: group for group in groups for problem in group.problems}
    for problem in parsed_orders.problems:
        if group := fatal.get(problem.line):
            choices = _nearest_options(referee, speaker, group) if problem is group.problems[-1] else []
            receipt.failures.append(RefusedLine(problem.line, problem.why, choices))
        elif problem.kind != "doubtful":
            receipt.failures.append(RefusedLine(problem.line, problem.why))
        else:
            receipt.ignored.append(problem)
    for group in (group for group in groups if group.problems):
        receipt.leave_out(group.orders)
    return [_as_answer_to_date(referee, speaker, group) for group in groups if not group.problems]


def _as_answer_to_date(referee: Referee, speaker: Viewer, group: Group) -> Group:
    """While a date is on offer, no result has been reported, so a bare agreement can only be to that date."""
    is_agreement = all(one.word in ("AGREE", "CONFIRM") and not one.values for one in group.orders)
    if is_agreement and (taken := meetings.acceptance(referee, speaker)):
        return Group("MEET", [taken.model_copy(update={"line": group.orders[0].line})])
    return group


def groups_in(game: Game[Any], speaker: Viewer, parsed_orders: ParsedOrders) -> Iterator[Group]:
    """Each of the GM's lines stands alone, in the order written."""
    if speaker is GM:
        yield from (Group(one.word, [one]) for one in parsed_orders.orders)
        return
    at = next((n for n, one in enumerate(parsed_orders.orders) if one.word == "STANDING" and not one.values), None)
    standing = (
        [] if at is None else [one for one in parsed_orders.orders[at:] if not is_shared(one.word, gm=False, game=game)]
    )
    rest = parsed_orders.model_copy(
        update={"orders": [one for one in parsed_orders.orders if all(one is not s for s in standing)]}
    )
    own = {spec.word: spec for spec in game.orders if spec.speaker != "gm"}
    specs = [own.get(spec.word, spec) for spec in specs_of(game) if spec.speaker != "gm"]
    for group in groups_of(rest, specs):
        if group.name == "STANDING" and at is not None:
            # The game's orders after that word are for later. A line that failed may have been one of them.
            failed = [problem for problem in parsed_orders.problems if problem.words]
            yield replace(group, orders=[parsed_orders.orders[at], *standing], problems=failed)
        else:
            yield group


def last_version(game: Game[Any], group: Group) -> tuple[Group, str]:
    """Where a group says one thing in two ways: its last version, and the word that came twice."""
    if len({one.word for one in group.orders}) == len(group.orders):
        return replace(group), ""
    repeatable = {spec.word for spec in specs_of(game) if spec.repeatable}
    single = [one for one in group.orders if one.word not in repeatable]
    if len({(one.word, one.values) for one in single}) == len({one.word for one in single}):
        first = {one.word: one for one in reversed(single)}
        return replace(group, orders=[one for one in group.orders if first.get(one.word, one) is one]), ""
    heading = [one for one in group.orders[:1] if one.word == "STANDING" and not one.values]
    version: list[Order] = []
    repeated = ""
    for one in group.orders[len(heading) :]:
        if one.word not in repeatable and any(one.word == earlier.word for earlier in version):
            version, repeated = [], one.word
        version.append(one)
    return replace(group, orders=heading + version), repeated


def groups_to_json(groups: Sequence[Group]) -> list[dict[str, Any]]:
    return [{"group": group.name, "orders": [one.model_dump() for one in group.orders]} for group in groups]


def groups_from_json(stored: Sequence[dict[str, Any]]) -> list[Group]:
    return [Group(group["group"], [Order.model_validate(one) for one in group["orders"]]) for group in stored]


def _nearest_options(referee: Referee, speaker: Viewer, group: Group) -> list[Option]:
    """The legal orders of this group that share the most with what could be read of it."""
    words = {spec.word for spec in referee.game.orders if (spec.group or spec.word) == group.name}
    typed = {word for problem in group.problems for word in folded_words(problem.line)}
    typed |= {fold(value) for one in group.orders for value in one.values}
    options = [option for option in referee.game.options(referee.state, speaker or "") if option[0].word in words]
    options.sort(key=lambda option: -sum(fold(value) in typed for one in option for value in one.values))
    failed = {word for problem in group.problems for word in problem.words}
    options.sort(key=lambda option: not failed & {one.word for one in option})
    return options[:_MOST_CHOICES]
