"""Parse a received mail into its sender, headers, new text and quoted text."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

from pbm.mail.clean_text import one_line
from pbm.mail.limits import MAX_MESSAGE_BYTES, OverLimit
from pbm.mail.links import percent_decoded, without_links
from pbm.mail.parsing.body import Body, read_body
from pbm.mail.parsing.header_values import MESSAGE_ID, decode_words, names_and_addresses
from pbm.mail.parsing.message import Part, RawMail
from pbm.mail.quoting.markers import QuoteMarkers
from pbm.mail.quoting.new_text import QuoteSplitter
from pbm.mail.quoting.signatures import is_reaction

_MOST_REFERENCES = 200
_LIST_HEADERS = ("list-id", "list-post", "mailing-list")


@dataclass(frozen=True)
class ParsedMail:
    sender: str
    """The author's address in lower case, or empty. It is that in From, unless a group put its own there."""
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
    """The same for every copy of one mail whose body no server has changed."""
    refused: str = ""
    """The id of a limit that the mail is over, or of a format that hides its text; it then has only headers."""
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
    unopened: tuple[str, ...] = ()
    """The names of attached documents and photos, which pbm cannot read."""
    through_group: bool = False
    """Whether `sender` is only what a group says of the author."""
    is_reaction: bool = False
    """Whether it is what a client sends for a tap on an emoji."""

    @property
    def origin(self) -> str:
        """The same for all copies of one mail, and for other mails of a client that repeats its Message-IDs."""
        # Exchange gives a copy a new id, and names the first.
        first_id = MESSAGE_ID.findall(self.header("x-ms-exchange-parent-message-id")) or [self.message_id]
        return _fingerprint([self.sender, first_id[0] or self.header("date")], b"")[:32]

    def is_copy_of(self, other: "ParsedMail") -> bool:
        """For two of one `origin`. A scanner or a group may have encoded one anew, or added a banner or a footer."""
        shorter, longer = sorted((f" {one_line(mail.whole)} " for mail in (self, other)), key=len)
        if self.files != other.files or not (self.message_id or self.subject == other.subject):
            return False
        is_same_moment = self.header("date") == other.header("date") != ""
        return shorter == longer or (is_same_moment and shorter in longer)

    def header(self, name: str) -> str:
        return next(iter(self.headers.get(name, ())), "")


def parse_mail(raw: bytes, markers: QuoteMarkers, *, language: str = "en", truncated: bool = False) -> ParsedMail:
    """Read any bytes, without raising. `truncated` says that they are only the headers of an oversize mail."""
    mail = RawMail(raw)
    body, refused = Body(), ""
    if truncated or len(raw) > MAX_MESSAGE_BYTES:
        refused = "too-large"
    else:
        try:
            body = read_body(mail.parse(), language)
        except OverLimit as limit:
            refused = limit.reason
    message = mail.headers()
    written_by = next(iter(names_and_addresses(message.header("from", language))), ("", ""))
    name, sender = _author_behind_group(message, *written_by, language) or written_by
    subject = decode_words(message.header("subject", language), language)
    message_id = next(iter(MESSAGE_ID.findall(message.header("message-id"))), "")
    splitter = QuoteSplitter(markers, is_forward=markers.forward_subject.match(subject) is not None)
    splitter.add(percent_decoded(without_links("\n".join(body.inline))))
    for text in body.attached:
        splitter.add(without_links(text))
    for text in body.enclosed:
        splitter.add(without_links(text), forwarded=True)
    identity = [written_by[1], *([message_id] if message_id else [message.header("date"), subject])]
    text = str(splitter.new)
    return ParsedMail(
        sender=sender,
        subject=one_line(percent_decoded(subject)),
        message_id=message_id,
        references=_references(message),
        headers=message.headers(language),
        text=text,
        quoted=str(splitter.quoted),
        fingerprint=_fingerprint(identity, b"" if refused == "too-large" else mail.body),
        refused=refused or ("" if text else body.wrapper),
        unmarked=str(splitter.unmarked),
        signature=str(splitter.signature),
        whole="\n".join(splitter.whole),
        files=tuple(body.files),
        sender_name=decode_words(name, language),
        unopened=tuple(body.unopened),
        through_group=sender != written_by[1],
        is_reaction=body.is_reaction or is_reaction(text, markers),
    )


def _author_behind_group(message: Part, name: str, address: str, language: str) -> tuple[str, str] | None:
    """To pass DMARC, a group writes "Ada via Club" and its own address in From, and the author in another header."""
    if not any(header in message for header in _LIST_HEADERS):
        return None
    places = ["x-original-from", "x-original-sender"]
    if "via" in decode_words(name, language).lower().replace("(", " ").split():
        places += ["x-mailfrom", "reply-to", "cc"]
    named = (author for place in places for author in names_and_addresses(message.header(place, language)))
    return next((author for author in named if author[1] != address), None) if _is_group(message, address) else None


def _is_group(message: Part, address: str) -> bool:
    own = " ".join(message.header(header) for header in (*_LIST_HEADERS, "to")).lower()
    return bool(address) and (address in own or address.replace("@", ".") in own)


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
