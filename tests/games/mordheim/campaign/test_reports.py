"""Dice from the table, the checks on a report, and the deadlines that follow a battle."""

import pytest

from pbm.engine.protocol import Close
from tests.games.ludus.table import GAME, ON_PAPER, Table, worded


def waits(table):
    return {wait.id: wait for wait in GAME.waits(table.state)}


def rolls(table, name):
    return [(roll.faces, roll.physical) for roll in table.dice.rolled if roll.label.startswith(name)]


def fought(ada, ben="OUT nobody", **options):
    table = Table(**options).meet()
    table.say("Ada", f"WINNER Ada | {ada}")
    table.say("Ben", f"AGREE | {ben}")
    return table


def test_dice_from_the_table_are_used_and_marked_and_the_rest_are_rolled():
    table = fought(
        "OUT Otto, 2 The Lads | KILLS Uwe | FERITA Otto 22, The Lads 1 | ROZWÓJ Uwe 4 5 4 | EXPLORATION 1, 2, 4",
        "OUT Eyes",
    )
    # 22 is a leg wound; 9 and then 4 is Toughness; 7 finds two shards.
    assert (table.member("Otto").profile["M"], table.member("Uwe").advances, table.ada.shards) == (3, ("T",), 2)
    assert [physical for _, physical in rolls(table, "injury/Ada/the-lads")] == [True, False]
    assert rolls(table, "exploration/Ada") == [((1, 2, 4), True)]
    assert not any(physical for _, physical in rolls(table, "exploration/Ben"))


def test_an_injury_may_bring_its_second_die_and_an_advance_its_total():
    table = fought("OUT Otto | XP Uwe 1 | INJURY Otto 23 4 | ADVANCE Uwe 11")
    assert (table.member("Otto").misses, table.member("Uwe").owed_skills) == (1, 1)


def test_dice_that_no_roll_called_for_are_named_and_not_kept():
    table = fought("OUT nobody | ADVANCE Hans 3 4")
    assert "do not count: Hans 3, 4" in table.story
    assert (table.member("Hans").advances, table.dice.physical) == ((), [])


@pytest.mark.parametrize(
    ("report", "why"),
    [
        ("OUT nobody | EXPLORATION 1 2 3", "Exploration dice given: 3. Due: 4"),
        ("OUT Otto | EXPLORATION 1 2 3 4", "Exploration dice given: 4. Due: 3"),
        ("OUT nobody | EXPLORATION 1 2 3 7", "from 1 to 6"),
        ("OUT nobody | INJURY Hans 22", "does not have Hans out of action"),
        ("OUT Hans | INJURY Hans 4", "A hero rolls one D66"),
        ("OUT Hans | INJURY Hans 22 45", "A hero rolls one D66"),
        ("OUT Hans | INJURY Hans 27", "from 1 to 6"),
        ("OUT Hans | INJURY Hans", "Name the model and give its dice"),
        ("OUT The Lads | INJURY The Lads 3 4", "For The Lads, that makes 1"),
        ("OUT nobody | ADVANCE Hans 13", "give its two dice"),
    ],
)
def test_dice_that_do_not_fit_are_refused(report, why):
    assert why in Table().meet().refused("Ada", f"WINNER Ada | {report}")


def test_a_campaign_may_turn_table_dice_off():
    table = Table()
    table.state.rules = table.state.rules.model_copy(update={"table_dice": False})
    assert "I roll all the dice" in table.meet().refused("Ada", "OUT Hans | INJURY Hans 22")


def test_a_winners_die_that_the_table_did_not_roll_is_rolled_here():
    table = Table().meet()
    table.say("Ada", "TIE | OUT nobody | EXPLORATION 1 2 3")
    table.say("Ben", "OUT nobody")
    table.gm("WINNER Ada")
    assert [(len(faces), physical) for faces, physical in rolls(table, "exploration/Ada")] == [(3, True), (1, False)]


