"""Real mail from public projects. It holds real addresses, so it is kept outside the repository."""

from pathlib import Path

import pytest

from tests.mail.samples import mail, read, verdict
from tests.support.paths import SHARED

CORPUS = SHARED / "mail" / "corpus"
MACHINE_MAIL_AMONG_HUMAN = {"raw_email_with_mimepart_without_content_type.eml", "raw_email_trailing_dot.eml"}

pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason="the mail corpus is not beside this checkout")


def files(pattern: str) -> list[Path]:
    found = sorted(path for path in CORPUS.glob(pattern) if path.is_file())
    assert found
    return found


@pytest.mark.parametrize("facts", [(), ("code", "known-sender", "orders")])
def test_all_machine_mail_is_recognised(facts: tuple[str, ...]) -> None:
    assert [path.name for path in files("machine/**/*") if verdict(path.read_bytes(), *facts).kind != "machine"] == []


def test_no_human_mail_is_taken_for_machine_mail() -> None:
    taken = {path.name for path in files("mime/**/*") if verdict(path.read_bytes()).kind == "machine"}
    assert taken == MACHINE_MAIL_AMONG_HUMAN


def test_every_whole_mail_is_read_within_the_limits() -> None:
    assert [path.name for path in files("**/*.eml") if read(path.read_bytes()).refused] == []


def test_an_order_above_any_reply_survives() -> None:
    for path in files("replies/**/*"):
        content_type = "text/html" if path.suffix == ".html" else "text/plain"
        order = b"<div>ROUTE 25, 18</div>" if path.suffix == ".html" else b"ROUTE 25, 18\n"
        text = read(mail(order + path.read_bytes(), Content_Type=content_type)).text
        assert text.split("\n")[0] == "ROUTE 25, 18", path.name
