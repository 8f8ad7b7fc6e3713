"""The last step of a tick: the outbox is rendered and sent.

No reply code tells a dead address from a blocked account. So a refusal is blamed on its address only if the server
takes somebody else's mail and then refuses this one again. Until then the mail is kept, and holds its deadline.
"""

import logging
from dataclasses import dataclass
from datetime import timedelta
from pathlib import PurePath

from pbm.engine.notes import CommandError, note
from pbm.mail.transport.base import Rejected, Sender, ServerDown
from pbm.store.database import transaction
from pbm.store.models import Document, Outgoing
from pbm.store.sql import run
from pbm.worker.compose.message import MailVersion, MessageBuilder, is_lone_file
from pbm.worker.compose.printing import Printer
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import OUTPUTS, Club
from pbm.worker.runtime.outbox import NOTE, queue, retry_time
from pbm.worker.tick.outage_check import has_untried_mail, release_waiting_news, witnesses_for
from pbm.worker.tick.sending_order import SendingOrder

log = logging.getLogger(__name__)

_GIVE_UP_AFTER = timedelta(days=3)
_QUIET_FOR = timedelta(hours=1)
_MOST_WITNESSES_ASKED = 10
# Each may have kept the tick waiting for ten minutes.
_MOST_UNANSWERED = 3
# Mail that was refused, for no known fault of its own. The GM's mail about that is tried on every tick.
_UNEXPLAINED = """status = 'queued' AND tries > 0 AND left_at IS NULL
AND CASE typeof(metadata) WHEN 'text' THEN json_extract(metadata, '$.tells_of_outage') END IS NOT 1"""


@dataclass(frozen=True)
class _Refusal:
    """One that is not yet blamed on anything. `taken_before` counts the mails that had passed in this tick."""

    recipient: str
    rejected: Rejected
    taken_before: int


def deliver(club: Club, printer: Printer) -> None:
    """Sends what is due, and then whatever that gave the GM to hear of."""
    try:
        with club.sender() as sender:
            _Delivery(club, sender, printer).run()
    except (ServerDown, CommandError) as error:
        incidents.report(club, incidents.OUTBOX, note("trouble_outbox", why=incidents.why_down(error)), quiet_for=None)


