"""The game in examples/, installed as any package would be, and played with no change to pbm."""

import tomllib

import pytest

from pbm.engine.registry import GROUP, game_names, load_game
from pbm.worker.commands.demo import play_demo
from tests.support.harness import GM
from tests.support.paths import CHECKOUT

EXAMPLE = CHECKOUT / "examples" / "lowest-bid"


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """What pip would leave behind, written from the example's own pyproject.toml."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    record = tmp_path / "site" / "lowest_bid-1.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: 1.0\n")
    entries = [f"{name} = {target}" for name, target in project["entry-points"][GROUP].items()]
    (record / "entry_points.txt").write_text("\n".join([f"[{GROUP}]", *entries]))
    monkeypatch.syspath_prepend(record.parent)
    monkeypatch.syspath_prepend(EXAMPLE)
    game_names.cache_clear()
    yield
    game_names.cache_clear()
    load_game.cache_clear()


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
