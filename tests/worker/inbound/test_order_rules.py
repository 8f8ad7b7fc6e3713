"""`pbm explain` names the rule that holds or refuses an order."""

import json

import pytest

from tests.support.harness import GM, MOVE


@pytest.fixture
def fired(pbm, club):
    def explain(raw):
        found = json.loads(pbm("explain", club.write("mail.eml", raw), "--json"))
        return [(one["rule"], one["outcome"]) for one in found["order_rules"]]

    return explain


def test_each_doubt_about_a_mail_has_its_rule(club, fired):
    club.start()
    assert fired(club.letter("Ada", MOVE)) == []
    assert fired(club.letter("Ada", MOVE, subject="autumn")) == [("unproven-sender", "hold")]
    assert fired(club.letter("Ada", "STATUS", subject="autumn")) == []
    assert fired(club.letter("Ada", f"{MOVE}\nDESTINATION E\nACTION control")) == [("two-versions", "hold")]
    assert fired(club.letter("Ada", "> DESTINATION E\n> ACTION explore")) == [("only-in-quote", "hold")]


def test_an_answer_to_an_earlier_turn_is_late_and_resolves_nothing(pbm, club, fired):
    club.start()
    late, resolve = club.letter("Ada", MOVE), club.letter(GM, "RESOLVE")
    while club.status()["turn"] < 2:
        club.do("RESOLVE")
    assert fired(late) == [("late", "hold")]
    assert fired(resolve) == [("resolve-of-other-phase", "refuse")]
    printed = pbm("explain", club.write("late.eml", late))
    assert "Held for confirmation, by the rule late: DESTINATION N; ACTION control" in printed
