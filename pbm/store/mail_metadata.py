"""What the worker needs to know of a queued mail. The mail's context is for its template alone."""

from datetime import datetime

from pydantic import BaseModel

from pbm.engine.notes import Note
from pbm.engine.orders import Order


class Owed(BaseModel):
    """Something that the reader owes. `wait` is the id of the game's wait."""

    wait: str = ""
    what: Note
    due: datetime


class MailMetadata(BaseModel):
    is_report: bool = False
    """Whether a game wrote it. RESEND repeats such a mail, and REWIND drops one that has not left."""
    owed: list[Owed] = []
    with_calendar: bool = False
    """Whether the deadlines in `owed` go with it as calendar entries."""
    options: list[tuple[Order, ...]] = []
    """The reader's legal orders, for the buttons."""
    choices: list[tuple[Order, ...]] = []
    """The orders offered in place of refused lines."""
    held: int | None = None
    """The held order that it asks the reader to confirm."""
    decisions: dict[str, list[tuple[Order, ...]]] = {}
    """For a GM: the orders that would settle each decision shown, by its key."""
    headlines: list[Note] = []
    """News that may take the place of the subject: the last that has a `headline_` phrase."""
