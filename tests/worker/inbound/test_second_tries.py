"""Orders that are confirmed, cancelled, sent again or overtaken."""

import pytest

from tests.support.harness import MOVE, THREE_PLAYERS, sent_to


@pytest.mark.parametrize("reply", ["Sì", "Sì, confermo grazie"])
def test_a_yes_to_the_question_confirms_or_is_answered(club, reply):
    club.in_italian().start().ask("Ada", "SOSTA")
    club.ask("Ada", MOVE, subject="mossa")
    assert sent_to("Ada", club.mails_after("Ada", reply))


def test_confirming_and_repeating_the_order_after_the_deadline_counts(club):
    club.start().tick(days=6, hours=23)
    question = club.ask("Ada", MOVE, subject="move")
    club.wait(hours=2)
    club.mails_after("Ada", f"CONFIRM\n{MOVE}", to=question)
    club.tick(hours=11)
    assert "N" in club.player("Ada")["footholds"]


def test_resolve_mentions_a_held_order_that_came_in_time(club):
    club.start().ask("Ada", MOVE, subject="move")
    answer, stood = club.attempt("RESOLVE")
    assert stood
    assert "not confirmed, from Ada" in answer


def test_the_summary_keeps_the_question(club):
    club.start()
    for _ in range(20):
        club.post("Ada", "STATUS")
    club.tick()
    club.post("Ada", MOVE, subject="move")
    club.post("Ada", "STATUS")
    club.tick()
    club.tick(hours=2)
    assert "CONFIRM" in club.latest("Ada").text


def test_late_totals_are_held_with_a_warning_about_the_fee(club):
    players = [{**player, "camp": 2} for player in THREE_PLAYERS[:2]] + THREE_PLAYERS[2:]
    asked = club.start(players).battle("E").latest("Ada")
    club.do("WINNER Ada")
    assert "fees and other payments of that turn are already made" in club.ask("Ada", "GOLD 55", to=asked).text
    assert club.player("Ada")["gold"] == 15


def test_cancel_in_reply_to_a_question_keeps_the_standing_move(club):
    club.start().ask("Ada", MOVE)
    club.ask("Ada", "STAY", subject="move")
    club.ask("Ada", "Cancel")
    assert "Ada" not in club.status()["waiting_for"]


def test_agree_means_the_report_that_it_answers(club):
    club.start().battle().ask("Ada", "WINNER Ben")
    told = club.latest("Ben")
    club.ask("Ada", "WINNER Ada")
    assert "settled: won by Ada" not in club.ask("Ben", "AGREE", to=told).text


def test_a_resent_change_of_gold_is_held(club):
    club.start().battle().do("WINNER Ada", "Ada")
    club.do("AGREE", "Ben")
    club.tick()
    asked = club.latest("Ada")
    club.ask("Ada", "GOLD +30", to=asked)
    club.ask("Ada", "GOLD +30", to=asked)
    assert club.player("Ada")["gold"] == 50


def test_set_to_the_reported_total_is_not_doubled(club):
    club.start().battle().ask("Ada", "WINNER Ada\nGOLD 50")
    club.do("SET Ada gold 50")
    club.ask("Ben", "AGREE")
    assert club.player("Ada")["gold"] == 50
