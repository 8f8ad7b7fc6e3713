"""What is wrong with a line that was meant as an order, or may have been."""

import re
from typing import Literal

from pydantic import BaseModel

from pbm.engine.notes import Note, note
from pbm.engine.orders import NUMERIC, OrderSpec
from pbm.engine.parsing.line_parser import MOST_TOKENS, LineParser, Stop

SHORT_LINE = 4
_FEW_NAMES = 12
_BREAK = re.compile(r"[,;:.!(«\"“„]|\s[-–—]\s")


class ParseProblem(BaseModel):
    """A line that failed. A `doubtful` one may well be chat."""

    line: str
    why: Note
    words: tuple[str, ...] = ()
    kind: Literal["unreadable", "ambiguous", "doubtful"] = "unreadable"
    emphatic: bool = True
    only_names: bool = False
    """Whether the line is nothing but the game's names, with no keyword."""


def failed_order(parser: LineParser, stop: Stop | None, start: int, spec: OrderSpec, after: int) -> ParseProblem:
    stop = stop or parser.stop or Stop(after, spec, None, ())
    short = len(parser.words) - start <= SHORT_LINE and any(slot.domain != "text" for f in spec.slots for slot in f)
    meant = parser.is_emphatic(start, after) or short or stop.spec is not spec
    words = tuple(dict.fromkeys(found.word for at in range(start, stop.at) for found, _ in parser.keywords_at(at)))
    why, ambiguous = _reason(parser, stop)
    return ParseProblem(
        line=parser.line,
        why=why,
        words=words or (spec.word,),
        emphatic=parser.is_emphatic(start, after) or any(word.isdigit() for word in parser.words),
        kind="doubtful" if not meant else "ambiguous" if ambiguous else "unreadable",
    )


def _reason(parser: LineParser, stop: Stop) -> tuple[Note, bool]:
    word = stop.spec.word
    if stop.at >= len(parser.words):
        if "?" in parser.line:
            return note("line_is_question"), True
        return note("value_missing", word=word, usage=_usage(word)), False
    end = next(
        (at for at in range(stop.at + 1, len(parser.words)) if _BREAK.search(parser.gap_before(at))), len(parser.words)
    )
    typed = parser.text(stop.at, end)
    if stop.slot is None:
        return note("surplus_words", typed=typed, usage=_usage(word)), False
    if stop.slot.domain in NUMERIC:
        # Where a name would do as well, words are no attempt at a number.
        firsts = [form[0] for form in stop.spec.slots if form]
        if stop.slot in firsts and any(slot.domain not in NUMERIC for slot in firsts) and not re.search(r"\d", typed):
            return note("unknown_name", typed=typed, usage=_usage(word)), False
        return note("not_a_number", usage=_usage(word)), False
    domain, vocabulary = stop.slot.domain, parser.grammar.vocabulary
    if len(meanings := vocabulary.guesses(domain, parser.words[stop.at : end])) > 1:
        return note("ambiguous_name", typed=typed, choices=[[domain, key] for key in meanings]), True
    known = list(dict.fromkeys(vocabulary.index(domain).values()))
    near = known if len(known) <= _FEW_NAMES else vocabulary.nearest(domain, parser.words[stop.at : end])
    if near:
        return note("unknown_name_near", typed=typed, choices=[[domain, key] for key in near]), False
    return note("unknown_name", typed=typed, usage=_usage(word)), False


def order_inside(parser: LineParser, lenient: LineParser, start: int) -> ParseProblem | None:
    """An order at the end of a sentence is never carried out, but leaving it out in silence could change a move."""
    for at in range(start + 1, min(len(parser.words), MOST_TOKENS)):
        orders = parser.orders(at) if _BREAK.search(parser.gap_before(at)) else None
        if not orders and any(spec.conditional for spec, _ in parser.keywords_at(at)):
            orders = lenient.orders(at)
        if orders and orders[0].values:
            words = tuple(order.word for order in orders)
            return ParseProblem(line=parser.line, why=note("order_inside_sentence"), words=words, kind="doubtful")
    return None


def order_without_keyword(parser: LineParser, start: int) -> ParseProblem | None:
    """A number before its keyword, as in "2 shards", or nothing but the game's names, as in "North Gate, control"."""
    words, grammar = parser.words[start:], parser.grammar
    if len(words) <= SHORT_LINE and words[0].isdigit() and (keyword := next(parser.keywords_at(start + 1), None)):
        word = keyword[0].word
        why = note("keyword_first", usage=_usage(word))
        return ParseProblem(line=parser.line, why=why, words=(word,), kind="doubtful")
    telling = [word for word in words if word not in grammar.vocabulary.fillers]
    if len(telling) > 1 and set(telling) <= grammar.words_of_names:
        return ParseProblem(line=parser.line, why=note("keyword_missing"), only_names=True, kind="doubtful")
    return None


def _usage(word: str) -> Note:
    return note(f"usage_{word.lower()}")
