"""Paper, the club's picture and the preview, from the campaign's folder to the mail."""

import base64
import os
import re
import subprocess
import sys
from io import BytesIO
from random import Random

import pypdfium2
import pytest
from PIL import Image

from pbm.engine.notes import CommandError
from pbm.worker.commands.check import check
from tests.support.harness import GM, NAME, THREE_PLAYERS, Club

FOLDER = f"campaigns/{NAME}"
WITH_PICTURE = '[map]\npicture = "ours.png"'
RED, BLUE, WHITE = (200, 0, 0), (0, 0, 200), (255, 255, 255)


def saved(picture, kind="PNG", **options):
    content = BytesIO()
    picture.save(content, kind, **options)
    return content.getvalue()


def halves():
    """Red in the west and blue in the east."""
    picture = Image.new("RGB", (600, 400), RED)
    picture.paste(BLUE, (300, 0, 600, 400))
    return picture


def club_with(tmp_path, content, places="30,150,200,N\nN,450,200,30", settings=WITH_PICTURE):
    club = Club(tmp_path)
    club.prepare(THREE_PLAYERS[:1], settings)
    club.write(f"{FOLDER}/ours.png", content)
    if places:
        club.write(f"{FOLDER}/map.csv", f"id,x,y,neighbours\n{places}")
    return club


def test_the_preview_shows_the_empty_board_on_the_picture_and_on_the_paper_asked_for(tmp_path):
    club = club_with(tmp_path, saved(halves()), settings=f'{WITH_PICTURE}\npaper = "a3"')
    findings = list(check(club.home))
    path = club.home / "outputs" / NAME / "map-preview.pdf"
    assert (findings[-1].subject.values, findings[-1].faults) == ({"file": str(path)}, ())
    [page] = pypdfium2.PdfDocument(path.read_bytes())
    assert [round(side / 72 * 25.4) for side in page.get_size()] == [420, 297]
    text = page.get_textpage()
    assert "Preview of the map" in text.get_text_range()
    assert "Ada" not in text.get_text_range()
    seen = page.render(scale=0.2).to_pil()
    for name, strongest, share in (("Haven", 0, 0.28), ("Gate", 2, 0.72)):
        left, _, _, top = text.get_charbox(text.search(name).get_next()[0])
        assert left / page.get_width() == pytest.approx(share, abs=0.04)
        ground = seen.getpixel((int(left * 0.2), int((page.get_height() - top) * 0.2) - 30))
        assert ground[strongest] > 180 > 80 > ground[2 - strongest]


@pytest.mark.slow
def test_a_large_photograph_leaves_a_mail_under_a_megabyte(tmp_path, quiet_dice):
    grain = Image.frombytes("RGB", (800, 600), Random(1).randbytes(800 * 600 * 3)).resize((3200, 2400))
    photograph = saved(grain, "JPEG", quality=90)
    assert len(photograph) > 3_000_000
    club = club_with(tmp_path, photograph, "30,500,1200,N\nN,2500,1200,30").open()
    assert b"DCTDecode" in club.latest("Ada").files["map-Ada.pdf"]
    club.do("RESOLVE")
    assert club.tick() == []
    with_picture = [name for name, file in club.latest(GM).files.items() if b"DCTDecode" in file]
    assert with_picture == ["map.pdf", "gazette.pdf"]
    assert "cid:" in club.latest("Ada").html
    assert max(path.stat().st_size for path in club.home.glob("mail/sent/new/*")) < 1_000_000


def test_the_picture_is_read_at_the_start_and_on_reload_only(tmp_path, quiet_dice, monkeypatch):
    monkeypatch.setattr("pbm.render.pdf.make_pdf", lambda html, folders: html.encode())
    monkeypatch.setattr("pbm.render.pictures.first_page", lambda pdf: b"")

    def colour_sent():
        found = re.search(rb"base64,([^\"]+)", club.ask(GM, "MAP").files["map.pdf"])
        return found and Image.open(BytesIO(base64.b64decode(found[1]))).getpixel((0, 0))

    club = club_with(tmp_path, saved(halves())).open()
    club.write(f"{FOLDER}/ours.png", saved(Image.new("RGB", (600, 400), BLUE)))
    assert colour_sent() == pytest.approx(RED, abs=6)
    club.do("RELOAD")
    assert colour_sent() == pytest.approx(BLUE, abs=6)
    club.prepare(THREE_PLAYERS[:1])
    club.do("RELOAD")
    assert colour_sent() is None


