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
    expires_at: datetime | None = None,
) -> int:
    """Returns the mail's id. `held` is the held order that a plain reply confirms."""
    return Outgoing.add(
        seat=seat,
        recipient=recipient or seat.addresses[0],
        message_id=new_message_id(club),
        in_reply_to=in_reply_to,
        subject=subject,
        tag=subjects.tag(campaign, seat, held),
        template=template,
        context={"campaign": campaign.name, "reader": seat.player, "news": [], "owed": [], **context},
        metadata=metadata or MailMetadata(),
        documents=list(documents),
        queued_at=club.now,
        next_try_at=not_before or club.now,
        expires_at=expires_at,
    )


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
