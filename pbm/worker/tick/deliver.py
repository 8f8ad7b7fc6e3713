"""The last step of a tick: the outbox is rendered and sent."""

import logging
from datetime import timedelta
from pathlib import PurePath

from pbm.engine.notes import CommandError, note
from pbm.mail.transport.base import Rejected, Sender, ServerDown
from pbm.store.database import transaction
from pbm.store.models import Outgoing
from pbm.worker.compose.message import MessageBuilder
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import Club

log = logging.getLogger(__name__)

_FIRST_RETRY = timedelta(minutes=5)
_LONGEST_RETRY = timedelta(hours=4)
_GIVE_UP_AFTER = timedelta(days=3)


def deliver(club: Club) -> None:
    """Sends what is due, and then whatever that gave the GM to hear of."""
    builder = MessageBuilder(club)
    tried: set[int] = set()
    try:
        with club.sender() as sender:
            # Or the first mail's files would be drawn again on every tick of an outage.
            if incidents.exists(incidents.OUTBOX) and _due(club):
                sender.check()
            while due := [mail_id for mail_id in _due(club) if mail_id not in tried]:
                for mail_id in due:
                    if _is_over_rate(club):
                        log.info("per_minute is reached, and the rest of the mail waits for the next tick")
                        return
                    tried.add(mail_id)
                    _send(club, sender, builder, Outgoing.get_by_id(mail_id))
    except (ServerDown, CommandError) as error:
        incidents.report(club, incidents.OUTBOX, note("trouble_outbox", why=incidents.why_down(error)), quiet_for=None)


def _due(club: Club) -> list[int]:
    waiting = Outgoing.select(Outgoing.id).where(Outgoing.status == "queued", Outgoing.next_try_at <= club.now)
    return [mail.id for mail in waiting.order_by(Outgoing.id)]


def _is_over_rate(club: Club) -> bool:
    """The rest waits for the next tick."""
    limit = club.settings.smtp and club.settings.smtp.per_minute
    if not limit:
        return False
    latest = Outgoing.select(Outgoing.left_at).where(Outgoing.left_at.is_null(False)).order_by(Outgoing.id.desc())
    return sum(club.now - mail.left_at < timedelta(minutes=1) for mail in latest.limit(limit)) >= limit


def _send(club: Club, sender: Sender, builder: MessageBuilder, mail: Outgoing) -> None:
    if mail.expires_at and mail.expires_at <= club.now:
        mail.status = "dropped"
        mail.save()
        return
    key = f"mail/{mail.id}"
    try:
        raw = builder.message(mail)
    except Exception as error:
        what = note("trouble_wording", address=mail.recipient, why=incidents.describe_error(club, error))
        incidents.report_on_mail(club, key, what, mail)
        return
    # The text is kept before it leaves, so that a reply which quotes it is understood wherever the process dies.
    mail.save()
    rejection = None
    try:
        sender.send(raw, club.settings.address, mail.recipient)
    except Rejected as rejected:
        rejection = rejected
    log.info("%s to %s: %s", PurePath(mail.template).stem, mail.recipient, rejection or "sent")
    with transaction():
        mail.left_at = mail.left_at or club.now
        mail.tries += 1
        if not rejection:
            mail.status = "sent"
        elif rejection.permanent or club.now - mail.left_at >= _GIVE_UP_AFTER:
            mail.status = "failed"
            incidents.report_unreachable(club, mail.seat, mail.recipient, rejection.detail)
        else:
            mail.next_try_at = club.now + min(_FIRST_RETRY * 2 ** min(mail.tries - 1, 10), _LONGEST_RETRY)
            club.faults.append(note("trouble_deferred", address=mail.recipient, detail=rejection.detail))
        mail.save()
        incidents.clear(incidents.OUTBOX)
        incidents.clear(key)
