"""A real SMTP server that refuses mail: an outage, a dead address or a size limit."""

from datetime import timedelta

import pytest

from tests.support.harness import CLUB, GM, MOVE, START, address_of
from tests.support.online_club import OnlineClub
from tests.support.servers import KEEP_AND_HANG_UP, OVER_QUOTA, smtp_server

PLAYERS = ("Ada", "Ben", "Cat")


@pytest.fixture
def smtp():
    with smtp_server("none") as server:
        yield server


@pytest.fixture
def club(tmp_path, smtp, html_for_pdf, quiet_dice):
    """Its first notices are still to be sent."""
    club = OnlineClub(tmp_path, smtp)
    club.now = START
    club.prepare()
    club.open_unsent()
    return club


def counts(club):
    return [len(club.sent(who)) for who in PLAYERS]


def told_to_gm(club, words):
    return sum(words in mail.text for mail in club.sent(GM))


@pytest.mark.parametrize(
    ("stage", "whom", "reply"),
    [
        ("refuse_content", "*", "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException"),
        ("refuse_content", "*@players.example", "552 5.2.0 spam detected"),
        ("refuse", "*", "451 4.3.0 try again later"),
        ("refuse", "*@players.example", "550 5.7.1 relaying denied"),
    ],
)
def test_a_refusal_that_meets_every_player_keeps_the_mail_and_holds_the_deadline(club, smtp, stage, whom, reply):
    getattr(smtp, stage)[whom] = reply
    for days in (0, 1, 3, 4):
        assert [fault.kind for fault in club.tick(days=days)] == ["trouble_outbox"]
    status = club.status()
    assert (status["turn"], reply in status["troubles"][0], counts(club)) == (1, True, [0, 0, 0])
    assert told_to_gm(club, "refuses to send") == (whom != "*")

    getattr(smtp, stage).clear()
    assert club.tick(minutes=2) == []
    assert counts(club) == [1, 1, 1]
    club.tick(minutes=2)
    status = club.status()
    assert (status["turn"], status["deadline"]) == (1, "2026-03-10T21:04:00Z")
    assert (status["troubles"], status["unsent"]) == ([], 0)
    assert told_to_gm(club, "refuses to send") == (whom != "*")
    assert told_to_gm(club, "not getting through") == 0
    club.tick(hours=12)
    assert club.status()["turn"] == 2


def test_the_gm_gets_no_word_of_an_outage_that_is_over(club, smtp):
    club.tick()
    smtp.refuse_content["*"] = "554 5.2.0 blocked"
    club.post("Ada", MOVE)
    for _ in range(3):
        club.tick(hours=1)
    smtp.refuse_content.clear()
    assert club.tick(minutes=2) == []
    assert (counts(club), len(club.sent(GM)), club.status()["unsent"]) == ([2, 1, 1], 1, 0)


def test_a_blocked_account_is_offered_one_mail_on_each_tick(club, smtp):
    smtp.refuse_content["*"] = "451 later"
    club.tick()
    before = smtp.offered
    club.tick(minutes=2)
    assert smtp.offered == before + 1


@pytest.mark.parametrize("taken", [0, 1, 2, 3])
def test_a_daily_limit_that_is_reached_among_the_notices_loses_none(club, smtp, taken):
    smtp.accepts = taken
    for _ in range(3):
        club.tick(hours=1)
    [trouble] = club.status()["troubles"]
    assert (OVER_QUOTA in trouble, "daily limit" in trouble, "check host" in trouble) == (True, True, False)
    smtp.accepts = None
    club.tick(days=1)
    assert (counts(club), len(club.sent(GM)), club.status()["troubles"]) == ([1, 1, 1], 1, [])


@pytest.mark.parametrize("stage", ["refuse", "refuse_content"])
@pytest.mark.parametrize("dead", ["Ada", "Cat"])
def test_one_dead_address_is_no_outage_wherever_it_comes(club, smtp, stage, dead):
    getattr(smtp, stage)[address_of(dead)] = "554 5.2.0 no"
    club.tick()
    club.tick(hours=1)
    [trouble] = club.status()["troubles"]
    assert (f"Mail to {dead}" in trouble, told_to_gm(club, f"Mail to {dead}")) == (True, 1)
    getattr(smtp, stage).clear()
    club.tick(days=7)
    assert (club.status()["turn"], club.status()["troubles"]) == (2, [])


def test_a_dead_address_that_was_replaced_is_no_trouble(club, smtp):
    smtp.refuse[address_of("Ada")] = "550 5.1.1 no such user"
    club.tick()
    club.do("REPLACE Ada dan@players.example")
    assert club.tick() == []
    assert (club.status()["troubles"], len(club.sent("Dan"))) == ([], 1)


def test_a_mail_that_the_server_takes_without_a_word_holds_up_nobody_and_is_repeated_seldom(club, smtp):
    smtp.refuse_content[address_of("Ada")] = KEEP_AND_HANG_UP
    club.tick()
    assert counts(club) == [1, 1, 1]
    for _ in range(8):
        club.tick(minutes=2)
    # After 5 minutes, and 10 more.
    assert counts(club) == [3, 1, 1]
    smtp.refuse_content.clear()
    club.tick(minutes=20)
    assert (club.status()["troubles"], club.status()["unsent"]) == ([], 0)


def files_of(club, who):
    return sorted(name for mail in club.sent(who) for name in mail.files)


