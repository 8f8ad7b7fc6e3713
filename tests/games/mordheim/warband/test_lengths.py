"""Whoever writes a name, an item or a note that meets its limit is told."""

import pytest

from pbm.games.mordheim.orders.roster_corrections import amend_roster
from pbm.games.mordheim.post_battle import sequence
from pbm.games.mordheim.roster_io.proposal import remarks
from pbm.games.mordheim.roster_io.roster_lines import member_line
from pbm.worker.commands.check import check
from tests.games.ludus.table import ROSTER
from tests.games.mordheim.warbands import BOOK, Band, orders_in, roster_of, said
from tests.support.harness import NAME, THREE_PLAYERS

# The 40th character is a space.
LONG_NAME = "Siegfried von und zu Hohenstein-Altdorf the Younger"
LONG_ITEM = "The great and terrible relic that my grandmother kept under her bed"
LONG_NOTE = "Once met a man " * 9


@pytest.mark.parametrize(
    ("line", "most"),
    [
        (f"HERO {LONG_NAME}, Champion", 40),
        (member_line("HERO", {"name": LONG_NAME, "unit": "Champion"}), 40),
        (f"HERO Kurt, Champion: {LONG_ITEM}", 60),
        (f"STASH {LONG_ITEM}", 60),
        *((f"HERO Kurt, Champion: {field} {LONG_NOTE}", 120) for field in ("notes", "skills", "spells", "injuries")),
    ],
)
def test_in_a_roster_and_in_the_gms_correction(line, most):
    assert f"the limit of {most} characters" in said(remarks(BOOK, roster_of("reiklanders", line)))
    context = Band("reiklanders").context
    assert f"the limit of {most} characters" in said([amend_roster(context, line)])
    assert "the limit" not in said([amend_roster(context, "hero Udo, Youngblood")])


def test_one_character_less_is_kept_whole_without_a_word():
    roster = roster_of("reiklanders", f"HERO {LONG_NAME[:39]}, Champion")
    assert (roster.members[0].name, remarks(BOOK, roster)) == ("Siegfried von und zu Hohenstein-Altdorf", [])


@pytest.mark.parametrize(
    ("line", "most"),
    [(f"RECRUIT {LONG_NAME}, Warrior", 40), (f"HIRE {LONG_NAME}, Warlock", 40), (f"BUY {LONG_ITEM} 5 gc", 60)],
)
def test_at_the_market(line, most):
    band = Band("reiklanders")
    band.do(line)
    assert f"the limit of {most} characters" in band.story


def test_in_loot():
    band, report = Band("reiklanders"), sequence.Casualties()
    sequence.amend(band.context, report, orders_in(f"LOOT {LONG_ITEM}"))
    assert "the limit of 60 characters" in said(sequence.describe(BOOK, band.roster, report))


def test_in_a_roster_file_and_a_new_name(club):
    club.write(f"campaigns/{NAME}/rosters/Ada.txt", ROSTER.replace("Otto", LONG_NAME))
    ada, *others = THREE_PLAYERS
    club.prepare([{**ada, "rating": "", "heroes": ""}, *others])
    assert "length_limit_met" in repr(list(check(club.home)))
    club.open()
    assert "the limit of 40 characters" in club.ask("Ada", f"RENAME Hans: Old {LONG_NAME}").text


def test_a_scenarios_name_is_refused(club):
    assert "at most 60 characters" in club.start().battle().ask("Ada", f"SCENARIO {LONG_ITEM}").text
