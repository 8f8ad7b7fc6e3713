"""Which of our mails came back, and what follows from that."""

import re

from pbm.store.models import Campaign, Outgoing
from pbm.store.sql import marks, run
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.referee import Referee
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import Club
from pbm.worker.runtime.outbox import retry_time

_TAG_END = re.compile(r"(\d{1,6}\.\d{1,6})\s*#\s*(\w{10})\b")
_MOST_TAGS = 20


def bounced_mail(raw: bytes) -> list[Outgoing]:
    """A returned mail also names the first of its thread, which did arrive: so only a reader's newest counts."""
    from pbm.mail.parsing.bounces import is_delay, mentioned_ids, returned_text

    if is_delay(raw):
        return []
    ids = mentioned_ids(raw)
    named = Outgoing.where(f"message_id IN {marks(ids)} ORDER BY id", *ids) or _named_by_subject(returned_text(raw))
    return list({mail.seat_id: mail for mail in named}.values())


def take_bounce(club: Club, bounced: Outgoing) -> None:
    seat = bounced.seat
    if seat.status == "active" and bounced.recipient in seat.addresses:
        incidents.report_unreachable(club, seat, bounced.recipient, "")
        if bounced.status == "sent":
            bounced.status = "failed"
            bounced.save()
            _send_again_if_nobody_was_told(Referee(club, Campaign.get_by_id(seat.campaign_id)))


def _named_by_subject(text: str) -> list[Outgoing]:
    """For a bounce that returns no headers, from a server that replaced our Message-ID."""
    with_tag = "seat_id IN (SELECT id FROM seat WHERE code = ?) AND instr(tag, ?) AND status = 'sent' ORDER BY id"
    return [
        mail
        for phase, code in list(dict.fromkeys(_TAG_END.findall(text)))[:_MOST_TAGS]
        for mail in Outgoing.where(with_tag, code, f" {phase} #")
        if mail.recipient in text.lower()
    ]


def _send_again_if_nobody_was_told(referee: Referee) -> None:
    """Some providers take the mail of a blocked account, and then return all of it. That is an outage too."""
    latest = "SELECT status FROM outgoing WHERE seat_id = ? AND tries > 0 ORDER BY id DESC LIMIT 1"
    outcomes = [status for seat in referee.seats if seat.player for (status,) in run(latest, seat.id).fetchall()]
    if "sent" in outcomes or len(outcomes) < 2:
        return
    for row, wait in deadlines.open_deadlines(referee):
        for notice in deadlines.notices_of(row, wait).values():
            if notice.status == "failed":
                mail = Outgoing.get_by_id(notice.mail_id)
                mail.status, mail.left_at, mail.next_try_at = "queued", None, retry_time(referee.club, mail)
                mail.save()
