"""Before a yes, and after it, a mail says enough to be checked, and says it once."""

import pytest

from tests.support.harness import GM
from tests.support.situations import CASTS, bring_about

NEW_BANDS = [{"name": "Ada"}, {"name": "Ben"}]


def open_readings(club):
    return len(club.query("SELECT id FROM held WHERE status = 'open'"))


def test_a_card_is_named_with_its_cost_and_whom_it_will_hit(club):
    club.start([{"name": "Ada", "writer": "Mary Shelley"}, {"name": "Ben"}, {"name": "Claire"}], game="dream-masters")
    club.do("SET Ada hand H24\nSET Claire fragments 1")
    unaimed = club.ask("Ada", "I'd like to hit Ben with my willpower, and throw the Wedding Night first").text
    assert "You play The Wedding Night (" in unaimed
    assert "costs 1 soul" in unaimed
    assert "it falls on your leading rival, Claire" in unaimed
    aimed = club.ask("Ada", "PLAY H24 Ben\nand after that I'd like to hit Ben with my willpower").text
    assert "Is that right?" in aimed
    assert "costs 1 soul) against Ben." in aimed


def test_an_agreement_names_the_result(club):
    who = bring_about(club, "ludus-claim", "en")
    proposal = club.ask(who, "that's right, I agree with him").text
    assert "You accept this result of the battle at North Gate (N): won by Ben." in proposal


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("please close the turn now", "I close this at once: turn 1"),
        ("please close the turn now", "I stop waiting for this from Ada and Ben: the result"),
        ("give everyone two more days", "It is the deadline of Ada and Ben for this: the result"),
        ("please let Dan in", "Dan joins the campaign"),
    ],
)
def test_the_gm_is_told_what_a_reading_will_do(club, text, said):
    assert said in club.ask(bring_about(club, "ludus-gm", "en"), text).text


def test_the_gm_is_told_what_resuming_does(club):
    club.start().do("PAUSE")
    proposal = club.ask(GM, "please let us resume the campaign").text
    assert "Did I understand" in club.latest(GM).subject
    assert "Each deadline keeps the time that it had left" in proposal


def test_the_gms_bare_yes_proposes_the_one_approval(club):
    bring_about(club, "ludus-roster", "en")
    club.ask("Ada", CASTS["en"].roster)
    proposal = club.ask(GM, "yes").text
    assert "I understood this: “APPROVE Ada”" in proposal
    assert "The roster of Ada is approved" in proposal
    assert "is approved" not in club.latest("Ada").text
    club.ask(GM, "yes")
    assert "The roster of Ada is approved" in club.latest("Ada").text


def test_a_yes_to_a_choice_of_readings_makes_no_more_of_them(club):
    bring_about(club, "ludus-roster", "en")
    for player in ("Ada", "Ben"):
        club.ask(player, CASTS["en"].roster)
    club.ask(GM, "STATUS")
    for yes in ("yes", "yes please", "tak"):
        assert "Number 2 is" in club.ask(GM, yes).text
        assert open_readings(club) == 2


@pytest.mark.parametrize("game", ["ludus", "territories"])
def test_each_receipt_of_the_set_up_says_what_is_missing(club, game):
    club.start(NEW_BANDS, game=game)
    assert "First I need your warband's type" in club.ask("Ada", "WARBAND Ravens").text
    assert "Without it I may not recognise a roster" in club.ask("Ada", "My captain is Hans, with a sword.").text
    typed = club.ask("Ada", "TYPE reiklanders").text
    assert "First I need" not in typed
    assert "Send the whole roster in one mail" in typed


@pytest.mark.parametrize(
    ("language", "example"),
    [("en", "I play Reiklanders"), ("it", "Gioco i Mercenari del Reikland"), ("pl", "Gram Reiklandczykami")],
)
def test_the_example_of_a_type_is_understood(club, language, example):
    club.start([{"name": "Ada", "language": language}, {"name": "Ben"}])
    assert example in club.ask("Ada", "WARBAND Ravens").text
    club.ask("Ada", example)
    assert example not in club.ask("Ada", "CONFIRM").text
    assert "Reikland" in club.latest("Ada").text


@pytest.mark.parametrize(
    ("language", "example"),
    [("en", "Captain Hans with a sword"), ("it", "Capitano Hans con spada"), ("pl", "Kapitan Hans z mieczem")],
)
def test_the_example_of_a_roster_line_is_understood(club, language, example):
    who = bring_about(club, "ludus-roster", language)
    assert example in club.ask(who, "WARBAND Ravens").text
    club.ask(who, example)
    assert '"HERO"' in club.query("SELECT orders FROM held")[0][0]


def test_a_chosen_scenario_is_said_once_to_each_side(club):
    bring_about(club, "ludus-report", "en")
    mails = [mail for player in ("Ada", "Ben") for mail in club.mails_after(player, "SCENARIO 2")]
    with_sheet = [mail for mail in mails if "new sheet is attached" in mail.text]
    assert [mail.text.count("The scenario is") for mail in with_sheet] == [1, 1]