class _Delivery:
    """One pass over the outbox."""

    def __init__(self, club: Club, sender: Sender, printer: Printer) -> None:
        self._club = club
        self._sender = sender
        self._builder = MessageBuilder(club, printer)
        self._tried: set[int] = set()
        self._taken: list[str] = []
        self._refusals: dict[int, _Refusal] = {}
        self._server_works = False
        self._has_asked_in_vain = False
        self._room = _room_in_rate(club)

    def run(self) -> None:
        # Or the first mail's files would be drawn again on every tick of an outage.
        if incidents.exists(incidents.OUTBOX) and self._next():
            self._sender.check()
        self._send_all()
        if self._refusals:
            self._report_outage()
            release_waiting_news(self._club)
            # The mail that tells the GM may pass, and show that the fault is one address's.
            self._send_all()
        if self._server_works and not _refused_addresses():
            incidents.clear(incidents.OUTBOX)

    def _send_all(self) -> None:
        while batch := self._next():
            worked = self._server_works
            order = SendingOrder(batch, self._room and self._room - len(self._taken))
            for mail_id in order.mails:
                if self._room is not None and len(self._taken) >= self._room:
                    log.info("per_minute is reached, and the rest of the mail waits for the next tick")
                    return
                if sum(one.rejected.stage == "unanswered" for one in self._refusals.values()) >= _MOST_UNANSWERED:
                    return
                self._builder.begin_pdfs(order.pdfs_to_begin(mail_id))
                self._tried.add(mail_id)
                self._send(Outgoing.get_by_id(mail_id))
                if self._server_works and not worked:
                    break

    def _next(self) -> list[int]:
        """A blocked account is not pressed: of the mail refused before, only one goes until something passes."""
        due = "status = 'queued' AND next_try_at <= ?"
        if not (self._server_works or self._refusals):
            oldest_of_each = f"SELECT min(id) FROM outgoing WHERE {_UNEXPLAINED} AND {due} GROUP BY recipient"
            least_tried = f"SELECT id FROM outgoing WHERE id IN ({oldest_of_each}) ORDER BY tries, id"
            for (mail_id,) in run(least_tried, self._club.now).fetchall():
                if mail_id not in self._tried:
                    return [mail_id]
        wanted = due if self._server_works else f"{due} AND NOT ({_UNEXPLAINED})"
        waiting = run(f"SELECT id FROM outgoing WHERE {wanted} ORDER BY id", self._club.now).fetchall()
        return [mail_id for (mail_id,) in waiting if mail_id not in self._tried or self._has_witness(mail_id)]

    def _has_witness(self, mail_id: int) -> bool:
        """Whether somebody else's mail has passed since this one was refused."""
        refusal = self._refusals.get(mail_id)
        if not refusal or not (since := set(self._taken[refusal.taken_before :]) - {refusal.recipient}):
            return False
        witnesses = witnesses_for(self._club, refusal.recipient)
        is_alone = refusal.rejected.stage == "content" and _refused_addresses() == [refusal.recipient]
        return not since.isdisjoint(witnesses) or (is_alone and not has_untried_mail(witnesses))

    def _send(self, mail: Outgoing) -> None:
        club, key = self._club, f"mail/{mail.id}"
        has_witness = self._has_witness(mail.id)
        self._refusals.pop(mail.id, None)
        is_old_news = mail.metadata.tells_of_outage and self._outage_is_over()
        if is_old_news or (mail.expires_at and mail.expires_at <= club.now):
            mail.status = "dropped"
            mail.save()
            incidents.clear(key)
            return
        outcome = self._offer(mail, key)
        if outcome is None:
            return
        is_taken = isinstance(outcome, MailVersion)
        log.info("%s to %s: %s", PurePath(mail.template).stem, mail.recipient, "sent" if is_taken else outcome)
        is_blamed = isinstance(outcome, Rejected) and self._is_its_own_fault(mail, outcome, has_witness)
        with transaction():
            mail.tries += 1
            if isinstance(outcome, MailVersion):
                self._record_sent(mail, outcome)
            elif is_blamed:
                self._record_refused(mail, outcome)
            else:
                self._refusals[mail.id] = _Refusal(mail.recipient, outcome, len(self._taken))
                if outcome.stage == "unanswered" or mail.left_at:
                    mail.next_try_at = retry_time(club, mail)
            mail.save()
            incidents.clear(key)

    def _outage_is_over(self) -> bool:
        return not self._refusals and (self._server_works or not _refused_addresses())

    def _offer(self, mail: Outgoing, key: str) -> MailVersion | Rejected | None:
        """The version that the server took, or its last refusal; None if the mail cannot be written."""
        versions, outcome = self._builder.versions(mail), None
        while True:
            try:
                version = next(versions, None)
            except Exception as error:
                what = note("trouble_wording", address=mail.recipient, why=incidents.describe_error(self._club, error))
                incidents.report_on_mail(self._club, key, what, mail)
                return None
            if version is None:
                return outcome
            # Its text is kept first, so that a reply which quotes it is understood wherever the process dies.
            mail.save()
            try:
                self._sender.send(version.raw, self._club.settings.address, mail.recipient)
            except Rejected as rejected:
                outcome = rejected
                is_outage = not self._server_works and len(self._refusals) > 1
                if rejected.stage != "content" or not rejected.permanent or is_outage:
                    return rejected
            else:
                return version

    def _is_its_own_fault(self, mail: Outgoing, rejected: Rejected, has_witness: bool) -> bool:
        if rejected.stage == "content":
            was_deferred_before = mail.left_at is not None and not rejected.permanent
            return has_witness or was_deferred_before
        if rejected.stage != "recipient":
            return rejected.stage == "address"
        if self._has_asked_in_vain and not has_witness:
            return False
        # Recipients can be tried without sending them anything.
        sender, address = self._sender, self._club.settings.address
        witnesses = witnesses_for(self._club, mail.recipient)[:_MOST_WITNESSES_ASKED]
        if has_witness or any(sender.takes_recipient(address, witness) for witness in witnesses):
            return not sender.takes_recipient(address, mail.recipient)
        self._has_asked_in_vain = True
        return False

    def _record_sent(self, mail: Outgoing, version: MailVersion) -> None:
        club, seat = self._club, mail.seat
        mail.status, mail.left_at = "sent", club.now
        self._taken.append(mail.recipient)
        self._server_works = True
        incidents.clear_refusal(mail.recipient)
        for document in map(Document.get_by_id, mail.documents):
            key, file = f"too-large/{seat.campaign.name}/{document.template}", document.file_name
            if document.id not in version.left_out:
                incidents.clear(key)
            elif is_lone_file(mail):
                what = note("trouble_file_too_large", file=file, folder=str(club.home / OUTPUTS / seat.campaign.name))
                incidents.report(club, key, what, seat.campaign)
            else:
                subject, context = note("subject_file", file=file), {"what": note("file_alone", file=file)}
                queue(
                    club, seat.campaign, seat, subject, NOTE, context, documents=[document.id], recipient=mail.recipient
                )

    def _record_refused(self, mail: Outgoing, rejected: Rejected) -> None:
        club = self._club
        self._server_works |= rejected.stage == "recipient"
        mail.left_at = mail.left_at or club.now
        if rejected.permanent or club.now - mail.left_at >= _GIVE_UP_AFTER:
            mail.status = "failed"
            incidents.report_unreachable(club, mail.seat, mail.recipient, rejected.detail)
        else:
            mail.next_try_at = retry_time(club, mail)
            club.faults.append(note("trouble_deferred", address=mail.recipient, detail=rejected.detail))

    def _report_outage(self) -> None:
        *_, last = self._refusals.values()
        reason = "unanswered" if last.rejected.stage == "unanswered" else "refusing"
        what = note("trouble_outbox", why=note(f"server_{reason}", detail=last.rejected.detail))
        incidents.report(self._club, incidents.OUTBOX, what, quiet_for=_QUIET_FOR)


def _refused_addresses() -> list[str]:
    return [address for (address,) in run(f"SELECT DISTINCT recipient FROM outgoing WHERE {_UNEXPLAINED}")]


def _room_in_rate(club: Club) -> int | None:
    """How many mails may still go in this minute. The rest waits for the next tick."""
    limit = club.settings.smtp and club.settings.smtp.per_minute
    if not limit:
        return None
    recent = "SELECT count(*) FROM outgoing WHERE left_at > ? AND left_at <= ?"
    return limit - int(run(recent, club.now - timedelta(minutes=1), club.now).fetchone()[0])
