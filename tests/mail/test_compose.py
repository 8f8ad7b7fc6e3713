from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import Any

import pytest

from pbm.mail.compose import OWN_HEADER, Attachment, compose
from tests.mail.samples import read, verdict


def composed(**changes: Any) -> bytes:
    arguments: dict[str, Any] = {
        "sender": "info@club.example",
        "sender_name": "The Club",
        "recipient": "ada@home.example",
        "subject": "Turn 2",
        "text": "Hello",
        "message_id": "<k3y@club.example>",
        "date": datetime(2027, 3, 1, 9, tzinfo=UTC),
    }
    return compose(**arguments | changes)


def parsed(raw: bytes) -> EmailMessage:
    return message_from_bytes(raw, policy=policy.default)


def test_a_notice_is_marked_as_automatic() -> None:
    message = parsed(composed())
    assert message["Date"] == "Mon, 01 Mar 2027 09:00:00 +0000"
    assert (message["Auto-Submitted"], message["In-Reply-To"]) == ("auto-generated", None)
    assert message[OWN_HEADER] == message["Message-ID"]
    assert (message["X-Auto-Response-Suppress"], message["x-ms-reactions"]) == (
        "DR, RN, NRN, OOF, AutoReply",
        "disallow",
    )
    assert verdict(composed(), "code", "known-sender").kind == "machine"


def test_a_reply_joins_its_thread() -> None:
    message = parsed(composed(in_reply_to="1@home.example"))
    assert message["Auto-Submitted"] == "auto-replied"
    assert message["In-Reply-To"] == message["References"] == "<1@home.example>"


def test_any_language_travels_in_seven_bits() -> None:
    subject, text = "Tura 2: zażółć gęślą jaźń " * 5 + "[K7]", "Città " * 300 + "\n.\nFrom here\n"
    attachments = [Attachment("mapa-Łucja.pdf", b"%PDF\xff\r\n", "application/pdf")]
    raw = composed(sender_name="Żak, Klub", subject=subject, text=text, attachments=attachments)
    message = parsed(raw)
    body, attachment = message.iter_parts()
    assert raw.isascii()
    assert max(map(len, raw.splitlines())) <= 78
    assert (message["Subject"], message["From"].addresses[0].display_name) == (subject, "Żak, Klub")
    assert (body.get_content(), read(raw).subject) == (text, subject)
    assert (attachment.get_filename(), attachment.get_content()) == ("mapa-Łucja.pdf", b"%PDF\xff\r\n")


def test_a_retry_gives_the_same_bytes() -> None:
    attachments = [Attachment("dice.json", b"{}", "application/json")]
    assert composed(attachments=attachments) == composed(attachments=attachments)


@pytest.mark.parametrize(
    "text", ["x\r\nBcc: eve@else.example", "x\u2028Bcc: y", "=?utf-8?q?x=0ABcc:_y?=", 'x" <eve@else.example>, "\ud800']
)
def test_a_players_text_cannot_add_a_header_or_an_address(text: str) -> None:
    attachments = [Attachment(text, b"", text)]
    raw = composed(sender_name=text, recipient=text, subject=text, in_reply_to=text, text=text, attachments=attachments)
    message = parsed(raw)
    assert all(part["Bcc"] is None for part in message.walk())
    assert [address.addr_spec for address in message["From"].addresses] == ["info@club.example"]
    assert len(message["To"].addresses) == 1
    assert "\n" not in message["Subject"]