@pytest.mark.parametrize("is_announced", [False, True])
def test_a_mail_over_the_size_limit_goes_without_its_files_and_they_follow(
    tmp_path, html_for_pdf, monkeypatch, is_announced
):
    monkeypatch.setattr("pbm.render.pdf.make_pdf", lambda html, folders: b"x" * 100_000)
    with smtp_server(data_size_limit=200_000 if is_announced else None) as smtp:
        smtp.size_limit = 200_000
        club = OnlineClub(tmp_path, smtp).start()
        smtp.received.clear()
        club.do("RESOLVE")
        assert club.tick() == []
        results, *rest = club.sent("Ada")
        assert ("each follows in a mail of its own" in results.text, results.files) == (True, {})
        assert {"map-Ada.pdf", "roster-Ada.pdf"} <= set(files := files_of(club, "Ada"))
        assert [len(mail.files) + bool(mail.hashes) for mail in rest] == [1] * (len(files) + 1)
        club.ask("Ada", "RESEND", to=results)
        assert files_of(club, "Ada") == sorted(files * 2)
    assert club.status()["troubles"] == []


def test_the_picture_is_the_first_thing_to_go(club, smtp, monkeypatch):
    monkeypatch.setattr("pbm.render.pictures.first_page", lambda pdf: b"x" * 300_000)
    smtp.size_limit = 300_000
    assert club.tick() == []
    [notice] = club.sent("Ada")
    assert (bool(notice.files), "cid:" in notice.html) == (True, False)


def test_a_file_too_large_even_alone_is_named_to_its_reader_and_to_the_gm(club, smtp, monkeypatch):
    monkeypatch.setattr(
        "pbm.render.pdf.make_pdf", lambda html, folders: b"x" * (9 + 300_000 * ("<h1>Ben</h1>" in html))
    )
    smtp.size_limit = 200_000
    club.tick()
    [refused] = [mail for mail in club.sent("Ben") if "even on its own" in mail.text]
    assert "roster-Ben.pdf" in refused.text
    assert told_to_gm(club, "refuses roster-Ben.pdf even in a mail of its own") == 1
    assert (club.home / "outputs/autumn/turn-01/roster-Ben.pdf").exists()


def bounce(club, mail, text):
    club.wait(seconds=1)
    club.receive(club.letter("", text, sender="postmaster@club.example", subject=f"Undeliverable: {mail.subject}"))


@pytest.mark.parametrize("returns_headers", [False, True])
def test_a_bounce_is_known_although_the_server_replaced_the_message_id(club, returns_headers):
    club.tick()
    notice = club.latest("Ben")
    headers = f"Message-ID: <AM0PR01@eurprd01.example>\nX-PBM: {notice.message['X-PBM']}\nFrom: {CLUB}"
    bounce(club, notice, headers if returns_headers else "Your message to Ben@players.example couldn't be delivered.")
    club.tick()
    assert told_to_gm(club, "Mail to Ben (ben@players.example)") == 1
    club.tick(days=7)
    assert club.status()["turn"] == 2


def test_a_dead_address_holds_up_nobody_although_all_other_mail_once_bounced(club, smtp):
    club.tick()
    for who in ("Ada", "Ben", GM):
        bounce(club, club.latest(who), address_of(who))
    smtp.refuse[address_of("Cat")] = "550 5.1.1 no such user"
    club.tick(days=7)
    club.tick(days=7)
    assert club.status()["turn"] == 3


def test_a_bounce_of_a_forward_to_somebody_else_blames_no_player(club):
    club.tick()
    bounce(club, club.latest("Ben"), "Your message to friend@home.example couldn't be delivered.")
    assert club.tick() == []


def replace_the_last_to_move(club):
    """The others' news of it can wait, so the newcomer's notice leaves alone."""
    club.tick()
    for who in ("Ada", "Cat"):
        club.post(who, "STAY")
    club.tick(hours=1)
    club.wait(hours=1)
    club.do(f"REPLACE Ben {address_of('Dan')}")


def test_a_lone_notice_that_bounces_in_an_outage_holds_its_deadline(club):
    replace_the_last_to_move(club)
    club.tick()
    bounce(club, club.latest("Dan"), address_of("Dan"))
    club.tick(minutes=5)
    for who in ("Ada", "Cat", "Dan"):
        bounce(club, club.latest(who), address_of(who))
    club.tick(days=8)
    club.tick(minutes=10)
    assert (club.status()["turn"], sum("Welcome" in mail.text for mail in club.sent("Dan"))) == (1, 3)


def test_a_lone_notice_that_bounces_again_while_other_mail_passes_holds_nothing(club):
    replace_the_last_to_move(club)
    club.tick()
    for _ in range(2):
        bounce(club, club.latest("Dan"), address_of("Dan"))
        club.tick(days=8)
    assert (club.status()["turn"], told_to_gm(club, "Mail to Ben (dan@players.example)")) == (2, 1)


@pytest.mark.parametrize(("whom", "turn"), [("*@players.example", 1), (address_of("Dan"), 2)])
def test_mail_that_reaches_only_the_gm_does_not_put_the_blame_on_a_lone_notice(club, smtp, whom, turn):
    replace_the_last_to_move(club)
    smtp.refuse_content[whom] = "552 5.2.0 spam detected"
    for hours in (0, 2, 2, 200):
        club.tick(hours=hours)
    assert club.status()["turn"] == turn


def test_notices_that_all_come_back_are_sent_again_and_hold_the_deadline(club):
    club.tick()
    for who in PLAYERS:
        bounce(club, club.latest(who), f"You have reached a limit for sending mail.\n{address_of(who)}")
    club.now = START + timedelta(days=8)
    club.tick()
    assert (club.status()["turn"], counts(club)) == (1, [2, 2, 2])
    club.tick(minutes=5)
    assert "The new deadline is Tuesday 10 March, 22:05" in club.latest("Ada").text
