"""What people write is never taken for markup, a path, a header or a file to fetch."""

import pypdfium2
import pytest

from pbm import shipped
from pbm.render.pdf import make_pdf
from tests.support.documents import text_of
from tests.support.harness import GM, NAME, THREE_PLAYERS, Club

ODD_NAME = "../<b>Żó&{{7*7}}"
MARKUP = '</h1><img src="x.png"> {gold} [[STAY]]'


def test_odd_names_come_out_as_they_went_in(tmp_path, quiet_dice, monkeypatch):
    def unless_it_is_the_guide(html, folders):
        return make_pdf(html, folders) if "STATUS" not in html else b""

    monkeypatch.setattr("pbm.render.pdf.make_pdf", unless_it_is_the_guide)
    club = Club(tmp_path)
    club.write(f"campaigns/{NAME}/map.csv", "id,x,y,neighbours,name\n30,0,0,N,\nN,1,0,30,</text><svg>&")
    club.start([{**THREE_PLAYERS[0], "name": ODD_NAME, "email": "ada@players.example", "warband": MARKUP}])
    files = club.latest("Ada").files
    assert sorted(path.name for path in tmp_path.rglob("*.pdf")) == [
        "guide.pdf",
        "map-_b_Żó_7_7_.pdf",
        "map.pdf",
        "roster-_b_Żó_7_7_.pdf",
    ]
    sheet = text_of(files["roster-_b_Żó_7_7_.pdf"])
    assert ODD_NAME in sheet
    assert MARKUP in sheet
    assert "</text><svg>&" in text_of(files["map-_b_Żó_7_7_.pdf"]).replace(" ", "")

    club.ask("Ada", "A word for the GM.")
    assert club.latest(GM).subject.startswith(f"A message from {ODD_NAME}")


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="file://{secret}">',
        '<link rel="attachment" href="file://{secret}">',
        '<img src="../../../../../../..{secret}">',
        '<img src="fonts/%2e%2e/%2e%2e/pyproject.toml">',
        '<style>@import "http://127.0.0.1:9/style.css";</style>',
    ],
)
def test_a_pdf_fetches_nothing_but_the_templates_own_files(tmp_path, markup):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    with pytest.raises(ValueError, match=r"fetching|not a file of the templates"):
        make_pdf(markup.format(secret=secret), [shipped.TEMPLATES])


def test_no_name_turns_the_direction_of_writing(club):
    club.start().do("WARBAND Ra\u202ets", "Ada")
    assert club.query("SELECT count(*) FROM journal WHERE instr(content, 'Rats')") == [(1,)]
    club.query("UPDATE state_part SET content = replace(content, 'Rats', 'Ra\u202ets')")
    text = club.ask("Ada", "ROSTER").files["roster-Ada.pdf"].decode()
    assert "Rats" in text
    assert "\u202e" not in text


@pytest.mark.slow
def test_a_long_name_leaves_the_standings_on_the_page(club):
    club.start([{**THREE_PLAYERS[0], "warband": "W" * 60}]).do("RESOLVE")
    club.tick()
    html = club.latest(GM).files["report.pdf"].decode()
    page = pypdfium2.PdfDocument(make_pdf(html, [shipped.TEMPLATES]))[0]
    text = page.get_textpage()
    assert "Points Rating Gold" in text.get_text_range()
    assert max(text.get_charbox(at)[2] for at in range(text.count_chars())) < page.get_width()
