"""MEET, and the mail that gets a battle played. The battles open on Monday 2 March, in Rome."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from icalendar import Calendar

from pbm.club.dates import parse_moment
from tests.support.harness import GM, START

ROME = ZoneInfo("Europe/Rome")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("friday 21:00", "03-06 21:00"),
        ("next Friday at 9pm", "03-06 21:00"),
        ("venerdì alle 21", "03-06 21:00"),
        ("venerdì sera alle 9", "03-06 21:00"),
        ("venerdì 13 alle 20.30", "03-13 20:30"),
        ("venerdi 21", "03-06 21:00"),
        ("sabato 14 marzo ore 15", "03-14 15:00"),
        ("w środę o 18", "03-04 18:00"),
        ("w sobotę 15:30", "03-07 15:30"),
        ("jutro o 19", "03-03 19:00"),
        ("stasera", "03-02 21:00"),
        ("monday 9:00", "03-09 09:00"),
        ("6.03 15:30", "03-06 15:30"),
        ("6.03", "03-06 21:00"),
        ("6/3", "03-06 21:00"),
        ("March 6", "03-06 21:00"),
        ("6 marzo", "03-06 21:00"),
        ("2026-04-03 21:00", "04-03 21:00"),
        ("2026-04-03", "04-03 21:00"),
        ("06/03/2026 21:00", "03-06 21:00"),
    ],
)
def test_a_date_as_players_write_it(text, meant):
    assert parse_moment(text, START, ROME) == datetime.fromisoformat(f"2026-{meant}").replace(tzinfo=ROME)


@pytest.mark.parametrize("text", ["", "soon", "21:00", "friday 25:00", "venerdì 12 alle 21", "31/2 21:00", "me there"])
def test_what_is_no_date(text):
    with pytest.raises(ValueError):
        parse_moment(text, START, ROME)


def date_of(club):
    return club.status()["battles"][0]["date"]


def event_in(mail):
    (part,) = [part for part in mail.message.walk() if part.get_content_type() == "text/calendar"]
    (event,) = Calendar.from_ical(part.get_content()).events
    return event


def mails_by_day(club, days, who):
    found = []
    for day in range(1, days + 1):
        before = len(club.sent(who))
        assert club.tick(days=1) == []
        found += [(day, mail.text) for mail in club.sent(who)[before:]]
    return found


def test_a_date_is_offered_countered_and_agreed_and_both_get_a_calendar_entry(club):
    club.start().battle()
    club.ask("Ada", "giochiamo mercoledì alle 21")
    assert "Ada proposes a date for the battle at North Gate (N): Wednesday 4 March, 21:00" in club.latest("Ben").text
    club.ask("Ben", "MEET friday 21:00")
    assert date_of(club) is None
    club.ask("Ada", "d'accordo")
    assert date_of(club) == "2026-03-06T20:00:00Z"
    first = event_in(club.latest("Ben"))
    assert first.start == event_in(club.latest("Ada")).start == datetime(2026, 3, 6, 21, tzinfo=ROME)
    assert "North Gate" in first["summary"]

    club.ask("Ben", "MEET saturday 15:00")
    club.ask("Ada", "MEET 7/3 15:00")
    moved = event_in(club.latest("Ben"))
    assert (moved["uid"], moved.start) == (first["uid"], datetime(2026, 3, 7, 15, tzinfo=ROME))


def test_nobody_agrees_to_their_own_date_or_meets_without_a_battle(club):
    club.start().battle()
    club.do("MEET friday 21:00", "Ada")
    assert not club.attempt("AGREE", "Ada")[1]
    assert "no battle that is still to be played" in club.attempt("MEET friday 21:00", "Cat")[0]
    assert "I read that as Monday 1 March 2027" in club.attempt("MEET 1/3 21:00", "Ben")[0]
    assert "Give a day and an hour" in club.attempt("MEET whenever", "Ben")[0]
    assert date_of(club) is None


def test_a_yes_to_a_date_does_not_agree_to_a_result_that_came_meanwhile(club):
    club.start().battle()
    club.ask("Ada", "MEET friday 21:00")
    offer = club.latest("Ben")
    club.ask("Ada", "WINNER Ada")
    assert "you would be agreeing to that result" in club.ask("Ben", "AGREE", to=offer).text
    assert club.status()["battles"]


def test_the_result_is_asked_for_the_morning_after_and_not_before(club):
    club.start().battle()
    club.ask("Ada", "MEET 15/3 15:00")
    club.ask("Ben", "AGREE")
    assert mails_by_day(club, 13, "Ada") == []
    club.now = datetime(2026, 3, 16, 9, tzinfo=ROME)
    club.tick()
    assert all("Please send the result" in club.latest(player).text for player in ("Ada", "Ben"))


def test_a_battle_with_no_date_reminds_its_players_then_the_gm_and_the_others_hear_why(club):
    club.start().battle()
    # On day 1, those with no battle hear of the turn's moves.
    before = {"Ada": len(club.sent("Ada")), "Cat": len(club.sent("Cat")) + 1}
    assert [day for day, _ in mails_by_day(club, 21, GM)] == [1, 14, 17, 20]
    assert ["no agreed date" in mail.text for mail in club.sent("Ada")[before["Ada"] :]] == [True, False, False, True]
    waiting = [mail.text for mail in club.sent("Cat")[before["Cat"] :]]
    assert all("waiting for the battle at North Gate (N) (Ada and Ben)" in text for text in waiting)
    assert ["It is overdue" in text for text in waiting] == [False, True, True]
    club.do("PAUSE")
    club.tick()
    assert mails_by_day(club, 4, GM) == []


def test_the_gm_is_told_of_a_date_after_the_deadline_and_is_left_in_peace_until_then(club):
    club.start().battle()
    assert "after the deadline" in club.do("MEET 25/3 21:00", "Ada")
    club.do("AGREE", "Ben")
    club.tick(days=14)
    assert "its players have agreed on Wednesday 25 March, 21:00" in club.latest(GM).text
    assert mails_by_day(club, 7, GM) == []
