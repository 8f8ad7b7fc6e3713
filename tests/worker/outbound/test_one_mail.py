"""One tick sends one person one mail, and news that asks nothing waits for it."""

import pytest

from tests.support.harness import GM, MOVE, START, THREE_PLAYERS, address_of, sent_to
from tests.support.online_club import OnlineClub
from tests.support.servers import smtp_server

PLAYERS = ("Ada", "Ben", "Cat")
TWO_ADDRESSES = [{**THREE_PLAYERS[0], "email": "ada@players.example ada@work.example"}, *THREE_PLAYERS[1:]]


def mails_of_tick(club, **later):
    before = len(club.all_sent())
    assert club.tick(**later) == []
    return club.all_sent()[before:]


def all_stay(club):
    for player in PLAYERS:
        club.ask(player, "STAY")
    return club


def test_two_mails_in_one_tick_have_one_answer_that_names_the_refusal(club):
    club.start()
    club.post("Ada", "DESTINATION 99")
    club.post("Ada", "INFO halberd")
    (answer,) = mails_of_tick(club)
    assert answer.text.index("DESTINATION 99") < answer.text.index("Halberd")
    assert answer.subject.startswith("Not accepted")
    assert (answer.text.count("Monday 9 March, 10:00"), answer.text.count("personal code")) == (1, 1)


def test_a_receipt_comes_before_its_results_in_one_mail_and_resend_leaves_it_out(club):
    club.start()
    club.post("Ada", "INFO halberd")
    club.post(GM, "RESOLVE")
    mails = mails_of_tick(club)
    assert sorted(mail.to for mail in mails) == sorted(map(address_of, (*PLAYERS, GM)))
    (joined,), (plain,) = sent_to("Ada", mails), sent_to("Ben", mails)
    assert joined.subject.partition("#")[0] == plain.subject.partition("#")[0]
    assert joined.text.startswith("By Monday 9 March, 10:02: the move for turn 2.\n\nHalberd")
    assert joined.text.count("By Monday") == 1
    assert ({"map-Ada.pdf", "dice.json"} <= set(joined.files), set(joined.hashes)) == (True, {2, 3})
    assert "ACTION" in joined.html
    assert "Halberd" not in club.ask("Ada", "RESEND").text
    club.ask("Ada", MOVE, to=joined)
    assert club.status()["waiting_for"] == ["Ben", "Cat"]


def test_news_that_came_before_an_order_stands_before_its_receipt(club):
    club.start()
    club.post(GM, "ANNOUNCE Bring biscuits")
    club.post("Ada", "INFO halberd")
    club.post(GM, "ANNOUNCE And tea")
    (mail,) = sent_to("Ada", mails_of_tick(club))
    assert mail.text.index("biscuits") < mail.text.index("Halberd") < mail.text.index("And tea")


def test_a_refusal_has_four_lines_and_the_deadline(club):
    text = club.start().ask("Ada", "DESTINATION 99\nACTION control").text
    lines = list(filter(None, text.partition("· · ·")[0].splitlines()))
    starts = ["Not accepted", "I do not know", "You could write", "You have no move", "By Monday"]
    assert [line[: len(start)] for line, start in zip(lines, starts, strict=True)] == starts


def test_a_yes_confirms_the_reading_in_a_joined_mail(club):
    club.start()
    club.post("Ada", "We will go to the North Gate and explore it.")
    club.post(GM, "ANNOUNCE Bring biscuits")
    (asked,) = sent_to("Ada", mails_of_tick(club))
    assert ("Bring biscuits" in asked.text, asked.text.count("I understood")) == (True, 1)
    club.ask("Ada", "yes")
    assert club.status()["waiting_for"] == ["Ben", "Cat"]


def test_a_message_has_a_mail_of_its_own_so_that_a_reply_finds_its_writer(club):
    club.start()
    club.post("Ben", "TELL Ada: A truce?")
    club.post("Ada", MOVE)
    message, receipt = sent_to("Ada", mails_of_tick(club))
    assert ("truce" in message.text, "truce" in receipt.text) == (True, False)


