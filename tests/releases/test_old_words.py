"""A game written for the first release keeps the words that pbm has since taken up."""

import zipfile
from contextlib import ExitStack

import pytest

from tests.support.harness import GM
from tests.support.paths import CHECKOUT
from tests.support.plugins import installed

PLAYERS = [{"name": "Ada"}, {"name": "Ben", "language": "it"}]
pytestmark = pytest.mark.no_copy


@pytest.fixture
def started(club, tmp_path, monkeypatch):
    """Starts the released Lowest Bid, with parts of its files replaced."""
    stack, package = ExitStack(), tmp_path / "released"

    def start(*changes):
        zipfile.ZipFile(CHECKOUT / "tests/releases/lowest-bid-1.zip").extractall(package)
        for path in (path for path in package.rglob("*") if path.is_file()):
            text = path.read_text(encoding="utf-8")
            for old, new in changes:
                text = text.replace(old, new)
            path.write_text(text, encoding="utf-8")
        stack.enter_context(installed(package, tmp_path, monkeypatch))
        return club.start(PLAYERS, game="lowest-bid")

    with stack:
        yield start


@pytest.mark.parametrize("word", ["MEET", "INFO", "PRICES", "ADMIT"])
def test_a_players_word(started, word):
    club = started(("BID", word), ("usage_bid", f"usage_{word.lower()}"))
    guide = club.sent("Ada")[0].files["guide.pdf"].decode()
    assert f"Give one number, as in “{word} 2”." in guide
    assert ("Explains what you name" in guide) == (word != "INFO")
    assert ("To look something up" in club.ask("Ada", "HELP").text) == (word != "INFO")
    assert "Give one number" in club.ask("Ada", word).text
    club.ask("Ada", "Shall we meet on friday at 21:00?")
    assert "Your sealed offer is 2" in club.ask("Ada", f"{word} 2").text
    assert club.status()["waiting_for"] == ["Ben"]


@pytest.mark.parametrize("word", ["INFO", "PRICES"])
def test_it_is_no_mere_question_and_so_is_held_when_late(started, word):
    club = started(("BID", word))
    notice = club.latest("Ada")
    club.do("RESOLVE")
    assert "CONFIRM" in club.ask("Ada", f"{word} 2", to=notice).text
    assert club.status()["waiting_for"] == ["Ada", "Ben"]


@pytest.mark.parametrize("word", ["MEET", "INFO", "PRICES", "ADMIT", "TELL"])
def test_a_gms_word(started, word):
    club = started(("SET", word))
    club.ask(GM, f"{word} Ada 7")
    assert club.status()["players"]["Ada"]["points"] == 7
    assert any("truce" in mail.text for mail in club.mails_after("Ada", "TELL Ben: truce?") if "ben@" in mail.to)


@pytest.mark.parametrize("spelling", ["MEET", "PRICES", "APPUNTAMENTO", "LISTINO", "INFORMAZIONI"])
def test_a_spelling(started, spelling):
    club = started(("I BID", spelling))
    assert "Give one number" in club.ask("Ada", spelling).text
    assert "Your sealed offer is 2" in club.ask("Ada", f"{spelling} 2").text


def test_pbms_translations_of_the_word_are_not_the_games(started):
    club = started(("BID", "MEET"), ('MEET = ["OFF', 'OTHER = ["OFF'))
    assert "MEET 2" in club.ask("Ben", "MEET 9").text
