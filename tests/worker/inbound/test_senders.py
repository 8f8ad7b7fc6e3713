"""Whose mail acts, whose is held, and whose is left alone."""

import re

import pytest

from pbm.store.models import Incoming
from pbm.worker.runtime.open_club import open_readonly
from tests.support.harness import GM, MOVE, THREE_PLAYERS


def has_moved(club, player="Ada", name="autumn"):
    return player not in club.status(name)["waiting_for"]


def stored_mail(club):
    with open_readonly(club.home):
        return Incoming.select().count()


def test_a_plain_reply_is_authenticated_and_answered_in_its_thread(club):
    receipt = club.start().ask("Ada", f"Ciao!\n{MOVE}\nAda")
    assert receipt.text.startswith("Your move for turn 1: Sigmar's Haven (30) › North Gate (N).")
    assert receipt.message["In-Reply-To"] == "<1@players.example>"
    assert has_moved(club)


def test_an_address_counts_in_any_case_and_with_a_plus_tag(club):
    club.start().ask("Ada", MOVE, sender="Ada <ADA+games@Players.Example>")
    assert has_moved(club)


def test_a_second_address_gets_its_own_receipt(club):
    club.start([{**THREE_PLAYERS[0], "email": "ada@players.example ada@work.example"}])
    club.post("Ada", MOVE, sender="ada@work.example")
    club.tick()
    assert "Your move" in club.latest("ada@work.example").text


def test_an_order_without_the_code_is_held_until_its_owner_confirms(club):
    question = club.start().ask("Ada", MOVE, subject="my move")
    assert "did not have your code" in question.text
    club.post("Ada", "Thanks!")
    club.tick()
    assert club.latest("Ada") is question
    assert not has_moved(club)
    assert "North Gate" in club.ask("Ada", "Confermo").text
    assert has_moved(club)


def test_a_confirmation_without_the_code_confirms_nothing(club):
    club.start().ask("Ada", MOVE, subject="my move")
    assert "reply to my question" in club.ask("Ada", "CONFIRM 1", subject="yes").text
    assert not has_moved(club)


def test_a_confirmation_names_one_held_order(club):
    mine = club.start().ask("Ada", MOVE, subject="my move")
    club.ask("Ada", "DESTINATION NB", subject="forged")
    assert "North Gate" in club.ask("Ada", "CONFIRM", to=mine).text


def test_confirming_an_older_order_leaves_a_newer_one_to_confirm(club):
    older = club.start().ask("Ada", MOVE, subject="my move")
    newer = club.ask("Ada", "DESTINATION NB", subject="on second thoughts")
    club.ask("Ada", "CONFIRM", to=older)
    assert "› North Breach" in club.ask("Ada", "CONFIRM", to=newer).text


def test_a_newer_order_cancels_a_held_one(club):
    question = club.start().ask("Ada", MOVE, subject="my move")
    club.ask("Ada", "STAY", to=club.sent("Ada")[0])
    answer = club.ask("Ada", "CONFIRM", to=question).text
    assert "taken the place" in answer
    assert "remain in Sigmar's Haven" in answer


def test_a_held_order_that_came_in_time_may_be_confirmed_just_after_the_deadline(club):
    club.start().tick(days=6, hours=23)
    question = club.ask("Ada", MOVE, subject="my move")
    club.wait(hours=2)
    club.post("Ben", MOVE, to=club.sent("Ben")[0])
    club.tick()
    assert club.status()["turn"] == 1
    club.ask("Ada", "CONFIRM", to=question)
    players = club.status()["players"]
    assert (players["Ada"]["footholds"], players["Ben"]["footholds"]) == ({"30": 1, "N": 1}, {"30": 1})
    assert "Your mail is late" in club.latest("Ben").text


def test_with_senders_set_to_address_a_player_needs_no_code_but_the_gm_does(club):
    club.configure('senders = "address"')
    club.start().ask("Ada", MOVE, subject="my move")
    assert has_moved(club)
    club.ask(GM, "SET Ada gold 99", subject="fix")
    assert club.player("Ada")["gold"] == 20


@pytest.mark.parametrize(("server", "trusted"), [("mx.club.example", True), ("mx.other.example", False)])
def test_the_clubs_own_server_can_vouch_for_a_sender(club, server, trusted):
    club.configure('trusted_authserv = "mx.club.example"')
    results = {"Authentication-Results": f"{server}; dmarc=pass header.from=players.example"}
    club.start().ask("Ada", MOVE, subject="my move", headers=results)
    assert has_moved(club) == trusted


def test_a_code_from_an_unknown_address_is_held_and_only_its_owner_hears(club):
    question = club.start().ask("Ada", MOVE, sender="someone@else.example")
    assert "someone@else.example" in question.text
    assert club.sent("someone@else.example") == []
    club.ask("Ada", "CONFIRM", sender="someone@else.example")
    assert not has_moved(club)


def test_somebody_elses_code_does_nothing_in_their_name(club):
    club.configure('senders = "address"')
    club.start().ask("Ben", MOVE, to=club.latest("Ada"))
    assert club.status()["waiting_for"] == ["Ada", "Ben", "Cat"]
    assert len(club.sent("Ada")) == 1


