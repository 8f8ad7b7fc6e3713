"""Parse deadline settings, and work out their due times in the club's time zone."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pbm.club.date_names import weekday_number
from pbm.engine.text import fold

_UNITS = {
    "minutes": "minute minutes min minuto minuti minuta minuty minut",
    "hours": "hour hours h ora ore godzina godziny godzin",
    "days": "day days d giorno giorni dzien dni",
    "weeks": "week weeks settimana settimane tydzien tygodnie tygodni",
}
_SHORTEST_NOTICE = timedelta(days=1)


@dataclass(frozen=True)
class Duration:
    """Days keep the local time across a clock change; hours are elapsed time."""

    length: timedelta
    by_calendar: bool

    def after(self, moment: datetime, zone: ZoneInfo) -> datetime:
        return (moment.astimezone(zone if self.by_calendar else UTC) + self.length).astimezone(UTC)

    def before(self, moment: datetime, zone: ZoneInfo) -> datetime:
        return Duration(-self.length, self.by_calendar).after(moment, zone)


@dataclass(frozen=True)
class Weekly:
    weekday: int
    at: time

    def after(self, moment: datetime, zone: ZoneInfo) -> datetime:
        today = moment.astimezone(zone).date()
        day = today + timedelta(days=(self.weekday - today.weekday()) % 7)
        due = datetime.combine(day, self.at, zone).astimezone(UTC)
        if due - moment < _SHORTEST_NOTICE:
            due = datetime.combine(day + timedelta(weeks=1), self.at, zone).astimezone(UTC)
        return due


def parse_duration(text: str) -> Duration:
    count, unit = _count_and_unit(text)
    return Duration(timedelta(**{unit: count}), by_calendar=unit in ("days", "weeks"))


def duration_in(language: str, text: str) -> str:
    """The same length of time in this language, as `parse_duration` reads it."""
    from babel.units import format_unit

    count, unit = _count_and_unit(text)
    return " ".join(format_unit(count, f"duration-{unit.removesuffix('s')}", "long", locale=language).split())


def _count_and_unit(text: str) -> tuple[int, str]:
    if (found := re.fullmatch(r"(\d{1,3})\s*([a-z]+)", fold(text).strip())) and int(found[1]):
        for unit, words in _UNITS.items():
            if found[2] in words.split():
                return int(found[1]), unit
    raise ValueError(text)


def parse_deadline(text: str) -> Duration | Weekly:
    found = re.fullmatch(
        r"([a-z]+)['.]?,?\s+(?:(?:at|alle|ore|o)\s+)?(\d{1,2})(?:[:.](\d\d))?\s*(am|pm)?", fold(text).strip()
    )
    if found and (weekday := weekday_number(found[1])) is not None:
        hour = int(found[2]) % 12 + (12 if found[4] == "pm" else 0) if found[4] else int(found[2])
        return Weekly(weekday, time(hour, int(found[3] or 0)))
    return parse_duration(text)


def parse_night(text: str) -> tuple[time, time]:
    if not (found := re.fullmatch(r"(\d\d?)(?:[:.](\d\d))?\s*[-–]\s*(\d\d?)(?:[:.](\d\d))?", text.strip())):
        raise ValueError(text)
    dusk, dawn = int(found[1]) % 24, 0 if found[3] == "24" else int(found[3])
    return time(dusk, int(found[2] or 0)), time(dawn, int(found[4] or 0))
