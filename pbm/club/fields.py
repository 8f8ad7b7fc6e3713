"""The kinds of value that the settings files hold."""

import re
from collections.abc import Callable
from datetime import date
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict
from pydantic_core import PydanticCustomError

from pbm.club.timing import parse_deadline, parse_duration, parse_night
from pbm.club.toml_files import CUSTOM_ERROR

LanguageCode = Literal["en", "it", "pl"]
LANGUAGES: tuple[str, ...] = get_args(LanguageCode)
_ADDRESS = re.compile(r"[a-z0-9!#$%&'*+/=?^_`{|}~.-]+@[a-z0-9-]+(\.[a-z0-9-]+)+")


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


def wrong(kind: str) -> PydanticCustomError:
    """A validation error, shown to the GM as the phrase with the id `kind`."""
    return PydanticCustomError(CUSTOM_ERROR, "{kind}", {"kind": kind})


def is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))


def _address(text: str) -> str:
    if not is_address(text := text.strip().lower()):
        raise wrong("setting_address")
    return text


def _read_by(parse: Callable[[str], object], kind: str) -> AfterValidator:
    def check(text: str) -> str:
        try:
            parse(text)
        except (ValueError, KeyError, OSError):
            raise wrong(kind) from None
        return text

    return AfterValidator(check)


def _holiday(value: object) -> tuple[date, date]:
    days = value if isinstance(value, list | tuple) else [value, value]
    try:
        first, last = (date.fromisoformat(str(day)) for day in days)
    except ValueError:
        raise wrong("setting_holiday") from None
    if last < first:
        raise wrong("setting_holiday")
    return first, last


or_false = BeforeValidator(lambda value: None if value is False else value)
lower_case = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
one_or_more = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)

Language = Annotated[LanguageCode, lower_case]
Address = Annotated[str, AfterValidator(_address)]
ZoneName = Annotated[str, _read_by(ZoneInfo, "setting_zone")]
DurationText = Annotated[str, _read_by(parse_duration, "setting_duration")]
DeadlineText = Annotated[str, _read_by(parse_deadline, "setting_deadline")]
NightText = Annotated[str, _read_by(parse_night, "setting_night")]
Holiday = Annotated[tuple[date, date], BeforeValidator(_holiday)]
