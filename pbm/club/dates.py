"""Dates as people type them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pbm.club.date_names import month_number, weekday_number
from pbm.club.timing import parse_duration
from pbm.engine.text import fold, folded_words

_YEARS = range(1900, 3000)
_FILLER_WORDS = r"\b(until|till|to|on|the|of|at|fino|al|all|a|il|l|alle|ore|do|na|o)\b'?"


def parse_day(text: str, today: date) -> tuple[date, time | None]:
    """A date as people type it, with its time if there is one. The day comes before the month, unless the year leads.

    With no year, it is the next such day.
    """
    rest = re.sub(r"\b(at|alle|ore|o) +(\d\d?)$", r"\2:00", fold(text).strip(" .!"))
    rest = re.sub(_FILLER_WORDS, " ", rest).strip()
    at = None
    if (clock := re.search(r"[ t,](\d\d?)[:.](\d\d)$", rest)) and re.search(r"\d", rest[: clock.start()]):
        at, rest = time(int(clock[1]), int(clock[2])), rest[: clock.start()]
    words = [word for word in folded_words(rest) if word not in ("st", "nd", "rd", "th")]
    if words and weekday_number(words[0]) is not None:
        # "mar" is Tuesday in Italian, but March if the rest is not a date without it.
        with suppress(ValueError):
            return _date(words[1:], today), at
    return _date(words, today), at


def _date(parts: list[str], today: date) -> date:
    if len(parts) not in (2, 3) or any(part.isdigit() and len(part) > 4 for part in parts):
        raise ValueError(parts)
    if len(parts[0]) == 4 and parts[0].isdigit():
        parts = parts[::-1]
    elif not parts[0].isdigit():
        parts = [parts[1], parts[0], *parts[2:]]
    day, month = int(parts[0]), month_number(parts[1]) or int(parts[1])
    if len(parts) == 2:
        return date(today.year + ((month, day) < (today.month, today.day)), month, day)
    year = int(parts[2]) + (2000 if len(parts[2]) <= 2 else 0)
    if year not in _YEARS:
        raise ValueError(parts)
    return date(year, month, day)


def parse_last_day(text: str, today: date) -> date:
    """A date, or a length of time from today."""
    try:
        return today + parse_duration(re.sub(r"^(for|per|na|przez) ", "", fold(text).strip(" .!"))).length
    except ValueError:
        return parse_day(text, today)[0]


def end_of_day(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day + timedelta(days=1), time(), zone).astimezone(UTC)