@pytest.mark.parametrize("line", ["OUT all The Lads", "FC tutti i Lads", "FC The Lads tutti", "WYŁĄCZENI wszyscy Lads"])
def test_a_whole_group_goes_out(line):
    assert "Went out of action: 3 × The Lads." in Table().meet().say("Ada", line)


def test_the_opponent_sees_the_whole_report_and_is_asked_again_if_it_changes():
    table = Table().meet()
    said = table.say("Ada", "WINNER Ada | OUT Otto | INJURY Otto 45 | LOOT 2 shards")
    assert "The report of Ada. Went out of action: Otto." in said
    assert "Injuries rolled at the table: Otto 4-5" in said.partition("The report of Ada")[2]
    assert "5 shards" in table.say("Ada", "LOOT 5 shards").partition("The report of Ada")[2]
    assert "has changed its report" in table.refused("Ben", "AGREE", confirmed=False)


def test_the_opponent_sees_the_totals_of_a_warband_on_paper():
    said = Table(ben=ON_PAPER).meet().say("Ben", "WINNER Ben | RATING 120")
    assert "The report of Ben. Its totals after the battle: 200 gc, 0 shards and a rating of 120." in said


def test_more_kills_than_casualties_are_asked_about_before_any_roll():
    table = fought("OUT nobody | KILLS Hans 3", "OUT Otto")
    assert (waits(table)["recount/1/N"].owed_by, rolls(table, "injury"), rolls(table, "expl")) == (
        ("Ada", "Ben"),
        [],
        [],
    )
    table.say("Ada", "KILLS Hans 1")
    assert table.member("Hans").xp == 23


def test_if_both_stand_by_their_reports_the_gm_decides():
    table = fought("OUT nobody | KILLS Hans 3")
    table.say("Ada", "CONFIRM")
    table.say("Ben", "OUT nobody")
    (wait,) = waits(table).values()
    assert (wait.deadline, rolls(table, "exploration")) == (None, [])
    assert "“APPROVE Ada”" in worded(wait.what)
    table.gm("APPROVE Ada")
    assert table.member("Hans").xp == 25


def test_kills_against_a_warband_on_paper_are_taken_on_trust():
    assert Table(ben=ON_PAPER).fight("OUT nobody | KILLS Hans 3").member("Hans").xp == 25


@pytest.mark.parametrize("decide", [lambda table: table.gm("APPROVE Ben"), Table.resolve])
def test_a_silent_loser_is_asked_twice_and_then_loses_a_model_for_each_kill(decide):
    table = Table().meet()
    table.say("Ada", "WINNER Ada | OUT nobody | KILLS Hans 3")
    for wait in ("agreement/1/N/1", "report/1/Ben", "report/1/Ben/again"):
        assert list(waits(table)) == [wait]
        table.play(Close(wait))
    assert ([wait.deadline for wait in waits(table).values()], rolls(table, "exploration")) == ([None], [])
    decide(table)
    assert len(rolls(table, "injury/Ben")) == 3


def test_a_question_that_a_default_raises_is_asked_before_it_is_defaulted():
    # With the Clock Tower, Uwe may reroll an advance die. The 7 that he keeps is a choice of WS or BS.
    table = fought("OUT nobody | XP Uwe 1 | ADVANCE Uwe 3 4 | EXPLORATION 1 2 3 4", holds=5)
    table.play(Close("choices/1/Ada/1"))
    table.play(Close("totals/1/Ada/0"))
    assert (table.member("Uwe").advances, "choices/1/Ada/2" in waits(table)) == ((), True)


def test_a_question_that_arises_as_the_moves_lock_is_asked_too():
    table = fought("OUT nobody | XP Uwe 1 | ADVANCE Uwe 3 4 | EXPLORATION 1 2 3 4", holds=5)
    (reroll,) = table.ada.choices
    table.end_turn().ada.choices.append(reroll)
    table.resolve()
    assert (table.state.phase, [choice.kind for choice in table.ada.choices]) == ("resolution", ["stat"])
