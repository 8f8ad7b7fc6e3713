"""Real PDFs of the heaviest warbands, with the longest names, in the language with the longest words."""

import re
import unicodedata

import pypdfium2
import pytest
from fontTools.ttLib import TTFont

from pbm import shipped
from pbm.engine.registry import load_game
from pbm.engine.simulation import bot_names
from pbm.render.pdf import make_pdf
from pbm.worker.runtime.renderer import Renderer
from scripts.translations import TRANSLATED_LANGUAGES, extract, merged, template_folders
from tests.support.documents import page_text
from tests.support.harness import GM

MARGIN, GAZETTE_MARGIN = 14 / 25.4 * 72, 6 / 25.4 * 72
LONG = "Konstantynopolitańczykowianeczkaźdźbłóęś"
NAMES = [LONG, "Niccolò Perché Così Più Città È", "Żaneta"]
HEROES = ["Assassin Adept", "Eshin Sorcerer", "Black Skaven", "Black Skaven", "Night Runner", "Night Runner"]
VETERAN = (
    "sword, sling, light armour, helmet, lucky charm, rope and hook, healing herbs; xp 31; "
    "skills Dodge, Step Aside, Strike to Injure, Resilient, Lightning Reflexes; injuries leg wound"
)
# Twenty models, each on a line of its own.
ROSTER = "\n".join(
    [
        f"HERO {LONG}, {HEROES[0]}: {VETERAN}; notes \N{CROSSED SWORDS} Ada",
        *(f"HERO Skrytobójca {letter}, {unit}: {VETERAN}" for letter, unit in zip("BCDEF", HEROES[1:], strict=True)),
        *(f"GROUP Szczury {letter}, 1 Verminkin: club, sling; xp 4" for letter in "GHIJKLMNOPQRST"),
    ]
)
PLACES = {"ludus": [{"camp": 30, "base": 6}] * 3, "territories": [{"start": field} for field in ("B5", "C5", "C7")]}
MEETING = {"ludus": "DESTINATION N\nACTION control", "territories": "MOVE C6"}


def three_way_battle(club, game):
    club.configure('language = "pl"')
    players = [
        {"name": name, "email": f"p{n}@players.example", "warband": LONG, "type": "skaven", "gold": 50, **place}
        for n, (name, place) in enumerate(zip(NAMES, PLACES[game], strict=True))
    ]
    for name in NAMES:
        club.write(f"campaigns/autumn/rosters/{name}.txt", ROSTER)
    club.start(players, game=game)
    for name in NAMES:
        club.do(MEETING[game], name)
    club.do("RESOLVE")
    assert club.tick() == []


def printed(club, pattern):
    """The `club` fixture files a PDF as its HTML, so only the one that is wanted is laid out."""
    html = next(club.home.glob(f"outputs/autumn/turn-01/{pattern}.pdf")).read_text()
    return pypdfium2.PdfDocument(make_pdf(html, [shipped.TEMPLATES]))


def assert_well_made(pdf, title, *bookmarks, margin=MARGIN):
    assert pdf.get_metadata_value("Title").startswith(f"autumn · {title}")
    assert set(bookmarks) <= {mark.get_title() for mark in pdf.get_toc()}
    for number, page in enumerate(pdf, 1):
        assert f"{number} / {len(pdf)}" in page_text(page)
        for text in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT]):
            assert re.fullmatch(r"([A-Z]{6}\+)?Cardo(-Bold|-Italic)?", text.get_font().get_base_name())
            left, _, right, _ = text.get_bounds()
            # A map's lettering is a level down, in units of its own.
            is_free = text.level or page.get_width() > page.get_height()
            assert is_free or margin - 2 < left <= right < page.get_width() - margin + 2


@pytest.mark.slow
@pytest.mark.parametrize("game", ["ludus", "territories"])
def test_the_heaviest_battle_sheet_and_roster_fit_two_pages(club, game):
    three_way_battle(club, game)
    battle = printed(club, "battle-*")
    assert len(battle) == 2
    assert "".join(map(page_text, battle)).count("Szczury T") == 3
    assert_well_made(battle, "Bitwa na polu", "Scenariusz", "Po bitwie")

    club.do(f"WINNER {LONG}")
    for name in NAMES:
        club.do("OUT " + ", ".join(f"Szczury {letter}" for letter in "GHIJKLMN"), name)
    club.do("RESOLVE")
    assert club.tick() == []
    roster = printed(club, f"roster-{LONG}")
    assert len(roster) == 2
    assert LONG in page_text(roster[0]).replace(" ", "")
    assert "1 \N{MULTIPLICATION SIGN} Szczury T" in "".join(map(page_text, roster))
    assert_well_made(roster, LONG, "Bohaterowie", "Stronnicy")


