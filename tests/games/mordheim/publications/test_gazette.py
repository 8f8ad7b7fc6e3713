"""A turn's public page: what it says, who gets it, and that it keeps to one sheet."""

from collections import Counter
from io import BytesIO

import pypdfium2
import pytest
from PIL import Image

from pbm import shipped
from pbm.engine.registry import load_game
from pbm.engine.simulation import bot_names
from pbm.games.mordheim.publications.headlines import WORDINGS
from pbm.render.catalogue import Catalogue
from pbm.render.pdf import make_pdf
from pbm.store.models import Document
from pbm.worker.runtime.open_club import open_readonly, template_folders
from pbm.worker.runtime.renderer import Renderer
from tests.support.documents import page_text, text_of
from tests.support.harness import GM, THREE_PLAYERS, Club
from tests.support.sites import ROSTER, SETTLERS, end_turn, published, text_of_page


def gazette(club, reader="Ada", file="gazette.pdf"):
    return text_of(next(mail.files[file] for mail in reversed(club.sent(reader)) if file in mail.files))


def test_it_tells_who_won_who_fell_and_who_took_what(club):
    club.write("campaigns/autumn/rosters/Ada.txt", ROSTER)
    club.start().battle().do("ROLL injury Ada Otto 11\nROLL injury Ada The Lads 1")
    club.do("WINNER Ben")
    club.do("OUT Otto, 1 The Lads", "Ada")
    end_turn(club, 1)
    page = gazette(club)
    # Cat's rating of 120 is still more than Ben's 90, with 10 points for the gate.
    assert "The bell tolls: Otto is no more Steel rings at North Gate (N): Ben prevails Who can stop Cat?" in page
    assert "North Gate (N) Ada against Ben Won by Ben. Out of action: Ada 2." in page
    assert "Who took what Ben : North Gate (N)." in page
    assert "† Otto Ada · Champion, experience 8" in page
    assert "Ada : † 1 \N{MULTIPLICATION SIGN} The Lads." in page

    end_turn(club)
    page = gazette(club)
    assert "Cat stays in front Not a blade is drawn" in page
    assert not any(old_news in page for old_news in ("Otto", "Who took what", "Obituaries"))

    club.do("SET Ben rating 200")
    end_turn(club)
    assert "Ben takes the lead!" in gazette(club)
    assert "1 Ben Pirates +110 210" in gazette(club)


def test_a_field_that_changes_hands_names_its_loser(club):
    club.start(SETTLERS, game="territories").do("SET A2 owner Ben")
    end_turn(club)
    club.do("MOVE A2", "Ada")
    club.do("STAY\nYIELD", "Ben")
    end_turn(club)
    assert "(A2), lost by Ben ." in gazette(club)
    assert "Ada wrests" in gazette(club)


def test_one_who_breaks_a_tie_takes_the_lead_and_an_unfinished_battle_is_no_peace(club):
    club.start([player | {"rating": 100} for player in THREE_PLAYERS]).battle().do("SET Cat rating 101")
    club.do("UNFINISHED Ada")
    end_turn(club, 1)
    assert "Cat takes the lead! Nothing is settled at North Gate (N)" in gazette(club)
    assert "peace" not in gazette(club)


def test_one_page_serves_all_readers_of_a_language_and_the_gm_has_its_picture(club):
    end_turn(club.start([*THREE_PLAYERS[:2], {**THREE_PLAYERS[2], "language": "pl"}]))
    stored = club.query("SELECT file_name FROM document WHERE file_name LIKE 'gazette%' ORDER BY 1")
    assert stored == [("gazette.jpg",), ("gazette.pdf",), ("gazette.pl.pdf",)]
    assert gazette(club, "Ada") == gazette(club, "Ben") == gazette(club, GM)
    assert "Herold Mordheimski" in gazette(club, "Cat", "gazette.pl.pdf")
    assert ["gazette.jpg" in club.latest(reader).files for reader in (GM, "Ada")] == [True, False]


