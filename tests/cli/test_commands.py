"""The `pbm` command, as its users run it."""

import json
import re
import shlex
import tomllib
from datetime import timedelta

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from pbm.cli.app import app
from pbm.cli.layout import fitted
from pbm.cli.output import Terminal
from pbm.engine.notes import note
from tests.support.harness import NAME, START, THREE_PLAYERS, Club
from tests.support.paths import CHECKOUT


@pytest.mark.parametrize("language", ["en", "it"])
def test_from_an_empty_folder_to_a_played_turn(pbm, tmp_path, language):
    home = ("--home", tmp_path / "fresh")
    assert "pbm init" in pbm(*home, "status", status=1)
    pbm(*home, "init", "--language", language, "--timezone", "Europe/Rome")
    pbm(*home, "init", status=1)
    pbm(*home, "new", "spring", "--game", "ludus")
    pbm(*home, "check")
    pbm(*home, "start", "spring")
    pbm(*home, "start", "spring", status=1)
    assert pbm(*home, "tick") == ""
    pbm(*home, "do", "spring", "destinazione N; azione controllo", "--as", "Ada")
    pbm(*home, "do", "spring", "RESOLVE")
    pbm(*home, "tick")
    status = json.loads(pbm(*home, "status", "spring", "--json"))
    assert (status["turn"], status["phase"], status["deadline"]) == (2, "move", "2026-03-08T20:00:00Z")
    assert status["players"]["Ada"]["footholds"] == {"30": 1, "N": 1}
    assert re.search(r"Ada +\d+ +\d+ +\d+ +0  N", pbm(*home, "status"))


def test_refusals_exit_with_1_and_wrong_usage_with_2(pbm, club):
    club.start()
    assert "is in no battle" in pbm("do", NAME, "WINNER Ada", status=1)
    assert "no order" in pbm("do", NAME, "make it so", status=1)
    assert "no player Bob" in pbm("do", NAME, "STAY", "--as", "Bob", status=1)
    assert "No campaign named" in pbm("status", "spring", status=1)
    assert "cannot be a campaign's name" in pbm("new", "../up", "--game", "ludus", status=1)
    pbm("do", NAME, status=2)
    assert "ludus" in pbm("new", "spring", status=2)
    assert "Did you mean autumn?" in pbm("start", "autunm", status=1)
    assert f"The club folder is {club.home}" in pbm("--home", club.home / "campaigns/autumn", "check", status=1)


@pytest.mark.parametrize("command", [info.callback.__name__ for info in app.registered_commands])
def test_help_has_examples_that_parse(pbm, command):
    examples = re.findall(r"^ +pbm (.+)$", pbm(command, "--help").partition("Examples:")[2], re.MULTILINE)
    assert examples
    group = get_command(app)
    for words in map(shlex.split, examples):
        at = words.index(command)
        group.make_context("pbm", words[: at + 1])
        group.commands[command].make_context(command, words[at + 1 :])


