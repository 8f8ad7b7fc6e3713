"""Deadlines as an iCalendar file."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from icalendar import Calendar, Event

CALENDAR_TYPE = "text/calendar"


@dataclass(frozen=True)
class Appointment:
    """A calendar replaces its entry of the same `key` with one of a higher `version`."""

    key: str
    version: int
    title: str
    details: str
    due: datetime


def make_calendar(appointments: Sequence[Appointment], now: datetime, organizer: str) -> bytes:
    """`organizer` is an address. RFC 5546 wants one in every published event."""
    calendar = Calendar()
    for name, value in {"prodid": "-//pbm//deadlines//EN", "version": "2.0", "method": "PUBLISH"}.items():
        calendar.add(name, value)
    for one in appointments:
        event = Event()
        fields = {
            "uid": one.key,
            "sequence": one.version,
            "dtstamp": now.astimezone(UTC),
            "dtstart": one.due.astimezone(UTC),
            "organizer": f"mailto:{organizer}",
            "summary": one.title,
            "description": one.details,
            "transp": "TRANSPARENT",
        }
        for name, field in fields.items():
            event.add(name, field)
        calendar.add_component(event)
    content: bytes = calendar.to_ical()
    return content
