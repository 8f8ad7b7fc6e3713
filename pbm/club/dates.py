"""Dates as people type them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from pbm.club.date_names import month_number, weekday_number
from pbm.club.timing import parse_duration
from pbm.engine.text import fold, folded_words

_YEARS = range(1900, 3000)
_FILLER_WORDS = r"\b(until|till|to|on|the|of|at|fino|al|all|a|il|l|alle|ore|do|na|o)\b'?"
_EVENING = time(21)
_DAYS_AHEAD = {
    **dict.fromkeys(("today", "tonight", "oggi", "stasera", "dzis", "dzisiaj"), 0),
    **dict.fromkeys(("tomorrow", "domani", "jutro"), 1),
    **dict.fromkeys(("dopodomani", "pojutrze"), 2),
}
# Polish says "w środę".
_ACCUSATIVES = {"srode": "sroda", "sobote": "sobota", "niedziele": "niedziela"}
_AROUND_A_DAY = (
    r"\b(on|this|next|evening|night|afternoon|questo|questa|prossim[oa]|sera|pomeriggio|we?|t[ae]|ten|najblizsz[ya]"
    r"|wieczorem|po poludniu)\b"
)
_CLOCK = r"(?:^|[ ,t])(?:(at|alle ore|alle|ore|o godz\.?|godz\.?|o) +)?(\d\d?)(?:([:.,])(\d\d))? *(am|pm)?$"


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


def parse_moment(text: str, now: datetime, zone: tzinfo) -> datetime:
    """When to meet: a weekday, "tomorrow" or a date, and then the hour. With no hour, it is 21:00."""
    rest, at = " ".join(re.sub(_AROUND_A_DAY, " ", fold(text).strip(" .!?")).split()), _EVENING
    if clock := re.search(_CLOCK, rest):
        before = folded_words(rest[: clock.start()])
        # A bare 21 or 6.03 is the hour only once the day has been given.
        has_day = any(word.isdigit() for word in before) or (len(before) == 1 and _day_named(before[0], now.date()))
        if clock[1] or clock[3] == ":" or clock[5] or has_day:
            hour = int(clock[2]) % 12 + 12 * (clock[5] == "pm") if clock[5] else int(clock[2])
            is_evening = not clock[5] and hour < 12 and re.search("evening|night|afternoon|sera|pomeriggio", fold(text))
            rest, at = rest[: clock.start()], time(hour + 12 * bool(is_evening), int(clock[4] or 0))
    local = now.astimezone(zone)
    first, *others = [word for word in folded_words(rest) if word not in ("the", "st", "nd", "rd", "th")] or [""]
    day = _day_named(first, local.date())
    if day and not others:
        is_over = first not in _DAYS_AHEAD and datetime.combine(day, at, zone) <= now
        day += timedelta(weeks=is_over)
    elif day and len(others) == 1 and others[0].isdecimal():
        # "Friday 13" is the next such Friday, and no other day with that number.
        weeks = (day + timedelta(weeks=n) for n in range(5))
        if not (day := next((one for one in weeks if one.day == int(others[0])), None)):
            raise ValueError(text)
    else:
        day = parse_day(" ".join([_ACCUSATIVES.get(first, first), *others]), local.date())[0]
    return datetime.combine(day, at, zone).astimezone(UTC)


def _day_named(word: str, today: date) -> date | None:
    if (weekday := weekday_number(_ACCUSATIVES.get(word, word))) is not None:
        return today + timedelta(days=(weekday - today.weekday()) % 7)
    return today + timedelta(days=_DAYS_AHEAD[word]) if word in _DAYS_AHEAD else None


def parse_last_day(text: str, today: date) -> date:
    """A date, or a length of time from today."""
    try:
        return today + parse_duration(re.sub(r"^(for|per|na|przez) ", "", fold(text).strip(" .!"))).length
    except ValueError:
        return parse_day(text, today)[0]


def end_of_day(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day + timedelta(days=1), time(), zone).astimezone(UTC)
