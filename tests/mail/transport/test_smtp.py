import time
from collections.abc import Iterator
from dataclasses import replace

import pytest

from pbm.mail.transport.base import Rejected, Security, ServerDown
from pbm.mail.transport.smtp import SmtpSender
from tests.support.servers import SmtpServer, free_port, smtp_server

CLUB, ADA, BEN = "info@club.example", "ada@home.example", "ben@home.example"
RAW = b"Subject: x\n\n.\nend\n"


@pytest.fixture
def server() -> Iterator[SmtpServer]:
    with smtp_server() as server:
        yield server


def recipients(server: SmtpServer) -> list[str]:
    return [recipient for recipient, _ in server.received]


@pytest.mark.parametrize("security", ["tls", "starttls", "none"])
def test_a_mail_arrives_whole_with_network_line_ends(security: Security) -> None:
    with smtp_server(security) as server, SmtpSender(server.settings()) as sender:
        sender.check()
        sender.send(RAW, CLUB, ADA)
        assert server.received == [(ADA, b"Subject: x\r\n\r\n.\r\nend\r\n")]


@pytest.mark.parametrize(("excluded", "oauth"), [("LOGIN", False), ("PLAIN", False), ("PLAIN", True)])
def test_each_login_mechanism_takes_any_password(excluded: str, oauth: bool) -> None:
    with smtp_server(auth_exclude_mechanism=[excluded]) as server:
        server.password = "hasło"
        with SmtpSender(replace(server.settings(), oauth=oauth)) as sender:
            sender.send(RAW, CLUB, ADA)
        assert recipients(server) == [ADA]


def test_nothing_connects_until_there_is_mail(server: SmtpServer) -> None:
    secrets = [server.password]
    with SmtpSender(replace(server.settings(), secret=secrets.pop)) as sender:
        assert secrets
        sender.send(RAW, CLUB, ADA)
        sender.send(RAW, CLUB, BEN)
    assert recipients(server) == [ADA, BEN]


@pytest.mark.parametrize(("reply", "permanent"), [("550 5.1.1 No such user", True), ("452 4.2.2 Mailbox full", False)])
def test_one_refused_recipient_holds_up_no_other(server: SmtpServer, reply: str, permanent: bool) -> None:
    server.refuse[ADA] = reply
    with SmtpSender(server.settings()) as sender:
        with pytest.raises(Rejected) as caught:
            sender.send(RAW, CLUB, ADA)
        sender.send(RAW, CLUB, BEN)
    assert (caught.value.permanent, caught.value.detail, recipients(server)) == (permanent, reply, [BEN])


def test_an_oversize_mail_or_a_malformed_address_is_rejected_for_good() -> None:
    with smtp_server(data_size_limit=100) as server, SmtpSender(server.settings()) as sender:
        for raw, recipient in [(RAW * 20, ADA), (RAW, f"{ADA}>\r\nRCPT TO:<{BEN}")]:
            with pytest.raises(Rejected) as caught:
                sender.send(raw, CLUB, recipient)
            assert caught.value.permanent
        sender.send(RAW, CLUB, ADA)
        assert recipients(server) == [ADA]


@pytest.mark.parametrize(
    ("address", "reply", "reason"),
    [
        (ADA, "530 5.7.0 Authentication required", "login"),
        (CLUB, "421 4.3.2 Shutting down", "refusing"),
        (CLUB, "550 5.4.5 Daily sending limit reached", "refusing"),
    ],
)
def test_a_refusal_of_the_account_is_an_outage(server: SmtpServer, address: str, reply: str, reason: str) -> None:
    server.refuse[address] = reply
    with SmtpSender(server.settings()) as sender, pytest.raises(ServerDown) as caught:
        sender.send(RAW, CLUB, ADA)
    assert (caught.value.reason, caught.value.detail) == (reason, reply)


def test_a_recipient_can_be_tried_without_a_mail(server: SmtpServer) -> None:
    server.refuse[ADA] = "550 no"
    with SmtpSender(server.settings()) as sender:
        assert [sender.takes_recipient(CLUB, address) for address in (ADA, BEN)] == [False, True]
        sender.send(RAW, CLUB, "cat@home.example")
    assert recipients(server) == ["cat@home.example"]


def test_the_reply_to_a_whole_mail_may_take_longer_than_any_other() -> None:
    with smtp_server("none") as server:
        assert server.settings().data_timeout == 600
        server.delay = 0.9
        with SmtpSender(replace(server.settings(), timeout=0.7)) as sender:
            sender.send(RAW, CLUB, ADA)
        with SmtpSender(replace(server.settings(), data_timeout=0.05)) as sender, pytest.raises(Rejected) as caught:
            sender.send(RAW, CLUB, BEN)
    assert (caught.value.stage, caught.value.permanent) == ("unanswered", False)


def test_a_connection_closed_for_idling_is_reopened() -> None:
    with smtp_server("none", timeout=0.5) as server, SmtpSender(server.settings()) as sender:
        sender.send(RAW, CLUB, ADA)
        time.sleep(0.7)
        sender.send(RAW, CLUB, BEN)
        assert recipients(server) == [ADA, BEN]


def test_a_password_that_the_server_echoes_is_hidden(server: SmtpServer) -> None:
    server.refuse[CLUB] = f"550 {server.password} will not do"
    with SmtpSender(server.settings()) as sender, pytest.raises(ServerDown) as caught:
        sender.send(RAW, CLUB, ADA)
    assert caught.value.detail == "550 *** will not do"


def test_each_outage_has_its_reason(server: SmtpServer) -> None:
    settings = server.settings()
    with smtp_server("none") as without_tls:
        faults = [
            (replace(settings, secret=lambda: "wrong"), "login"),
            (replace(settings, secret=server.ca_file.with_name("missing").read_text), "login"),
            (replace(settings, ca_file=None), "certificate"),
            (replace(settings, port=free_port()), "unreachable"),
            (replace(settings, port=without_tls.port), "unreachable"),
        ]
        for broken, reason in faults:
            with pytest.raises(ServerDown) as caught:
                SmtpSender(broken).check()
            assert caught.value.reason == reason
