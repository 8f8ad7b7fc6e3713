"""Finds numbers, times and dates in a text."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise

from pbm.engine.sentences.lexicon import Lexicon
from pbm.engine.sentences.names import FAINT, Mention
from pbm.engine.sentences.words import Word

MONTH, WEEKDAY, DAYS_AHEAD = "month", "weekday", "days_ahead"
_FIRST_HOUR = 10
_ORDINAL_MARKS = ("st", "nd", "rd", "th", "go", "ego", "tego")


def find_numbers(
    words: Sequence[Word], names: Sequence[Mention], lexicon: Lexicon, today: date, deadline: date
) -> list[Mention]:
    """The names, with the numbers, times and dates added, and without those that are part of a time or a date.

    A `day` is a date or a bare day of the month. A `later_day` is the same, but a weekday comes after the deadline.
    """
    # Marco is a player, and no form of March.
    exact = {name.start for name in names if name.quality == 1}
    names = [
        name
        for name in names
        if name.domain not in (MONTH, WEEKDAY, DAYS_AHEAD)
        or name.quality == 1
        or (name.start not in exact and name.quality > FAINT)
    ]
    numbers = {at: number for at in range(len(words)) if (number := _number(words, at, lexicon)) is not None}
    parts = {(name.domain, name.start): int(name.ids[0]) for name in names if name.domain in (MONTH, WEEKDAY)}
    found = [*_times(words), *_dates(words, numbers, parts, today)]
    inside = {at for mention in found for at in range(mention.start, mention.end)}
    inside |= {name.end - 1 for name in names if name.end - name.start > 1 and words[name.end - 1].text.isdigit()}
    dates = [mention for mention in found if mention.domain == "date"]
    days = [_mention(at, end, "date", day) for at, end, day in _bare_days(words, numbers, today) if at not in inside]
    found += [one._replace(domain=domain) for one in (*dates, *days) for domain in ("day", "later_day")]
    for name in names:
        if name.domain == DAYS_AHEAD:
            day = today + timedelta(days=int(name.ids[0]))
            found += [_mention(name.start, name.end, domain, day) for domain in ("date", "day", "later_day")]
        elif name.domain == WEEKDAY and not {name.start, name.end} & inside and name.end not in numbers:
            for domain, after in (("date", today), ("day", today), ("later_day", max(today, deadline))):
                ahead = (int(name.ids[0]) - after.weekday() - 1) % 7 + 1
                found.append(_mention(name.start, name.end, domain, after + timedelta(days=ahead)))
    found += _bare_hours(words, {at: hour for at, hour in numbers.items() if at not in inside}, lexicon)
    found += [_mention(at, at + 1, "number", number) for at, number in numbers.items() if at not in inside]
    return [*found, *(name for name in names if name.start not in inside)]


def _mention(start: int, end: int, domain: str, value: object) -> Mention:
    return Mention(start, end, domain, (str(value),))


def _number(words: Sequence[Word], at: int, lexicon: Lexicon) -> int | None:
    text = words[at].text
    if text.isascii() and text.isdigit():
        return int(text) if len(text) <= 4 else None
    # In "il campione Otto" the capital shows a name, and no eight.
    is_name = at and words[at].typed.istitle() and words[at - 1].clause == words[at].clause
    return int(lexicon.numbers[text]) if text in lexicon.numbers and not is_name else None


def _times(words: Sequence[Word]) -> Iterator[Mention]:
    for at, (hour, minute) in enumerate(pairwise(words)):
        if not hour.text.isdecimal() or len(hour.text) > 2 or int(hour.text) > 23:
            continue
        if hour.after in (":", ".") and minute.text in ("00", "15", "30", "45", "59"):
            is_pm = [word.text for word in words[at + 2 : at + 3]] == ["pm"] and int(hour.text) < 12
            yield _mention(at, at + 2, "time", f"{int(hour.text) + 12 * is_pm}:{minute.text}")
        elif minute.text in ("am", "pm"):
            yield _mention(at, at + 2, "time", f"{int(hour.text) % 12 + 12 * (minute.text == 'pm')}:00")


def _bare_hours(words: Sequence[Word], numbers: dict[int, int], lexicon: Lexicon) -> Iterator[Mention]:
    """Nobody plays at 8 in the morning."""
    for at, hour in numbers.items():
        if at and words[at - 1].text in lexicon.before_hours and 0 < hour < 24:
            yield _mention(at - 1, at + 1, "time", f"{hour + 12 * (hour < _FIRST_HOUR)}:00")


def _dates(
    words: Sequence[Word], numbers: dict[int, int], parts: dict[tuple[str, int], int], today: date
) -> Iterator[Mention]:
    for at, number in numbers.items():
        after = _after_ordinal(words, at)
        after += after + 1 < len(words) and words[after].is_small and (MONTH, after + 1) in parts
        mark = words[at].after
        with suppress(ValueError):
            if mark == "-" and number > 2000 and {at + 1, at + 2} <= numbers.keys():
                yield _mention(at, at + 3, "date", date(number, numbers[at + 1], numbers[at + 2]))
            elif mark in ("/", ".") and at + 1 in numbers and words[at].before != mark:
                end = at + 2 + (words[at + 1].after == mark and at + 2 in numbers)
                yield _mention(at, end, "date", _next(today, numbers[at + 1], number))
            elif (MONTH, after) in parts:
                yield _mention(at, after + 1, "date", _next(today, parts[MONTH, after], number))
            elif (MONTH, at - 1) in parts and words[at].before.isspace() and at - 2 not in numbers:
                yield _mention(at - 1, _after_ordinal(words, at), "date", _next(today, parts[MONTH, at - 1], number))


def _bare_days(words: Sequence[Word], numbers: dict[int, int], today: date) -> Iterator[tuple[int, int, date]]:
    for at, number in numbers.items():
        month = today.month if number >= today.day else today.month % 12 + 1
        with suppress(ValueError):
            if number > 1 or words[at].text.isdigit():
                yield at, _after_ordinal(words, at), _next(today, month, number)


def _after_ordinal(words: Sequence[Word], at: int) -> int:
    is_ordinal = at + 1 < len(words) and words[at + 1].text in _ORDINAL_MARKS and words[at].after in ("", "-")
    return at + 1 + is_ordinal


def _next(today: date, month: int, day: int) -> date:
    return date(today.year + ((month, day) < (today.month, today.day)), month, day)
