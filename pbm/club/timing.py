"""Deadlines as a GM writes them, and the moments that they come to in the club's zone."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pbm.engine.text import fold, phrase

_WEEKDAYS = (
    "monday mon lunedi lun poniedzialek",
    "tuesday tue martedi mar wtorek",
    "wednesday wed mercoledi mer sroda",
    "thursday thu giovedi gio czwartek",
    "friday fri venerdi ven piatek",
    "saturday sat sabato sab sobota",
    "sunday sun domenica dom niedziela",
)
_UNITS = {
    "minutes": "minute minutes min minuto minuti minuta minuty minut",
    "hours": "hour hours h ora ore godzina godziny godzin",
    "days": "day days d giorno giorni dzien dni",
    "weeks": "week weeks settimana settimane tydzien tygodnie tygodni",
}
_MONTHS = (
    "january gennaio styczen stycznia",
    "february febbraio luty lutego",
    "march marzo marzec marca",
    "april aprile kwiecien kwietnia",
    "may maggio maja",
    "june giugno czerwiec czerwca",
    "july luglio lipiec lipca",
    "august agosto sierpien sierpnia",
    "september settembre wrzesien wrzesnia",
    "october ottobre pazdziernika",
    "november novembre listopada",
    "december dicembre grudzien grudnia",
)
_SMALL_WORDS = r"\b(until|till|to|on|the|of|at|fino|al|all|a|il|l|alle|ore|do|na|o)\b'?"
_SHORTEST_NOTICE = timedelta(days=1)


@dataclass(frozen=True)
class Duration:
    """Days keep the time on the wall across a clock change; hours are elapsed time."""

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
    if (found := re.fullmatch(r"(\d{1,3})\s*([a-z]+)", fold(text).strip())) and int(found[1]):
        for unit, words in _UNITS.items():
            if found[2] in words.split():
                return Duration(timedelta(**{unit: int(found[1])}), by_calendar=unit in ("days", "weeks"))
    raise ValueError(text)


def parse_deadline(text: str) -> Duration | Weekly:
    found = re.fullmatch(
        r"([a-z]+)'?,?\s+(?:(?:at|alle|ore|o)\s+)?(\d{1,2})(?:[:.](\d\d))?\s*(pm)?", fold(text).strip()
    )
    for weekday, words in enumerate(_WEEKDAYS):
        if found and found[1] in words.split():
            hour = int(found[2]) % 12 + 12 if found[4] else int(found[2])
            return Weekly(weekday, time(hour, int(found[3] or 0)))
    return parse_duration(text)


def parse_night(text: str) -> tuple[time, time]:
    if not (found := re.fullmatch(r"(\d\d?)(?:[:.](\d\d))?\s*[-–]\s*(\d\d?)(?:[:.](\d\d))?", text.strip())):
        raise ValueError(text)
    return time(int(found[1]) % 24, int(found[2] or 0)), time(int(found[3]), int(found[4] or 0))


def parse_day(text: str, today: date) -> tuple[date, time | None]:
    """A date as people type it, with its time if there is one. The day comes before the month, unless the year leads.

    With no year, it is the next such day.
    """
    rest = re.sub(r"\b(at|alle|ore|o) +(\d\d?)$", r"\2:00", fold(text).strip(" .!"))
    rest = re.sub(_SMALL_WORDS, " ", rest).strip()
    at = None
    if (clock := re.search(r"[ t,](\d\d?)[:.](\d\d)$", rest)) and re.search(r"\d", rest[: clock.start()]):
        at, rest = time(int(clock[1]), int(clock[2])), rest[: clock.start()]
    parts = [part for part in phrase(rest) if part not in ("st", "nd", "rd", "th") and not _is_weekday(part, rest)]
    if len(parts) not in (2, 3) or any(part.isdigit() and len(part) > 4 for part in parts):
        raise ValueError(text)
    if len(parts[0]) == 4 and parts[0].isdigit():
        parts.reverse()
    elif not parts[0].isdigit():
        parts[:2] = parts[1], parts[0]
    month = next((n for n, names in enumerate(_MONTHS, 1) if len(parts[1]) > 2 and f" {parts[1]}" in f" {names}"), None)
    day, month = int(parts[0]), month or int(parts[1])
    if len(parts) == 3:
        return date(2000 + int(parts[2]) % 1000, month, day), at
    return date(today.year + ((month, day) < (today.month, today.day)), month, day), at


def parse_last_day(text: str, today: date) -> date:
    """A date, or a length of time from today."""
    try:
        return today + parse_duration(re.sub(r"^(for|per|na|przez) ", "", fold(text).strip(" .!"))).length
    except ValueError:
        return parse_day(text, today)[0]


def _is_weekday(word: str, text: str) -> bool:
    """Only by its full name at the start: "mar" is also March."""
    return len(word) > 3 and text.startswith(word) and any(word in names.split() for names in _WEEKDAYS)


def end_of_day(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day + timedelta(days=1), time(), zone).astimezone(UTC)