def test_each_address_that_wrote_has_its_own_answer(club):
    club.start(TWO_ADDRESSES)
    club.post("Ada", MOVE)
    club.post("Ada", "INFO halberd", sender="ada@work.example")
    assert [mail.to for mail in mails_of_tick(club)] == ["ada@players.example", "ada@work.example"]


def test_a_rewind_drops_the_results_but_not_a_receipt_that_was_joined_with_them(club, monkeypatch):
    club.start()
    club.post("Ada", "INFO halberd")
    club.post(GM, "RESOLVE")
    with monkeypatch.context() as patch:
        patch.setattr("pbm.worker.tick.deliver.deliver", lambda *arguments: None)
        club.tick()
    club.do("REWIND 1 CONFIRM")
    (mail,) = sent_to("Ada", mails_of_tick(club))
    assert ("Halberd" in mail.text, mail.files, set(mail.hashes)) == (True, {}, {1, 2})


def test_a_part_that_cannot_be_written_does_not_hold_up_the_others(club):
    club.start().do(MOVE, "Ada")
    club.do("RESOLVE")
    club.query(
        "UPDATE outgoing SET template = 'mail/lost.txt' WHERE id = (SELECT max(id) FROM outgoing WHERE "
        "recipient = 'ada@players.example')"
    )
    club.tick()
    club.tick()
    assert club.latest("Ada").subject.startswith("Orders")


def test_the_receipt_warns_of_an_early_close_and_no_other_mail_does(club):
    club.start()
    # Twelve hours from 10:01.
    assert "not before Monday 2 March, 22:01" in club.ask("Ada", "STAY").text
    club.ask("Ben", "STAY")
    (last,) = club.mails_after("Cat", "STAY")
    assert "close early: on Monday 2 March, 22:03" in last.text
    assert mails_of_tick(club, hours=11) == []
    results = mails_of_tick(club, hours=2)
    assert (club.status()["turn"], len(results), [mail for mail in results if "early" in mail.text]) == (2, 4, [])
    assert (mails_of_tick(club, days=1), club.query("SELECT id FROM outgoing WHERE status = 'waiting'")) == ([], [])


def test_the_next_mail_gives_the_time_of_the_early_close_unless_it_is_off(club):
    all_stay(club.start())
    assert "close early: on Monday 2 March, 22:03" in club.ask("Ada", "INFO halberd").text
    assert "close early: on" not in club.ask("Ben", "CANCEL").text


def test_an_early_close_that_is_days_away_is_told_within_a_day(club):
    all_stay(club.start(settings='[deadlines]\nearly = "3 days"'))
    assert [mail.subject.partition(":")[0] for mail in mails_of_tick(club, days=1)] == ["Closing early"] * 2


def test_one_who_is_away_and_still_owes_hears_of_the_early_close_at_once(club):
    club.start().ask("Cat", "AWAY 20/3")
    club.ask("Ada", "STAY")
    mails = club.mails_after("Ben", "STAY")
    assert sorted(mail.to for mail in mails) == [address_of("Ben"), address_of("Cat")]
    assert all("close early: on" in mail.text for mail in mails)


def test_a_new_deadline_waits_a_day_for_those_who_owe_nothing(club):
    club.start().ask("Ada", "STAY")
    club.do("EXTEND 2 days")
    assert [mail.to for mail in mails_of_tick(club)] == [address_of("Ben"), address_of("Cat")]
    assert mails_of_tick(club, hours=23) == mails_of_tick(club, minutes=30) == []
    (late,) = mails_of_tick(club, minutes=30)
    assert (late.to, "Wednesday 11 March, 10:00" in late.text) == (address_of("Ada"), True)


def test_waiting_news_follows_a_new_address_and_code(club):
    club.start().ask("Ada", "STAY")
    club.do("EXTEND 2 days")
    club.do("ADDRESS Ada ada@new.example")
    club.tick()
    (mail,) = club.sent("ada@new.example")
    assert "Wednesday 11 March, 10:00" in mail.text
    assert sent_to("Ada", mails_of_tick(club, days=2)) == []


