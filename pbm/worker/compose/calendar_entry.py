"""The calendar file that goes with a notice."""

import hashlib
from datetime import datetime

from pbm.engine.notes import note
from pbm.mail.compose import Attachment
from pbm.render.wording import Wording
from pbm.store.models import Outgoing


def calendar_for(mail: Outgoing, wording: Wording, club_address: str, now: datetime) -> list[Attachment]:
    """A deadline or a battle that moves keeps its entry. Calendars get shared, so the entry holds no code."""
    meeting = mail.metadata.meeting
    if not (meeting or (mail.metadata.with_calendar and mail.metadata.owed)):
        return []
    from pbm.render.ics import CALENDAR_TYPE, Appointment, make_calendar

    campaign = mail.seat.campaign.name
    appointments = []
    for owed in [meeting] if meeting else mail.metadata.owed:
        identity = ascii([campaign, mail.seat_id, owed.wait or owed.what.model_dump()])
        details = note("calendar_details", what=owed.what, address=club_address)
        appointments.append(
            Appointment(
                key=f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}@{club_address.rpartition('@')[2]}",
                version=mail.id,
                title=wording.say(owed.what if meeting else note("calendar_title", campaign=campaign)),
                details=wording.say(note("calendar_meeting_details", address=club_address) if meeting else details),
                due=owed.due,
            )
        )
    name = wording.say(note("calendar_meeting_file" if meeting else "calendar_file"))
    return [Attachment(f"{name}.ics", make_calendar(appointments, now, club_address), CALENDAR_TYPE)]
