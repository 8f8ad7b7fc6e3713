"""The clock: arrival times, reminders, early closes and outages."""

from datetime import timedelta

import pytest

from pbm.engine.notes import CommandError
from pbm.mail.transport.base import ServerDown
from pbm.mail.transport.maildir import MaildirInbox, MaildirSender
from tests.support.harness import GM, MOVE, START

DUE = START + timedelta(days=7)


def reminders(club, who):
    return [mail for mail in club.sent(who) if mail.subject.startswith("Reminder")]


def down(*_):
    raise ServerDown("unreachable", "no answer")


def all_move(club):
    for player in ("Ada", "Ben", "Cat"):
        club.post(player, "STAY")
    club.tick()


def test_the_arrival_time_decides_and_not_the_date_header_or_the_tick(club):
    club.start()
    club.receive(club.letter("Ada", MOVE, headers={"Date": "1 Jan 2030 10:00 +0000"}), at=DUE)
    club.receive(club.letter("Ben", MOVE, headers={"Date": "3 Mar 2026 10:00 +0000"}), at=DUE + timedelta(seconds=1))
    club.tick(days=9)
    status = club.status()
    assert [status["players"][name]["footholds"].get("N") for name in ("Ada", "Ben")] == [1, None]
    assert status["waiting_for"] == ["Ada", "Ben", "Cat"]
    assert "Your mail is late" in club.latest("Ben").text


@pytest.mark.parametrize("ticked_between", [False, True])
def test_a_late_move_that_names_no_turn_is_not_carried_forward(club, ticked_between):
    club.configure('senders = "address"')
    club.start().wait(days=7, minutes=5)
    if ticked_between:
        club.tick()
    club.post("Ada", MOVE, subject="my move")
    club.tick(minutes=5)
    assert "Your mail is late" in club.latest("Ada").text
    assert "Ada" in club.status()["waiting_for"]


def test_an_order_in_the_junk_folder_counts(club):
    club.receive(club.start().letter("Ada", MOVE), folder=".Junk/cur")
    club.tick(days=7)
    assert club.player("Ada")["footholds"]["N"] == 1


def test_reminders_go_once_each_and_only_to_those_who_owe(club):
    club.start().ask("Ada", MOVE)
    counts = []
    for hours_left in (49, 47, 46, 11, 10):
        club.now = DUE - timedelta(hours=hours_left)
        club.tick()
        counts.append(len(reminders(club, "Ben")))
    assert counts == [0, 1, 1, 2, 2]
    assert reminders(club, "Ada") == reminders(club, GM) == []


def test_after_an_outage_one_deadline_passes_and_the_next_counts_from_now(club):
    club.start().tick(days=60)
    status = club.status()
    assert (status["turn"], status["deadline"]) == (2, "2026-05-08T09:00:00Z")
    assert reminders(club, "Ada") == []


def test_when_all_are_in_the_close_is_announced_and_comes_early(club):
    all_move(club.start())
    assert all("close early: on Monday 2 March, 22:03" in club.latest(name).text for name in ("Ada", "Ben", "Cat"))
    club.tick(hours=11, minutes=59)
    assert club.status()["turn"] == 1
    club.tick(minutes=1)
    assert club.status()["turn"] == 2


def test_wait_keeps_the_full_deadline_for_one_phase(club):
    all_move(club.start())
    club.ask("Ben", "attesa")
    assert "Ben has asked to wait" in club.ask("Ada", MOVE).text
    club.tick(days=6)
    assert club.status()["turn"] == 1
    club.tick(days=1)
    all_move(club)
    club.tick(hours=12)
    assert club.status()["turn"] == 3


def test_early_close_can_be_switched_off(club):
    all_move(club.start(settings="[deadlines]\nearly = false"))
    assert club.status()["deadline"] == "2026-03-09T09:00:00Z"


def test_a_deadline_that_fell_while_the_inbox_was_down_moves_to_12_hours_after_recovery(club, monkeypatch):
    club.start()
    with monkeypatch.context() as patch:
        patch.setattr(MaildirInbox, "fetch", down)
        assert [fault.kind for fault in club.tick(days=7, minutes=1)] == ["trouble_inbox"]
        assert not club.attempt("RESOLVE")[1]
        club.tick(days=1)
        club.tick(hours=1)
    assert ["cannot be read" in mail.text for mail in club.sent(GM)] == [False, True]
    assert "cannot be read" in club.status()["troubles"][0]
    club.post("Ada", MOVE)
    club.tick()
    status = club.status()
    assert (status["turn"], status["deadline"], status["troubles"]) == (
        1,
        "2026-03-11T07:00:00Z",
        [],
    )  # 23:02 would be in the night
    assert status["waiting_for"] == ["Ben", "Cat"]
    assert "The new deadline is Wednesday 11 March, 08:00" in club.latest("Ben").text


