"""A club's own warband types, in warband-types.csv."""

import pytest

from pbm.engine.notes import CommandError
from pbm.games.mordheim.tables.amendments import amendments_in
from pbm.games.mordheim.tables.rulebook import TYPES, rulebook_for
from pbm.games.mordheim.warband.limits import would_serve
from pbm.worker.commands.scaffold import write_campaign
from tests.support.harness import NAME

ROSTER = "HERO Ulf, Warden: sword\nHERO Kurt, Sergeant\nGROUP 3 Watchman: sword"
LEFT = 500 - (60 + 10) - 35 - 3 * (25 + 10)
PAPER = {"gold": 100, "rating": 100}


def use_examples(club, game):
    folder = write_campaign(club.home, NAME, game)
    for stem in ("warband-types", "units"):
        (folder / f"{stem}.example.csv").rename(folder / f"{stem}.csv")
    return folder


@pytest.mark.parametrize("game", ["ludus", "territories"])
def test_a_type_of_the_example_joins_by_file_and_by_mail(club, game):
    use_examples(club, game)
    club.write(f"campaigns/{NAME}/rosters/Ada.txt", f"TYPE Nocna Straż\n{ROSTER}")
    camp = {"camp": 2} if game == "ludus" else {}
    club.start([{"name": "Ada", **camp}, {"name": "Ben", **camp}], game=game)
    answer = club.ask("Ben", f"TYPE ronda di notte\n{ROSTER}").text
    assert "A new warband (Night Watch) of 5 models" in answer
    club.do("APPROVE Ben")
    assert [club.player(name)["gold"] for name in ("Ada", "Ben")] == [LEFT, LEFT]
    assert "Night Watch: a good warband, of up to 12 models." in club.do("INFO night watch", "Ada")
    assert "a good warband, of up to 18 models." in club.do("INFO reiklanders", "Ada")


def test_a_type_in_play_cannot_be_taken_out(club):
    club.write(f"campaigns/{NAME}/{TYPES}", "name,alignment\nGhouls,evil")
    club.start([{"name": name, "type": "ghouls", "camp": 2, **PAPER} for name in ("Ada", "Ben")])
    club.write(f"campaigns/{NAME}/{TYPES}", "name,alignment\nWights,evil")
    club.prepare([{"name": name, "camp": 2} for name in ("Ada", "Ben")])
    answer, stood = club.attempt("RELOAD")
    assert not stood and "Ghouls" in answer


def test_a_changed_type_keeps_the_figures_that_its_row_leaves_empty():
    book = rulebook_for({TYPES: '[{"name": "black-orcs", "alignment": "good", "hires": "none", "most_models": ""}]'})
    assert (book.tags_of("black-orcs"), book.types["black-orcs"].most_models) == (
        {"black-orcs", "good", "greenskin"},
        12,
    )
    assert not would_serve(book, book.hirelings["warlock"], "black-orcs")
    assert would_serve(rulebook_for({}), book.hirelings["warlock"], "black-orcs")


@pytest.mark.parametrize(("cell", "bonus"), [("-1", -1), ("−1", -1), ("-1,00", -1), ("+2", 2), ("–", 0), ("n/a", 0)])
def test_a_search_bonus_is_read_as_spreadsheets_write_it(club, cell, bonus):
    club.write(f"campaigns/{NAME}/{TYPES}", f"name;alignment;search_bonus\nGhouls;evil;{cell}")
    club.prepare()
    assert rulebook_for(amendments_in(club.files().setup)).types["ghouls"].search_bonus == bonus


@pytest.mark.parametrize(
    ("row", "column"),
    [
        ("Wights,,", "alignment"),
        ("Wights,,purple", "alignment"),
        ("Wights,,evil,0", "most_models"),
        ("Wights,,evil,,nobody", "hires"),
        ("Wights,,evil,,,nobody", "heir"),
        ("Wights,Skaven,evil", "italian"),
        ("Ghouls,,good", "name"),
        ("Human,,good", "name"),
        ("?,,good", "name"),
    ],
)
def test_a_bad_row_is_named(club, row, column):
    club.write(f"campaigns/{NAME}/{TYPES}", f"name,italian,alignment,most_models,hires,heir\nGhouls,,evil\n{row}")
    club.prepare()
    with pytest.raises(CommandError) as refused:
        club.files()
    [fault] = refused.value.reasons
    assert (fault.file, fault.row) == (f"campaigns/{NAME}/{TYPES}", 3)
    assert f'"{column}"' in fault.what.model_dump_json()
