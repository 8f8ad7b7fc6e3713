from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import pytest

from pbm.club.calendar import Calendar
from pbm.club.campaign_settings import Deadlines
from pbm.club.dates import parse_day
from pbm.club.timing import parse_deadline, parse_night

ROME = ZoneInfo("Europe/Rome")


@pytest.mark.parametrize(
    ("setting", "opened", "due"),
    [
        ("sunday 21:00", "2027-03-15T10:00+01:00", "2027-03-21T20:00Z"),
        ("sunday 21:00", "2027-03-22T10:00+01:00", "2027-03-28T19:00Z"),
        ("Domenica alle 21", "2027-10-25T10:00+02:00", "2027-10-31T20:00Z"),
        ("sunday 21:00", "2027-03-20T21:00+01:00", "2027-03-21T20:00Z"),
        ("sunday 21:00", "2027-03-20T21:01+01:00", "2027-03-28T19:00Z"),
        ("sunday 21:00", "2027-03-21T21:00+01:00", "2027-03-28T19:00Z"),
        ("poniedziałek 00:00", "2027-03-24T12:00+01:00", "2027-03-28T22:00Z"),
        ("sunday 02:30", "2027-03-24T12:00+01:00", "2027-03-28T01:30Z"),
        ("friday 9pm", "2027-03-15T10:00+01:00", "2027-03-19T20:00Z"),
        ("friday 9 am", "2027-03-15T10:00+01:00", "2027-03-19T08:00Z"),
        ("3 days", "2027-03-26T20:00+01:00", "2027-03-29T18:00Z"),
        ("72 ore", "2027-03-26T20:00+01:00", "2027-03-29T19:00Z"),
        ("2 settimane", "2027-10-20T20:00+02:00", "2027-11-03T19:00Z"),
    ],
)
def test_deadlines_keep_the_clubs_time_across_clock_changes(setting, opened, due):
    assert parse_deadline(setting).after(datetime.fromisoformat(opened), ROME) == datetime.fromisoformat(due)


@pytest.mark.parametrize("setting", ["", "sunday", "sunday 25:00", "0 days", "3 fortnights", "-1 days", "soon"])
def test_anything_else_is_refused(setting):
    with pytest.raises(ValueError):
        parse_deadline(setting)


@pytest.mark.parametrize(
    ("setting", "opened", "due"),
    [
        ("12 hours", "2027-07-01T10:59+02:00", "2027-07-01T22:59+02:00"),
        ("12 hours", "2027-07-01T11:00+02:00", "2027-07-02T08:00+02:00"),
        ("12 hours", "2027-07-01T15:00+02:00", "2027-07-02T08:00+02:00"),
        ("3 days", "2027-07-30T20:00+02:00", "2027-08-16T20:00+02:00"),
        ("12 hours", "2027-07-31T12:00+02:00", "2027-08-16T08:00+02:00"),
        ("sunday 21:00", "2027-07-28T12:00+02:00", "2027-08-22T21:00+02:00"),
        ("sunday 23:59", "2027-07-01T12:00+02:00", "2027-07-04T23:59+02:00"),
        ("1 day", "2027-04-24T12:00+02:00", "2027-04-26T12:00+02:00"),
    ],
)
def test_deadlines_keep_out_of_nights_and_holidays(setting, opened, due):
    calendar = Calendar.of(Deadlines(holidays=[date(2027, 4, 25), [date(2027, 8, 1), date(2027, 8, 15)]]), ROME)
    assert calendar.deadline(setting, datetime.fromisoformat(opened)) == datetime.fromisoformat(due)


@pytest.mark.parametrize(
    ("text", "day", "at"),
    [
        ("2027-01-10", date(2027, 1, 10), None),
        ("10/1", date(2027, 1, 10), None),
        ("fino al 10 gennaio", date(2027, 1, 10), None),
        ("until January 10th", date(2027, 1, 10), None),
        ("do 10 stycznia 2027", date(2027, 1, 10), None),
        ("5 april 1999", date(1999, 4, 5), None),
        ("mon 5 april", date(2027, 4, 5), None),
        ("until Mon, 5 Apr 2027", date(2027, 4, 5), None),
        ("pon. 5 kwietnia", date(2027, 4, 5), None),
        ("mar 6 aprile", date(2027, 4, 6), None),
        ("mar 6", date(2027, 3, 6), None),
        ("mar 6 2028", date(2028, 3, 6), None),
        ("28.12", date(2026, 12, 28), None),
        ("3.4.27 18:30", date(2027, 4, 3), time(18, 30)),
        ("domenica 7 marzo alle 21.00", date(2027, 3, 7), time(21)),
    ],
)
def test_dates_are_read_as_people_type_them(text, day, at):
    assert parse_day(text, today=date(2026, 12, 25)) == (day, at)


@pytest.mark.parametrize(
    "text", ["venerdì", "31/2", "12", "next week", "1/13", "31/12/9999", "5 april 199", "3 3471234567"]
)
def test_what_is_no_date_is_refused(text):
    with pytest.raises(ValueError):
        parse_day(text, today=date(2026, 12, 25))


def test_a_night_may_begin_or_end_at_24():
    assert [parse_night(text) for text in ("24-8", "21:00-24:00")] == [(time(0), time(8)), (time(21), time(0))]
