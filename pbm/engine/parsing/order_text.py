"""Finds the orders in what somebody wrote, and cuts them into groups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from pbm.engine.notes import note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.parsing.line_parser import Grammar, LineParser
from pbm.engine.parsing.problems import SHORT_LINE, ParseProblem, failed_order, order_inside, order_without_keyword
from pbm.engine.text import folded_words

MOST_ORDER_LINES = 500
_WRAP_WIDTH = 55
_WIDEST_WRAP = 80
_MOST_WRAPS = 5


class ParsedOrders(BaseModel):
    orders: list[Order] = []
    problems: list[ParseProblem] = []

    @property
    def has_orders(self) -> bool:
        return bool(self.orders) or any(problem.kind != "doubtful" for problem in self.problems)


@dataclass
class Group:
    """Orders that stand or fall together, with the problems that bring them down."""

    name: str
    orders: list[Order] = field(default_factory=list)
    problems: list[ParseProblem] = field(default_factory=list)


def parse_orders(text: str, grammar: Grammar) -> ParsedOrders:
    parsed = ParsedOrders()
    lines = [line.strip() for line in text.splitlines()]
    above: list[Order] | ParseProblem = []
    at, after_chat = 0, False
    while at < len(lines):
        if not lines[at]:
            above, after_chat, at = [], True, at + 1
            continue
        found, following = _read_wrapped(lines, at, grammar)
        if after_chat and _is_meant(found) and _is_wrapped_tail(lines, at):
            words = found.words if isinstance(found, ParseProblem) else tuple(one.word for one in found)
            found = ParseProblem(line=lines[at], why=note("order_inside_sentence"), words=words, kind="doubtful")
        if isinstance(above, list) and above and not _is_meant(found):
            found = _goes_on_from(above[-1], lines[at], grammar) or found
        above, after_chat, at = found, not _is_meant(found), following
        if isinstance(found, ParseProblem):
            parsed.problems.append(found)
        else:
            parsed.orders += found
        if len(parsed.orders) + len(parsed.problems) > MOST_ORDER_LINES:
            return ParsedOrders(problems=[ParseProblem(line="", why=note("too_many_lines", most=MOST_ORDER_LINES))])
    given = {one.word for one in parsed.orders}
    for problem in parsed.problems:
        # Beside a good DESTINATION, a short "go to bed" is chat.
        if not problem.emphatic and set(problem.words) <= given:
            problem.kind = "doubtful"
    return parsed


def parse_line(line: str, grammar: Grammar) -> list[Order] | ParseProblem:
    """A line's orders, its problem, or nothing for chat."""
    if not line:
        return []
    parser = LineParser(grammar, line)
    start, lenient = _after_lead_in(parser), parser.made_lenient()
    if (orders := _orders_from(start, parser, lenient)) is not None:
        return orders
    if keyword := next(parser.keywords_at(start), None):
        return failed_order(parser, lenient.stop, start, *keyword)
    if problem := order_inside(parser, lenient, start) or order_without_keyword(parser, start):
        return problem
    first = parser.text(start, start + 1)
    looks_like_keyword = len(first) > 2 and first.isupper() and len(parser.words) <= 2 * SHORT_LINE
    return ParseProblem(line=line, why=note("unknown_word", typed=first), kind="doubtful") if looks_like_keyword else []


def is_order_line(line: str, grammar: Grammar) -> bool:
    """Quicker than `read_line`, which goes on to find what is wrong with any other."""
    parser = LineParser(grammar, line)
    return bool(_orders_from(_after_lead_in(parser), parser, parser.made_lenient()))


def _orders_from(start: int, parser: LineParser, lenient: LineParser) -> list[Order] | None:
    """None of them for a greeting or a signature; None for any other line that is not all orders."""
    grammar, line = parser.grammar, parser.line
    if start >= len(parser.words) or parser.words[start:] == folded_words(grammar.speaker or ""):
        return []
    if (meant := grammar.vocabulary.alone.get(parser.words[start:])) and "?" not in line:
        return [order.model_copy(update={"line": line}) for order in LineParser(grammar, meant).orders(0) or []]
    return parser.orders(start) or lenient.orders(start) or None


