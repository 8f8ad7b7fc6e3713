"""Queues mail as frozen views. Nothing is worded or drawn until it is delivered."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from pbm.engine.notes import Note
from pbm.store.models import Campaign, Outgoing, Seat
from pbm.store.sql import run
from pbm.worker.runtime import subjects
from pbm.worker.runtime.open_club import Club

RECEIPT = "mail/receipt.txt"
NOTE = "mail/note.txt"
# As it is worded, a mail under one of these takes the headline of its news instead, if there is one.
SUBJECT_NEWS = "subject_news"
SUBJECT_OWED = "subject_owed"
MOST_REPLIES = 20
REPLY_WINDOW = timedelta(hours=1)
_LONGEST_THREAD = 50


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
    documents: Sequence[int] = (),
    recipient: str = "",
    in_reply_to: str = "",
    held: int | None = None,
    expires_at: datetime | None = None,
) -> Outgoing:
    return Outgoing.create(
        seat=seat,
        recipient=recipient or seat.addresses[0],
        message_id=new_message_id(club),
        in_reply_to=in_reply_to,
        subject=subject,
        tag=subjects.tag(campaign, seat, held),
        template=template,
        context={"campaign": campaign.name, "reader": seat.player, "news": [], "owed": [], **context},
        documents=list(documents),
        queued_at=club.now,
        next_try_at=club.now,
        expires_at=expires_at,
    )


def thread_of(mail: Outgoing) -> str:
    """The id of the first mail that this reader got in the same turn, if there was one before."""
    earlier = "SELECT message_id, tag FROM outgoing WHERE seat_id = ? AND id < ? AND status = 'sent' ORDER BY id DESC"
    turn, first = subjects.parse_tag(mail.tag).turn, ""
    for message_id, tag in run(f"{earlier} LIMIT ?", mail.seat_id, mail.id, _LONGEST_THREAD).fetchall():
        if subjects.parse_tag(tag).turn != turn:
            break
        first = message_id
    return first
