"""Finds the orders in what somebody wrote, and cuts them into groups."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from pydantic import BaseModel

from pbm.engine.notes import note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.parsing.line_parser import MOST_TOKENS, Grammar, LineParser
from pbm.engine.parsing.problems import SHORT_LINE, ParseProblem, failed_order, order_inside, order_without_keyword
from pbm.engine.text import folded_words, tokens

MOST_ORDER_LINES = 500
_WRAP_WIDTH = 55
_WIDEST_WRAP = 80
_MOST_WRAPS = 5
_MOST_NAME_WORDS = 6
_CLAUSE = re.compile(r"([;,.!?])[\s;]*+(?=\w)|\s(?=[^\W\da-z]{3})")
_MOST_CLAUSES = 200
# "info@club.example" in a signature does not begin with a keyword.
_ADDRESS_OR_LINK = re.compile(r"[<\[*]?(?:[\w.+-]{1,64}@\w|https?://|www\.)")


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
    parsed = ParsedOrders(orders=[], problems=[])
    lines = [line.strip() for line in text.splitlines()]
    above: list[Order] | ParseProblem = []
    at, after_chat = 0, False
    while at < len(lines):
        if not lines[at]:
            above, after_chat, at = [], True, at + 1
            continue
        found, following = _read_wrapped(lines, at, grammar)
        if isinstance(found, ParseProblem) and not _is_meant(found):
            found = _as_naming_order(lines, at, grammar) or found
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
    if not line or _ADDRESS_OR_LINK.match(line):
        return []
    parser = LineParser(grammar, line)
    start, lenient = _after_lead_in(parser), parser.made_lenient()
    if (orders := _orders_from(start, parser, lenient)) is not None:
        is_message = orders and grammar.speaker and grammar.specs[orders[-1].word].prose
        return _without_orders_in_message(orders, grammar) if is_message else orders
    if keyword := next(parser.keywords_at(start), None):
        return _unglued(parser, start) or failed_order(parser, lenient.stop, start, *keyword)
    if problem := order_inside(parser, lenient, start) or order_without_keyword(parser, start):
        return problem
    first = parser.text(start, start + 1)
    looks_like_keyword = len(first) > 2 and first.isupper() and len(parser.words) <= 2 * SHORT_LINE
    return ParseProblem(line=line, why=note("unknown_word", typed=first), kind="doubtful") if looks_like_keyword else []


def is_order_line(line: str, grammar: Grammar) -> bool:
    """Quicker than `read_line`, which goes on to find what is wrong with any other."""
    parser = LineParser(grammar, line)
    return not _ADDRESS_OR_LINK.match(line) and bool(
        _orders_from(_after_lead_in(parser), parser, parser.made_lenient())
    )


def _orders_from(start: int, parser: LineParser, lenient: LineParser) -> list[Order] | None:
    """None of them for a greeting or a signature; None for any other line that is not all orders."""
    grammar, line = parser.grammar, parser.line
    if start >= len(parser.words) or parser.words[start:] == folded_words(grammar.speaker or ""):
        return []
    if (meant := grammar.vocabulary.alone.get(parser.words[start:])) and "?" not in line:
        return _written_as(line, LineParser(grammar, meant).orders(0) or [])
    return parser.orders(start) or lenient.orders(start) or None


def _unglued(parser: LineParser, start: int) -> list[Order] | None:
    """A button's orders, where the mail app dropped the line breaks: "DESTINATION NACTION control"."""
    if not parser.text(start, start + 1).isupper():
        return None
    line, grammar = parser.line, parser.grammar
    openings = {words[0] for words in grammar.keywords if len(words[0]) > 2}
    for token in reversed(parser.tokens[start:MOST_TOKENS]):
        if token.text in openings or token.text in grammar.words_of_names:
            continue
        cuts = (token.end - len(word) for word in openings if token.text.endswith(word))
        if cut := min((cut for cut in cuts if line[cut : token.end].isupper()), default=0):
            line = f"{line[:cut]} {line[cut:]}"
    orders = LineParser(grammar, line).orders(start) if line != parser.line else None
    return _written_as(parser.line, orders) if orders else None


def _without_orders_in_message(orders: list[Order], grammar: Grammar) -> list[Order] | ParseProblem:
    """A sealed move must never go out as the end of a message. After a semicolon it counts; elsewhere it is queried."""
    message, text = orders[-1], orders[-1].values[-1]
    for clause in islice(_CLAUSE.finditer(text), _MOST_CLAUSES):
        rest = text[clause.end() :]
        parser, after_semicolon = LineParser(grammar, rest), ";" in clause[0]
        keyword = next(parser.keywords_at(0), None)
        in_capitals = keyword is not None and parser.text(0, keyword[1]).isupper()
        if not (after_semicolon or in_capitals):
            continue
        found = _orders_from(0, parser, parser.made_lenient()) or []
        if after_semicolon and found and (in_capitals or len(found) > 1):
            last = parse_line(rest, grammar)
            if isinstance(last, list):
                shorter = (*message.values[:-1], text[: clause.end()].rstrip("; \n"))
                return [*orders[:-1], message.model_copy(update={"values": shorter}), *_written_as(message.line, last)]
        # Without a pause before it, one order is advice: "please write AGREE".
        if len(found) > 1 or (found and clause[1]) or (after_semicolon and in_capitals):
            why = note("order_inside_message", typed=rest)
            return ParseProblem(line=message.line, why=why, words=(message.word,), kind="ambiguous")
    return orders


def _as_naming_order(lines: Sequence[str], at: int, grammar: Grammar) -> list[Order] | None:
    """A word that takes any name, such as "Banda Denti Marci", needs no capitals where it cannot be chat.

    That is so if a name follows it, and it is no signature; or if it stands next to an order of its group.
    """
    line = lines[at]
    parser = LineParser(grammar, line)
    start = _after_lead_in(parser)
    spec, after = next(parser.keywords_at(start), (None, 0))
    if not spec or list(spec.forms) != ["text"] or spec.prose or spec.repeatable or line.endswith(("?", "!", ":")):
        return None
    text = line[parser.tokens[after - 1].end :].strip(' *_"“”«»„.')
    words = [text[token.start] for token in tokens(text) if len(token.text) > 3 or text[token.start].isupper()]
    if not text[:1].isalnum() or len(text.split()) > _MOST_NAME_WORDS:
        return None
    above, below = lines[at - 1] if at else "", lines[at + 1] if at + 1 < len(lines) else ""
    signs = at > 1 and bool(above) and _signs_off(above, grammar)
    is_name = bool(words) and all(map(str.isupper, words)) and not signs
    beside = (one for near in (above, below) if isinstance(found := parse_line(near, grammar), list) for one in found)
    if not (is_name or (spec.group and any(grammar.specs[one.word].group == spec.group for one in beside))):
        return None
    named = Order(word=spec.word, values=(text,), line=line)
    return [grammar.refine(named) or named]


def _written_as(line: str, orders: list[Order]) -> list[Order]:
    return [order.model_copy(update={"line": line}) for order in orders]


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
