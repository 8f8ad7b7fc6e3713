"""Queues mail as a template name and its context. Nothing is rendered until it is delivered."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from pbm.engine.notes import Note
from pbm.store.mail_metadata import MailMetadata
from pbm.store.models import Campaign, Outgoing, Seat
from pbm.store.sql import run
from pbm.worker.runtime import subjects
from pbm.worker.runtime.open_club import Club

RECEIPT = "mail/receipt.txt"
NOTE = "mail/note.txt"
NEWS = "mail/news.txt"
REMINDER = "mail/reminder.txt"
JOINED = "mail/joined.txt"
UNSENT = "status IN ('queued', 'waiting')"
MOST_REPLIES = 20
REPLY_WINDOW = timedelta(hours=1)
_LONGEST_THREAD = 50
_FIRST_RETRY = timedelta(minutes=5)
_LONGEST_RETRY = timedelta(hours=4)


def new_message_id(club: Club) -> str:
    return f"<{secrets.token_hex(16)}@{club.settings.address.rpartition('@')[2]}>"


def recent_replies(club: Club, recipient: str) -> list[int]:
    """The receipts to this address that count towards the cap."""
    recent = "SELECT id FROM outgoing WHERE recipient = ? AND queued_at > ? AND template = ?"
    return [mail_id for (mail_id,) in run(recent, recipient, club.now - REPLY_WINDOW, RECEIPT)]


def queue(
    club: Club,
    campaign: Campaign,
    seat: Seat,
    subject: Note,
    template: str,
    context: Mapping[str, Any],
    *,
    metadata: MailMetadata | None = None,
    documents: Sequence[int] = (),
    recipient: str = "",
    in_reply_to: str = "",
    held: int | None = None,
    not_before: datetime | None = None,
    waits_until: datetime | None = None,
    expires_at: datetime | None = None,
) -> int:
    """Returns the mail's id. `held` is the held order that a plain reply confirms.

    A mail that `waits_until` some time goes sooner with any other to its reader.
    """
    return Outgoing.add(
        seat=seat,
        recipient=recipient or seat.addresses[0],
        message_id=new_message_id(club),
        in_reply_to=in_reply_to,
        subject=subject,
        tag=subjects.tag(campaign, seat, held),
        template=template,
        context={"campaign": campaign.name, "reader": seat.player, "owed": [], **context},
        metadata=metadata or MailMetadata(),
        documents=list(documents),
        queued_at=club.now,
        next_try_at=waits_until or not_before or club.now,
        expires_at=expires_at,
        status="waiting" if waits_until else "queued",
    )


def parts_of(mail: Outgoing) -> list[Outgoing]:
    """The mails that were joined in this one, or else itself."""
    return [Outgoing.get_by_id(part) for part in mail.metadata.parts] or [mail]


def take_apart(joined: Outgoing, for_good: bool = False) -> None:
    """Queues its parts in its place, with any address and code that the seat has been given since."""
    for part in parts_of(joined):
        part.status, part.recipient = "queued", joined.recipient
        part.tag = part.tag if joined.seat.code in part.tag else joined.tag
        part.metadata = part.metadata.model_copy(update={"goes_alone": for_good})
        part.save()
    joined.status = "dropped"
    joined.save()


def drop_reports(seat: Seat) -> None:
    """Those that have not left. A receipt that was joined with one still goes."""
    for joined in Outgoing.where(f"seat_id = ? AND {UNSENT} AND template = ?", seat.id, JOINED):
        if joined.metadata.is_report:
            take_apart(joined)
    for mail in Outgoing.where(f"seat_id = ? AND {UNSENT}", seat.id):
        if mail.metadata.is_report:
            mail.status = "dropped"
            mail.save()


def retry_time(club: Club, mail: Outgoing) -> datetime:
    doubled: timedelta = _FIRST_RETRY * 2 ** min(mail.tries - 1, 10)
    return club.now + min(doubled, _LONGEST_RETRY)


def thread_of(mail: Outgoing) -> str:
    """The id of the first mail that this reader got in the same turn, if there was one before."""
    earlier = "SELECT message_id, tag FROM outgoing WHERE seat_id = ? AND id < ? AND status = 'sent' ORDER BY id DESC"
    turn, first = subjects.parse_tag(mail.tag).turn, ""
    for message_id, tag in run(f"{earlier} LIMIT ?", mail.seat_id, mail.id, _LONGEST_THREAD).fetchall():
        if subjects.parse_tag(tag).turn != turn:
            break
        first = message_id
    return first