@pytest.mark.parametrize("hours", [2, 12])
def test_a_bystander_hears_of_a_rounds_battles_after_12_hours_unless_its_results_come_first(club, hours):
    starts = {"Ada": "A3", "Ben": "A5", "Cat": "G5"}
    rows = [
        {"name": n, "type": "pirates", "gold": 20, "rating": 90, "heroes": 5, "start": at} for n, at in starts.items()
    ]
    club.start(rows, game="territories")
    club.do("MOVE A4", "Ada")
    club.do("MOVE A4", "Ben")
    club.do("RESOLVE")
    assert sorted(mail.to for mail in mails_of_tick(club)) == [address_of("Ada"), address_of("Ben")]
    heard = sent_to("Cat", mails_of_tick(club, hours=hours))
    assert [list(mail.files) for mail in heard] == [["map.pdf"]] * (hours == 12)
    club.do("WINNER Ada")
    while club.status()["turn"] < 2:
        club.do("RESOLVE")
    (results,) = sent_to("Cat", mails_of_tick(club))
    assert "no battle" not in results.text
    assert sent_to("Cat", mails_of_tick(club, days=1)) == []


@pytest.mark.parametrize("address", ["ada@players.example", "ada@work.example"])
def test_a_receipt_that_the_server_put_off_never_comes_after_its_results(tmp_path, html_for_pdf, quiet_dice, address):
    with smtp_server("none") as smtp:
        club = OnlineClub(tmp_path, smtp)
        club.now = START
        club.start(TWO_ADDRESSES)
        smtp.refuse[address] = "452 4.2.2 Mailbox full"
        club.post("Ada", "INFO halberd", sender=address)
        club.tick()
        smtp.refuse.clear()
        club.do("RESOLVE")
        club.tick(minutes=1)
        club.tick(hours=5)
        _, joined = (mail for mail in club.all_sent() if mail.to.startswith("ada@"))
        assert joined.text.index("Halberd") < joined.text.index("Standings")


def test_a_summary_that_waits_for_its_hour_goes_with_the_results(club, monkeypatch):
    monkeypatch.setattr("pbm.worker.outbound.receipts.MOST_REPLIES", 1)
    club.start().ask("Ada", "STAY")
    assert club.mails_after("Ada", "INFO halberd") == []
    club.do("RESOLVE")
    (results,) = sent_to("Ada", mails_of_tick(club))
    assert "Halberd" in results.text
    assert club.mails_after("Ada", "INFO sword") == []
    (summary,) = mails_of_tick(club, hours=1)
    assert "Sword" in summary.text


def test_a_reading_of_an_earlier_phase_is_not_named_again(club):
    club.start().ask("Cat", "We will go to the North Gate and explore it.")
    (revealed,) = sent_to("Cat", mails_of_tick(club.battle(), hours=12))
    assert (club.status()["phase"], "I understood" in revealed.text) == ("resolution", False)


def test_how_things_stood_is_left_out_of_news_that_waited_for_a_notice(club):
    club.start([{"name": name} for name in PLAYERS], game="dream-masters")
    first = club.status()["waiting_for"][0]
    victim = PLAYERS[PLAYERS.index(first) - 1]
    for player in PLAYERS:
        club.do(f"SET {player} hand none")
    club.tick(days=1)
    assert sent_to(victim, club.mails_after(first, f"ATTACK {victim} MAN")) == []
    while club.status()["waiting_for"] != [victim]:
        club.do("RESOLVE")
    (notice,) = sent_to(victim, mails_of_tick(club))
    assert ("attacks" in notice.text, "The turn is with" in notice.text) == (True, False)


def test_each_hash_comes_in_a_file_and_only_when_it_is_new(club):
    first = club.start().latest("Ada")
    assert (set(first.hashes), [one for one in first.hashes.values() if one in first.text + first.html]) == ({1, 2}, [])
    assert club.battle().latest("Ada").hashes == {}
