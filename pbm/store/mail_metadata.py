"""What the worker needs to know of a queued mail. The mail's context is for its template alone."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import BaseModel, PlainSerializer

from pbm.engine.notes import Note
from pbm.engine.orders import Order

# A mail may offer a hundred orders, and most of their fields are empty.
_Option = Annotated[
    tuple[Order, ...], PlainSerializer(lambda option: [one.model_dump(exclude_defaults=True) for one in option])
]


class Owed(BaseModel):
    """Something that the reader owes. `wait` is the id of the game's wait."""

    wait: str = ""
    what: Note
    due: datetime


class News(Note):
    """A note of a mail's `news`, with what may make it untrue before the mail leaves."""

    for_now: bool = False
    """As for a `Happening`."""
    closes: datetime | None = None
    """It holds only while the phase closes at this time."""
    warns_of_early_close: bool = False

    @classmethod
    def of(cls, what: Note, *, for_now: bool = False, closes: datetime | None = None, warns: bool = False) -> Self:
        return cls(kind=what.kind, values=what.values, for_now=for_now, closes=closes, warns_of_early_close=warns)


class MailMetadata(BaseModel):
    news: list[News] = []
    """The template gets it as `news`."""
    closes: datetime | None = None
    """When the phase was to close, as the mail was queued."""
    is_report: bool = False
    """Whether a game wrote it. RESEND repeats such a mail, and REWIND drops one that has not left."""
    is_interim: bool = False
    """Whether it is a report that waits, and that a later one makes needless."""
    gives_way: bool = False
    """Whether a later report makes it needless, although it does not wait."""
    has_no_view: bool = False
    """Whether it is a report that only carries files."""
    refuses: bool = False
    """Whether it is a receipt with refused lines."""
    tells_of_outage: bool = False
    """Whether it tells a GM that mail cannot be sent."""
    is_paused: bool = False
    """Whether the campaign was, when it was queued."""
    parts: list[int] = []
    """For a joined mail: the mails that it stands for."""
    goes_alone: bool = False
    """Whether it must not be joined: it is from before an upgrade, or from a joined mail that could not be written."""
    owed: list[Owed] = []
    with_calendar: bool = False
    """Whether the deadlines in `owed` go with it as calendar entries."""
    options: list[_Option] = []
    """The reader's legal orders, for the buttons."""
    choices: list[_Option] = []
    """The orders offered in place of refused lines."""
    held: int | None = None
    """The held order that it asks the reader to confirm."""
    decisions: dict[str, list[_Option]] = {}
    """For a GM: the orders that would settle each decision shown, by its key."""
    headlines: list[Note] = []
    """News that may take the place of the subject: the last that has a `headline_` phrase."""
    meeting: Owed | None = None
    """An agreed date, which goes with it as a calendar entry."""
    readings: list[int] = []
    """The held orders that it proposes as the meaning of its reader's sentences."""
    reply_to: int | None = None
    """For a message that is passed on: the seat of its writer, who gets any reply."""
    is_anonymous: bool = False
    """Whether that writer must not be named."""