def test_purses_and_standing_orders_change_no_byte(tmp_path, html_for_pdf, quiet_dice):
    one, other = (Club(tmp_path / name).start() for name in ("one", "other"))
    other.do("SET Ada gold 7351\nSET Ada shards 9")
    other.do("STANDING\nDESTINATION N\nACTION control", "Ben")
    for club in (one, other):
        club.do("STAY", "Ben")
        end_turn(club)
    assert one.latest("Cat").files["gazette.pdf"] == other.latest("Cat").files["gazette.pdf"]


@pytest.mark.parametrize(("game", "players"), [("ludus", THREE_PLAYERS), ("territories", SETTLERS)])
def test_a_players_last_lines_are_printed_once_and_as_text(club, game, players):
    club.start(players, game=game)
    club.do("GAZETTE First thoughts", "Ada")
    receipt = club.ask("Ada", "Hello!\n\ngazette: We <b>held</b> the {bridge}\nuntil dawn.\n\nAda")
    assert "In place of your earlier lines" in receipt.text
    club.do("GAZZETTA Mai più", "Ben")
    assert "will print no lines of yours" in club.do("GAZETA brak", "Ben")
    end_turn(club)
    published(club)
    for page in (gazette(club, "Cat"), text_of_page(club, "turn-01.html")):
        assert "From the camps “We <b>held</b> the {bridge} until dawn.” Ada" in page
        assert "First thoughts" not in page
        assert "Mai più" not in page
    end_turn(club)
    assert "until dawn" not in gazette(club)


def test_lines_sent_with_a_report_stand_under_that_battle(club):
    club.start().battle().ask("Ada", "WINNER Ada\nGAZETTE What a day")
    club.ask("Ben", "AGREE\nGAZETTE Next time")
    end_turn(club, 1)
    assert "Won by Ada. “What a day” Ada “Next time” Ben" in gazette(club)


def test_a_text_that_is_too_long_is_refused_and_the_earlier_one_stands(club):
    club.start().do("GAZETTE " + "a" * 240, "Ada")
    answer, stood = club.attempt("GAZETTE " + "b" * 241, "Ada")
    assert not stood
    assert "room for 240 characters, and your text has 241" in answer
    end_turn(club)
    assert "a" * 240 in gazette(club)


def test_a_move_below_the_lines_is_carried_out_and_not_printed_with_them(club):
    receipt = club.start().ask("Ada", "GAZETTE Fear us\nDESTINATION N\nACTION control")
    assert "“Fear us”" in receipt.text
    assert "Ada" not in club.status()["waiting_for"]


def test_the_lines_of_one_who_left_or_that_the_gm_struck_are_not_printed(club):
    club.start()
    for player in ("Ben", "Cat"):
        club.do("GAZETTE Something rude", player)
    club.do("FOR Ben: GAZETTE none\nREMOVE Cat")
    end_turn(club)
    assert "rude" not in gazette(club)


def test_the_chronicle_and_the_site_drop_the_headline_of_a_corrected_battle(club):
    club.start(THREE_PLAYERS, "turns = 2").battle().do("WINNER Ben")
    end_turn(club, 1)
    assert "Ben prevails" in gazette(club)
    club.do("WINNER Ada TURN 1")
    end_turn(club)
    published(club)
    for page in (gazette(club, file="chronicle.pdf"), text_of_page(club, "turn-01.html")):
        assert "Won by Ada. The GM corrected this result later." in page
        assert "Ben prevails" not in page
    assert "The Mordheim Crier · Turn 2 Cat wins the campaign!" in text_of_page(club, "index.html")


def test_the_log_follows_the_players_map_and_is_not_in_the_gms_report(club):
    club.write("campaigns/autumn/rosters/Ada.txt", ROSTER)
    club.start().battle().do("WINNER Ben")
    club.do("OUT Otto", "Ada")
    end_turn(club, 1)
    assert "Went out of action: Otto" in gazette(club, file="map-Ada.pdf")
    report = gazette(club, GM, "report.pdf")
    assert "Went out of action" not in report
    assert report.index("To decide") < report.index("Standings") < report.index("The purses")


