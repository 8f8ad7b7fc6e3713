"""The end of `pbm init`: both logins, and a test mail."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pbm.club.settings import read_settings
from pbm.engine.notes import CommandError, note
from pbm.mail.compose import compose
from pbm.mail.transport.base import Rejected
from pbm.worker.commands.check import CheckResult, check_servers, run_check
from pbm.worker.runtime.open_club import Club, clock
from pbm.worker.runtime.outbox import new_message_id
from pbm.worker.runtime.renderer import Renderer


def try_mail(home: Path, recipient: str) -> Iterator[CheckResult]:
    """The mail goes only once both logins work, and only if there is a `recipient`."""
    club = Club(home, read_settings(home), clock())
    sound = True
    for found in check_servers(club):
        sound = sound and not found.faults
        yield found
    if sound and recipient:
        yield run_check(note("checked_test_mail", address=recipient), partial(_send_test, club, recipient))


def _send_test(club: Club, recipient: str) -> None:
    address, wording = club.settings.address, Renderer(None, None, club.settings.language).wording()
    raw = compose(
        sender=address,
        sender_name="pbm",
        recipient=recipient,
        subject=wording.say(note("subject_test_mail")),
        text=wording.say(note("test_mail", address=address)) + "\n",
        message_id=new_message_id(club),
        date=club.now,
    )
    try:
        with club.sender() as sender:
            sender.send(raw, address, recipient)
    except Rejected as rejected:
        raise CommandError(note("test_mail_refused", detail=rejected.detail)) from None