def test_players_behind_one_address_are_told_apart_by_their_codes(club):
    club.configure('senders = "address"')
    club.start([{**player, "email": "family@players.example"} for player in THREE_PLAYERS[:2]])
    family = "family@players.example"
    club.ask(family, MOVE, sender=family, subject="our move")
    assert club.status()["waiting_for"] == ["Ada", "Ben"]
    club.ask(family, MOVE, sender=family, to=club.sent(family)[1])
    assert club.status()["waiting_for"] == ["Ada"]


def test_campaigns_in_one_inbox_are_told_apart_by_their_codes(club):
    club.start().start(name="spring").ask("Ada", MOVE)
    assert (has_moved(club, name="autumn"), has_moved(club, name="spring")) == (False, True)


@pytest.mark.parametrize(
    ("sender", "text"),
    [
        ("shop@dice.example", "Invoice 17\nGOLD 40\nSTATUS"),
        ("ada@players.example", "Ecco il bilancio.\nEntrata: 50 euro\nStato: pagato\nResto a disposizione."),
        ("ada@players.example", "Ciao,\necco i conti.\nAffitto: 200\nCassa: 350\nQuote: 120\nA presto"),
        (
            "gm@club.example",
            "Gentile socio,\nla quota è di 30 euro.\nScadenza: 31/12/2026\nPuoi pagare in sede.\nSaluti",
        ),
        ("mailer-daemon@mx.example", "550 no such user\nMessage-ID: <invoice-17@club.example>"),
        ("new@members.example", "Iscrizione: 20 euro, pagati ieri"),
        ("new@members.example", "ISCRIZIONE AL TORNEO\nVorrei partecipare."),
    ],
)
def test_other_mail_is_not_answered_stored_or_touched(club, sender, text):
    sent = len(club.start().sent())
    path = club.post("Ada", text, sender=sender, subject="Accounts")
    club.tick()
    assert (len(club.sent()), stored_mail(club), path.exists()) == (sent, 0, True)


def test_machine_mail_with_a_valid_code_is_neither_obeyed_nor_answered(club):
    sent = len(club.start().sent())
    club.post("Ada", MOVE, headers={"Auto-Submitted": "auto-replied"})
    club.receive(club.latest("Ada").message.as_bytes())
    club.tick()
    assert (len(club.sent()), has_moved(club)) == (sent, False)


def test_mail_from_before_the_first_campaign_is_ignored(club):
    club.configure('senders = "address"')
    club.post("Ada", MOVE, subject="my move")
    club.wait(hours=1)
    assert not has_moved(club.start())


def test_a_mail_delivered_twice_or_moved_to_junk_counts_once(club):
    raw = club.start().letter("Ada", "GOLD +5")
    club.receive(raw)
    club.tick()
    club.receive(b"Received: by mx.club.example\n" + raw, folder=".Junk/new")
    club.tick()
    assert club.player("Ada")["gold"] == 25


def test_a_bounce_tells_the_gm_once_who_is_unreachable(club):
    notice = club.start().latest("Ada").message["Message-ID"]
    for _ in range(2):
        club.post("Ada", f"550 no such user\nMessage-ID: {notice}", sender="mailer-daemon@mx.example", subject="Failed")
        club.tick()
    assert ["Mail to Ada (ada@players.example)" in mail.text for mail in club.sent(GM)] == [False, True]
    club.ask("Ada", MOVE)
    assert club.status()["troubles"] == []


def test_a_reply_without_orders_reaches_the_gm_without_the_code(club):
    code = re.search(r"#(\w+)", club.start().latest("Ada").subject)[1]
    answer = club.ask("Ada", f"I am away on Friday. Is {code} my code?")
    assert answer.text.startswith("I have passed your message on to the GM.")
    assert "I am away on Friday. Is … my code?" in club.latest(GM).text


def test_past_20_replies_an_hour_orders_still_count_and_one_summary_follows(club):
    club.start()
    for gold in range(21, 46):
        club.post("Ada", f"GOLD {gold}")
    club.tick()
    assert (len(club.sent("Ada")), club.player("Ada")["gold"]) == (2, 45)
    assert ("40 gc" in club.latest("Ada").text, "41 gc" in club.latest("Ada").text) == (True, False)
    club.tick(hours=1)
    assert len(club.sent("Ada")) == 3
    assert "covers the last 5" in club.latest("Ada").text
    assert "45 gc" in club.latest("Ada").text


def test_no_mail_or_status_shows_a_sealed_move_or_anothers_code(club):
    codes = {mail.to: re.search(r"#(\w+)", mail.subject)[1] for mail in club.start().sent()}
    club.ask("Ada", "DESTINATION NB\nACTION explore")
    seen = [
        club.ask("Ben", "STATUS").text.partition("Where you can go")[0],
        club.ask(GM, "STATUS").text,
        str(club.status()),
    ]
    assert not any("NB" in text or "explore" in text for text in seen)
    for mail in club.sent():
        everything = f"{mail.subject}{mail.text}{mail.files}"
        assert [owner for owner, code in codes.items() if code in everything] == [mail.to]
        assert codes[mail.to] not in f"{mail.text}{mail.files}"


def test_a_move_in_a_sentence_needs_no_reply_if_its_subject_is_about_the_game(club):
    text = "We will sit this one out."
    assert club.start().mails_after("Ada", text, subject="Friday's dinner") == []
    assert "Sigmar's Haven" in club.ask("Ada", text, subject="my move").text
    assert not has_moved(club)
