"""Outgoing mail as bytes: 7-bit, with LF line ends, and marked as automatic so that no responder answers it."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime
from typing import Any

from pbm.mail.addresses import ascii_address
from pbm.mail.clean_text import one_line
from pbm.mail.parsing.header_values import MESSAGE_ID

OWN_HEADER = "X-PBM"

_CONTENT_TYPE = re.compile(r"([\w.+-]+)/([\w.+-]+)", re.ASCII)
_UNSAFE_IN_FILE_NAME = re.compile(r'[\\/:*?"<>|]')


@dataclass(frozen=True)
class Attachment:
    name: str
    content: bytes = field(repr=False)
    content_type: str


@dataclass(frozen=True)
class HtmlPart:
    """The text again as HTML. It refers to each of its pictures as `cid:` and that picture's name."""

    html: str
    pictures: Sequence[Attachment] = ()


def compose(
    *,
    sender: str,
    sender_name: str,
    recipient: str,
    subject: str,
    text: str,
    message_id: str,
    date: datetime,
    in_reply_to: str = "",
    thread: str = "",
    html_part: HtmlPart | None = None,
    attachments: Sequence[Attachment] = (),
) -> bytes:
    """The same arguments give the same bytes. Ids may come with or without their angle brackets.

    `thread` is the id of the mail that this one is to be filed under.
    """
    own_id = _bracketed(message_id)
    if not own_id:
        raise ValueError(f"not a Message-ID: {message_id!r}")
    # Written by hand: the standard library would decode an encoded word in a player's text, line breaks and all.
    headers = {
        "From": f"{_display_name(sender_name)} <{_address(sender)}>".lstrip(),
        "To": _address(recipient),
        "Subject": _encoded(one_line(subject), "Subject"),
        "Date": format_datetime(date),
        "Message-ID": own_id,
        "Auto-Submitted": "auto-replied" if in_reply_to else "auto-generated",
        # "All" would suppress bounces too.
        "X-Auto-Response-Suppress": "DR, RN, NRN, OOF, AutoReply",
        "x-ms-reactions": "disallow",
        # Microsoft replaces the Message-ID, and a bounce then has ours only here.
        OWN_HEADER: own_id,
    }
    if ancestors := list(filter(None, map(_bracketed, (thread, in_reply_to)))):
        headers |= {"In-Reply-To": ancestors[-1], "References": "\n ".join(ancestors)}
    head = "".join(f"{name}: {value}\n" for name, value in headers.items())
    return head.encode("ascii") + _body(text, html_part, attachments, own_id)


def _body(text: str, html_part: HtmlPart | None, attachments: Sequence[Attachment], message_id: str) -> bytes:
    # "=_" occurs in neither quoted-printable nor base64.
    boundary = hashlib.sha256(message_id.encode()).hexdigest()[:24]
    message = EmailMessage()
    message.set_content(_encodable(text), cte="quoted-printable")
    if html_part:
        message.add_alternative(_encodable(html_part.html), subtype="html", cte="quoted-printable")
        *_, html = message.iter_parts()
        for picture in html_part.pictures:
            html.add_related(picture.content, cid=f"<{picture.name}>", disposition="inline", **_type_of(picture))
    for attachment in attachments:
        name = _UNSAFE_IN_FILE_NAME.sub("_", one_line(attachment.name)) or "attachment"
        message.add_attachment(attachment.content, filename=name, **_type_of(attachment))
    for depth, part in enumerate(part for part in message.walk() if part.is_multipart()):
        part.set_boundary(f"=_{depth}{boundary}")
    return message.as_bytes()


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _type_of(attachment: Attachment) -> dict[str, Any]:
    named_type = _CONTENT_TYPE.match(attachment.content_type)
    maintype, subtype = named_type.groups() if named_type else ("application", "octet-stream")
    return {"maintype": maintype, "subtype": subtype, "params": {"charset": "utf-8"} if maintype == "text" else {}}


def _bracketed(message_id: str) -> str:
    candidate = f"<{message_id.strip().removeprefix('<').removesuffix('>')}>"
    return candidate if MESSAGE_ID.fullmatch(candidate) else ""


def _address(address: str) -> str:
    """An unusable address is only defused here; sending to it is what fails."""
    return ascii_address(address) or re.sub(r"[^A-Za-z0-9.@+-]", "_", address)[:320]


def _display_name(name: str) -> str:
    name = one_line(name)[:100]
    if name and _is_plain(name):
        return '"' + re.sub(r'["\\]', r"\\\g<0>", name) + '"'
    return _encoded(name, "From")


def _encoded(text: str, header_name: str) -> str:
    return Header(text, "us-ascii" if _is_plain(text) else "utf-8", header_name=header_name).encode(splitchars=" ")


def _is_plain(text: str) -> bool:
    return text.isascii() and "=?" not in text and all(len(word) <= 60 for word in text.split())