def test_the_table_is_found_whatever_the_case_of_its_name(tmp_path):
    club = club_with(tmp_path, b"", settings="")
    (club.home / FOLDER / "map.csv").rename(club.home / FOLDER / "Map.CSV")
    assert [row["id"] for row in club.files().setup.tables["map.csv"]] == ["30", "N"]


def on_its_side():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(halves().rotate(90, expand=True), "JPEG", exif=exif)


@pytest.mark.parametrize(
    ("content", "west"),
    [
        pytest.param(on_its_side, RED, id="a phone held sideways"),
        pytest.param(lambda: saved(halves().convert("CMYK"), "JPEG"), RED, id="made for a printer"),
        pytest.param(lambda: saved(halves().quantize()), RED, id="with a palette"),
        pytest.param(lambda: saved(Image.new("RGBA", (600, 400))), WHITE, id="transparent"),
        pytest.param(lambda: saved(Image.new("I;16", (600, 400), 0x8000)), (128,) * 3, id="a 16-bit scan"),
    ],
)
def test_a_picture_is_taken_as_a_viewer_shows_it(tmp_path, content, west):
    picture = club_with(tmp_path, content()).files().picture
    assert picture["size"] == (600, 400)
    assert Image.open(BytesIO(base64.b64decode(picture["jpeg"]))).getpixel((20, 380)) == pytest.approx(west, abs=6)


@pytest.mark.parametrize(
    ("changes", "file", "row", "fault"),
    [
        ({"content": b""}, "ours.png", 0, "picture_unreadable"),
        ({"content": b"%PDF-1.7"}, "ours.png", 0, "picture_unreadable"),
        ({"content": saved(halves())[:400]}, "ours.png", 0, "picture_unreadable"),
        ({"content": saved(Image.new("1", (9500, 9500)))}, "ours.png", 0, "picture_too_large"),
        ({"places": ""}, "ours.png", 0, "picture_needs_table"),
        ({"places": "30,150,200,N\nN,601,200,30"}, "map.csv", 3, "picture_place_outside"),
        ({"places": "30,150,200,N\nN,1.250,200,30"}, "map.csv", 3, "picture_place_fraction"),
        ({"places": "30,1,2,N\nN,4,2,30"}, "map.csv", 0, "picture_places_in_corner"),
        ({"settings": '[map]\npicture = "gone.jpg"'}, "gone.jpg", 0, "file_missing"),
        ({"settings": '[map]\npicture = "../ours.png"'}, "campaign.toml", 4, "setting_picture"),
        ({"settings": '[map]\npaper = "A2"'}, "campaign.toml", 4, "setting_choice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_file(tmp_path, changes, file, row, fault):
    with pytest.raises(CommandError) as refused:
        club_with(tmp_path, **{"content": saved(halves()), **changes}).files()
    assert [(one.file, one.row, one.what.kind) for one in refused.value.reasons] == [(f"{FOLDER}/{file}", row, fault)]


@pytest.mark.parametrize(
    "on_disk", ["Città.PNG", "citta\N{COMBINING GRAVE ACCENT}.png"], ids=["capitals", "from a Mac"]
)
def test_a_picture_is_found_by_a_name_that_reads_the_same(tmp_path, on_disk):
    club = club_with(tmp_path, saved(halves()), settings='[map]\npicture = "città.png"')
    (club.home / FOLDER / "ours.png").rename(club.home / FOLDER / on_disk)
    assert club.files().picture["size"] == (600, 400)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names do not follow the locale")
def test_an_accented_name_works_in_crons_locale_and_is_explained_in_one_forced_to_ascii(tmp_path):
    club = club_with(tmp_path, saved(halves()), settings='[map]\npicture = "città.png"')
    (club.home / FOLDER / "ours.png").rename(club.home / FOLDER / "città.png")

    def start(**locale):
        command = [sys.executable, "-m", "pbm", "--home", club.home, "start", NAME]
        return subprocess.run(command, env={"PYTHONPATH": os.pathsep.join(sys.path), **locale}, capture_output=True)

    assert "città.png: This machine's locale" in start(LC_ALL="C", PYTHONUTF8="0").stderr.decode()
    assert start().returncode == 0
