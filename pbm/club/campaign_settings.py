"""What campaign.toml may hold."""

import re
from datetime import date, datetime
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from pbm.club.dates import end_of_day
from pbm.club.fields import (
    Address,
    DeadlineText,
    DurationText,
    Holiday,
    Language,
    NightText,
    Settings,
    lower_case,
    one_or_more,
    or_false,
    wrong,
)


def _plain_file_name(text: str) -> str:
    if re.search(r"[/\\:\x00]", text):
        raise wrong("setting_picture")
    return text.strip()


class Deadlines(Settings):
    """Its other keys are the game's own deadlines, by name."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, DeadlineText] = Field(init=False)

    reminders: Annotated[list[DurationText], one_or_more] = ["48 hours", "12 hours"]
    early: Annotated[DurationText | None, or_false] = "12 hours"
    night: Annotated[NightText | None, or_false] = "23:00-08:00"
    holidays: list[Holiday] = []

    @property
    def named(self) -> dict[str, str]:
        return self.__pydantic_extra__


class MapSettings(Settings):
    paper: Annotated[Literal["A4", "A3"], BeforeValidator(lambda typed: str(typed).strip().upper())] = "A4"
    picture: Annotated[str, AfterValidator(_plain_file_name)] = ""


class CampaignSettings(Settings):
    game: Annotated[str, lower_case]
    gm: Annotated[list[Address], one_or_more, Field(min_length=1)]
    language: Language | None = None
    turns: int | None = Field(default=None, ge=1)
    ends: date | None = None
    messages: Annotated[Literal["signed", "anonymous", "off"], lower_case] = "signed"
    deadlines: Deadlines = Deadlines()
    rules: dict[str, Any] = {}
    map: MapSettings = MapSettings()
    house_rules: dict[str, list[str]] = {}
    """By language. They are read from files of their own, and stored with the settings."""

    def ends_at(self, zone: ZoneInfo) -> datetime | None:
        return end_of_day(self.ends, zone) if self.ends else None
