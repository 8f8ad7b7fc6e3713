"""Outgoing mail as bytes: 7-bit, with LF line ends, and marked as automatic so that no responder answers it."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime

from pbm.mail.addresses import ascii_address
from pbm.mail.charsets import one_line
from pbm.mail.headers import MESSAGE_ID

OWN_HEADER = "X-PBM"

_CONTENT_TYPE = re.compile(r"([\w.+-]+)/([\w.+-]+)", re.ASCII)
_UNSAFE_IN_FILE_NAME = re.compile(r'[\\/:*?"<>|]')


@dataclass(frozen=True)
class Attachment:
    name: str
    content: bytes = field(repr=False)
    content_type: str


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
    attachments: Sequence[Attachment] = (),
) -> bytes:
    """The same arguments give the same bytes. Ids may come with or without their angle brackets."""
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
        "X-Auto-Response-Suppress": "All",
        "x-ms-reactions": "disallow",
        OWN_HEADER: "1",
    }
    if answered := _bracketed(in_reply_to):
        headers |= {"In-Reply-To": answered, "References": answered}
    head = "".join(f"{name}: {value}\n" for name, value in headers.items())
    return head.encode("ascii") + _body(text, attachments, own_id)


def _body(text: str, attachments: Sequence[Attachment], message_id: str) -> bytes:
    message = EmailMessage()
    message.set_content(text.encode(errors="replace").decode(), cte="quoted-printable")
    for attachment in attachments:
        named_type = _CONTENT_TYPE.match(attachment.content_type)
        maintype, subtype = named_type.groups() if named_type else ("application", "octet-stream")
        message.add_attachment(
            attachment.content,
            maintype=maintype,
            subtype=subtype,
            filename=_UNSAFE_IN_FILE_NAME.sub("_", one_line(attachment.name)) or "attachment",
            params={"charset": "utf-8"} if maintype == "text" else {},
        )
    if attachments:
        # "=_" occurs in neither quoted-printable nor base64.
        message.set_boundary("=_" + hashlib.sha256(message_id.encode()).hexdigest()[:24])
    return message.as_bytes()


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
