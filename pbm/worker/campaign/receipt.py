"""What the sender of a mail is told."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, order
from pbm.engine.parsing.problems import ParseProblem
from pbm.engine.protocol import Document, Option, Refusal, View
from pbm.store.models import Seat


@dataclass
class RefusedLine:
    line: str
    why: Note
    choices: Sequence[Option] = ()
    is_reminder: bool = False
    """It names an earlier order that is still held, and refuses nothing of this mail."""


@dataclass
class ConfirmationRequest:
    """Orders that are held until their owner confirms them."""

    id: int
    orders: list[Order]
    reasons: list[Note]


@dataclass
class Proposal:
    """A reading that is held under this id. `outcome` is what the game would answer to it."""

    id: int
    orders: list[Order]
    outcome: list[Note]


@dataclass
class Receipt:
    failures: list[RefusedLine] = field(default_factory=list)
    not_applied: list[Order] = field(default_factory=list)
    question: ConfirmationRequest | None = None
    said: list[Note] = field(default_factory=list)
    slips: list[Order] = field(default_factory=list)
    ignored: list[ParseProblem] = field(default_factory=list)
    wants_position: bool = False
    wants_help: bool = False
    asks_status: bool = False
    previews: list[View] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    title: Note | None = None
    proposals: list[Proposal] = field(default_factory=list)
    proposal_doubts: list[Note] = field(default_factory=list)
    unread: str = ""
    """Chat that was kept from the GM, as it may tell of a sealed order."""
    offer: Option | None = None
    """The order that would pass it on all the same."""

    def fail(self, refusal: Refusal, group: Sequence[Order] = ()) -> None:
        """The rest of a refused group is named too, or only the bad line would be sent again."""
        self.failures.append(RefusedLine(refusal.line, refusal.why, refusal.choices))
        # A game that refuses several lines together joins them with a slash.
        self.leave_out([one for one in group if one.line and f" / {one.line} / " not in f" / {refusal.line} / "])

    def remind_of(self, confirmations: Sequence[Option]) -> None:
        """Names earlier orders that are still held, by the lines that would confirm them."""
        self.failures.append(RefusedLine("", note("still_held"), confirmations, is_reminder=True))

    def leave_out(self, orders: Sequence[Order]) -> None:
        """They are not named where a choice that is offered has them all beside the mended line."""
        wanted = {(one.word, one.values) for one in orders}
        offered = (choice for failure in self.failures for choice in failure.choices if len(choice) > len(orders))
        if not any(wanted <= {(one.word, one.values) for one in choice} for choice in offered):
            self.not_applied += orders

    @property
    def held(self) -> int | None:
        """The held order that a plain yes confirms."""
        ids = [self.question.id] if self.question else [proposal.id for proposal in self.proposals]
        return ids[0] if len(ids) == 1 else None

    @property
    def choices(self) -> list[Option]:
        offered = [option for failure in self.failures for option in failure.choices]
        return [*offered, *((order("CONFIRM", one.id),) for one in self.proposals), *filter(None, [self.offer])]

    @property
    def subject(self) -> Note:
        if self.question:
            return note("subject_question")
        if self.proposals:
            return note("subject_reading")
        if not all(failure.is_reminder for failure in self.failures):
            return self.title if self.offer and self.title else note("subject_refused")
        return self.title or note("subject_accepted" if self.said else "subject_answer")


@dataclass(frozen=True)
class Reply:
    """A receipt and where it goes. One with no `recipient` is printed, and not mailed."""

    seat: Seat
    receipt: Receipt
    recipient: str = ""
    in_reply_to: str = ""