def test_every_wording_of_a_headline_has_its_phrase():
    phrases = Catalogue(template_folders(None, load_game("ludus")), "en").phrases
    counts = Counter(kind.removeprefix("crier_").rpartition("_")[0] for kind in phrases if kind.startswith("crier_"))
    assert counts == {"champion": 1, "lead_taken": 1, "annulled": 1, **WORDINGS}


def crowded(club, game, players, letters):
    """A real page's context, filled as no campaign will fill it: all fight, and all take, lose and mourn."""
    end_turn(club.start(THREE_PLAYERS if game == "ludus" else SETTLERS, game=game))
    with open_readonly(club.home):
        context = Document.get(Document.file_name == "gazette.pdf").context
    view, names = context["view"], [f"{name} Brzęczyszczykiewicz"[:16] for name in bot_names(players)]
    board = view.get("city") or view["map"]
    places = [section["id"] for section in board["sections"]]
    board["players"] = names
    row = view["standings"][0] | {"name": "Najjaśniejsza Kompania Czarnej Róży"}
    view["standings"] = [row | {"player": name, "place": n} for n, name in enumerate(names, 1)]
    view["trips"] = [view["trips"][0] | {"player": name} for name in names]
    pairs = list(zip(places, names[::2], names[1::2], strict=False))
    view["battles"] = [
        {"place": place, "players": sides, "result": {"kind": "result_won", "values": {"winner": sides[0]}}}
        for place, *sides in pairs
    ]
    dead = [("hero", "Hieronim Młodszy"), ("group", "Szczury z Nabrzeża")]
    text = ("Broniliśmy mostu do świtu, choć szczury lazły z każdego ścieku. " * 4)[:236] + " END"
    view["news"] |= {
        "out": dict.fromkeys(names, 10),
        "takes": [{"player": winner, "loser": loser, "places": [place]} for place, winner, loser in pairs],
        "dead": [
            {"player": player, "name": name, "unit": "Kapitan", "role": role, "xp": 24, "count": 2}
            for role, name in dead
            for player in names
        ],
        "letters": [{"player": name, "text": text, "place": places[n // 2]} for n, name in enumerate(names[:letters])],
        "headlines": [
            {"kind": "crier_seized_2", "values": {"place": place, "player": winner, "loser": loser}}
            for place, winner, loser in pairs[:3]
        ],
    }
    return context


@pytest.mark.parametrize(
    ("game", "language", "players", "letters"),
    [
        ("ludus", "it", 12, 12),
        pytest.param("territories", "pl", 12, 12, marks=pytest.mark.slow),
        pytest.param("ludus", "pl", 12, 0, marks=pytest.mark.slow),
        pytest.param("ludus", "it", 8, 8, marks=pytest.mark.slow),
        pytest.param("ludus", "en", 4, 4, marks=pytest.mark.slow),
    ],
)
def test_the_busiest_turn_fits_one_page_even_in_the_chronicle(club, game, language, players, letters):
    html = Renderer(None, load_game(game), language).page("pdf/gazette.html", crowded(club, game, players, letters))
    # Without the mark, the type cannot be made smaller after a first try.
    [page] = pypdfium2.PdfDocument(make_pdf(html.replace("most-pages", "unused"), [shipped.TEMPLATES]))
    assert page_text(page).count("END") == letters


@pytest.mark.slow
def test_a_larger_campaign_takes_more_pages_and_loses_nothing(club):
    html = Renderer(None, load_game("ludus"), "en").page("pdf/gazette.html", crowded(club, "ludus", 60, 60))
    pages = pypdfium2.PdfDocument(make_pdf(html, [shipped.TEMPLATES]))
    assert "".join(map(page_text, pages)).count("END") == 60


@pytest.mark.slow
def test_the_picture_is_the_whole_page(tmp_path, quiet_dice):
    end_turn(club := Club(tmp_path).start())
    picture = Image.open(BytesIO(club.latest(GM).files["gazette.jpg"]))
    assert (picture.format, picture.height / picture.width) == ("JPEG", pytest.approx(297 / 210, abs=0.01))
    assert (club.home / "outputs/autumn/turn-01/gazette.jpg").is_file()
    assert max(path.stat().st_size for path in club.home.glob("mail/sent/new/*")) < 1_000_000
