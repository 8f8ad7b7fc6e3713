"""ADDRESS and REPLACE show a seat's secrets to nobody else unasked."""

import re

import pytest

from tests.support.harness import GM, address_of, sent_to

SEALED = "DESTINATION NB\nACTION control"
WORK = "ada@work.example"


def code_in(mail):
    return re.search(r"#(\w+)", mail.subject)[1]


@pytest.mark.parametrize("word", ["ADDRESS", "REPLACE"])
@pytest.mark.parametrize("address", [address_of("Ben"), address_of(GM), "ben+ada@players.example"])
def test_a_seat_goes_to_somebody_who_has_one_only_when_confirmed_and_without_the_move(club, word, address):
    code = code_in(club.start().ask("Ada", SEALED))
    (question,) = club.mails_after(GM, f"{word} Ada {address}")
    assert "already has a seat here" in question.text
    mails = club.mails_after(GM, "CONFIRM")
    (farewell,) = sent_to("Ada", mails)
    (welcome,) = (mail for mail in mails if "do not repeat its sealed orders" in mail.text)
    assert welcome.to == address
    assert code_in(welcome) != code == code_in(farewell)
    assert "North Breach" not in welcome.html
    assert not any("North Breach" in mail.text for mail in mails)
    assert "Ada" not in club.status()["waiting_for"]


def test_the_keyboard_asks_too_and_an_unsent_receipt_stays_with_its_owner(club):
    club.start().do(SEALED, "Ada")
    answer, stood = club.attempt(f"ADDRESS Ada {address_of('Ben')}")
    assert not stood
    assert 'pbm do autumn "CONFIRM 1"' in answer
    club.do("CONFIRM 1\nREISSUE Ada")
    before = len(club.all_sent())
    club.tick()
    mails = club.all_sent()[before:]
    assert [mail.to for mail in mails if "North Breach" in mail.text] == [address_of("Ada")]
    assert code_in(club.latest("Ben")) not in map(code_in, club.sent("Ada"))


def test_a_player_who_moves_house_keeps_the_move_and_the_old_address_loses_the_code(club):
    old = club.start().latest("Ada")
    club.do(f"FOR Ada DESTINATION NB\nADDRESS Ada {WORK}")
    club.tick()
    assert f"changed the addresses of Ada to {WORK}" in club.latest("Ada").text
    assert "North Breach" in club.latest(WORK).text
    assert code_in(club.latest(WORK)) != code_in(old) == code_in(club.latest("Ada"))


def test_a_second_address_leaves_the_code_as_it_is(club):
    old = club.start().latest("Ada")
    (mail,) = sent_to("Ada", club.mails_after(GM, f"ADDRESS Ada {address_of('Ada')} {WORK}"))
    assert code_in(mail) == code_in(old)


@pytest.mark.parametrize(
    ("addresses", "has_moved", "gets_a_day"),
    [(WORK, False, True), (WORK, True, False), (f"{address_of('Ada')} {WORK}", False, False)],
)
def test_a_player_whose_notices_went_to_the_wrong_address_gets_a_day(club, addresses, has_moved, gets_a_day):
    club.start()
    if has_moved:
        club.do(SEALED, "Ada")
    club.tick(days=6, hours=23)
    club.ask(GM, f"ADDRESS Ada {addresses}")
    club.tick(hours=23)
    assert club.status()["turn"] == (1 if gets_a_day else 2)
    assert any("address has just been corrected" in mail.text for mail in club.sent("Ben")) == gets_a_day
    club.tick(hours=2)
    assert club.status()["turn"] == 2
