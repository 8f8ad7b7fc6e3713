"""What a player can say in any game."""

import pytest

from tests.support.harness import GM, MOVE, THREE_PLAYERS


def test_map_roster_history_and_resend(club):
    notice = club.start().latest("Ada")
    club.ask("Ada", MOVE)
    assert list(club.ask("Ada", "mappa").files) == ["map-Ada.pdf"]
    assert "roster-Ada.pdf" in club.ask("Ada", "ROSTER").files
    assert "Turn 1, Monday 2 March, 10:01: “DESTINATION N; ACTION control”" in club.ask("Ada", "HISTORY").text
    assert "no orders yet" in club.ask("Ben", "HISTORY").text
    again = club.ask("Ada", "RESEND")
    assert (again.subject, again.files) == (notice.subject, notice.files)


def test_language_changes_this_answer_and_all_later_mail(club):
    assert "ti scrivo in italiano" in club.start().ask("Ada", "LANGUAGE italiano").text
    club.tick(days=7)
    assert club.latest("Ada").subject.startswith("Risultati del turno 1")
    assert club.latest("Ben").subject.startswith("Results of turn 1")


def test_cancel_takes_a_move_back_and_stops_the_early_close(club):
    club.start(THREE_PLAYERS[:1]).ask("Ada", MOVE)
    club.ask("Ada", "annulla")
    assert (club.status()["waiting_for"], club.status()["deadline"]) == (["Ada"], "2026-03-09T09:00:00Z")
    club.ask("Ada", f"{MOVE}\nCANCEL")
    assert club.status()["waiting_for"] == []


def test_nobody_reminds_or_waits_for_a_player_who_is_away(club):
    assert "until the end of Friday 20 March 2026" in club.start().ask("Cat", "assente fino al 20/3").text
    club.tick(days=6)
    assert ["Reminder" in club.latest(name).subject for name in ("Ben", "Cat")] == [True, False]
    for player in ("Ada", "Ben"):
        club.ask(player, "STAY")
    club.tick(hours=12)
    assert club.status()["turn"] == 2
    assert "Cat is away until" in club.latest(GM).text


def test_turns_do_not_race_while_everybody_is_away(club):
    club.start(THREE_PLAYERS[:1]).ask("Ada", "AWAY 2026-04-01")
    assert club.status()["deadline"] == "2026-03-09T09:00:00Z"


def test_standing_orders_run_for_the_silent_and_are_checked_each_time(club):
    club.start().ask("Ada", "STANDING\nDESTINATION N\nACTION explore")
    assert "Ada" in club.status()["waiting_for"]
    club.do("ROLL exploration Ada 1 2")
    club.tick(days=7)
    assert club.player("Ada")["shards"] == 1
    club.ask("Ada", MOVE)
    club.tick(days=7)
    assert (club.player("Ada")["footholds"]["N"], club.player("Ada")["shards"]) == (1, 1)
    club.tick(days=7)
    assert "could not use your standing orders" in club.latest("Ada").text
    assert "may explore only where you have none" in club.latest("Ada").text
    assert "no standing orders" in club.ask("Ada", "STANDING none").text


def test_the_gm_at_the_keyboard_cannot_ask_for_standing_orders(club):
    club.start().ask("Ada", "STANDING DESTINATION NB")
    assert "NB" not in club.do("STANDING", "Ada")
    club.tick()
    assert "“DESTINATION NB”" in club.latest("Ada").text


def test_a_faulty_standing_order_changes_nothing(club):
    club.start().ask("Ada", "STANDING STAY")
    club.ask("Ada", "STANDING\nDESTINATION 99\nACTION control")
    assert "use them: “STAY”" in club.ask("Ada", "STANDING").text


def test_a_message_reaches_only_its_readers_and_shows_no_address(club):
    club.start().ask("Ada", "messaggio Ben: facciamo un patto?\nTu a nord,\nio a ovest.\n\nSOSTA")
    assert "Ada writes to you: “facciamo un patto? Tu a nord, io a ovest.”" in club.latest("Ben").text
    assert "Ada" not in club.status()["waiting_for"]
    assert len(club.sent("Cat")) == len(club.sent(GM)) == 1
    club.ask("Ben", "TELL all: beware of Ada")
    assert "Ben writes to everybody" in club.latest("Cat").text
    assert b"ben@" not in club.latest("Cat").message.as_bytes()


@pytest.mark.parametrize(
    ("setting", "signed", "unsigned"), [("off", False, False), ("signed", True, False), ("anonymous", True, True)]
)
def test_the_campaign_says_which_messages_pass(club, setting, signed, unsigned):
    club.start(settings=f'messages = "{setting}"')
    club.ask("Ada", "TELL Ben: hello")
    club.ask("Ada", "ANONYMOUS Cat: boo")
    assert ("hello" in club.latest("Ben").text, "boo" in club.latest("Cat").text) == (signed, unsigned)
    assert "Ada" not in club.latest("Cat").text


@pytest.mark.parametrize("text", ["Tell Ben I will be late", "Hello,\nTell Ben I go to the North Gate\nThanks"])
def test_chat_that_begins_with_tell_is_no_message(club, text):
    answer = club.start().ask("Ada", text).text
    assert len(club.sent("Ben")) == len(club.sent(GM)) == 1
    assert "a colon and your message" in answer


def test_leaving_is_confirmed_first_and_then_the_code_does_nothing(club):
    notice = club.start().latest("Ada")
    assert "for good" in club.ask("Ada", "LEAVE").text
    assert "You have left" in club.ask("Ada", "CONFIRM").text
    assert "Ada has left" in club.latest("Ben").text
    sent = len(club.sent())
    club.post("Ada", MOVE, to=notice)
    club.tick()
    assert (list(club.status()["players"]), len(club.sent())) == (["Ben", "Cat"], sent)


def test_two_weeks_is_not_the_second_of_september(club):
    assert "lunedì 16 marzo 2026" in club.in_italian().start().ask("Ada", "ASSENTE 2 settimane").text


def test_italian_help_says_tutti(club):
    assert "MESSAGGIO all" not in club.in_italian().start().ask("Ada", "AIUTO").text


def test_a_help_phrase_is_listed_for_those_who_may_use_its_word(club):
    club.write("templates/phrases/own.toml", 'help_standing = "We like [[STANDING]] here."')
    assert "- We like “STANDING” here." in club.start().ask("Ada", "HELP").text
    assert "We like" not in club.ask(GM, "HELP").text
