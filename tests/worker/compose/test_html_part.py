"""What goes with a mail's text: its HTML part, the map, its place in a thread and its calendar entry."""

import re
from datetime import UTC, datetime
from io import BytesIO

import pytest
from icalendar import Calendar
from PIL import Image

from pbm.engine.text import folded_words
from pbm.mail.parsing.html_text import html_to_text
from tests.support.harness import GM, THREE_PLAYERS

SUNDAY_NIGHT = '[deadlines]\nmove = "sunday 21:00"'


def parts(mail, content_type):
    return [part for part in mail.message.walk() if part.get_content_type() == content_type]


def calendar_entries(mail):
    return [event for part in parts(mail, "text/calendar") for event in Calendar.from_ical(part.get_content()).events]


def test_the_html_says_every_line_of_the_text_and_loads_nothing(club):
    club.start()
    club.ask("Ada", "DESTINATION 99")
    club.ask("Ben", "HELP")
    club.do("RESOLVE")
    club.tick()
    for mail in club.sent():
        shown = " ".join(folded_words(html_to_text(mail.html)))
        missing = [line for line in mail.text.splitlines() if " ".join(folded_words(line)) not in shown]
        # Buttons and a table's titles stand for these.
        assert all(line.startswith(("To remain in camp", "You may add visits", "== Standings")) for line in missing)
        assert set(re.findall(r'(?:href|src)="(\w+):', mail.html)) <= {"mailto", "cid"}
        assert not re.search(r"//|url\(|<script|<link", mail.html)


def test_a_players_markup_stays_text(club):
    club.start()
    club.ask("Ada", 'TELL Ben: <img src="https://spy.example/a.png"> <b>hello</b>')
    assert "<b>hello</b>" in html_to_text(club.latest("Ben").html)
    assert "<b>" not in club.latest("Ben").html


def test_the_map_is_shown_in_the_mail(club, monkeypatch):
    assert len(parts(club.start(THREE_PLAYERS[:1]).latest("Ada"), "image/jpeg")) == 1
    # From here on, the PDFs, maps and pictures are real.
    monkeypatch.undo()
    notice = club.ask("Ada", "MAP")
    [picture] = parts(notice, "image/jpeg")
    assert f'src="cid:{picture["Content-ID"].strip("<>")}"' in notice.html
    image = Image.open(BytesIO(picture.get_content()))
    assert image.width > 1000
    assert len(image.convert("L").getcolors()) > 100
    assert all(name.endswith(".pdf") for name in notice.files)


@pytest.mark.no_copy
def test_a_mail_that_would_pass_a_megabyte_shows_no_picture_but_keeps_its_files(club, monkeypatch):
    monkeypatch.setattr("pbm.render.pdf.make_pdf", lambda html, folders: bytes(180_000))
    monkeypatch.setattr("pbm.render.pictures.first_page", lambda pdf: bytes(280_000))
    opening = club.start(THREE_PLAYERS[:1]).latest("Ada")
    assert set(opening.files) == {"map-Ada.pdf", "roster-Ada.pdf", "guide.pdf"}
    assert (parts(opening, "image/jpeg"), "cid:" in opening.html) == ([], False)
    assert len(parts(club.ask("Ada", "MAP"), "image/jpeg")) == 1
    assert max(path.stat().st_size for path in club.home.glob("mail/sent/new/*")) < 1_000_000


def test_a_readers_mails_thread_by_turn(club):
    notice = club.start().latest("Ada")
    receipt = club.ask("Ada", "STAY")
    club.do("ANNOUNCE Bring dice")
    club.tick()
    news = club.latest("Ada")
    club.do("RESOLVE")
    club.tick()
    results = club.latest("Ada")
    first = notice.message["Message-ID"]
    assert notice.message["References"] is None
    assert receipt.message["References"].split() == [first, "<1@players.example>"]
    assert receipt.message["In-Reply-To"] == "<1@players.example>"
    assert (news.message["In-Reply-To"], news.message["Auto-Submitted"]) == (first, "auto-generated")
    assert results.message["References"] is None
    assert club.ask("Ada", "STAY").message["References"].split()[0] == results.message["Message-ID"]


def test_a_bounce_is_not_blamed_on_the_first_mail_of_its_thread(club):
    club.start([{**THREE_PLAYERS[0], "email": "ada@players.example ada@work.example"}, *THREE_PLAYERS[1:]])
    club.post("Ada", "STAY", sender="ada@work.example")
    club.tick()
    returned = club.latest("ada@work.example").message.as_bytes()
    head = b"From: MAILER-DAEMON@work.example\nReturn-Path: <>\nSubject: Undelivered Mail Returned to Sender\n\n"
    club.receive(head + returned)
    club.tick(minutes=1)
    [trouble] = club.sent(GM)[1:]
    assert "ada@work.example" in trouble.text


def test_a_notice_carries_its_deadline_and_a_moved_one_replaces_it(club):
    notice = club.start(settings=SUNDAY_NIGHT).latest("Ada")
    [entry] = calendar_entries(notice)
    assert entry.start == datetime(2026, 3, 8, 20, tzinfo=UTC)
    assert "the move for turn 1" in entry["description"]
    assert entry["organizer"] == "mailto:info@club.example"
    assert re.search(r"#(\w+)", notice.subject)[1] not in str(entry)
    assert calendar_entries(club.ask("Ben", "STAY")) == calendar_entries(club.latest(GM)) == []

    club.do("EXTEND 2 days")
    club.tick()
    [moved] = calendar_entries(club.latest("Ada"))
    assert (moved["uid"], moved.start) == (entry["uid"], datetime(2026, 3, 10, 20, tzinfo=UTC))
    assert moved["sequence"] > entry["sequence"]

    club.do("RESOLVE")
    club.tick()
    assert calendar_entries(club.latest("Ada"))[0]["uid"] != entry["uid"]


@pytest.mark.parametrize("part", ["html_part.lay_out", "calendar_entry.note"])
@pytest.mark.no_copy
def test_the_text_leaves_without_html_or_a_calendar_entry_that_cannot_be_made(club, monkeypatch, part):
    monkeypatch.setattr(f"pbm.worker.compose.{part}", None)
    club.prepare()
    club.open_unsent()
    club.tick()
    notice = club.latest("Ada")
    assert "the move for turn 1" in notice.text
    assert len(parts(notice, "text/html") + calendar_entries(notice)) == 1
    assert any("could not be made" in mail.text for mail in club.sent(GM))
    sent = len(club.sent())
    club.tick(hours=1)
    assert len(club.sent()) == sent


def test_a_turn_closes_though_the_buttons_cannot_be_made(club, monkeypatch):
    club.start()
    for player in ("Ada", "Ben", "Cat"):
        club.do("STAY", player)
    monkeypatch.setattr("pbm.games.ludus.city.moves.move_options", None)
    club.tick()
    club.tick(days=8)
    assert club.status()["turn"] == 2
    assert "the move for turn 2" in club.latest("Ada").text
    assert any("(the buttons) could not be made" in mail.text for mail in club.sent(GM))
