import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbm.mail.authentication import vouched_for
from pbm.mail.parsing.bounces import is_delay, mentioned_ids
from tests.mail.samples import REPEATED, TRIAGE, mail, read, repetitive

HEADERS = ["From", "Subject", "Message-ID", "Content-Type", "Content-Disposition", "Authentication-Results"]
TYPES = ["text/plain; format=flowed", "text/html", "multipart/mixed; boundary=b", "message/rfc822"]
CHARSETS = ["utf-8", "utf-7", "utf-16", "iso-2022-jp", "punycode", "hex", "\0", "é"]
FRAGMENTS = [
    *(
        "\n",
        "\r\n",
        "\n\n",
        " ",
        "\n--b\n",
        "\n--b--\n",
        "-- ",
        "-",
        "> ",
        "<",
        ">",
        "@",
        '"',
        "(",
        ";",
        "=",
        ":",
        "\\",
    ),
    *(
        "=?utf-8?b?",
        "=?utf-7?q?+2AA-",
        "?=",
        "; name*0*=",
        "<blockquote>",
        "</p>",
        "<!--",
        "<pre>",
        "<td>",
        "&#",
        "9" * 30,
    ),
    *("On 1 May 2027 10:00 ", "a@b.example", " wrote:", "From: ", "Sent: ", "Subject: ", "---Original Message---"),
    *("Sent from my ", "iPhone", "Content-Type: message/delivery-status\n", "Action: "),
]
noise = st.lists(st.sampled_from(FRAGMENTS).map(str.encode) | st.binary(max_size=4), max_size=25).map(b"".join)


@st.composite
def damaged_mails(draw: st.DrawFn) -> bytes:
    head = b"".join(name.encode() + b": " + draw(noise) + b"\n" for name in draw(st.lists(st.sampled_from(HEADERS))))
    content_type = f"{draw(st.sampled_from(TYPES))}; charset={draw(st.sampled_from(CHARSETS))}"
    encoding = draw(st.sampled_from(["8bit", "8bit", "base64", "quoted-printable"]))
    return head + mail(draw(noise), Content_Type=content_type, Content_Transfer_Encoding=encoding)


@settings(max_examples=200)
@given(st.binary() | damaged_mails(), st.sampled_from(["en", "pl"]))
def test_any_bytes_give_a_mail_that_can_be_stored(raw: bytes, language: str) -> None:
    parsed = read(raw, language)
    stored = (parsed.sender + parsed.subject + parsed.text + parsed.quoted).encode()
    assert b"\r" not in stored
    assert "\n" not in parsed.subject
    assert TRIAGE.decide(parsed, lambda _: False).kind != "game"
    assert not vouched_for(parsed, "mx.club.example")
    assert all("@" in token for token in mentioned_ids(raw))
    assert is_delay(raw) in (True, False)


@pytest.mark.parametrize("unit", REPEATED)
def test_a_repetitive_mail_is_read(unit: str) -> None:
    assert [read(raw).sender for raw in repetitive(unit, 20_000)] == ["ada@home.example"] * 3
