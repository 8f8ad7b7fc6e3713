"""A GM who also plays may answer either of her mails with either kind of order."""

import pytest

from tests.support.harness import GM, MOVE, THREE_PLAYERS, address_of

AS_PLAYER, AS_GM = 0, 1
either_mail = pytest.mark.parametrize("role", [AS_PLAYER, AS_GM])


@pytest.fixture
def reply(club):
    club.start([{**THREE_PLAYERS[0], "email": address_of(GM)}, *THREE_PLAYERS[1:]])
    codes = club.query("SELECT code FROM seat WHERE player = 'Ada' OR player IS NULL ORDER BY id")
    first = [next(mail for mail in club.sent(GM) if code in mail.subject) for (code,) in codes]
    return lambda role, text, **options: club.mails_after(GM, text, to=first[role], **options)


@either_mail
def test_a_move_counts(club, reply, role):
    (receipt,) = reply(role, MOVE)
    assert "› North Gate" in receipt.text
    assert "Ada" not in club.status()["waiting_for"]


@either_mail
def test_a_correction_counts(club, reply, role):
    reply(role, "SET Ben gold 99")
    assert club.player("Ben")["gold"] == 99


@either_mail
def test_her_move_is_in_before_she_closes_the_turn_in_the_same_mail(club, reply, role):
    reply(role, f"RESOLVE\n{MOVE}")
    assert club.player("Ada")["footholds"] == {"30": 1, "N": 1}


@either_mail
def test_a_move_in_reply_to_a_closed_turn_is_late(club, reply, role):
    club.do("RESOLVE")
    assert "is late" in reply(role, MOVE)[0].text


@either_mail
def test_orders_entered_for_another_are_not_her_own(club, reply, role):
    reply(role, "FOR Ben: DESTINATION N\nACTION control")
    assert club.status()["waiting_for"] == ["Ada", "Cat"]


def test_her_players_code_from_another_address_gives_no_gm_order(club, reply):
    reply(AS_PLAYER, "SET Ben gold 99", sender="someone@else.example")
    assert club.player("Ben")["gold"] == 30


@either_mail
def test_a_move_in_a_sentence_is_read_as_the_players(club, reply, role):
    (reading,) = reply(role, "We go to the North Gate and take control of it.")
    club.ask(GM, "yes", to=reading)
    assert "Ada" not in club.status()["waiting_for"]
