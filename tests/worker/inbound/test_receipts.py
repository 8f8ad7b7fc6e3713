"""Every order mail gets an answer, and what is doubtful is held."""

import textwrap

import pytest

from tests.support.harness import GM, MOVE, THREE_PLAYERS

ATTRIBUTION = "Il giorno lun 2 mar 2026 alle ore 10:00 autumn <info@club.example> ha scritto:"


def test_the_answer_opens_with_what_failed_and_the_earlier_move_stands(club):
    club.start().ask("Ada", MOVE)
    text = club.ask("Ada", "GOLD 25\nDESTINATION 99\nACTION explore").text
    assert text.startswith("Not accepted: “DESTINATION 99”")
    assert "You could write “DESTINATION N; ACTION explore”" in text
    assert "Your warband now has 25 gc" in text
    assert "Your action there: control" in text


def test_a_line_left_out_is_named_even_if_the_refused_one_begins_like_it(club):
    club.start([{"name": "Ann"}, {"name": "Bo"}], game="dream-masters")
    assert "I left them out too: “ATTACK”" in club.ask("Ann", "ATTACK\nATTACK Ann").text


def test_a_mended_slip_is_shown(club):
    assert "I read “azione controlo” as “ACTION control”" in club.start().ask("Ada", "entrata N\nazione controlo").text


def test_each_player_is_answered_in_their_own_language(club):
    club.start([{**THREE_PLAYERS[0], "language": "it"}, THREE_PLAYERS[1]])
    assert club.ask("Ada", MOVE).text.startswith(
        "La tua mossa per il turno 1: Rifugio di Sigmar (30) › Porta Nord (N)."
    )
    assert club.ask("Ben", "entrata porta nord").text.startswith("Your move for turn 1")


def test_two_moves_in_one_mail_are_held(club):
    question = club.start().ask("Ada", f"{MOVE}\nor rather\nDESTINATION NB\nACTION explore")
    assert "I have not carried out “DESTINATION NB; ACTION explore”" in question.text
    assert "Ada" in club.status()["waiting_for"]


def test_orders_only_in_a_quote_are_held(club):
    question = club.start().ask("Ada", f"See below.\n\n{ATTRIBUTION}\n> DESTINATION NB\n> ACTION explore")
    assert "only in the quoted or forwarded part" in question.text
    assert "North Breach" in club.ask("Ada", "CONFIRM").text


@pytest.mark.parametrize(
    "layout", ["{move}\n\n{head}\n{quote}", "{head}\n{quote}\n\n{move}", "{quote}\n{move}", "Hi\n-- \nAda\n{move}"]
)
def test_a_move_above_or_below_a_quote_without_marks_is_found(club, layout):
    notice = club.start().latest("Ada").text
    quote = textwrap.fill(notice, 40)
    text = layout.format(move="DESTINATION NB\nACTION explore", head=ATTRIBUTION, quote=quote)
    assert club.ask("Ada", text).text.startswith("Your move for turn 1: Sigmar's Haven (30) › North Breach (NB)")


def test_an_example_copied_from_the_notice_counts(club):
    notice = club.start().latest("Ada").text
    assert "“DESTINATION N; ACTION control”" in notice
    assert "Your action there: control" in club.ask("Ada", f"“DESTINATION N; ACTION control”\n\n{notice}").text


def test_a_move_that_answers_an_earlier_turn_is_late_and_is_carried_forward_only_if_confirmed(club):
    notice = club.start().latest("Ada")
    club.tick(days=8)
    question = club.ask("Ada", MOVE, to=notice)
    assert question.text.startswith("Your mail is late: it is for turn 1, which has closed. We are now in turn 2.")
    assert "Ada" in club.status()["waiting_for"]
    assert "Your move for turn 2" in club.ask("Ada", "CONFIRM").text


def test_a_move_during_the_battles_is_late(club):
    club.start().do(MOVE, "Ada")
    club.do(MOVE, "Ben")
    club.do("RESOLVE")
    assert "the moves of turn 1 have closed" in club.ask("Cat", "STAY").text


def test_an_older_mail_that_turns_up_later_does_not_replace_a_newer_move(club):
    older, arrived = club.start().letter("Ada", "STAY"), club.now
    club.ask("Ada", MOVE)
    club.receive(older, at=arrived)
    club.tick()
    assert "before other orders of yours" in club.latest("Ada").text
    assert "North Gate" in club.latest("Ada").text


def test_resolve_by_mail_acts_only_on_the_phase_that_it_answers(club):
    opening = club.start().latest(GM)
    club.ask(GM, "RESOLVE")
    assert "does not answer the phase that is open" in club.ask(GM, "RESOLVE", to=opening).text
    assert club.status()["turn"] == 2


def test_resolve_at_the_keyboard_reads_the_inbox_first(club):
    club.start().post("Ada", MOVE)
    club.do("RESOLVE")
    assert club.status()["players"]["Ada"]["footholds"] == {"30": 1, "N": 1}


def test_a_player_gets_a_copy_of_orders_entered_for_them(club):
    club.start().do(MOVE, "ada")
    club.tick()
    assert "The GM entered this for you." in club.latest("Ada").text


def test_a_mail_over_the_limits_gets_a_refusal(club):
    assert "over 1 MB of text" in club.start().ask("Ada", f"{MOVE}\n" + "blah blah\n" * 120_000).text
    assert "Ada" in club.status()["waiting_for"]
