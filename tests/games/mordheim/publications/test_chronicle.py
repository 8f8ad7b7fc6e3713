"""What the chart and the chronicle remember of earlier turns."""

import json
import re
import zipfile
from datetime import datetime

import pytest

from pbm.engine.registry import load_game
from pbm.store.models import Document
from pbm.worker.compose.past_turns import with_past
from pbm.worker.runtime.open_club import open_readonly
from pbm.worker.runtime.renderer import Renderer
from tests.support.harness import GM, THREE_PLAYERS
from tests.support.paths import CHECKOUT


@pytest.fixture(autouse=True)
def drawings_as_text(monkeypatch, html_for_pdf):
    def points(turns):
        by_turn = {one["turn"]: {row["player"]: row["points"] for row in one["standings"]} for one in turns}
        return f"Ada has {[row.get('Ada') for row in by_turn.values()]}"

    def holdings(view, names, artwork):
        return f"Ada holds {[section['id'] for section in view['sections'] if section['owner'] == 'Ada']}"

    monkeypatch.setattr("pbm.render.pages.draw_chart", points)
    monkeypatch.setattr("pbm.render.maps.draw_map", holdings)


def take(club, gate):
    club.do(f"DESTINATION {gate}\nACTION control", "Ada")
    club.do("RESOLVE")


def maps_in(chronicle):
    return re.findall(r"Ada holds (\[.*?\])", chronicle.decode())


def test_each_reader_gets_every_turns_map_with_the_final_results(club):
    club.start([*THREE_PLAYERS[:2], {**THREE_PLAYERS[2], "language": "pl"}], "turns = 2")
    take(club, "N")
    club.do("MAP")
    take(club, "NB")
    assert club.tick() == []
    for reader in ("Ada", "Ben", GM):
        results = club.latest(reader)
        assert "First place" in results.text
        chronicle = results.files["chronicle.pdf"]
        assert maps_in(chronicle) == ["['N']", "['N', 'NB']"]
        # A rating of 100, and 10 points for each section.
        assert b"Ada has [110, 120]" in chronicle
    assert (club.home / "outputs/autumn/turn-02/chronicle.pdf").read_bytes() == chronicle
    assert b"Kronika kampanii" in club.latest("Cat").files["chronicle.pl.pdf"]
    assert b"Ada has [110, 120]" in club.latest(GM).files["report.pdf"]


def test_turns_that_were_rewound_are_forgotten(club):
    club.start(THREE_PLAYERS)
    take(club, "N")
    take(club, "NB")
    club.do("RESOLVE")
    club.do("REWIND 2 CONFIRM\nREOPEN")
    club.do("STAY", "Ada")
    club.do("END")
    assert club.tick() == []
    chronicle = club.latest("Ada").files["chronicle.pdf"]
    assert maps_in(chronicle) == ["['N']", "['N']"]
    assert b"Ada has [110, 110]" in chronicle


def test_the_gm_gets_it_again_after_a_correction(club):
    club.start(THREE_PLAYERS, "turns = 1")
    take(club, "N")
    club.do("SET Ada rating 200")
    assert b"First place: Ada" in club.ask(GM, "MAP").files["chronicle.pdf"]
    assert "chronicle.pdf" not in club.ask("Ada", "MAP").files


@pytest.mark.slow
@pytest.mark.parametrize(("name", "turns"), [("ludus", 2), ("territories", 4)])
def test_it_has_the_turns_that_older_code_played(club, name, turns):
    stored = CHECKOUT / "tests/releases/schema-1.zip"
    zipfile.ZipFile(stored).extractall(club.home)
    club.now = datetime.fromisoformat(json.loads(stored.with_suffix(".json").read_text())["now"])
    club.do("END", name=name)
    assert club.tick() == []
    [chronicle] = club.home.glob(f"outputs/{name}/*/chronicle.pdf")
    assert len(maps_in(chronicle.read_bytes())) == turns


def test_the_gm_of_the_card_game_has_a_report_with_the_fragments_of_each_round(club):
    club.start([{"name": "Ada", "writer": "Kafka"}, {"name": "Bo", "writer": "Dante"}], game="dream-masters")
    for fragments in (2, 1):
        club.do(f"SET Ada fragments {fragments}")
        for player in ("Ada", "Bo"):
            club.do("DRAW", player)
    club.do("SET Ada fragments 3")
    assert b"Ada has [2, 1, 3]" in club.ask(GM, "MAP").files["report.pdf"]
    assert list(club.ask("Ada", "MAP").files) == ["table.pdf"]


def test_a_long_campaign_has_every_turn_but_not_every_map(club):
    club.start(THREE_PLAYERS, "turns = 1")
    take(club, "N")
    with open_readonly(club.home):
        context = with_past(Document.get(Document.file_name == "chronicle.pdf"))
    renderer = Renderer(None, load_game("ludus"), "en")
    for turns, drawn in ((24, range(1, 25)), (25, range(1, 26, 2)), (100, range(5, 101, 5))):
        past = [context["past"][0] | {"turn": turn} for turn in range(1, turns + 1)]
        pages = renderer.page("pdf/chronicle.html", context | {"past": past}).split('<section class="gazette')[1:]
        assert len(pages) == turns
        assert [turn for turn, page in enumerate(pages, 1) if "Ada holds" in page] == list(drawn)
