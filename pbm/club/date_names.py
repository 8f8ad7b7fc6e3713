"""Month and weekday names in English, Italian and Polish, from Babel. Words are given in folded form."""

from functools import cache
from typing import Final

from pbm.engine.text import fold

_LOCALES = ("en", "it", "pl")
# Polish has one form of a month within a date, and another on its own.
_FORMS: Final = ("format", "stand-alone")
_WIDTHS: Final = ("wide", "abbreviated")


def month_number(word: str) -> int | None:
    """1 to 12, for a month's name or at least its first three letters."""
    return next((number for name, number in _months().items() if len(word) >= 3 and name.startswith(word)), None)


def weekday_number(word: str) -> int | None:
    """0 for Monday, for a weekday's name or its usual abbreviation."""
    return _weekdays().get(word)


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    tables = [get_month_names("wide", form, locale) for locale in _LOCALES for form in _FORMS]
    return {fold(name): number for table in tables for number, name in table.items()}


@cache
def _weekdays() -> dict[str, int]:
    from babel.dates import get_day_names

    tables = [get_day_names(width, "format", locale) for locale in _LOCALES for width in _WIDTHS]
    return {fold(name).rstrip("."): number for table in tables for number, name in table.items()}


@cache
def calendar_names() -> dict[str, dict[str, list[str]]]:
    """The months and the weekdays by their numbers, for finding them in sentences."""
    names: dict[str, dict[str, list[str]]] = {"month": {}, "weekday": {}}
    for domain, table in (("month", _months()), ("weekday", _weekdays())):
        for name, number in table.items():
            # An abbreviation such as "sat" or "mar" is too often another word.
            names[domain].setdefault(str(number), []).extend([name] if domain == "month" or len(name) > 4 else [])
    return names
