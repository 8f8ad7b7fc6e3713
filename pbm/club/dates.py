"""Dates as people type them."""

import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pbm.club.timing import WEEKDAYS, parse_duration
from pbm.engine.text import fold, folded_words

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


def parse_day(text: str, today: date) -> tuple[date, time | None]:
    """A date as people type it, with its time if there is one. The day comes before the month, unless the year leads.

    With no year, it is the next such day.
    """
    rest = re.sub(r"\b(at|alle|ore|o) +(\d\d?)$", r"\2:00", fold(text).strip(" .!"))
    rest = re.sub(_SMALL_WORDS, " ", rest).strip()
    at = None
    if (clock := re.search(r"[ t,](\d\d?)[:.](\d\d)$", rest)) and re.search(r"\d", rest[: clock.start()]):
        at, rest = time(int(clock[1]), int(clock[2])), rest[: clock.start()]
    parts = [
        part for part in folded_words(rest) if part not in ("st", "nd", "rd", "th") and not _is_weekday(part, rest)
    ]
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
    return len(word) > 3 and text.startswith(word) and any(word in names.split() for names in WEEKDAYS)


def end_of_day(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day + timedelta(days=1), time(), zone).astimezone(UTC)
