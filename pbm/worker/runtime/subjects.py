"""The tag in every subject: which campaign and phase a mail is about, and its reader's code."""

import re
import secrets
from dataclasses import dataclass

from pbm.store.models import Campaign, Seat

# No letters or digits that look alike, for whoever copies a code by eye. Ten of them are 49 bits.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_LENGTH = 10
_WORD_OF_CODE_LENGTH = re.compile(rf"(?<![A-Z0-9])[{_ALPHABET}]{{{_LENGTH}}}(?![A-Z0-9])", re.IGNORECASE)
_TAG = re.compile(r"(\d{1,6})\.(\d{1,6})\s*#\s*(\w+)(?:\s*/(\d{1,9}))?")
_MOST_CODES = 20


@dataclass(frozen=True)
class SubjectTag:
    """The mail that a reply answers, as far as its subject says."""

    turn: int | None = None
    step: int | None = None
    held: int | None = None


def new_code() -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))


def tag(campaign: Campaign, seat: Seat, held: int | None = None) -> str:
    return f"[{campaign.name} {campaign.turn}.{campaign.step} #{seat.code}{f' /{held}' if held else ''}]"


def of_link(subject: str, mail_id: int) -> str:
    """Most clients drop a link's In-Reply-To, so its subject names the mail that offered it."""
    return f"Re: {subject} ({mail_id})"


def linked_mail(subject: str) -> int | None:
    found = re.search(r"\]\s*\(([0-9]{1,12})\)", subject)
    return int(found[1]) if found else None


def codes_in(subject: str) -> list[str]:
    return [code.upper() for code in _WORD_OF_CODE_LENGTH.findall(subject)[:_MOST_CODES]]


def parse_tag(subject: str, code: str = "") -> SubjectTag:
    """The first tag with this code, or else with any."""
    for turn, step, written, held in _TAG.findall(subject):
        if written.upper().startswith(code.upper()):
            return SubjectTag(int(turn), int(step), int(held) if held else None)
    return SubjectTag()


def without_codes(text: str) -> str:
    codes = {seat.code for seat in Seat.select(Seat.code)}
    return _WORD_OF_CODE_LENGTH.sub(lambda found: "…" if found[0].upper() in codes else found[0], text)