def test_a_roster_has_a_space_between_an_absence_and_the_gear(club):
    club.write("campaigns/autumn/rosters/Ada.txt", "HERO Hans, Captain: sword; games to miss 2")
    club.start().do("RESOLVE")
    assert club.tick() == []
    assert "Misses the next 2 games. Sword" in page_text(printed(club, "roster-Ada")[0])


def test_the_gms_report_opens_with_decisions_standings_and_chart(club):
    club.configure('language = "it"')
    club.start().do("RESOLVE")
    assert club.tick() == []
    report = printed(club, "report")
    assert [mark.get_title() for mark in report.get_toc()][1:4] == [
        "Da decidere",
        "Classifica",
        "L'andamento del punteggio",
    ]
    assert "L'andamento del punteggio" in page_text(report[0])
    assert_well_made(report, "Rapporto al Borgomastro, turno 1")


def test_a_long_table_of_dice_breaks_between_rows_that_name_their_roll():
    rolls = [{"label": f"injury/Ada/Model{n}", "sides": 6, "faces": [4], "physical": False} for n in range(60)]
    context = {"interventions": [], "rolls": rolls, "physical_rolls": [], "view": {"turn": 1}, "commitment": "abc"}
    table = Renderer(None, load_game("ludus"), "en").page("pdf/gm_appendix.html", context)
    style = (shipped.TEMPLATES / "pdf/style.css").read_text() + "@page { size: 210mm 90mm }"
    pages = map(page_text, pypdfium2.PdfDocument(make_pdf(f"<style>{style}</style>{table}", [shipped.TEMPLATES])))
    with_rolls = [text for text in pages if "Model" in text]
    assert len(with_rolls) > 1
    assert all("injury" in text.partition("Model")[0] for text in with_rolls)
    assert re.findall(r"Model(\d+)", "".join(with_rolls)) == [str(n) for n in range(60)]


@pytest.mark.slow
def test_the_card_table_fits_one_page(club):
    club.configure('language = "pl"')
    players = [{"name": name, "email": f"p{n}@players.example"} for n, name in enumerate([*NAMES, *bot_names(3)])]
    table = printed(club.start(players, game="dream-masters"), "table")
    assert len(table) == 1
    assert_well_made(table, "Stół", *NAMES)


def may_be_in_a_pdf(source):
    """`source` is a phrase's id or a template's path."""
    return "/" not in source or source.startswith(("pdf/", "guide/"))


def test_the_font_has_every_letter_and_sign_that_a_pdf_may_print():
    sources = [
        *shipped.TEMPLATES.glob("**/pdf/*"),
        *shipped.TEMPLATES.glob("**/phrases/*"),
        *shipped.TEMPLATES.parent.glob("mailbox_rules/**/words.*"),
        *shipped.TEMPLATES.parent.glob("pbm/games/*/data/*"),
    ]
    letters = "ąćęłńóśźżàèéìíîòóùú"
    wanted = set(letters + letters.upper()).union(*(path.read_text(encoding="utf-8") for path in sources))
    for folder in template_folders(shipped.TEMPLATES):
        in_pdfs = {text.id for text in extract(folder) if any(map(may_be_in_a_pdf, text.auto_comments))}
        for language in TRANSLATED_LANGUAGES:
            wanted.update(*("".join(text.string) for text in merged(folder, language) if text.id in in_pdfs))
    for face in ("Regular", "Bold", "Italic"):
        with TTFont(shipped.TEMPLATES / f"fonts/Cardo-{face}.ttf", lazy=True) as font:
            lacking = wanted - set(map(chr, font.getBestCmap()))
        assert {sign for sign in lacking if unicodedata.category(sign) != "Cc"} == set(), face


@pytest.mark.slow
def test_a_results_mail_stays_under_a_megabyte_and_a_chronicle_is_light(club, monkeypatch):
    club.write("campaigns/autumn/rosters/Ada.txt", ROSTER)
    ada, ben = {"name": "Ada", "start": "B5"}, {"name": "Ben", "rating": 90, "start": "F5"}
    club.start([{"type": "skaven", "gold": 50, **player} for player in (ada, ben)], game="territories")
    # From here on, the PDFs, maps and pictures are real.
    monkeypatch.undo()
    club.do("RESOLVE")
    assert club.tick() == []
    assert {"map-Ada.pdf", "roster-Ada.pdf"} <= set(club.latest("Ada").files)
    club.do("END")
    assert club.tick() == []
    assert max(path.stat().st_size for path in club.home.glob("mail/sent/new/*")) < 1_000_000
    chronicle = club.latest(GM).files["chronicle.pdf"]
    assert len(chronicle) < 250_000
    assert len(pypdfium2.PdfDocument(chronicle)) == 3
    marks = "The chronicle of the campaign", "Final standings", "Round 2"
    assert_well_made(pypdfium2.PdfDocument(chronicle), *marks, margin=GAZETTE_MARGIN)
