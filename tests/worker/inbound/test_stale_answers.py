"""An answer to an earlier question never settles a later one without asking."""

import pytest

from tests.support.harness import GM, NAME
from tests.support.links import tap

NEW_QUESTION = "This would settle a new question"
WRITERS = [{"name": "Ann", "writer": "Kafka"}, {"name": "Bo", "writer": "Dante"}, {"name": "Cy", "writer": "Poe"}]


def roster(captain):
    return f"HERO {captain}, Captain: sword\nGROUP Lads, 3 Warrior: spear"


def ask_about_a_roster(club, game="ludus"):
    """Returns the mail that asks the GM."""
    place = {"camp": 30, "base": 6} if game == "ludus" else {}
    club.start([{"name": name, "type": "reiklanders", **place} for name in ("Ada", "Ben")], game=game)
    club.ask("Ada", roster("Hans"))
    assert "Hans" in club.latest(GM).text
    return club.latest(GM)


def is_approved(club):
    return any(mail.subject.startswith("The roster is approved") for mail in club.sent("Ada"))


@pytest.mark.parametrize("game", ["ludus", "territories"])
def test_an_old_link_does_not_approve_a_newer_roster(club, game):
    asked = ask_about_a_roster(club, game)
    club.ask("Ada", roster("Otto"))
    question = tap(club, asked, "APPROVE Ada")
    assert NEW_QUESTION in question.text
    assert "Otto" in question.text
    assert not is_approved(club)
    tap(club, question, "CONFIRM 1")
    assert is_approved(club)


def test_nor_does_a_confirmation_if_the_roster_has_changed_once_more(club):
    asked = ask_about_a_roster(club)
    club.ask("Ada", roster("Otto"))
    question = club.ask(GM, "APPROVE Ada", to=asked)
    club.ask("Ada", roster("Kurt"))
    refusal = club.ask(GM, "CONFIRM", to=question)
    assert NEW_QUESTION in refusal.text
    assert "Kurt" in refusal.text
    assert not is_approved(club)
    tap(club, refusal, "CONFIRM 1")
    assert is_approved(club)


def test_a_roster_that_the_gm_was_shown_is_approved_in_reply_to_any_other_mail(club):
    ask_about_a_roster(club)
    club.ask(GM, "APPROVE Ada", to=club.sent(GM)[0])
    assert is_approved(club)


def test_one_that_they_were_not_shown_is_shown_first(club):
    ask_about_a_roster(club)
    club.ask("Ben", roster("Otto"))
    question = club.ask(GM, "APPROVE Ben")
    assert NEW_QUESTION in question.text
    assert "Otto" in question.text


def test_the_gm_is_asked_again_about_a_roster_that_replaces_another(club):
    ask_about_a_roster(club)
    club.ask("Ada", roster("Otto"))
    club.tick(days=1)
    assert "Otto" in club.latest(GM).text
    tap(club, club.latest(GM), "APPROVE Ada")
    assert is_approved(club)


def test_a_second_tap_on_approve_does_not_confirm_a_held_order(club):
    asked = ask_about_a_roster(club)
    tap(club, asked, "APPROVE Ada")
    club.ask("Ada", "WARBAND Rats", subject="my warband")
    assert NEW_QUESTION in tap(club, asked, "APPROVE Ada").text


def test_a_second_pass_does_not_answer_the_next_window(club):
    club.start(WRITERS, '[rules]\nreaction_window = "12 hours"', game="dream-masters")
    club.do("ATTACK Ann", "Bo")
    club.ask("Ann", "ATTACK Bo")
    window = club.latest("Cy")
    club.do("PASS", "Bo")
    assert NEW_QUESTION not in tap(club, window, "PASS").text
    assert club.status()["waiting_for"] == ["Cy", "Ann"]
    question = tap(club, window, "PASS")
    assert NEW_QUESTION in question.text
    assert club.status()["waiting_for"] == ["Cy", "Ann"]
    tap(club, question, "CONFIRM 1")
    assert club.status()["waiting_for"] == ["Ann"]


def test_a_tap_is_a_repeat_even_with_another_in_between(club):
    notice = club.start(WRITERS, game="dream-masters").latest("Ann")
    answers = [tap(club, notice, lines).text for lines in ("DRAW", "EXPLORE", "DRAW")]
    assert ["second time" in answer for answer in answers] == [False, False, True]


def test_orders_that_were_refused_the_first_time_are_no_repeat(club):
    notice = club.start(WRITERS, game="dream-masters").latest("Ann")
    club.do("SET Ann hand H1")
    assert "Not accepted" in club.ask("Ann", "IF ATTACKED PLAY H3", to=notice).text
    club.ask("Ann", "DRAW", to=notice)
    club.do("SET Ann hand H3")
    assert "second time" not in club.ask("Ann", "IF ATTACKED PLAY H3", to=notice).text


def test_a_newcomers_roster_is_shown_before_their_admission_approves_it(club):
    club.start().post("Dan", "JOIN Dan", subject=NAME)
    club.tick()
    asked = club.latest(GM)
    club.ask("Dan", f"TYPE reiklanders\n{roster('Hans')}\nHERO Otto, Captain")
    question = tap(club, asked, "APPROVE Dan")
    assert "2 × Mercenary Captain, and the list allows 1" in question.text
    assert "Dan" not in club.status()["players"]
    assert "The roster of Dan is approved" in tap(club, question, "CONFIRM 1").text


@pytest.mark.no_copy
def test_no_roster_drops_out_of_a_day_of_news(club, monkeypatch):
    monkeypatch.setattr("pbm.worker.outbound.contexts.MOST_NEWS", 4)
    ask_about_a_roster(club)
    club.ask("Ada", roster("Otto"))
    club.ask("Ben", roster("Kurt"))
    club.tick(days=1)
    assert "Otto" in club.latest(GM).text
    assert "Kurt" in club.latest(GM).text


def test_a_gms_held_order_outlasts_the_same_word_about_another_player(club):
    asked = ask_about_a_roster(club)
    club.ask("Ada", roster("Otto"))
    club.ask("Ben", roster("Kurt"))
    question = tap(club, asked, "APPROVE Ada")
    tap(club, question, "APPROVE Ben")
    assert "The roster of Ada is approved" in tap(club, question, "CONFIRM 1").text
