"""Things that are wrong for longer than a tick. `status` lists them as `troubles`, and the GM is told of each once."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from peewee import OperationalError

from pbm.engine.notes import CommandError, Note, note
from pbm.mail.transport.base import ServerDown
from pbm.store.database import transaction
from pbm.store.health import is_damage
from pbm.store.mail_metadata import MailMetadata
from pbm.store.models import Campaign, Incident, Outgoing, Seat
from pbm.store.sql import run
from pbm.worker.runtime.error_log import ERROR_LOG, log_error
from pbm.worker.runtime.open_club import Club
from pbm.worker.runtime.outbox import NOTE, queue

INBOX = "inbox"
FOLDERS = "folders"
OUTBOX = "outbox"
CLOCK = "clock"
OUTPUTS = "outputs"
BACKUP = "backup"


class _Unreachable(Note):
    was_refused: bool = False
    """By the club's own server, and not by a bounce."""


def report(
    club: Club, key: str, what: Note, campaign: Campaign | None = None, quiet_for: timedelta | None = timedelta()
) -> None:
    """Tells the GM once the incident has lasted `quiet_for`; never, if that is None."""
    club.faults.append(what)
    with transaction():
        incident, _ = Incident.get_or_create(key=key, defaults={"campaign": campaign, "what": what, "since": club.now})
        incident.what = what
        if not incident.told and quiet_for is not None and club.now - incident.since >= quiet_for:
            incident.told = True
            tell_gms(club, campaign, note("subject_trouble"), what, MailMetadata(tells_of_outage=key == OUTBOX))
        incident.save()


def report_on_mail(club: Club, key: str, what: Note, mail: Outgoing) -> None:
    """An incident mail that cannot be made must not cause another."""
    report(club, key, what, mail.seat.campaign, None if mail.template == NOTE else timedelta())


def clear(key: str) -> None:
    if exists(key):
        Incident.delete_by_id(key)


def exists(key: str) -> bool:
    return bool(run("SELECT 1 FROM trouble WHERE key = ?", key).fetchall())


def has_lasted(key: str) -> bool:
    """Whether it was still there at the end of its `quiet_for`."""
    return bool(run("SELECT 1 FROM trouble WHERE key = ? AND told", key).fetchall())


def unreachable_key(address: str) -> str:
    return f"unreachable/{address}"


def report_unreachable(club: Club, seat: Seat, address: str, detail: str) -> None:
    """Not for an address that is no longer in use: nothing would ever clear it."""
    if seat.status == "left" or address not in seat.addresses:
        return
    values = {"name": seat.player or address, "address": address, "detail": detail}
    what = _Unreachable(kind="trouble_unreachable", values=values, was_refused=bool(detail))
    report(club, unreachable_key(address), what, seat.campaign)


def clear_refusal(address: str) -> None:
    """Once the server has taken a mail for it. A bounce may well follow that mail too, so word of one stays."""
    for incident in Incident.where("key = ?", unreachable_key(address)):
        if _Unreachable.model_validate(incident.what).was_refused:
            incident.delete_instance()


def campaign_key(campaign: Campaign) -> str:
    return f"campaign/{campaign.name}"


def campaign_failed(club: Club, campaign: Campaign, why: Note) -> None:
    what = note("trouble_campaign", name=campaign.name, why=why)
    # Read again: the failed transaction may have changed this object.
    report(club, campaign_key(campaign), what, Campaign.get_by_id(campaign.id))


def tell_gms(
    club: Club, campaign: Campaign | None, subject: Note, what: Note, metadata: MailMetadata | None = None
) -> None:
    """With no campaign named, tells those of every running one, once to an address."""
    from pbm.engine.protocol import FINISHED

    concerned = Campaign.id == campaign.id if campaign else Campaign.phase != FINISHED
    seats = Seat.select(Seat, Campaign).join(Campaign).where(Seat.player.is_null(), Seat.status == "active", concerned)
    for seat in {seat.addresses[0]: seat for seat in seats}.values():
        queue(club, seat.campaign, seat, subject, NOTE, {"what": what}, metadata=metadata)


@contextmanager
def isolated(club: Club, on_failure: Callable[[Note], None]) -> Iterator[None]:
    """A failure inside it is rolled back alone, and stops nothing else. A failing database stops everything."""
    try:
        with transaction():
            yield
    except Exception as error:
        if isinstance(error, OperationalError | sqlite3.OperationalError) or is_damage(error):
            raise
        on_failure(describe_error(club, error))


def why_down(error: ServerDown | CommandError) -> Note:
    if isinstance(error, CommandError):
        return error.as_note()
    if isinstance(error.__cause__, CommandError):
        # There was no password to try.
        return error.__cause__.as_note()
    return note(f"server_{error.reason}", detail=error.detail)


def why_refused(error: OSError) -> Note:
    """Such as a full disk, or a folder that is somebody else's."""
    return note("system_failed", detail=f"{error.filename}: {error.strerror}" if error.filename else str(error))


def describe_error(club: Club, error: Exception) -> Note:
    """Anything but a CommandError or a refusal by the system is a fault in the code, and goes into the error log."""
    if isinstance(error, CommandError):
        return error.as_note()
    if isinstance(error, OSError) and error.strerror:
        return why_refused(error)
    # Only its type: the message could quote a sealed order.
    what = type(error).__name__
    return (
        note("error_logged", error=what, file=ERROR_LOG)
        if log_error(club.home, error)
        else note("as_written", text=what)
    )
