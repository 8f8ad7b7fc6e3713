"""The second step of a tick: mail and deadlines, in the order of their times."""

import logging
from datetime import datetime
from functools import partial

from pbm.engine.notes import Note, note
from pbm.engine.protocol import GM
from pbm.store.database import transaction
from pbm.store.models import Campaign, Deadline, Incoming
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.referee import Referee
from pbm.worker.inbound.applicant import answer_applicant, seat_applicant
from pbm.worker.inbound.extract_orders import ExtractedOrders
from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.inbound.lateness import tag_answered
from pbm.worker.inbound.process_mail import confirms_held_order, process_mail
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import Club
from pbm.worker.runtime.outbox import NOTE, queue
from pbm.worker.tick.bounces import bounced_mail, take_bounce
from pbm.worker.tick.close import close_due, move_unfair_deadlines
from pbm.worker.tick.collect import BOUNCE

log = logging.getLogger(__name__)

# Each is still undone alone if it fails. A crash leaves them all unread, and no answer is sent before their commit.
_MAILS_TO_A_COMMIT = 25


def advance(club: Club) -> None:
    """Call it only once the inbox has been read up to now: a deadline never closes blind."""
    # One failed tick, as on a laptop that wakes before its network, is no outage.
    was_down = incidents.has_lasted(incidents.INBOX)
    with transaction():
        # First, since a notice that came back told nobody of its deadline.
        for bounce in Incoming.where("status IN ('new', 'replay') AND rule = ? ORDER BY arrived_at, id", BOUNCE):
            _take_bounce(club, bounce)
        for campaign in _with_deadlines():
            with incidents.isolated(club, partial(incidents.campaign_failed, club, campaign)):
                move_unfair_deadlines(Referee(club, campaign), was_down)
        incidents.clear(incidents.INBOX)
    waiting = _unread()
    while True:
        for first in range(0, len(waiting), _MAILS_TO_A_COMMIT):
            with transaction():
                for incoming_id in waiting[first : first + _MAILS_TO_A_COMMIT]:
                    _take_mail(club, Incoming.get_by_id(incoming_id))
        for campaign in _with_deadlines():
            close_due(club, campaign.id, before=None)
        # A mail that had to wait for a deadline may be free now.
        before, waiting = waiting, _unread()
        if not waiting or waiting == before:
            return


def _unread() -> list[int]:
    unread = Incoming.select(Incoming.id).where(Incoming.status.in_(["new", "replay"]))
    return [row.id for row in unread.order_by(Incoming.arrived_at, Incoming.id)]


def _with_deadlines() -> list[Campaign]:
    timed = Campaign.id.in_(Deadline.select(Deadline.campaign))
    return list(Campaign.select().where(timed | Campaign.ends_at.is_null(False)))


def _take_bounce(club: Club, incoming: Incoming) -> None:
    raw = bytes(incoming.content)
    with incidents.isolated(club, partial(_set_aside, club, incoming, InboundMail(club, raw, incoming.truncated))):
        for bounced in bounced_mail(raw):
            incoming.seat = bounced.seat
            take_bounce(club, bounced)
        incoming.status = "done"
        incoming.save()


def _take_mail(club: Club, incoming: Incoming) -> None:
    mail = InboundMail(club, bytes(incoming.content), incoming.truncated)
    for campaign_id in {seat.campaign_id for seat in mail.possible_seats}:
        close_due(club, campaign_id, before=incoming.arrived_at)
    with incidents.isolated(club, partial(_set_aside, club, incoming, mail)):
        incoming.status = _read(club, incoming, mail)
        incoming.save()


def _read(club: Club, incoming: Incoming, mail: InboundMail) -> str:
    """Returns the mail's new status."""
    if mail.application and mail.application.is_early:
        return "early"
    extractions = [mail.read_as(seat_applicant(club, mail))] if mail.application else mail.extractions
    referees = {one.seat.campaign_id: mail.referee(one.seat.campaign_id) for one in extractions}
    for extracted in extractions:
        referee = referees[extracted.seat.campaign_id]
        incoming.seat = extracted.seat
        if _needs_review(referee.campaign, incoming, mail, extracted):
            return "review"
        if _must_wait(referee, incoming.arrived_at, confirms_held_order(mail, extracted)):
            return incoming.status
    for extracted in extractions:
        referee = referees[extracted.seat.campaign_id]
        if extracted.seat.status == "applicant":
            answer_applicant(referee, mail, extracted)
        else:
            process_mail(referee, mail, extracted, incoming.arrived_at)
        incoming.text = extracted.text
        log.info("%s: took the mail of %s", referee.campaign.name, extracted.seat.player or "the GM")
    return "done"


def _needs_review(campaign: Campaign, incoming: Incoming, mail: InboundMail, extracted: ExtractedOrders) -> bool:
    """After a restore, mail may have been acted on once already. A later phase's waits until play is back there."""
    if not campaign.restored_at or extracted.only_thanks:
        return False
    if incoming.status == "replay":
        answered = tag_answered(mail, extracted.seat)
        return (answered.turn or 0, answered.step or 0) > (campaign.turn, campaign.step)
    return extracted.seat.player is not GM or incoming.arrived_at <= campaign.restored_at


def _must_wait(referee: Referee, arrived: datetime, confirms: bool) -> bool:
    """A mail that came after a deadline is read after that deadline has closed, unless the deadline waits for it."""
    return deadlines.anything_due(referee.campaign.id, arrived) and any(
        (deadlines.closes_at(referee, row, wait) if confirms else row.due) < arrived
        and deadlines.notices_sent_at(row, wait)
        for row, wait in deadlines.running_deadlines(referee)
    )


def _set_aside(club: Club, incoming: Incoming, mail: InboundMail, why: Note) -> None:
    with transaction():
        Incoming.update(status="set-aside").where(Incoming.id == incoming.id).execute()
        what = note("trouble_mail", address=mail.parsed.sender, arrived=incoming.arrived_at, why=why)
        club.faults.append(what)
        seat = next(iter(mail.possible_seats), None)
        campaign = Campaign.get_by_id(seat.campaign_id) if seat else None
        incidents.tell_gms(club, campaign, note("subject_trouble"), what)
        if seat and campaign and seat.player and incoming.rule != BOUNCE:
            queue(club, campaign, seat, note("subject_refused"), NOTE, {"what": note("mail_set_aside")})
