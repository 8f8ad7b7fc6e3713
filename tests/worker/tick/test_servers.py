"""Turns played over TLS against real IMAP and SMTP servers on loopback."""

from dataclasses import replace

import pytest

from pbm.worker.commands.check import check
from tests.support.documents import text_of
from tests.support.harness import GM
from tests.support.online_club import OnlineClub, section
from tests.support.servers import imap_server, smtp_server

MOVE = "entrata: porta nord\nazione: controllo"


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["pymap", "dovecot"])
def test_a_turn_from_the_inbox_to_its_pdfs(tmp_path, quiet_dice, kind):
    with imap_server(kind) as imap, smtp_server() as smtp:
        club = OnlineClub(tmp_path, smtp, imap)
        assert [finding.faults for finding in check(club.home)] == [()] * 4
        club.start().wait(hours=1)
        with imap.client() as client:
            if not client.folder_exists("Junk"):
                client.create_folder("Junk")
        club.append(club.letter("Ada", MOVE), flags=[b"\\Seen"])
        club.append(club.letter("Ben", MOVE), folder="Junk")
        club.append(club.letter("Ada", "Please pay by Friday.", sender="shop@dice.example", subject="Invoice"))
        assert club.tick() == []
        assert "North Gate" in club.latest("Ada").text

        club.tick(days=7)
        battle = {"place": "N", "players": ["Ada", "Ben"], "chooser": "Ben", "date": None, "scenario": None}
        assert club.status()["battles"] == [battle]
        assert "Battle at North Gate (N)" in text_of(club.latest("Ben").files["battle-N.pdf"])
        for player, text in (("Ada", "vincitore Ada\noro 45"), ("Ben", "d'accordo\ninvariato")):
            club.append(club.letter(player, text))
            assert club.tick(hours=1) == []

        with imap.client() as client:
            client.select_folder("INBOX", readonly=True)
            flags = [set(found) - {b"\\Recent"} for found in client.get_flags(client.search()).values()]
    assert flags == [{b"\\Seen"}, set(), set(), set()]
    assert club.sent("shop@dice.example") == []
    assert club.status()["players"]["Ada"]["footholds"] == {"30": 1, "N": 1}
    assert "Reported by the player +25 45" in text_of(club.latest("Ada").files["map-Ada.pdf"])
    assert "MiddleBridge" in text_of(club.latest("Cat").files["map-Cat.pdf"]).replace(" ", "")
    report = club.latest(GM).files["report.pdf"]
    assert all(
        part in text_of(report) for part in ("Sent no move: Cat", "won by Ada", "base-effect Ada 1 (d6): 3 · Ben 1")
    )
    assert (club.home / "outputs/autumn/turn-01/report.pdf").read_bytes() == report


def test_a_renamed_folder_loses_no_order_and_holds_no_deadline(tmp_path, html_for_pdf, quiet_dice):
    with imap_server("dovecot") as imap, smtp_server() as smtp, imap.client() as client:
        club = OnlineClub(tmp_path, smtp, imap)
        club.configure(section("smtp", smtp) + section("imap", imap, 'folders = ["Ordini"]'))
        client.create_folder("Ordini")
        club.start().wait(hours=1)
        client.rename_folder("Ordini", "Mosse")
        club.append(club.letter("Ada", MOVE), folder="Mosse")
        assert [fault.kind for fault in club.tick() + club.tick(days=7)] == ["trouble_folders"] * 2
        assert [fault.kind for finding in check(club.home) for fault in finding.faults] == ["folders_missing"]
        client.rename_folder("Mosse", "Ordini")
        assert club.tick() == []
    status = club.status()
    assert (status["turn"], status["players"]["Ada"]["footholds"], status["troubles"]) == (2, {"30": 1, "N": 1}, [])
    assert sum("looks for orders in every folder" in mail.text for mail in club.sent(GM)) == 1


def test_a_port_that_does_not_go_with_the_security_is_named(tmp_path):
    with smtp_server("starttls") as smtp:
        club = OnlineClub(tmp_path, replace(smtp, security="tls"))
        assert [fault.kind for finding in check(club.home) for fault in finding.faults] == ["server_security"]


def test_a_wrong_password_or_an_untrusted_certificate_is_a_plain_fault(tmp_path):
    with imap_server("pymap") as imap, smtp_server() as smtp:
        club = OnlineClub(tmp_path, smtp, imap)
        club.write("imap.password", "not-the-password")
        club.configure(section("imap", imap) + section("smtp", smtp).replace("ca_file", "# ca_file"))
        faults = [fault for finding in check(club.home) for fault in finding.faults]
    assert [fault.kind for fault in faults] == ["server_login", "server_certificate"]
    assert "not-the-password" not in str(faults)


def test_one_dead_address_holds_up_nobody_and_a_busy_one_is_tried_again(tmp_path, html_for_pdf, quiet_dice):
    with smtp_server() as smtp:
        smtp.refuse.update({"ada@players.example": "550 5.1.1 no such user", "ben@players.example": "450 try later"})
        club = OnlineClub(tmp_path, smtp)
        club.prepare()
        club.open_unsent()
        assert [fault.kind for fault in club.tick()] == ["trouble_unreachable", "trouble_deferred"]
        assert club.tick(minutes=4) == []
        del smtp.refuse["ben@players.example"]
        club.tick(minutes=1)
        assert len(club.sent("Ben")) == 1
        club.tick(days=8)
    assert club.status()["turn"] == 2
    assert sum("Mail to Ada" in mail.text for mail in club.sent(GM)) == 1


def test_the_sending_rate_is_kept(tmp_path, html_for_pdf):
    with smtp_server() as smtp:
        club = OnlineClub(tmp_path, smtp, smtp_extra="per_minute = 3").start()
        club.tick(seconds=59)
        assert len(club.sent()) == 3
        club.tick(seconds=1)
        assert len(club.sent()) == 4