@pytest.mark.no_copy
def test_a_deadline_waits_for_notices_that_could_not_leave(club, monkeypatch):
    club.prepare()
    club.open_unsent()
    with monkeypatch.context() as patch:
        patch.setattr(MaildirSender, "send", down)
        assert [fault.kind for fault in club.tick(days=8)] == ["trouble_outbox"]
    assert club.status()["unsent"] == 4
    club.tick(hours=1)
    club.tick(minutes=5)
    assert (club.status()["turn"], club.status()["deadline"]) == (1, "2026-03-11T07:00:00Z")
    club.tick(hours=21)
    assert club.status()["turn"] == 2


def test_one_failed_tick_on_a_waking_laptop_moves_no_deadline(club, monkeypatch):
    club.start()
    with monkeypatch.context() as patch:
        patch.setattr(MaildirInbox, "fetch", down)
        club.tick(days=7, hours=9)
    club.tick(minutes=2)
    assert club.status()["turn"] == 2
    assert not any("new deadline" in mail.text for mail in club.sent())


def test_an_inbox_that_is_down_every_evening_moves_a_deadline_once(club, monkeypatch):
    club.start().wait(days=6, hours=8)
    turns = []
    for _ in range(2):
        with monkeypatch.context() as patch:
            patch.setattr(MaildirInbox, "fetch", down)
            club.tick(hours=22)
            club.tick(hours=1)
        club.tick(hours=1)
        turns.append(club.status()["turn"])
    assert turns == [1, 2]
    assert sum("new deadline" in mail.text for mail in club.sent("Ada")) == 1


def test_a_replacement_has_a_day(club):
    club.start().now = DUE - timedelta(minutes=30)
    club.do("REPLACE Ada dan@players.example")
    club.tick()
    assert "Tuesday 10 March, 09:30" in club.latest("Dan").text
    assert "A new player has just come in" in club.latest("Ben").text
    club.tick(hours=23)
    club.ask("Dan", MOVE)
    club.tick(hours=1)
    assert (club.status()["turn"], club.player("Ada")["footholds"]["N"]) == (2, 1)


def test_a_replacement_during_a_pause_has_a_day_after_it(club):
    club.start().now = DUE - timedelta(minutes=30)
    club.do("PAUSE")
    club.do("REPLACE Ada dan@players.example")
    club.tick(days=2)
    club.do("RESUME")
    assert club.status()["deadline"] == "2026-03-12T08:30:00Z"


def test_a_replacement_with_days_to_go_moves_nothing_but_must_be_told(club, monkeypatch):
    club.start().wait(days=1)
    club.do("REPLACE Ada dan@players.example")
    assert club.status()["deadline"] == "2026-03-09T09:00:00Z"
    monkeypatch.setattr(MaildirSender, "send", down)
    club.tick(days=7)
    assert club.status()["turn"] == 1


def test_a_deadline_that_the_gm_moved_still_waits_for_its_first_notice(club, monkeypatch):
    club.start().do("RESOLVE")
    monkeypatch.setattr(MaildirSender, "send", down)
    club.do("EXTEND 1 day")
    club.tick(days=9)
    assert club.status()["turn"] == 2


def test_a_clock_that_runs_backwards_stops_the_worker_until_it_is_right(club):
    club.start().tick(days=2)
    with pytest.raises(CommandError):
        club.tick(days=-1)
    assert "The clock says" in club.status()["troubles"][0]
    assert club.tick(days=1) == []
    assert club.status()["troubles"] == []


def test_an_end_date_finishes_the_open_turn(club):
    club.start(settings="ends = 2026-03-10").tick(days=7)
    club.tick(days=2)
    assert "Turn 2 is the campaign's last." in club.latest("Ada").text
    club.tick(days=5)
    assert (club.status()["turn"], club.status()["phase"]) == (2, "finished")


def test_the_turn_in_which_the_end_date_may_fall_says_so_when_it_opens(club):
    warning = "is the last, unless it is over by then"
    assert warning not in club.start(settings="ends = 2026-03-20").latest("Ada").text
    club.tick(days=7)
    assert f"Turn 2 {warning}" in club.latest("Ada").text
    assert "20 March" in club.latest("Ada").text
    assert warning not in club.ask("Ada", "STAY").text
    club.do("RESOLVE")
    club.tick()
    assert f"Turn 3 {warning}" in club.latest("Ben").text


def test_a_first_turn_says_so_too(club):
    assert "Turn 1 is the last, unless" in club.start(settings="ends = 2026-03-05").latest("Ada").text


def test_a_turn_that_is_the_last_in_any_case_does_not(club):
    text = club.start(settings="ends = 2026-03-05\nturns = 1").latest("Ada").text
    assert "Turn 1 is the campaign's last." in text
    assert "unless it is over" not in text
