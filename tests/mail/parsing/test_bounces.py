import base64

import pytest

from pbm.mail.parsing.bounces import is_delay, mentioned_ids
from tests.mail.samples import mail, multipart, with_body

RETURNED = "Subject: Turn 2\nMessage-ID:\n <k3y@club.example>\n\nHello"
ENCODED = f"Content-Transfer-Encoding: base64\n\n{base64.b64encode(RETURNED.encode()).decode()}"


@pytest.mark.parametrize(
    "part",
    [
        f"Content-Type: message/rfc822\n\n{RETURNED}",
        f"Content-Type: text/rfc822-headers\n\n{RETURNED}",
        ENCODED,
        f"Content-Type: message/rfc822\n{ENCODED}",
        "Content-Transfer-Encoding: quoted-printable\n\nMessage-ID: <k3y@cl=\nub.example>",
        "Content-Type: text/html\n\n<p>About &lt;k3y@club.example&gt;</p>",
        "\nMessage-Id: k3y@club.example",
    ],
)
def test_our_id_is_found_however_the_mail_was_returned(part: str) -> None:
    assert "<k3y@club.example>" in mentioned_ids(with_body(multipart("report", "\nIt failed.", part)))


def test_a_flood_of_addresses_does_not_crowd_out_the_id() -> None:
    ids = mentioned_ids(mail("".join(f"<{number}@home.example>\n" for number in range(1000)) + RETURNED))
    assert (len(ids), ids[0]) == (200, "<k3y@club.example>")


@pytest.mark.parametrize(
    ("actions", "harmless"),
    [("Delayed", True), ("relayed delivered", True), ("failed", False), ("delayed failed", False)],
)
def test_a_report_is_harmless_only_if_nothing_failed(actions: str, harmless: bool) -> None:
    status = "Content-Type: message/delivery-status\n\n" + "".join(f"Action: {word}\n\n" for word in actions.split())
    assert is_delay(with_body(multipart("report", "\nNews.", status))) is harmless


def test_a_read_receipt_is_harmless() -> None:
    assert is_delay(with_body(multipart("report", "Content-Type: message/disposition-notification\n\nx: y")))


def test_without_a_report_the_start_of_the_subject_decides() -> None:
    assert is_delay(mail(Subject="Warning: message 1a2b delayed 24 hours"))
    assert not is_delay(mail("ACTION: delayed", Subject="Undeliverable: Deadline delayed"))