def test_the_version_is_the_projects(pbm):
    version = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    assert pbm("--version") == f"pbm {version}\n"


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("pbm sta", "start status"),
        ("pbm --home {home} status au", "autumn"),
        ("pbm new spring --game te", "territories"),
        ("pbm init --language p", "pl"),
    ],
)
def test_tab_completes(club, line, offered):
    club.prepare()
    words = line.format(home=club.home)
    asked = {"_PBM_COMPLETE": "complete_bash", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    assert CliRunner().invoke(app, prog_name="pbm", env=asked).output.split() == offered.split()


def test_status_fits_the_terminal_and_says_when_the_worker_has_stopped(pbm, club, monkeypatch):
    club.prepare()
    pbm("start", NAME)
    assert "No tick has run yet" in pbm("status")
    pbm("tick")
    assert pbm("status").splitlines()[-4:-2] == [
        "Player   Points  Rating  Gold  Shards  Controls",
        " 1. Cat     120     120    40       0  –",
    ]
    assert "tick" not in pbm("status")
    monkeypatch.setenv("PBM_NOW", (START + timedelta(hours=2)).isoformat())
    assert "The last tick was on Monday 2 March, 10:00." in pbm("status")
    monkeypatch.setenv("COLUMNS", "32")
    narrow = pbm("status")
    assert max(map(len, narrow.splitlines())) <= 32
    assert "1. Cat\n    Points: 120 · Rating: 120 ·\n    Gold: 40" in narrow


def test_only_a_tables_last_column_wraps():
    table = "Name\tGold\tFields\nŁucja\t5\tA1 A2 A3 A4 A5\nBo\t120\t–\n"
    assert fitted(table, 22) == "Name   Gold  Fields\nŁucja     5  A1 A2 A3\n             A4 A5\nBo      120  –\n"


def test_a_fault_in_the_log_has_its_time(pbm, club):
    club.configure("truns = 3")
    assert re.match(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d pbm.toml, row 3", pbm("tick", status=1))


def test_check_names_a_broken_file(pbm, club):
    club.prepare(settings="truns = 3")
    club.write("templates/mail/news.txt", "fine\n{% if %}")
    output = pbm("check", status=1)
    assert "campaigns/autumn/campaign.toml, row 3" in output
    assert "templates/mail/news.txt, row 2" in output


def test_check_words_a_fault_that_only_one_game_knows(pbm, club):
    club.prepare([{"name": "Ada", "type": "reiklanders"}, *THREE_PLAYERS[1:]])
    club.write("campaigns/autumn/rosters/Ada.txt", "HERO Hans, Captain: sword\nThe Lads, 3 Warrior: spear")
    assert "campaigns/autumn/rosters/Ada.txt, row 2" in pbm("check", status=1)


@pytest.mark.parametrize(
    ("login", "fault"),
    [
        ('password_file = "lost.txt"', "lost.txt: This file is missing."),
        ('password_file = "blank.txt"', "blank.txt: It is empty."),
        ('password_env = "PBM_UNSET"', "The environment variable PBM_UNSET is not set."),
        (r'password_file = "C:\Users\ada\password.txt"', "row 5: This line cannot be read. Write a path with /"),
    ],
)
def test_check_says_why_there_is_no_password(pbm, club, login, fault):
    club.write("blank.txt", " \r\n")
    club.configure(f'[imap]\nhost = "127.0.0.1"\n{login}')
    output = pbm("check", status=1)
    assert (fault in output, "refused the login" in output) == (True, False)


def test_explain_changes_nothing(pbm, club):
    text = "Ciao!\nentrata: porta nord\npercorso 25\nazione controllo"
    mail = club.write("a.eml", club.start().letter("Ada", f"{text}\n\n> SOSTA"))
    other = club.write("b.eml", club.letter("Ada", "Pay up.", sender="shop@dice.example", subject="Invoice"))
    before = (club.home / "pbm.sqlite").read_bytes()
    first, second = map(json.loads, pbm("explain", mail, other, "--json").splitlines())
    assert first == {
        "file": str(mail),
        "kind": "game",
        "rule": "reply-with-code",
        "player": "Ada",
        "text": text,
        "orders": ["ENTRANCE N", "ROUTE 25", "ACTION control"],
        "proposed": [],
        "problems": [],
        "order_rules": [],
    }
    assert (second["kind"], second["text"]) == ("other", "Pay up.")
    assert "= ROUTE 25" in pbm("explain", mail)
    assert (club.home / "pbm.sqlite").read_bytes() == before


def test_simulate_prints_the_final_status(pbm):
    arguments = ("simulate", "--game", "ludus", "--players", 3, "--turns", 2, "--seed", 5)
    status = json.loads(pbm(*arguments, "--json"))
    assert (status["phase"], status["turn"], len(status["players"])) == ("finished", 2, 3)
    assert status["winners"][0] in pbm(*arguments)


def test_the_published_dice_match_the_hash_that_went_out_before(tmp_path, html_for_pdf):
    club = Club(tmp_path).start()
    promised = club.latest("Ada").hashes[2]
    while club.status()["turn"] < 3:
        club.do("RESOLVE")
    club.tick()
    file = club.home / "outputs/autumn/turn-02/dice.json"
    assert club.latest("Ada").files["dice.json"] == file.read_bytes()
    result = CliRunner().invoke(app, ["verify", str(file)])
    assert (result.exit_code, promised in result.output) == (0, True)
    dice = json.loads(file.read_text())
    dice["rolls"][0]["faces"][0] = dice["rolls"][0]["faces"][0] % 6 + 1
    file.write_text(json.dumps(dice))
    assert CliRunner().invoke(app, ["verify", str(file)]).exit_code == 1


def test_the_demo_never_writes_over_a_club(pbm, club):
    assert "holds a club's files" in pbm("--home", club.start().home, "demo", status=1)
    assert club.status()["turn"] == 1


@pytest.mark.parametrize(
    ("game", "language", "word"),
    [("", "en", "Turn"), ("", "it", "Turno"), ("territories", "en", "Round"), ("dream-masters", "it", "Giro")],
)
def test_the_terminal_calls_a_turn_what_the_game_in_hand_does(tmp_path, game, language, word):
    terminal = Terminal(tmp_path, None, language, game)
    assert terminal.words(note("demo_phase", turn=4, phase="finished")).startswith(f"{word} 4: ")


def test_check_and_start_warn_of_sample_addresses_and_go_on(pbm):
    pbm("new", "spring", "--game", "ludus")
    warning = "(.example), which no mail can reach, for Ada, Bruno, Chiara and the GM."
    assert warning in pbm("check")
    said = pbm("start", "spring")
    assert said.startswith("Started spring with 3 players.")
    assert warning in said
    assert "pbm do spring END" in said


def test_only_those_with_no_real_address_are_warned_of(pbm, club):
    ada = {"name": "Ada", "email": "ada@players.example ada@example.org"}
    club.prepare([ada, {"name": "Ben"}])
    club.write(f"campaigns/{NAME}/campaign.toml", 'game = "ludus"\ngm = "gm@example.org"')
    assert "can reach, for Ben." in pbm("start", NAME)
    club.prepare([ada], name="spring")
    club.write("campaigns/spring/campaign.toml", 'game = "ludus"\ngm = "gm@example.org"')
    assert "sample addresses" not in pbm("start", "spring")
