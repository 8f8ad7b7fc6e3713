"""Whom a mail is from, and how far that can be trusted."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial

from pbm.engine.notes import Note, note
from pbm.engine.protocol import FINISHED
from pbm.engine.text import folded_words
from pbm.mail.authentication import vouched_for
from pbm.mail.compose import OWN_HEADER
from pbm.mail.parsing.parsed_mail import ParsedMail, parse_mail
from pbm.mail.triage import Verdict
from pbm.mailboxes import mailbox_of
from pbm.store.models import Campaign, Incoming, Outgoing, Seat
from pbm.store.sql import marks, run
from pbm.worker.campaign.referee import Referee
from pbm.worker.inbound.extract_orders import ExtractedOrders, extract_orders, is_game_subject
from pbm.worker.inbound.join_request import JoinRequest, find_join_request
from pbm.worker.inbound.sentences import read_mail
from pbm.worker.inbound.two_roles import shared_out
from pbm.worker.runtime import subjects
from pbm.worker.runtime.open_club import Club

# A client may give all its mails one Message-ID, or none.
_MOST_COMPARED = 10


class InboundMail:
    def __init__(self, club: Club, raw: bytes, truncated: bool = False) -> None:
        self._club = club
        self._referees: dict[int, Referee] = {}
        self.parsed: ParsedMail = self._read(raw, truncated, club.settings.language)
        self.own_seats = _seats_at(self.parsed.sender)
        # The language decides how text of no stated charset is read.
        if self.own_seats and (language := self.own_seats[0].language) != club.settings.language:
            self.parsed = self._read(raw, truncated, language)

    @cached_property
    def verdict(self) -> Verdict:
        facts: dict[str, Callable[[], bool]] = {
            "own": self._is_own,
            "code": lambda: bool(self._coded_seats),
            "known-sender": lambda: bool(self.own_seats),
            "orders": lambda: any(extracted.speaks_of_the_game for extracted in self.extractions),
            "sentences": lambda: any(map(self._orders_in_sentences, self.extractions)),
            "join": lambda: bool(self.application),
            "answers-us": lambda: bool(self.answered_mail),
            "reaction": lambda: self.parsed.is_reaction,
            "senders-rule": self._is_from_senders_rule,
        }
        return self._club.triage.decide(self.parsed, lambda fact: facts[fact]())

    @property
    def fingerprint(self) -> str:
        """What it is stored under. Earlier versions stored the second part alone."""
        return self.parsed.origin + self.parsed.fingerprint

    def is_stored(self) -> bool:
        """Whether this mail, or a copy that a server has changed on the way, has come before."""
        parsed, exact = self.parsed, (self.parsed.fingerprint, self.fingerprint)
        alike = "fingerprint = ? OR fingerprint BETWEEN ? AND ? ORDER BY fingerprint IN (?, ?) DESC, id DESC LIMIT ?"
        return any(
            stored.fingerprint in exact
            or parsed.is_copy_of(InboundMail(self._club, bytes(stored.content), stored.truncated).parsed)
            for stored in Incoming.where(alike, exact[0], parsed.origin, f"{parsed.origin}z", *exact, _MOST_COMPARED)
        )

    @cached_property
    def application(self) -> JoinRequest | None:
        is_ours = mailbox_of(self.parsed.sender) == mailbox_of(self._club.settings.address)
        return None if is_ours else find_join_request(self._club, self.parsed, self.own_seats)

    @cached_property
    def answered_mail(self) -> Outgoing | None:
        """Without its context, which may hold a whole turn's results."""
        named, where = self.parsed.references[:50], partial(Outgoing.where, without="context")
        found = where(f"message_id IN {marks(named)} ORDER BY id DESC LIMIT 1", *named) if named else []
        if not found and (linked := subjects.linked_mail(self.parsed.subject)):
            coded = [seat.id for seat in self._coded_seats]
            found = where(f"id = ? AND seat_id IN {marks(coded)}", linked, *coded)
        return found[0] if found else None

    @cached_property
    def extractions(self) -> list[ExtractedOrders]:
        """One for each seat that the mail is from, or could be from where that cannot be told."""
        if coded := [seat for seat in self._coded_seats if self.registered_address(seat)]:
            other = self.other_role(coded[0])
            return self._read_as_both(coded[0], other) if other else [self.read_as(coded[0])]
        # Somebody else's code, as in a forward or a reply to all, does nothing in that person's name.
        if not self.own_seats:
            return [self.read_as(seat) for seat in self._coded_seats[:1]]
        answered = self.answered_mail.seat_id if self.answered_mail else None
        extractions = [self.read_as(seat) for seat in self.own_seats]
        clues: list[Callable[[ExtractedOrders], bool]] = [
            lambda extracted: extracted.seat.id == answered,
            lambda extracted: extracted.parsed_orders.has_orders,
            lambda extracted: extracted.seat.campaign.phase != FINISHED,
            lambda extracted: extracted.seat.player is not None,
            lambda extracted: set(folded_words(extracted.seat.campaign.name)) <= set(folded_words(self.parsed.subject)),
        ]
        for clue in clues:
            extractions = list(filter(clue, extractions)) or extractions
        return extractions

    def other_role(self, seat: Seat) -> Seat | None:
        """Where a GM also plays, and wrote from an address of both seats: the one that this is not."""
        here = [own for own in self.own_seats if own.campaign_id == seat.campaign_id and own.status == "active"]
        others = [own for own in here if own.id != seat.id]
        is_pair = len(here) == 2 and len(others) == 1 and (others[0].player is None) != (seat.player is None)
        return others[0] if is_pair else None

    def subject_tag(self, seat: Seat) -> subjects.SubjectTag:
        """The turn and phase hold for both seats of a GM who plays; a held order is one seat's."""
        tag = subjects.parse_tag(self.parsed.subject, seat.code)
        if tag.turn is None and (other := self.other_role(seat)):
            return replace(subjects.parse_tag(self.parsed.subject, other.code), held=None)
        return tag

    @property
    def possible_seats(self) -> list[Seat]:
        """Those it could be from, judged without reading it."""
        return (
            [seat for seat in self._coded_seats if self.registered_address(seat)] or self.own_seats or self._coded_seats
        )

    @property
    def refusal(self) -> Note | None:
        """Why the mail is beyond what pbm reads."""
        return note(f"mail_{self.parsed.refused.replace('-', '_')}") if self.parsed.refused else None

    def sender_doubt(self, seat: Seat) -> Note | None:
        """Why the mail may not be from this seat's owner, or not meant for this seat."""
        if not self.registered_address(seat):
            return note("held_unknown_address", address=self.parsed.sender)
        if len(self.extractions) > 1 and not self._has_code_of(seat):
            return note("held_shared_address", name=seat.campaign.name)
        return None if self._is_proven(seat) else note("held_without_code")

    def registered_address(self, seat: Seat) -> str:
        """The one of this seat's addresses that the mail came from, or ""."""
        sender = self.parsed.sender
        alike = (address for address in seat.addresses if mailbox_of(address) == mailbox_of(sender))
        return sender if sender in seat.addresses else next(alike, "")

    def _read(self, raw: bytes, truncated: bool, language: str) -> ParsedMail:
        return parse_mail(raw, self._club.quote_markers, language=language, truncated=truncated)

    def _read_as_both(self, addressed: Seat, other: Seat) -> list[ExtractedOrders]:
        first, second = self.read_as(addressed), self.read_as(other)
        shared = shared_out(first, second)
        if shared != [first] or first.parsed_orders.orders or first.only_thanks:
            return shared
        return [second] if not self._has_reading(first) and self._has_reading(second) else shared

    def _has_reading(self, extracted: ExtractedOrders) -> bool:
        seat, answered = extracted.seat, self.answered_mail
        answered = answered if answered and answered.seat_id == seat.id else None
        read = read_mail(self.referee(seat.campaign_id), seat, extracted, answered)
        return bool(read.readings or read.refused or read.orders.orders)

    def _orders_in_sentences(self, extracted: ExtractedOrders) -> bool:
        seat = extracted.seat
        grammar = self.referee(seat.campaign_id).grammar(seat.player)
        return is_game_subject(self.parsed, seat, grammar) and not extracted.in_quote and self._has_reading(extracted)

    def _is_proven(self, seat: Seat) -> bool:
        settings = self._club.settings
        # A GM always needs the code. So does a mail that carries somebody else's, or whose From is a group's.
        if seat.player is None or self._coded_seats or self.parsed.through_group:
            return self._has_code_of(seat)
        trusted = settings.trusted_authserv
        return settings.senders == "address" or bool(trusted and vouched_for(self.parsed, trusted))

    def _has_code_of(self, seat: Seat) -> bool:
        own = [seat, self.other_role(seat)]
        return any(one and coded.id == one.id for coded in self._coded_seats for one in own)

    def _is_from_senders_rule(self) -> bool:
        mailboxes = ",".join(self.parsed.headers.get("x-ms-exchange-inbox-rules-loop", ())).lower()
        return bool(mailboxes) and self.parsed.sender in mailboxes.replace(",", " ").split()

    @cached_property
    def _coded_seats(self) -> list[Seat]:
        if mailbox_of(self.parsed.sender) == mailbox_of(self._club.settings.address):
            return []
        codes = subjects.codes_in(self.parsed.subject)
        own = {seat.code: [seat] for seat in self.own_seats}
        return [seat for code in codes for seat in own.get(code) or Seat.where("code = ? AND status != 'left'", code)]

    def _is_own(self) -> bool:
        # A forward or a redirect can keep our header, so a known sender's mail is never ours by that alone.
        marked = OWN_HEADER.lower() in self.parsed.headers and not self.own_seats
        return marked or bool(run("SELECT 1 FROM outgoing WHERE message_id = ?", self.parsed.message_id).fetchall())

    def read_as(self, seat: Seat) -> ExtractedOrders:
        referee = self.referee(seat.campaign_id)
        seat.campaign = referee.campaign
        if seat.status == "applicant":
            # It will pretend that the applicant had joined.
            referee = Referee(self._club, seat.campaign)
        return extract_orders(referee, seat, self.parsed, self.answered_mail)

    def referee(self, campaign_id: int) -> Referee:
        """The one that reads this mail answers it too."""
        if campaign_id not in self._referees:
            self._referees[campaign_id] = Referee(self._club, Campaign.get_by_id(campaign_id))
        return self._referees[campaign_id]


def _seats_at(address: str) -> list[Seat]:
    local, _, domain = mailbox_of(address).rpartition("@")
    near = Seat.where("instr(addresses, ?) AND instr(addresses, ?) AND status != 'left' ORDER BY id", domain, local)
    exact = [seat for seat in near if address in seat.addresses]
    return exact or [seat for seat in near if mailbox_of(address) in map(mailbox_of, seat.addresses)]
