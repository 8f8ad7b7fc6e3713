"""`pbm init` finds the mailbox's provider. The resolver and the mail servers are on loopback."""

import csv
import socket

import pytest

from pbm.club.providers import provider_by_address, provider_by_mx, providers
from pbm.club.settings import read_settings
from tests.support.dns_server import dns_server
from tests.support.paths import SHARED
from tests.support.servers import HOST, PASSWORD, USER, free_port, imap_server, smtp_server

ENTER = ""
INIT = "init --language en --timezone UTC"


@pytest.fixture
def mx():
    with dns_server() as records:
        yield records


@pytest.fixture
def unasked(answer, monkeypatch):
    monkeypatch.setattr("pbm.cli.prompts.can_ask", lambda: False)
    return answer


@pytest.mark.skipif(not SHARED.exists(), reason="the providers' table is not here")
def test_every_published_domain_gets_its_published_servers():
    ports = {"imap": {"tls": 993, "starttls": 143}, "smtp": {"tls": 465, "starttls": 587}}
    rows = list(csv.DictReader((SHARED / "mail/providers.csv").read_text(encoding="utf-8").splitlines()))
    assert len(rows) == 27
    for row in rows:
        (name,) = {provider_by_address(f"club@{domain}") for domain in row["domains"].split()}
        preset = providers()[name]
        for kind in ports:
            security = preset[kind].get("security", "tls")
            assert f"{preset[kind]['host']}:{ports[kind][security]}/{security}" == row[kind].split()[0]
        assert (preset["login"] == "token") == ("password" not in row["login"])
        assert ("short_user" in preset) == (row["user"] == "local part")


@pytest.mark.parametrize(
    ("records", "provider"),
    [
        (["1 ASPMX.L.GOOGLE.COM."], "gmail"),
        (["0 chess-example.mail.protection.outlook.com."], "microsoft365"),
        (["0 chess-example.olc.protection.outlook.com."], "outlook"),
        (["1 mx-aol.mail.gm0.yahoodns.net."], "aol"),
        (["50 fb.mail.gandi.net.", "1 mx1.mail.ovh.net."], "ovh"),
        (["1 mx.chess.example.", "50 fb.mail.gandi.net."], ""),
        (["1 mx.notgoogle.com."], ""),
        (["1 google.com.chess.example."], ""),
        (["0 ."], ""),
        ([], ""),
    ],
)
def test_a_clubs_own_domain_goes_by_its_first_mx_record(mx, records, provider):
    mx["chess.example"] = records
    assert provider_by_mx("info@chess.example") == provider


def test_a_domain_with_no_answer_has_no_provider(mx, monkeypatch):
    monkeypatch.setattr("pbm.club.providers._LOOKUP_SECONDS", 0.05)
    mx["silent.example"] = None
    for domain in ("silent.example", "missing.example", f"{'x' * 70}.example"):
        assert provider_by_mx(f"info@{domain}") == ""


def test_a_libero_address_needs_only_its_password(answer, tmp_path):
    assert "is at Libero" in answer(INIT, "Club@Libero.it", PASSWORD, ENTER, "0")
    settings = read_settings(tmp_path)
    assert (settings.imap.host, settings.smtp.host) == ("imapmail.libero.it", "smtp.libero.it")
    assert settings.smtp.secret(tmp_path) == PASSWORD


def test_enter_asks_for_the_servers_of_an_unknown_domain(answer, tmp_path, mx):
    answer(INIT, "info@chess.example", ENTER, HOST, ENTER, HOST, ENTER, ENTER, PASSWORD, ENTER, "0")
    assert read_settings(tmp_path).imap.host == HOST


def test_the_provider_follows_a_corrected_address(answer, tmp_path, mx):
    mx["chess.example"] = ["1 mx1.mail.ovh.net."]
    answer(INIT, "club@libero.it", PASSWORD, ENTER, "2", "info@chess.example", "0")
    assert read_settings(tmp_path).imap.host == "ssl0.ovh.net"


