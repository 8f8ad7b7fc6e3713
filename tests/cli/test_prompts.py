"""`pbm init` and `pbm new` at a terminal. Only servers on loopback are ever tried."""

import socket
import tomllib

import pytest

from pbm.club.campaign import read_campaign
from pbm.club.settings import read_settings
from pbm.club.zones import zone_meant
from tests.support.harness import Mail
from tests.support.servers import HOST, PASSWORD, USER, imap_server, smtp_server

ENTER = ""


@pytest.fixture
def offline(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("a server was contacted"))


def test_wrong_answers_are_corrected_until_the_test_mail_leaves(answer, tmp_path):
    with imap_server("pymap") as imap, smtp_server() as smtp:
        authorities = tmp_path / "ca.pem"
        authorities.write_bytes(imap.ca_file.read_bytes() + smtp.ca_file.read_bytes())
        smtp.refuse["giula@players.example"] = "550 5.1.1 no such user"
        output = answer(
            "init",
            *("Italiano", "info@club", USER, "Atlantide", "Roma", "99", "other"),
            *(HOST, "imap", imap.port, "2", HOST, smtp.port, "2", ENTER, "not-the-password", "giula@players.example"),
            *(ENTER, authorities),
            *(ENTER, "12", PASSWORD),
            *(ENTER, "13", "giulia@players.example"),
            ENTER,
        )
    for fault in ("non è un indirizzo", "non è un fuso", "non è una porta", "certificato", "rifiutato", "no such user"):
        assert fault in output
    [(recipient, raw)] = smtp.received
    assert (recipient, Mail(raw).subject) == ("giulia@players.example", "Una mail di prova da pbm")
    settings = read_settings(tmp_path)
    assert (settings.language, settings.timezone, settings.smtp.security) == ("it", "Europe/Rome", "starttls")
    assert settings.imap.secret(tmp_path) == PASSWORD
    assert (tmp_path / "password.txt").stat().st_mode & 0o777 == 0o600
    for secret in (PASSWORD, "not-the-password"):
        assert secret not in output + (tmp_path / "pbm.toml").read_text(encoding="utf-8")


def test_a_provider_is_guessed_and_may_be_saved_untried(answer, tmp_path, offline):
    (tmp_path / "password.txt").write_text("old")
    output = answer("init --language en --timezone Mars --address club@gmail.com", "UTC", ' a"ż ', ENTER, "0")
    assert "app password" in output
    settings = read_settings(tmp_path)
    assert (settings.provider, settings.smtp.secret(tmp_path)) == ("gmail", ' a"ż ')
    assert (tmp_path / "password.txt").stat().st_mode & 0o777 == 0o600


def test_a_token_command_is_written_as_typed(answer, tmp_path, offline):
    command = r'"C:\tools\token.exe" club'
    answer("init --provider microsoft365", "en", USER, "UTC", command, ENTER, "0")
    assert read_settings(tmp_path).smtp.token_command == command
    assert not (tmp_path / "password.txt").exists()


def test_the_usual_ports_settle_the_security_and_the_user_follows_the_address(answer, tmp_path, offline):
    servers = ("other", HOST, ENTER, HOST, "587", ENTER, PASSWORD, ENTER)
    answer("init", "pl", "ifno@club.example", "warszawa", *servers, "2", USER, "0")
    written = tomllib.loads((tmp_path / "pbm.toml").read_text(encoding="utf-8"))
    login = {"host": HOST, "user": USER, "password_file": "password.txt"}
    assert written["imap"] == {**login, "port": 993, "security": "tls"}
    assert written["smtp"] == {**login, "port": 587, "security": "starttls"}


def test_with_every_option_nothing_is_asked_or_contacted(answer, tmp_path, offline):
    answer(f"init --address {USER} --language en --timezone UTC --provider aruba")
    answer("new autumn --game ludus")
    assert read_settings(tmp_path).smtp.password_file == "password.txt"
    assert "already there" in answer("init", status=1)


def test_giving_up_leaves_nothing_behind(answer, tmp_path, offline):
    answer("init", "en", USER, "UTC", "aruba", PASSWORD, status=1)
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_cannot_be_made_is_refused_before_any_question(answer, tmp_path):
    (tmp_path / "file").touch()
    assert answer(f"--home {tmp_path}/file/club init", status=1).startswith("The system refused")


@pytest.mark.parametrize("game", ["ludus", "territories", "dream-masters"])
def test_new_asks_for_all_that_start_needs(answer, tmp_path, offline, game):
    answer("init", "en", ENTER, "UTC", ENTER)
    output = answer(
        "new autumn",
        *(game, USER, "GM@players.example"),
        *("Niccolò Rossi <Nic@players.example>", "Ada", "Ada, ada@players.example; ada@work.example"),
        *("ada other@players.example", "Bea bea@players.example, Cat cat@players.example", ENTER),
    )
    assert (output.count("Write one player"), output.count("Add an initial"), output.count("own mailbox")) == (2, 1, 1)
    files = read_campaign(tmp_path, "autumn", read_settings(tmp_path))
    assert (files.settings.game, files.settings.gm) == (game, ["gm@players.example"])
    assert [(row["name"], row["email"]) for row in files.setup.players] == [
        ("Niccolò Rossi", "nic@players.example"),
        ("Ada", "ada@players.example ada@work.example"),
    ]
    assert "with 2 players" in answer("start autumn")


@pytest.mark.parametrize(
    ("typed", "zone"),
    [("europe/rome", "Europe/Rome"), ("Varsavia", "Europe/Warsaw"), ("new york", "America/New_York"), ("+1", None)],
)
def test_a_zone_goes_by_its_city_too(typed, zone):
    assert zone_meant(typed, "it") == zone
