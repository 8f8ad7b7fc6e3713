"""The calendar file that goes with a notice."""

import hashlib
from datetime import datetime

from pbm.engine.notes import note
from pbm.mail.compose import Attachment
from pbm.render.wording import Wording
from pbm.store.models import Outgoing
from pbm.worker.runtime.outbox import RECEIPT


def calendar_for(mail: Outgoing, wording: Wording, club_address: str, now: datetime) -> list[Attachment]:
    """A deadline that moves keeps its entry. Calendars get shared, so the entry holds no code."""
    owed = mail.context["owed"]
    if not owed or mail.context.get("paused") or (mail.template == RECEIPT and not mail.context.get("is_notice")):
        return []
    from pbm.render.ics import CALENDAR_TYPE, Appointment, make_calendar

    campaign = mail.context["campaign"]
    appointments = []
    for duty in owed:
        identity = ascii([campaign, mail.seat_id, duty.get("wait", duty["what"])])
        appointments.append(
            Appointment(
                key=f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}@{club_address.rpartition('@')[2]}",
                version=mail.id,
                title=wording.say(note("calendar_title", campaign=campaign)),
                details=wording.say(note("calendar_details", what=duty["what"], address=club_address)),
                due=datetime.fromisoformat(duty["due"]),
            )
        )
    return [Attachment(f"{wording.say(note('calendar_file'))}.ics", make_calendar(appointments, now), CALENDAR_TYPE)]
