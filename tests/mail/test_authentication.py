import pytest

from pbm.mail.authentication import UNNAMED_SERVER, vouched_for
from tests.mail.samples import mail, read

PASS = "mx.club.example; dmarc=pass header.from=home.example"


def vouches(*reports: str, server: str = "mx.club.example", author: str = "ada@home.example") -> bool:
    stamps = "".join(f"Authentication-Results: {report}\n" for report in reports)
    return vouched_for(read(stamps.encode() + mail(From=author)), server)


@pytest.mark.parametrize(
    "report",
    [
        PASS,
        "MX.club.example 1;\n spf=fail; DMARC=Pass (p=none; (x)) header.from=Home.Example",
        'mx.club.example; dkim=fail header.d=home.example; dkim=pass header.d="home.example"',
        "mx.club.example; dkim=pass header.i=@home.example header.s=a",
    ],
)
def test_a_pass_for_the_from_domain_vouches(report: str) -> None:
    assert vouches(report)


@pytest.mark.parametrize(
    "report",
    [
        "mx.club.example; spf=pass smtp.mailfrom=home.example",
        "mx.club.example; dmarc=pass header.from=else.example",
        "mx.club.example; dkim=pass header.d=me.example",
        "mx.club.example; dkim=pass header.d=else.example header.i=@home.example",
        "mx.club.example; dkim=pass header.d=home.example; dmarc=fail header.from=home.example",
        "mx.club.example; spf=none (; dmarc=pass header.from=home.example )",
        'mx.club.example; spf=none smtp.mailfrom="; dmarc=pass header.from=home.example "@else.example',
        "mx.club.example.else.example; dmarc=pass header.from=home.example",
    ],
)
def test_nothing_else_vouches(report: str) -> None:
    assert not vouches(report)


@pytest.mark.parametrize("topmost", ["mx.club.example; none", "other.example; none"])
def test_a_lower_header_does_not_count(topmost: str) -> None:
    assert not vouches(topmost, PASS)


def test_a_mail_with_two_authors_is_not_vouched_for() -> None:
    assert not vouches(PASS, author="ada@home.example, eve@else.example")
    assert not vouches(PASS, author="ada@home.example\nFrom: eve@else.example")


def test_a_server_that_gives_no_name_must_be_trusted_explicitly() -> None:
    report = "spf=pass (ip) smtp.mailfrom=home.example;dmarc=pass action=none header.from=home.example;"
    assert [vouches(report, server=name) for name in (UNNAMED_SERVER, "", "mx.club.example")] == [True, False, False]


def test_unnamed_also_stands_for_the_name_that_microsoft_now_gives() -> None:
    report = "; dmarc=pass action=none header.from=home.example"
    assert vouches(f"mx.microsoft.com 1{report}", server=UNNAMED_SERVER)
    assert not vouches(f"mx.else.example{report}", server=UNNAMED_SERVER)


def test_a_pass_for_a_group_does_not_vouch_for_the_author_that_it_names() -> None:
    assert not vouches(
        PASS, author="list@home.example\nList-Id: <list.home.example>\nX-Original-From: ada@home.example"
    )
