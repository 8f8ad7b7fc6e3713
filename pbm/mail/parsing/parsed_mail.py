"""Parse a received mail into its sender, headers, new text and quoted text."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

from pbm.mail.limits import MAX_MESSAGE_BYTES, OverLimit
from pbm.mail.links import without_links
from pbm.mail.parsing.body import Body, read_body
from pbm.mail.parsing.header_values import MESSAGE_ID, decode_words, names_and_addresses
from pbm.mail.parsing.message import Part, RawMail
from pbm.mail.quoting.markers import QuoteMarkers
from pbm.mail.quoting.new_text import QuoteSplitter

_MOST_REFERENCES = 200


@dataclass(frozen=True)
class ParsedMail:
    sender: str
    """The From address in lower case, or empty."""
    subject: str
    message_id: str
    """With its angle brackets, like the references; empty if missing or malformed."""
    references: tuple[str, ...]
    """The mail that this one answers, then its ancestors, newest first."""
    headers: Mapping[str, tuple[str, ...]]
    """By lower-case name, topmost first; unfolded but not decoded."""
    text: str
    """Only what the sender newly wrote."""
    quoted: str
    """What was cut as a quote, a forward or a signature under `-- `, without quote marks."""
    fingerprint: str
    """The same for every copy of one mail."""
    refused: str = ""
    """The id of a limit that the mail is over; it then has headers but no text."""
    unmarked: str = ""
    """The part of `quoted` that a reply quotes without `>` marks: the sender may have typed in or below it."""
    signature: str = ""
    """The part of `quoted` that stood under `-- `: the sender may have typed there too."""
    whole: str = ""
    """All of the text in its own order, new and quoted, without quote marks."""
    files: tuple[tuple[str, bytes], ...] = ()
    """Attached sheets and data files, with their names."""
    sender_name: str = ""
    """The decoded display name in From, or empty. Anyone can write any name there."""


def parse_mail(raw: bytes, markers: QuoteMarkers, *, language: str = "en", truncated: bool = False) -> ParsedMail:
    """Read any bytes, without raising. `truncated` says that they are only the headers of an oversize mail."""
    mail = RawMail(raw)
    message = mail.parse_headers()
    name, sender = next(iter(names_and_addresses(message.header("from", language))), ("", ""))
    subject = decode_words(message.header("subject", language), language)
    message_id = next(iter(MESSAGE_ID.findall(message.header("message-id"))), "")
    body, refused = Body(), ""
    if truncated or len(raw) > MAX_MESSAGE_BYTES:
        refused = "too-large"
    else:
        try:
            body = read_body(mail.parse(), language)
        except OverLimit as limit:
            refused = limit.reason
    splitter = QuoteSplitter(markers, is_forward=markers.forward_subject.match(subject) is not None)
    splitter.add(without_links("\n".join(body.inline)))
    for text in body.attached:
        splitter.add(without_links(text))
    for text in body.enclosed:
        splitter.add(without_links(text), forwarded=True)
    identity = [sender, message_id] if message_id else [sender, message.header("date"), subject]
    return ParsedMail(
        sender=sender,
        subject=subject,
        message_id=message_id,
        references=_references(message),
        headers=message.headers(language),
        text=str(splitter.new),
        quoted=str(splitter.quoted),
        fingerprint=_fingerprint(identity, b"" if refused == "too-large" else mail.body),
        refused=refused,
        unmarked=str(splitter.unmarked),
        signature=str(splitter.signature),
        whole="\n".join(splitter.whole),
        files=tuple(body.files),
        sender_name=decode_words(name, language),
    )


def _references(message: Part) -> tuple[str, ...]:
    ids = [
        *MESSAGE_ID.findall(message.header("in-reply-to")),
        *reversed(MESSAGE_ID.findall(message.header("references"))),
    ]
    return tuple(dict.fromkeys(ids))[:_MOST_REFERENCES]


def _fingerprint(identity: list[str], body: bytes) -> str:
    """Clubs' databases hold these values, so the recipe must not change."""
    digest = hashlib.sha256(ascii(identity).encode())
    digest.update(body.rstrip())
    return digest.hexdigest()
