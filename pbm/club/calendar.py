"""When a club's deadlines may fall: not in the night, and not on a holiday."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pbm.club.campaign_settings import Deadlines
from pbm.club.timing import Weekly, parse_deadline, parse_night

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Calendar:
    zone: ZoneInfo
    night: tuple[time, time] | None
    holidays: list[tuple[date, date]]

    @classmethod
    def of(cls, settings: Deadlines, zone: ZoneInfo) -> "Calendar":
        return cls(zone, parse_night(settings.night) if settings.night else None, settings.holidays)

    def deadline(self, setting: str, start: datetime) -> datetime:
        """A weekday deadline keeps the hour that the GM gave it, and skips whole weeks of holiday."""
        rule = parse_deadline(setting)
        due = rule.after(start, self.zone)
        if not isinstance(rule, Weekly):
            return self.next_open(due)
        while self._is_holiday(due.astimezone(self.zone).date()):
            due = rule.after(due, self.zone)
        return due

    def next_open(self, moment: datetime) -> datetime:
        local = moment.astimezone(self.zone)
        if self.night:
            dusk, dawn = self.night
            evening, small_hours = dusk <= local.time(), local.time() < dawn
            if (evening or small_hours) if dawn < dusk else (evening and small_hours):
                local = datetime.combine(local.date() + (timedelta() if small_hours else _DAY), dawn, self.zone)
        while self._is_holiday(local.date()):
            local += _DAY
        return local.astimezone(UTC)

    def _is_holiday(self, day: date) -> bool:
        return any(first <= day <= last for first, last in self.holidays)