def test_outlook_is_explained_before_any_other_question(answer, tmp_path):
    output = answer("init", "en", "club@hotmail.it", "club@gmail.com", "UTC", PASSWORD, ENTER, "0")
    assert output.index("will not work with a password") < output.index("Gmail mailbox") < output.index("Time zone")
    assert read_settings(tmp_path).provider == "gmail"


def test_outlook_may_be_kept_with_a_token(answer, tmp_path):
    answer(INIT, "club@outlook.com", ENTER, "token club", ENTER, "0")
    smtp = read_settings(tmp_path).smtp
    assert (smtp.host, smtp.token_command) == ("smtp-mail.outlook.com", "token club")


@pytest.mark.parametrize(
    ("options", "provider", "users", "said"),
    [
        ("club@libero.it", "libero", ("", ""), "password.txt"),
        ("club@tlen.pl", "o2", ("club", "club"), "is at o2"),
        ("club@icloud.com", "icloud", ("club", "club@icloud.com"), "is at iCloud"),
        ("info@chess.example --provider wp", "wp", ("", ""), "is at WP"),
        ("info@chess.example --provider microsoft365", "microsoft365", ("", ""), "SMTP AUTH"),
        ("club@libero.it --provider none", "", None, "rehearsal"),
        ("info@chess.example", "", None, "rehearsal"),
        ("club@live.com", "", None, "will not work with a password"),
    ],
)
def test_a_script_goes_by_the_address_alone_and_says_what_it_chose(
    unasked, tmp_path, mx, options, provider, users, said
):
    mx["chess.example"] = ["1 aspmx.l.google.com."]
    assert said in unasked(f"{INIT} --address {options}")
    settings = read_settings(tmp_path)
    assert (settings.provider, settings.imap and (settings.imap.user, settings.smtp.user)) == (provider, users)


@pytest.fixture
def ports(monkeypatch):
    """Where each usual port leads on loopback. One that is left out is closed."""
    leads_to, look_up, closed = {}, socket.getaddrinfo, free_port()

    def redirected(host, port, *rest, **options):
        return look_up(host, leads_to.get(port, closed if port < 1024 else port), *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", redirected)
    return leads_to


def test_port_587_is_used_where_465_is_blocked(answer, tmp_path, mx, ports, monkeypatch):
    mx["club.example"] = ["1 mx.hosting.example."]
    servers = {"imap": {"host": HOST, "security": "starttls"}, "smtp": {"host": HOST}}
    preset = {"title": "Hosting", "login": "password", "domains": "hosting.example", **servers}
    monkeypatch.setitem(providers(), "hosting", preset)
    monkeypatch.setattr("pbm.cli.init_prompts.SAMPLE_CLUB", "sample@other.example")
    with imap_server("pymap") as imap, smtp_server() as smtp:
        ports |= {143: imap.port, 587: smtp.port}
        (tmp_path / "ca.pem").write_bytes(imap.ca_file.read_bytes() + smtp.ca_file.read_bytes())
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        output = answer(INIT, USER, "mistyped", "gm@players.example", ENTER, "5", PASSWORD, ENTER)
    assert output.count("Trying port 587") == 1
    assert [recipient for recipient, _ in smtp.received] == ["gm@players.example"]
    settings = read_settings(tmp_path)
    assert (settings.provider, settings.smtp.port, settings.smtp.security) == ("hosting", 587, "starttls")


def test_port_465_stays_if_587_is_blocked_too(answer, tmp_path, ports):
    output = answer(INIT, USER, "other", HOST, ENTER, HOST, ENTER, ENTER, PASSWORD, ENTER, ENTER, "0")
    smtp = read_settings(tmp_path).smtp
    assert ("Trying port 587" in output, smtp.port, smtp.security) == (True, 465, "tls")