def groups_of(parsed: ParsedOrders, specs: Sequence[OrderSpec]) -> Iterator[Group]:
    """A player's orders, cut into groups. A doubtful line brings down only a group that lacks its word."""
    group_of = {spec.word: spec.group or spec.word for spec in specs}
    words = [*(order.word for order in parsed.orders), *(word for one in parsed.problems for word in one.words)]
    named = {group_of.get(word) for word in words}
    for name in filter(named.__contains__, dict.fromkeys(group_of.values())):
        group = Group(name, [order for order in parsed.orders if group_of.get(order.word) == name])
        given = {order.word for order in group.orders}
        for problem in parsed.problems:
            failed = {word for word in problem.words if group_of.get(word) == name}
            if failed and (problem.kind != "doubtful" or (given and not failed <= given)):
                group.problems.append(problem)
        if group.orders or group.problems:
            yield group


def _read_wrapped(lines: Sequence[str], at: int, grammar: Grammar) -> tuple[list[Order] | ParseProblem, int]:
    """Reads a line with those that a mail client wrapped off it. Returns the next line's index too."""
    found = parse_line(lines[at], grammar)
    last = grammar.specs[found[-1].word] if isinstance(found, list) and found else None
    if last and last.prose:
        return _read_paragraph(lines, at, grammar)
    # Free text would swallow any next line, so it takes one only where it looks cut short.
    has_text = last is not None and any(slot.domain == "text" for form in last.slots for slot in form)
    best, joined = (found, at + 1), lines[at]
    for end in range(at + 1, min(at + _MOST_WRAPS, len(lines))):
        failed = isinstance(best[0], ParseProblem)
        if not found or not lines[end]:
            break
        joint = {*folded_words(joined)[-1:], *folded_words(lines[end])[:1]} & grammar.vocabulary.conjunctions
        looks_cut = len(lines[end - 1]) >= _WRAP_WIDTH or joined.endswith((",", "-")) or bool(joint)
        if has_text and (_signs_off(lines[end], grammar) or not looks_cut):
            break
        joined += " " + lines[end]
        longer = parse_line(joined, grammar)
        if isinstance(longer, list) and longer:
            # A line that is whole takes the next only if that is no order of its own, and needs no guess.
            if not failed and (_is_meant(parse_line(lines[end], grammar)) or (longer[-1].guessed and not looks_cut)):
                break
            best = (longer, end + 1)
    return best


def _read_paragraph(lines: Sequence[str], at: int, grammar: Grammar) -> tuple[list[Order] | ParseProblem, int]:
    """To the next empty line or order: a sealed move must never go out as part of a message."""
    end = at + 1
    while end < len(lines) and lines[end]:
        found = parse_line(lines[end], grammar)
        is_short_word = _is_wrapped_tail(lines, end) and len(folded_words(lines[end])) == 1
        if _is_meant(found) and not is_short_word:
            break
        end += 1
    return parse_line("\n".join(lines[at:end]), grammar), end


def _signs_off(line: str, grammar: Grammar) -> bool:
    words = folded_words(line)
    return not grammar.vocabulary.courtesies.isdisjoint(words[:1]) or words == folded_words(grammar.speaker or "")


def _goes_on_from(above: Order, line: str, grammar: Grammar) -> ParseProblem | None:
    """A line with no keyword that would make sense with that of the line above, as a second name under OUT does."""
    spec, text = grammar.specs[above.word], line.partition(":")[0].strip(" -*•")
    if list(spec.forms) != ["text"] or not text or _signs_off(line, grammar):
        return None
    if grammar.refine(Order(word=above.word, values=(text,), line=line)) is None:
        return None
    return ParseProblem(line=line, why=note("keyword_again", word=above.word), words=(above.word,))


def _is_wrapped_tail(lines: Sequence[str], at: int) -> bool:
    """Whether a line is the rest of a sentence that filled the line above."""
    above = lines[at - 1] if at else ""
    was_full = len(above) + len(lines[at].split()[0]) > _WRAP_WIDTH and len(above) <= _WIDEST_WRAP
    return was_full and lines[at][0].islower() and not above.endswith(tuple(".:;!?)"))


def _is_meant(found: list[Order] | ParseProblem) -> bool:
    return found.kind != "doubtful" if isinstance(found, ParseProblem) else bool(found)


def _after_lead_in(parser: LineParser) -> int:
    """Skips a list number or a greeting."""
    words = parser.words
    start = 1 if words and words[0].isdigit() and parser.gap_before(1)[:1] in (".", ")") else 0
    courtesies = parser.grammar.vocabulary.courtesies | parser.grammar.vocabulary.assents
    while start < len(words) and words[start] in courtesies and not next(parser.keywords_at(start), None):
        start += 1
    return start
