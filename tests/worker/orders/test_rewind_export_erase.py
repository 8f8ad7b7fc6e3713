"""Rewinds, exports and erasure."""

import json
import re
from datetime import datetime

import openpyxl
import pytest

from pbm.engine.dice_file import DiceFile
from pbm.worker.commands.export import export
from tests.support.harness import GM, MOVE, NAME, THREE_PLAYERS, Club


@pytest.fixture
def real_dice(tmp_path, html_for_pdf):
    """In its third turn."""
    club = Club(tmp_path / "club").start([{**player, "gold": 0, "base": 8} for player in THREE_PLAYERS])
    club.do(MOVE, "Ada")
    while club.status()["turn"] < 3:
        club.do("RESOLVE")
    club.tick()
    return club


def dice_of(club, turn):
    return DiceFile.model_validate_json((club.home / f"outputs/{NAME}/turn-{turn:02}/dice.json").read_text())


def test_rewind_first_only_shows_what_it_would_undo(real_dice):
    club = real_dice
    club.do("STAY", "Ben")
    before = club.status()
    answer = club.do("REWIND 1")
    assert all(part in answer for part in ("Players' orders undone: 1 (from Ben)", "turns 1 and 2", "REWIND 1 CONFIRM"))
    assert club.status()["players"] == before["players"]
    assert not club.attempt("REWIND 3")[1]


def test_after_a_rewind_the_same_orders_meet_the_same_dice(real_dice):
    club = real_dice
    before, rolls = club.status()["players"], dice_of(club, 1).rolls
    club.do("REWIND 1 CONFIRM")
    status = club.status()
    assert (status["turn"], status["phase"], status["waiting_for"]) == (1, "move", ["Ben", "Cat"])
    club.tick(days=30)
    assert "locked" in club.ask("Ben", "STAY").text
    while club.status()["turn"] < 3:
        club.do("RESOLVE")
    club.tick()
    assert (club.status()["players"], club.status()["paused"]) == (before, False)
    assert dice_of(club, 1).rolls == rolls
    assert len(list(club.home.glob("backups/before-rewind-*.zip"))) == 1


def test_a_roll_that_is_new_after_a_rewind_comes_from_a_new_seed(real_dice):
    club = real_dice
    club.do("REWIND 1 CONFIRM\nREOPEN")
    club.tick()
    promised = club.latest("Ben").hashes[1]
    club.ask("Ben", "DESTINATION NB\nACTION explore")
    while club.status()["turn"] < 2:
        club.do("RESOLVE")
    club.tick()
    dice = dice_of(club, 1)
    explored = next(roll for roll in dice.rolls if roll.label == "exploration/Ben/1")
    assert (len(dice.seeds), dice.seeds[explored.seed].commitment, dice.mismatches()) == (2, promised, [])


def test_a_rewind_keeps_those_who_came_and_went_and_both_lines_of_play(club):
    club.start().do("RESOLVE")
    club.do(MOVE, "Ada")
    club.do("RESOLVE\nREMOVE Cat")
    club.ask("Dan", "JOIN", subject="Hello")
    club.do("APPROVE Dan\nREWIND 1 CONFIRM")
    assert list(club.status()["players"]) == ["Ada", "Ben", "Dan"]
    history = json.loads(export(club.home, NAME)[0].read_text())
    assert [(entry["turn"], entry["undone"]) for entry in history["orders"]] == [(2, True)]


def test_an_export_has_the_history_but_no_sealed_order_and_no_formula(club):
    club.start([{**THREE_PLAYERS[0], "name": "=1+1", "email": "ada@players.example"}]).do(MOVE, "=1+1")
    club.do("RESOLVE")
    club.do("DESTINATION 25", "=1+1")
    as_json, as_sheet = export(club.home, NAME)
    history = json.loads(as_json.read_text())
    assert [entry["orders"] for entry in history["orders"]] == [["DESTINATION N", "ACTION control"]]
    assert [(row["turn"], row["points"]) for row in history["standings"]] == [(1, 100), (2, 110)]
    assert "weather/1" in [roll["label"] for roll in history["rolls"]]
    cell = openpyxl.load_workbook(as_sheet)["Standings"]["C2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_the_workbook_is_in_the_clubs_language_and_zone_and_the_json_is_not(club):
    club.configure('language = "it"')
    club.start().do(MOVE, "Ada")
    club.do("RESOLVE")
    as_json, as_sheet = export(club.home, NAME)
    book = openpyxl.load_workbook(as_sheet)
    assert list(book["Ordini"].values) == [
        ("Turno", "Data e ora", "Annullato", "Giocatore", "Ordini"),
        (1, datetime.fromisoformat("2026-03-02T10:00"), False, "Ada", "DESTINAZIONE N; AZIONE controllo"),
    ]
    assert [cell.value for cell in book["Classifica"][2][:3]] == [1, "mosse", "Ada"]
    assert "meteo 1" in [cell.value for cell in book["Tiri"]["D"]]
    [sent] = json.loads(as_json.read_text())["orders"]
    assert (sent["at"], sent["orders"]) == ("2026-03-02T09:00:00Z", ["DESTINATION N", "ACTION control"])


@pytest.mark.parametrize("name", ["ludus", "territories", "dream-masters"])
def test_every_column_of_a_games_standings_has_a_heading(club, name):
    club.start([{"name": "Ada"}, {"name": "Ben"}], game=name)
    keys = json.loads(export(club.home, NAME)[0].read_text())["standings"][0]
    headings = next(openpyxl.load_workbook(export(club.home, NAME)[1])["Standings"].values)
    assert len(headings) == len(keys) > 8
    assert set(headings) & set(keys) == set()


def test_erasing_leaves_no_trace_of_a_departed_players_address(club):
    club.start().ask("Ada", "Please call me, my number is 555 0100.")
    club.ask("Ada", MOVE)
    assert not club.attempt("ERASE Ada")[1]
    club.ask(GM, "ADDRESS Ada ada@work.example")
    club.do("REMOVE Ada")
    club.tick()
    club.do("ERASE Ada")
    club.tick(days=8)
    content = (club.home / "pbm.sqlite").read_bytes()
    assert [trace for trace in (b"ada@", b"555 0100", b"ben@") if trace in content] == [b"ben@"]


def test_erasing_spares_the_orders_of_others(club):
    """Ben still has Ada in copy, and Cat's address ends as Ada's does."""
    club.start([*THREE_PLAYERS[:2], {**THREE_PLAYERS[2], "email": "nada@players.example"}]).do("REMOVE Ada")
    club.ask(GM, "ERASE Ada")
    club.post(GM, "CONFIRM")
    club.post("Ben", MOVE, headers={"Cc": "Ada@players.example"})
    club.post("nada@players.example", "STAY", sender="nada@players.example")
    club.tick()
    assert club.status()["waiting_for"] == []
    assert not re.search(rb"(?i)(?<!n)ada@", (club.home / "pbm.sqlite").read_bytes())


def test_resend_after_a_rewind_sends_no_undone_results(club):
    club.start().do("RESOLVE")
    club.tick()
    club.do("REWIND 1 CONFIRM")
    assert not any("turn 2 is open" in mail.subject for mail in club.mails_after("Ada", "RESEND"))
