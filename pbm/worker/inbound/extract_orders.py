"""The orders in one mail: in its new text, less what repeats pbm's own, and in what was typed inside its quote."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import Any

from pbm.club.sheets import read_upload
from pbm.engine.notes import CommandError, Note, note
from pbm.engine.orders import NUMERIC, Order
from pbm.engine.parsing.echo import Echoes, Texts
from pbm.engine.parsing.line_parser import Grammar
from pbm.engine.parsing.order_text import ParsedOrders, is_order_line, parse_orders
from pbm.engine.parsing.problems import ParseProblem
from pbm.engine.parsing.vocabulary import Vocabulary
from pbm.engine.protocol import Game, Refusal, Viewer
from pbm.engine.setup import Upload
from pbm.engine.text import folded_words
from pbm.mail.parsing.parsed_mail import ParsedMail
from pbm.mail.quoting.signatures import work_signature
from pbm.store.models import Outgoing, Seat
from pbm.store.sql import run
from pbm.worker.campaign.referee import Referee
from pbm.worker.inbound.auto_replies import is_from_responder
from pbm.worker.runtime.shared_words import is_shared

_REMEMBERED_MAILS = 40
_MOST_FILES = 5
_SHORT_LINE = 4


@dataclass(frozen=True)
class ExtractedOrders:
    """What a mail says, read as one seat's.

    With `in_quote`, the orders were found only in what it quotes or forwards. `speaks_of_the_game` is for a mail
    that has no code and answers nothing of ours, and may as well be the club's other business. A mail that
    is `from_responder` must get no answer, and go to nobody; it counts as only thanks.
    """

    seat: Seat
    text: str
    parsed_orders: ParsedOrders
    only_thanks: bool = False
    in_quote: bool = False
    speaks_of_the_game: bool = False
    from_responder: bool = False


def extract_orders(referee: Referee, seat: Seat, parsed: ParsedMail, answered: Outgoing | None) -> ExtractedOrders:
    found = _extract(referee, seat, parsed, answered)
    if is_from_responder(seat, parsed, answered, found.text, found.parsed_orders):
        return replace(found, parsed_orders=ParsedOrders(), only_thanks=True, in_quote=False, from_responder=True)
    return found


def _extract(referee: Referee, seat: Seat, parsed: ParsedMail, answered: Outgoing | None) -> ExtractedOrders:
    if seat.status == "applicant" and referee.pretend_joined(seat.player or ""):
        return ExtractedOrders(seat, parsed.text, ParsedOrders())
    grammar = referee.grammar(seat.player)
    ours = Texts(chain([answered.text] if answered else [], _latest_texts("outgoing", seat)))
    said_before = Texts(chain([seat.player or ""], _latest_texts("incoming", seat)))

    @cache
    def is_order(line: str) -> bool:
        return is_order_line(line.strip(), grammar)

    # Our receipts quote the writer's own words and name, so those are no sign of a quotation.
    echoes = Echoes(
        parsed.whole, parsed.text, ours, lambda line: is_order(line) or said_before.hold(folded_words(line))
    )
    lines = echoes.removed_from(parsed.text).strip().splitlines()
    names = {word for word in folded_words(f"{seat.player or ''} {parsed.sender_name}") if len(word) > 2}
    footer = work_signature(lines, names, referee.club.quote_markers)
    text = "\n".join(
        line for at, line in enumerate(lines) if at not in footer or (not line[:1].islower() and is_order(line))
    ).strip()
    only_thanks = is_thanks(text, grammar.vocabulary, seat.player)

    # Whatever is not ours, from our first words on in a quote without marks, was typed inside or below it.
    typed = [line for line in echoes.removed_from(echoes.from_the_first(parsed.unmarked)).splitlines() if line]
    if parsed.references and not answered:
        typed = [line for line in typed if not said_before.hold(folded_words(line))]
    if parse_orders("\n".join(typed), grammar).has_orders:
        text = "\n\n".join([text, "\n".join(typed)]).strip()
    # Some type their orders last of all, below the signature that their client put in.
    signed = parse_orders("\n".join(filter(is_order, echoes.removed_from(parsed.signature).splitlines())), grammar)
    if (
        any(_is_unmistakable(one, grammar, referee.game) for one in signed.orders)
        and not parse_orders(text, grammar).orders
    ):
        text = "\n".join([text, *dict.fromkeys(one.line for one in signed.orders)]).strip()

    attached, unreadable = _lines_of_files(referee, seat, parsed)
    parsed_orders = parse_orders("\n\n".join([text, *attached]), grammar)
    # The club's other mail has attachments too, so these are no sign of the game's.
    speaks = parsed_orders.has_orders and _speaks_of_the_game(parsed, seat, text, parsed_orders, grammar, referee.game)
    speaks = speaks or (bool(unreadable) and is_game_subject(parsed, seat, grammar))
    parsed_orders.problems += unreadable
    if (names_sent := _attachments(parsed)) and seat.player and not (text or parsed_orders.has_orders):
        told = [problem.model_copy(update={"kind": "unreadable"}) for problem in unreadable]
        parsed_orders.problems = told or [
            ParseProblem(line=name, why=note("file_not_read")) for name in names_sent[:_MOST_FILES]
        ]
    taken = {one.line for one in parsed_orders.orders}

    def orders_in(quote: str) -> tuple[ParsedOrders, list[str]]:
        """With the lines that are neither taken already nor from an earlier mail."""
        found = parse_orders(echoes.removed_from(quote), grammar)
        lines = dict.fromkeys(one.line for one in found.orders)
        return found, [line for line in lines if line not in taken and not said_before.hold(folded_words(line))]

    if parsed_orders.has_orders:
        _, unheard = orders_in(echoes.from_the_first(parsed.quoted))
        parsed_orders.problems += [
            ParseProblem(line=line, why=note("order_in_quote"), kind="doubtful") for line in unheard
        ]
        return ExtractedOrders(seat, text, parsed_orders, speaks_of_the_game=speaks)
    quoted, unheard = orders_in(parsed.quoted)
    # Below new words, orders that we have had before are only the thread's history.
    if quoted.orders and (unheard or not text):
        return ExtractedOrders(seat, text, quoted, in_quote=True)
    return ExtractedOrders(seat, text, parsed_orders, only_thanks)


def _latest_texts(table: str, seat: Seat) -> Iterator[str]:
    latest = run(f"SELECT text FROM {table} WHERE seat_id = ? ORDER BY id DESC LIMIT ?", seat.id, _REMEMBERED_MAILS)
    # The field reads a packed text too.
    yield from (Outgoing.text.python_value(text) for (text,) in latest.fetchall() if text)


def _attachments(parsed: ParsedMail) -> list[str]:
    return [*(name for name, _ in parsed.files), *parsed.unopened]


def _lines_of_files(referee: Referee, seat: Seat, parsed: ParsedMail) -> tuple[list[str], list[ParseProblem]]:
    """Of a file that pbm cannot open, the game gets the name alone, and may say what to send instead."""
    lines: list[str] = []
    problems = []
    files = [*parsed.files[:_MOST_FILES], *((name, None) for name in parsed.unopened[:_MOST_FILES])]
    for name, content in files if seat.player else ():
        try:
            upload = Upload(name) if content is None else read_upload(content, name, seat.language)
            found = referee.game.lines_from(referee.state, upload)
        except CommandError as refused:
            found = Refusal(refused.as_note())
        if isinstance(found, Refusal):
            problems.append(ParseProblem(line=name, why=found.why))
        else:
            lines += [one for one in found if isinstance(one, str)]
            problems += [ParseProblem(line="", why=one, kind="doubtful") for one in found if isinstance(one, Note)]
    surplus = parsed.files[_MOST_FILES:] if seat.player else ()
    problems += [ParseProblem(line=name, why=note("too_many_files", most=_MOST_FILES)) for name, _ in surplus[:1]]
    return lines, problems


def _speaks_of_the_game(
    parsed: ParsedMail, seat: Seat, text: str, parsed_orders: ParsedOrders, grammar: Grammar, game: Game[Any]
) -> bool:
    """A line such as "Valore: 350" or "ASSENTE: Cat" among others is the treasurer's or the secretary's."""
    if is_game_subject(parsed, seat, grammar):
        return True
    if any(_is_unmistakable(one, grammar, game) for one in parsed_orders.orders):
        return True
    failed = [
        one.line
        for one in parsed_orders.problems
        if one.kind != "doubtful" and len(folded_words(one.line)) <= _SHORT_LINE
    ]
    meant = {
        part.strip() for line in (*(one.line for one in parsed_orders.orders), *failed) for part in line.splitlines()
    }
    rest = "\n".join(line for line in text.splitlines() if line.strip() not in meant)
    return bool(meant) and (not rest.strip() or is_thanks(rest, grammar.vocabulary, seat.player))


def is_game_subject(parsed: ParsedMail, seat: Seat, grammar: Grammar) -> bool:
    subject = set(folded_words(parsed.subject))
    return bool(subject & grammar.vocabulary.subjects) or set(folded_words(seat.campaign.name)) <= subject


def _is_unmistakable(given: Order, grammar: Grammar, game: Game[Any]) -> bool:
    """Whether an order is more than a common word with a number or some text after it."""
    slots = grammar.specs[given.word].slots_of(given.values) or []
    if is_shared(given.word, gm=grammar.speaker is None, game=game):
        return given.line.isupper() and not given.values
    is_understood = any(slot.domain == "text" for slot in slots) and grammar.refine(given) is not None
    return is_understood or not slots or any(slot.domain not in (*NUMERIC, "text") for slot in slots)


def is_thanks(text: str, vocabulary: Vocabulary, speaker: Viewer) -> bool:
    name = set(folded_words(speaker or ""))
    lines = [words for line in text.splitlines() if (words := folded_words(line))]
    if len(lines) > 1 and len(lines[-1]) < _SHORT_LINE and set(lines[-1]) & name:
        lines.pop()
    said = {word for line in lines for word in line} - name
    return bool(text.strip()) and said <= vocabulary.courtesies | vocabulary.fillers
