"""Whose mail a letter is, and what that person newly ordered in it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

from pbm.club.sheets import read_upload
from pbm.engine.echo import Echo
from pbm.engine.line_parser import Grammar
from pbm.engine.notes import Note, Refused, note
from pbm.engine.orders import Order
from pbm.engine.protocol import FINISHED, Refusal
from pbm.engine.reading import Problem, Reading, read_line, read_orders
from pbm.engine.text import phrase
from pbm.mail.authentication import vouched_for
from pbm.mail.compose import OWN_HEADER
from pbm.mail.letter import Letter, read_letter
from pbm.mail.triage import Verdict
from pbm.mailboxes import mailbox_of
from pbm.store.models import Campaign, Incoming, Outgoing, Seat
from pbm.worker import subjects, troubles
from pbm.worker.applications import Application, application_in
from pbm.worker.club import Club
from pbm.worker.referee import Referee

_REMEMBERED_MAILS = 40
_SIGNATURE_WORDS = 3
_MOST_FILES = 5
_GREETINGS = 2


@dataclass(frozen=True)
class Writing:
    """A letter as one seat's mail. With `in_quote`, the orders were found only in what it quotes or forwards."""

    seat: Seat
    text: str
    reading: Reading
    only_thanks: bool = False
    in_quote: bool = False


class Correspondence:
    def __init__(self, club: Club, raw: bytes, truncated: bool = False, seats: list[Seat] | None = None) -> None:
        self._club = club
        self._seats = all_seats() if seats is None else seats
        self.letter: Letter = read_letter(raw, club.quote_markers, language=club.settings.language, truncated=truncated)
        self.own_seats = self._seats_at(self.letter.sender)
        # The language decides how text of no stated charset is read.
        if self.own_seats and (language := self.own_seats[0].language) != club.settings.language:
            self.letter = read_letter(raw, club.quote_markers, language=language, truncated=truncated)

    @cached_property
    def verdict(self) -> Verdict:
        facts: dict[str, Callable[[], bool]] = {
            "own": self._is_own,
            "code": lambda: bool(self._coded_seats),
            "known-sender": lambda: bool(self.own_seats),
            "orders": lambda: any(map(_is_order_mail, self.writings)),
            "join": lambda: bool(self.application),
            "answers-us": lambda: bool(self.answered_mail),
        }
        return self._club.triage.decide(self.letter, lambda fact: facts[fact]())

    @cached_property
    def application(self) -> Application | None:
        is_ours = mailbox_of(self.letter.sender) == mailbox_of(self._club.settings.address)
        return None if is_ours else application_in(self._club, self.letter, self.own_seats)

    @cached_property
    def answered_mail(self) -> Outgoing | None:
        ours = Outgoing.select().where(Outgoing.message_id.in_(self.letter.references[:50]))
        found: Outgoing | None = ours.order_by(Outgoing.id.desc()).first() if self.letter.references else None
        return found

    @cached_property
    def writings(self) -> list[Writing]:
        """One for each seat that the letter could be from: more than one only where that cannot be told."""
        if coded := [seat for seat in self._coded_seats if self.registered_address(seat)]:
            return [self.read_as(coded[0])]
        # Somebody else's code, as in a forward or a reply to all, does nothing in that person's name.
        if not self.own_seats:
            return [self.read_as(seat) for seat in self._coded_seats[:1]]
        answered = self.answered_mail.seat_id if self.answered_mail else None
        writings = [self.read_as(seat) for seat in self.own_seats]
        clues: list[Callable[[Writing], bool]] = [
            lambda writing: writing.seat.id == answered,
            lambda writing: writing.reading.has_orders,
            lambda writing: writing.seat.campaign.phase != FINISHED,
            lambda writing: writing.seat.player is not None,
            lambda writing: set(phrase(writing.seat.campaign.name)) <= set(phrase(self.letter.subject)),
        ]
        for clue in clues:
            writings = list(filter(clue, writings)) or writings
        return writings

    @property
    def possible_seats(self) -> list[Seat]:
        """Those it could be from, judged without reading it."""
        return (
            [seat for seat in self._coded_seats if self.registered_address(seat)] or self.own_seats or self._coded_seats
        )

    @property
    def refusal(self) -> Note | None:
        """Why the letter is beyond what pbm reads."""
        return note(f"mail_{self.letter.refused.replace('-', '_')}") if self.letter.refused else None

    def doubts(self, writing: Writing) -> list[Note]:
        """The reasons, in the letter itself, to ask before acting on it."""
        seat = writing.seat
        found = [note("held_in_quote")] if writing.in_quote else []
        if not self.registered_address(seat):
            return [note("held_unknown_address", address=self.letter.sender), *found]
        if len(self.writings) > 1:
            return [note("held_shared_address", name=seat.campaign.name), *found]
        return found if self._is_proven(seat) else [note("held_without_code"), *found]

    def registered_address(self, seat: Seat) -> str:
        """The one of this seat's addresses that the letter came from, or ""."""
        sender = self.letter.sender
        alike = (address for address in seat.addresses if mailbox_of(address) == mailbox_of(sender))
        return sender if sender in seat.addresses else next(alike, "")

    def _is_proven(self, seat: Seat) -> bool:
        settings = self._club.settings
        # A GM always needs the code, and so does a mail that carries somebody else's.
        if seat.player is None or self._coded_seats:
            return any(coded.id == seat.id for coded in self._coded_seats)
        trusted = settings.trusted_authserv
        return settings.senders == "address" or bool(trusted and vouched_for(self.letter, trusted))

    @cached_property
    def _coded_seats(self) -> list[Seat]:
        if mailbox_of(self.letter.sender) == mailbox_of(self._club.settings.address):
            return []
        codes = subjects.codes_in(self.letter.subject)
        return [seat for code in codes for seat in self._seats if seat.code == code]

    def _seats_at(self, address: str) -> list[Seat]:
        exact = [seat for seat in self._seats if address in seat.addresses]
        return exact or [seat for seat in self._seats if mailbox_of(address) in map(mailbox_of, seat.addresses)]

    def _is_own(self) -> bool:
        # A forward or a redirect can keep our header, so a known sender's mail is never ours by that alone.
        marked = OWN_HEADER.lower() in self.letter.headers and not self.own_seats
        return marked or Outgoing.select().where(Outgoing.message_id == self.letter.message_id).exists()

    def read_as(self, seat: Seat) -> Writing:
        letter = self.letter
        referee = Referee(self._club, seat.campaign)
        if seat.status == "applicant" and referee.imagine(seat.player or ""):
            return Writing(seat, letter.text, Reading())
        grammar = referee.grammar(seat.player)
        sent = Outgoing.select(Outgoing.text).where(Outgoing.seat == seat).order_by(Outgoing.id.desc())
        ours = [mail.text for mail in sent.limit(_REMEMBERED_MAILS)]
        echo = Echo([*ours, self.answered_mail.text] if self.answered_mail else ours)

        @cache
        def read(line: str) -> list[Order] | Problem:
            return read_line(line.strip(), grammar)

        def proves_nothing(line: str) -> bool:
            # The writer's name is a signature, even where it also follows that order in a mail of ours.
            signs = set(phrase(line)) <= set(phrase(seat.player or ""))
            return signs or (isinstance(found := read(line), list) and bool(found))

        def without_echo(text: str) -> str:
            return echo.removed_from(
                text,
                is_order=proves_nothing,
                is_suspect=lambda line: bool(read(line)),
            )

        # Some type their orders last of all, below the signature that their client put in.
        below = [line for line in letter.signature.splitlines() if isinstance(found := read(line), list) and found]
        text = without_echo("\n".join([letter.text, *below]))
        attached, unreadable = _lines_of_files(referee, seat, letter)
        reading = read_orders("\n\n".join([text, *attached]), grammar)
        reading.problems += unreadable
        only_thanks = _is_thanks(text, grammar)
        if reading.has_orders or not letter.quoted:
            return Writing(seat, text, reading, only_thanks)

        earlier = Incoming.select(Incoming.text).where(Incoming.seat == seat).order_by(Incoming.id.desc())
        said_before = {phrase(line) for mail in earlier.limit(_REMEMBERED_MAILS) for line in mail.text.splitlines()}
        # A reply typed inside or below a quote that has no marks is what is left when our own words are gone.
        if echo.is_quoted_in(letter.unmarked):
            lines = [line for line in without_echo(letter.unmarked).splitlines() if read(line)]
            typed = "\n".join(lines)
            is_new = any(phrase(line) not in said_before for line in lines)
            if (recovered := read_orders(typed, grammar)).orders:
                text = f"{text}\n{typed}".strip()
                if is_new and not only_thanks:
                    return Writing(seat, text, recovered)
        quoted = read_orders(without_echo(letter.quoted), grammar)
        if quoted.orders and not only_thanks:
            return Writing(seat, text, quoted, in_quote=True)
        return Writing(seat, text, reading, only_thanks)


