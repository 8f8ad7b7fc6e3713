"""The calendar file that goes with a notice."""

import hashlib
from datetime import datetime

from pbm.engine.notes import note
from pbm.mail.compose import Attachment
from pbm.render.wording import Wording
from pbm.store.models import Outgoing


def calendar_for(mail: Outgoing, wording: Wording, club_address: str, now: datetime) -> list[Attachment]:
    """A deadline that moves keeps its entry. Calendars get shared, so the entry holds no code."""
    if not (mail.metadata.with_calendar and mail.metadata.owed):
        return []
    from pbm.render.ics import CALENDAR_TYPE, Appointment, make_calendar

    campaign = mail.seat.campaign.name
    appointments = []
    for owed in mail.metadata.owed:
        identity = ascii([campaign, mail.seat_id, owed.wait or owed.what.model_dump()])
        appointments.append(
            Appointment(
                key=f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}@{club_address.rpartition('@')[2]}",
                version=mail.id,
                title=wording.say(note("calendar_title", campaign=campaign)),
                details=wording.say(note("calendar_details", what=owed.what, address=club_address)),
                due=owed.due,
            )
        )
    content = make_calendar(appointments, now, club_address)
    return [Attachment(f"{wording.say(note('calendar_file'))}.ics", content, CALENDAR_TYPE)]
