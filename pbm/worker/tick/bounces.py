"""Which of our mails came back, and what follows from that."""

import re

from pbm.store.models import Campaign, Outgoing, Seat
from pbm.store.sql import marks, run
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.referee import Referee
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import Club
from pbm.worker.runtime.outbox import retry_time
from pbm.worker.tick.outage_check import has_untried_mail, release_waiting_news, witnesses_for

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
            # A bounce may not say which of a tick's mails to one address it returns.
            together = "status = 'sent' AND recipient = ? AND left_at = ?"
            run(f"UPDATE outgoing SET status = 'failed' WHERE {together}", bounced.recipient, bounced.left_at)
            _send_again_in_an_outage(Referee(club, Campaign.get_by_id(seat.campaign_id)))


def _named_by_subject(text: str) -> list[Outgoing]:
    """For a bounce that returns no headers, from a server that replaced our Message-ID."""
    with_tag = "seat_id IN (SELECT id FROM seat WHERE code = ?) AND instr(tag, ?) AND status = 'sent' ORDER BY id"
    return [
        mail
        for phase, code in list(dict.fromkeys(_TAG_END.findall(text)))[:_MOST_TAGS]
        for mail in Outgoing.where(with_tag, code, f" {phase} #")
        if mail.recipient in text.lower()
    ]


def _send_again_in_an_outage(referee: Referee) -> None:
    """Some providers take the mail of a blocked account, and then return all of it."""
    club = referee.club
    notices = [
        Outgoing.get_by_id(notice.mail_id)
        for row, wait in deadlines.open_deadlines(referee)
        for notice in deadlines.notices_of(row, wait).values()
        if notice.status == "failed"
    ]
    doubtful = [mail for mail in notices if _may_be_an_outage(club, mail)]
    if not doubtful:
        return
    release_waiting_news(club)
    # All go in one tick, as an outage may begin or end between two.
    everybody = [seat.addresses[0] for seat in referee.seats]
    again_at = club.now if has_untried_mail(everybody) else retry_time(club, doubtful[0])
    ticks = [mail.left_at for mail in doubtful]
    for mail in Outgoing.where(f"status = 'failed' AND left_at IN {marks(ticks)}", *ticks):
        if mail.seat.status == "active" and mail.recipient in mail.seat.addresses:
            mail.status, mail.left_at, mail.next_try_at = "queued", None, again_at
            mail.save()


def _may_be_an_outage(club: Club, bounced: Outgoing) -> bool:
    """Only mail that left with this one, or between its tries, shows that the account could send."""
    since = bounced.left_at if bounced.tries == 1 else bounced.queued_at
    others = {seat.addresses[0] for seat in Seat.where("status = 'active'")} - {bounced.recipient}
    for addresses in (witnesses_for(club, bounced.recipient), list(others)):
        left = f"left_at BETWEEN ? AND ? AND recipient IN {marks(addresses)} ORDER BY left_at, id"
        latest = {mail.recipient: mail.status for mail in Outgoing.where(left, since, bounced.left_at, *addresses)}
        if latest or has_untried_mail(addresses):
            return "sent" not in latest.values()
    return False