def all_seats() -> list[Seat]:
    return list(Seat.select(Seat, Campaign).join(Campaign).where(Seat.status != "left").order_by(Seat.id))


def _lines_of_files(referee: Referee, seat: Seat, letter: Letter) -> tuple[list[str], list[Problem]]:
    lines: list[str] = []
    problems = []
    for name, content in letter.files[:_MOST_FILES] if seat.player else ():
        try:
            found = referee.game.lines_from(referee.state, read_upload(content, name, seat.language))
        except Refused as refused:
            found = Refusal(troubles.described(refused))
        if isinstance(found, Refusal):
            problems.append(Problem(line=name, why=found.why))
        else:
            lines += found
    return lines, problems


def _is_order_mail(writing: Writing) -> bool:
    """With no code to go by, a line such as "Cassa: 350" among many others is the treasurer's, not a player's."""
    reading = writing.reading
    failed = [problem.line for problem in reading.problems if problem.kind != "doubtful"]
    lines = {*(one.line for one in reading.orders), *failed}
    in_capitals = any(found.group().isupper() for line in lines if (found := re.search(r"[^\W\d_]{2,}", line)))
    names_something = any(
        re.fullmatch(r"[a-z-]{4,}|[A-Z]{1,3}", value) for one in reading.orders for value in one.values
    )
    most_of_it = 2 * len(reading.orders) >= sum(bool(line.strip()) for line in writing.text.splitlines()) - _GREETINGS
    return not writing.in_quote and (in_capitals or (bool(reading.orders) and (names_something or most_of_it)))


def _is_thanks(text: str, grammar: Grammar) -> bool:
    vocabulary = grammar.vocabulary
    lines = [words for line in text.splitlines() if (words := phrase(line))]
    if len(lines) > 1 and len(lines[-1]) <= _SIGNATURE_WORDS and set(lines[-1]) & set(phrase(grammar.speaker or "")):
        lines.pop()
    said = {word for line in lines for word in line} - set(phrase(grammar.speaker or ""))
    return bool(text.strip()) and said <= vocabulary.courtesies | vocabulary.fillers
