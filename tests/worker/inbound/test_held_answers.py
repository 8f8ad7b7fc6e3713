"""A reply to a reading may bring other orders along, and neither the answer nor they are lost."""

import pytest

from tests.support.harness import MOVE
from tests.support.situations import bring_about

STILL_HELD = "still waiting for a confirmation"


def held(club):
    return [status for (status,) in club.query("SELECT status FROM held ORDER BY id")]


def has_moved(club):
    return "Ada" not in club.status()["waiting_for"]


@pytest.mark.parametrize("reply", ["yes\nWAIT", "WAIT\n\nOk, thanks", "Sì\nWAIT\nAda", "that's right\nWAIT"])
def test_a_yes_beside_another_order_confirms(club, reply):
    club.start().ask("Ada", "we take the north gate")
    receipt = club.ask("Ada", reply)
    assert (held(club), has_moved(club)) == (["confirmed"], True)
    assert club.query("SELECT wait_asked FROM deadline") == [(1,)]
    assert STILL_HELD not in receipt.text


def test_a_no_beside_another_order_drops_it(club):
    club.start().ask("Ada", "we take the north gate")
    club.ask("Ada", "no\nWAIT")
    assert (held(club), has_moved(club)) == (["cancelled"], False)
    assert club.query("SELECT wait_asked FROM deadline") == [(1,)]


def test_a_number_beside_another_order_chooses(club):
    club.start().ask("Ada", "we head for the north gate")
    club.ask("Ada", "2\nWAIT")
    assert held(club) == ["cancelled", "confirmed"]


def test_a_yes_typed_above_the_button_confirms_once(club):
    club.start().ask("Ada", "we take the north gate")
    assert club.ask("Ada", "yes\nCONFIRM 1").subject.startswith("Orders received")
    assert held(club) == ["confirmed"]


@pytest.mark.parametrize("word", ["ok", "no"])
def test_another_move_takes_the_place_of_the_reading(club, word):
    club.start().ask("Ada", "we take the north gate")
    receipt = club.ask("Ada", f"{word}\nDESTINATION NB\nACTION control")
    assert (held(club), has_moved(club)) == (["cancelled"], True)
    assert "North Breach" in receipt.text
    assert "North Gate" not in receipt.text


def test_an_ok_beside_orders_confirms_nothing_that_a_reminder_only_names(club):
    club.start().ask("Ada", "we take the north gate")
    club.tick(days=5, hours=1)
    club.ask("Ada", "ok\nWAIT")
    assert held(club) == ["open"]


@pytest.mark.parametrize("reply", ["WAIT", "yes, WAIT", "Thanks\nWAIT", "WAIT\nOk, thanks"])
def test_a_reply_that_does_not_answer_is_told_so_and_a_yes_to_that_confirms(club, reply):
    club.start().ask("Ada", "we take the north gate")
    assert STILL_HELD in club.ask("Ada", reply).text
    assert not has_moved(club)
    club.ask("Ada", "yes")
    assert has_moved(club)


def test_later_receipts_do_not_name_it(club):
    notice = club.start().latest("Ada")
    club.ask("Ada", "we take the north gate")
    assert STILL_HELD not in club.ask("Ada", "WAIT", to=notice).text


def test_a_yes_to_a_second_reading_is_not_for_the_first(club):
    club.start().ask("Ada", "we take the north gate")
    second = club.ask("Ada", "I'll be away for two weeks")
    assert ("I understood this: “AWAY" in second.text, STILL_HELD in second.text) == (True, True)
    club.ask("Ada", "yes")
    assert held(club) == ["open", "confirmed"]


@pytest.mark.parametrize("yes", ["yes", MOVE])
def test_a_line_that_fails_beside_the_answer_is_named(club, yes):
    club.start().ask("Ada", "we take the north gate")
    assert "Not accepted: “LANGUAGE Elvish”" in club.ask("Ada", f"{yes}\nLANGUAGE Elvish").text
    assert held(club) == ["confirmed"]


def test_a_yes_beside_a_change_that_fails_confirms_nothing(club):
    club.start().ask("Ada", "we take the north gate")
    receipt = club.ask("Ada", "yes\nACTION dance")
    assert ("Not accepted: “ACTION dance”" in receipt.text, STILL_HELD in receipt.text) == (True, True)
    assert not has_moved(club)


def test_a_yes_beside_another_purchase_asks_about_the_first_again(club):
    who = bring_about(club, "ludus-market", "en")
    gold = club.player(who)["gold"]
    club.ask(who, "could you get me a helmet please")
    assert "I understood this: “BUY helmet”" in club.ask(who, "yes\nBUY shield").text
    # A shield costs 5, and a helmet 10.
    assert club.player(who)["gold"] == gold - 5
    club.ask(who, "yes")
    assert club.player(who)["gold"] == gold - 15


def test_explain_shows_the_readings(pbm, club, monkeypatch):
    mail = club.write("mail.eml", club.start().letter("Ada", "we take the north gate"))
    monkeypatch.setenv("PBM_NOW", club.now.isoformat())
    assert "\n  ? DESTINATION N; ACTION control\n" in pbm("explain", mail)
