from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from pbm.club.timing import parse_deadline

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
