"""The game in examples/, as it is and as it was released, installed and played with no change to pbm."""

import zipfile

import pytest

from pbm.worker.commands.demo import play_demo
from tests.support.harness import GM
from tests.support.paths import CHECKOUT
from tests.support.plugins import installed


@pytest.fixture(autouse=True, params=["today", "first release"])
def lowest_bid(request, tmp_path, monkeypatch):
    package = CHECKOUT / "examples" / "lowest-bid"
    if request.param == "first release":
        package = tmp_path / "released"
        zipfile.ZipFile(CHECKOUT / "tests/releases/lowest-bid-1.zip").extractall(package)
    with installed(package, tmp_path, monkeypatch):
        yield


def test_it_is_played_by_mail_to_a_winner(club):
    club.start([{"name": name} for name in ("Ada", "Ben", "Cat")], "turns = 1", "lowest-bid")
    assert "That is not a bid you can make" in club.ask("Ada", "BID 6").text
    assert "Your sealed offer is 1" in club.ask("Ada", "Ciao!\noffro 1").text
    club.ask("Ben", "bid 1")
    club.ask("Cat", "BID 4")
    club.ask(GM, "ROLL prize 5")
    assert club.tick(days=3) == []
    assert "Cat offered 4, and wins 5 points" in club.latest("Ben").text
    club.do("REMOVE Cat")
    assert club.status()["winners"] == ["Cat"]


def test_it_reads_sentences_with_no_work_of_its_own(club):
    club.start([{"name": "Ada"}, {"name": "Ben"}], game="lowest-bid")
    assert "I understood this: “BID 3”" in club.ask("Ada", "Hmm. This time I'm bidding three, I think").text
    assert "Your sealed offer is 3" in club.ask("Ada", "ok").text


def test_reloading_its_files_does_not_undo_finish(club):
    club.start([{"name": "Ada"}, {"name": "Ben"}], "turns = 5", "lowest-bid").do("FINISH\nRELOAD\nRESOLVE")
    assert club.status()["phase"] == "finished"


def test_it_gets_a_players_guide_with_no_work_of_its_own(club):
    club.start([{"name": "Ada"}, {"name": "Ben", "language": "it"}], "[rules]\nhighest_bid = 7", "lowest-bid")
    guide = club.sent("Ada")[0].files["guide.pdf"].decode()
    for told in ("Time allowed (bid): 3 days.", "Highest bid: 7", "Give one number, as in “BID 2”.", "STATUS"):
        assert told in guide
    assert "«OFFRO 2»" in club.sent("Ben")[0].files["guide.it.pdf"].decode()


@pytest.mark.slow
def test_the_demo_plays_it(tmp_path, html_for_pdf):
    progress = [what.kind for what in play_demo(tmp_path / "demo", "lowest-bid", "en")]
    assert {"demo_mistake", "demo_reminded", "demo_winners"} <= set(progress)
