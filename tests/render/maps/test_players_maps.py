"""The map that each reader gets, from play to paper."""

from itertools import combinations

import pypdfium2
import pytest

from pbm.engine.registry import load_game
from pbm.render.map_overlays import extract_maps
from pbm.render.maps import draw_map
from pbm.render.maps.graphics.geometry import Box
from pbm.render.pdf import make_pdf
from pbm.shipped import TEMPLATES
from pbm.store.models import Document
from pbm.worker.runtime.open_club import open_readonly
from pbm.worker.runtime.renderer import Renderer
from tests.render.maps.boards import shipped_map
from tests.support.harness import GM, THREE_PLAYERS

ROVING = [
    {"name": "Ada", "type": "reiklanders", "gold": 20, "rating": 100, "heroes": 5, "start": "A1"},
    {"name": "Ben", "type": "pirates", "gold": 30, "rating": 90, "heroes": 5, "start": "G10"},
]


def view_sent(club, mail):
    """Of the one map that this mail, the latest to have it, carries."""
    [name] = [name for name in mail.files if name.startswith("map")]
    with open_readonly(club.home):
        return Document.select().where(Document.file_name == name).order_by(-Document.id).first().context["view"]


def test_a_ludus_map_marks_the_entrances_at_first_and_then_what_footholds_open(club):
    city = view_sent(club, club.start().latest("Ada"))["city"]
    assert (city["reader"], city["home"], set(city["reach"])) == ("Ada", "30", {"N", "NB"})
    club.do("DESTINATION N\nACTION control", "Ada")
    for _ in range(2):
        if club.status()["turn"] == 1:
            club.do("RESOLVE")
    club.tick()
    results = view_sent(club, club.latest("Ada"))
    assert set(results["city"]["reach"]) == {"N", "NB", "21", "25", "13", "26", "2", "9"}
    assert (results["turn"], results["city"]["tracks_turn"], results["city"]["routes"]) == (2, 1, {"Ada": ["30", "N"]})
    assert view_sent(club, club.ask("Ada", "MAP")) | {"logs": results["logs"]} == results


def test_a_territory_map_marks_the_fields_next_to_the_warband(club):
    land = view_sent(club, club.start(ROVING, game="territories").latest("Ada"))["map"]
    assert (land["home"], set(land["reach"])) == ("A1", {"A2", "B1"})
    club.do("MOVE B1", "Ada")
    club.do("STAY", "Ben")
    club.do("RESOLVE")
    club.tick()
    land = view_sent(club, club.latest("Ada"))["map"]
    assert (land["home"], set(land["reach"])) == ("B1", {"A1", "A2", "B2", "C1", "C2"})
    assert land["routes"]["Ada"] == ["A1", "B1"]


@pytest.mark.parametrize(
    ("game", "players", "move"),
    [("ludus", THREE_PLAYERS, "DESTINATION N\nACTION control"), ("territories", ROVING, "MOVE B1")],
)
def test_a_sealed_move_changes_nobodys_map(club, game, players, move):
    club.start(players, game=game)
    before = [view_sent(club, club.ask(reader, "MAP")) for reader in ("Ada", "Ben", GM)]
    club.do(move, "Ada")
    assert [view_sent(club, club.ask(reader, "MAP")) for reader in ("Ada", "Ben", GM)] == before
    assert list(club.latest(GM).files) == ["map.pdf"]


@pytest.mark.slow
def test_a_crowded_sheet_is_one_small_page_on_which_no_letters_collide():
    board = shipped_map("ludus")
    players = [f"Przemysław Wiśniewski {number}" for number in range(24)]
    for number, section in enumerate(board.sections.values()):
        section.update(owner=players[number % 24], tokens={players[number % 24]: 2, players[(number + 1) % 24]: 1})
    city = {"sections": list(board.sections.values()), "players": players, "routes": {players[0]: ["30", "N", "25"]}}
    standings = [{"player": player, "index": index, "points": 100} for index, player in enumerate(players)]
    renderer = Renderer(None, load_game("ludus"), "pl")
    context = {"campaign": "Jesień" * 6, "view": {"turn": 12, "city": city, "standings": standings}}
    pdf = make_pdf(renderer.page("pdf/map.html", context), renderer.folders)
    [page] = pypdfium2.PdfDocument(pdf)
    assert len(pdf) < 250_000
    assert [round(side / 72 * 25.4) for side in page.get_size()] == [297, 210]
    text = page.get_textpage()
    assert "Dzielnica Kupiecka" in " ".join(text.get_text_range().split())
    inked = [at for at in range(text.count_chars()) if text.get_text_range(at, 1).strip()]
    # Neighbours in a word may touch, and the letters of a ligature share one box.
    boxes = sorted({Box(*text.get_charbox(at)).grown(-0.8) for at in inked})
    printable = Box(0, 0, *page.get_size()).grown(-14)
    assert all(printable.holds(corner) for box in boxes for corner in box.corners())
    assert not [(one, other) for one, other in combinations(boxes, 2) if other.left < one.right and one.gap(other) < 0]


@pytest.mark.parametrize("count", [25, 120])
def test_a_crowd_of_warbands_is_listed_in_one_key_that_every_reader_shares(count):
    players = [f"<Łucja&{number}>" for number in range(count)]
    standings = [{"player": player, "index": index, "points": 900 - index} for index, player in enumerate(players)]
    city = {"sections": list(shipped_map("ludus").sections.values()), "players": players, "routes": {}}
    renderer = Renderer(None, load_game("ludus"), "pl")
    views = [{"turn": 1, "city": city | {"reader": reader}, "standings": standings} for reader in players[:2]]
    first, second = (renderer.page("pdf/map.html", {"campaign": "Jesień", "view": view}) for view in views)
    assert extract_maps(first)[1] == extract_maps(second)[1]
    [page] = pypdfium2.PdfDocument(make_pdf(first, renderer.folders))
    text = "".join(page.get_textpage().get_text_range().split())
    # The reader is named in the heading, and beside their own points.
    assert [text.count(player) for player in players] == [3] + [1] * (count - 1)
    assert all(str(row["points"]) in text for row in standings)


def test_a_page_keeps_what_it_needs_when_a_map_is_laid_into_it(pair):
    drawing = draw_map(pair(), {})
    html = f'<h1 style="opacity: 0.5">First</h1><p style="break-before: page">Second</p>{drawing}'
    document = pypdfium2.PdfDocument(make_pdf(html, [TEMPLATES]))
    assert [page.get_textpage().get_text_range().split() for page in document] == [["First"], ["Second", "a", "b"]]
    assert [item.get_title() for item in document.get_toc()] == ["First"]
    # PDFium rewrites no more than the calls of three forms: the page's own content, and two overlays.
    assert [each.type for each in document[1].get_objects(max_depth=1)] == [pypdfium2.raw.FPDF_PAGEOBJ_FORM] * 3
