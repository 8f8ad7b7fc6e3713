"""Parse bytes with the standard `email` package, within the limits and without raising on malformed mail."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from email.parser import BytesHeaderParser, BytesParser
from email.policy import Compat32
from functools import cached_property
from typing import Any, cast

from pbm.decoding import decode_text
from pbm.mail.limits import MAX_DEPTH, MAX_HEADER_BYTES, MAX_LINES, MAX_PARTS, MAX_TEXT_CHARACTERS, OverLimit
from pbm.mail.parsing.header_values import decode_words

ENCLOSED_MESSAGES = ("message/rfc822", "message/global")

_FIELD = re.compile(rb"^([!-9;-~]{1,100}+)[ \t]*+(:.*+(?:\n[ \t].*+)*+)\n?", re.MULTILINE)
_MBOX_LINE = re.compile(rb"\AFrom [^:\n].*\n")
_FIRST_BOUNDARY = re.compile(rb"^--([!#-~]{1,200}+)\n(?i:content-)", re.MULTILINE)
_PADDED_SOFT_BREAK = re.compile(r"=[ \t]++\n")
_INNER_PADDING = re.compile(r"=\s*+[^=\s]")
_ONLY_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*+")
_MOST_PARAMETERS = 50


class Part(Message):
    """A message, or one of its MIME parts."""

    depth = 0

    def header(self, name: str, language: str = "en") -> str:
        return _header_text(self.get(name, ""), language)

    def headers(self, language: str = "en") -> dict[str, tuple[str, ...]]:
        """All values by lower-case name, topmost first."""
        values: dict[str, list[str]] = {}
        for name, value in self.items():
            values.setdefault(name.lower(), []).append(_header_text(value, language))
        return {name: tuple(found) for name, found in values.items()}

    def parameter(self, name: str, header: str = "content-type", language: str = "en") -> str:
        if name not in self.get(header, "").lower():
            return ""
        try:
            value = self.get_param(name, "", header)
        except (TypeError, ValueError):  # wrongly numbered RFC 2231 sections
            return ""
        charset, _, text = value if isinstance(value, tuple) else ("", "", value)
        return decode_text(text.encode("latin-1", "surrogateescape"), charset or "", language)

    @property
    def content_type(self) -> str:
        return re.split(r"[\s(]", super().get_content_type(), maxsplit=1)[0]

    @property
    def content(self) -> bytes:
        """The body with its transfer encoding undone; empty if the part has children."""
        return cast(bytes | None, self.get_payload(decode=True)) or b""

    @property
    def children(self) -> list["Part"]:
        return cast(list[Part], self.get_payload()) if self.is_multipart() else []

    @cached_property
    def file_name(self) -> str:
        return decode_words(self.parameter("filename", "content-disposition") or self.parameter("name"))

    @property
    def is_attachment(self) -> bool:
        return self.get_content_disposition() == "attachment" or bool(self.file_name)

    def own_parts(self) -> Iterator["Part"]:
        """Like `walk`, but without entering attached messages."""
        yield self
        if self.content_type not in ENCLOSED_MESSAGES:
            for child in self.children:
                yield from child.own_parts()

    def get_content_type(self) -> str:
        """Keep the parser from splitting a delivery report or a base64 message as if it were a plain message."""
        kind = self.content_type
        is_message = kind in ENCLOSED_MESSAGES and self.get("content-transfer-encoding") != "base64"
        return "application/octet-stream" if kind.startswith("message/") and not is_message else kind

    def attach(self, payload: Any) -> None:
        """The parser calls this for each new part, so raising here stops it at the limit."""
        payload.depth = self.depth + 1
        if payload.depth > MAX_DEPTH:
            raise OverLimit("too-deep")
        totals = cast(_Policy, self.policy).totals
        totals.parts += 1
        if totals.parts > MAX_PARTS:
            raise OverLimit("too-many-parts")
        super().attach(payload)

    def set_payload(self, payload: Any, charset: Any = None) -> None:
        encoding = self.get("content-transfer-encoding")
        if encoding == "quoted-printable":
            # RFC 2045 allows spaces after a soft line break, but `quopri` does not.
            payload = _PADDED_SOFT_BREAK.sub("=\n", payload)
        elif encoding == "base64" and _INNER_PADDING.search(payload) and _ONLY_BASE64.fullmatch(payload):
            # Some programs pad every line, and the library stops at the first padding.
            with suppress(ValueError):
                pieces = (b64decode(f"{piece}==") for piece in payload.split("=") if piece)
                payload = b64encode(b"".join(pieces)).decode()
        super().set_payload(payload, charset)


@dataclass
class _Totals:
    parts: int = 0
    header_bytes: int = 0


class _Policy(Compat32):
    """Leaves header values as text. `policy.default` parses them, and raises or stalls on malformed ones."""

    totals = _Totals()

    @classmethod
    def for_one_mail(cls) -> Any:
        return cast(Any, cls)(message_factory=Part, totals=_Totals())

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        self.totals.header_bytes += sum(map(len, sourcelines))
        if self.totals.header_bytes > MAX_TEXT_CHARACTERS:
            raise OverLimit("too-much-text")
        name, value = super().header_source_parse(sourcelines)
        value = value.replace("\n", "").strip()
        if name.lower() == "content-transfer-encoding":
            value = re.split(r"[;\s(]", value.replace('"', "").lower(), maxsplit=1)[0]
        elif name.lower() in ("content-type", "content-disposition"):
            # Splitting parameters takes time quadratic in their number.
            value = ";".join(value.split(";", _MOST_PARAMETERS)[:_MOST_PARAMETERS])
        return name, value

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


class RawMail:
    """A mail's header block and body, with LF line ends. The headers can be read even if the body is refused."""

    def __init__(self, raw: bytes) -> None:
        source = raw.replace(b"\r\n", b"\n") if b"\n" in raw else raw.replace(b"\r", b"\n")
        source = _MBOX_LINE.sub(b"", source.removeprefix(b"\xef\xbb\xbf").lstrip(b"\n"))
        start, blank_line, _ = source[:MAX_HEADER_BYTES].partition(b"\n\n")
        # The parser would end the headers at a malformed line, and lose the sender or the type below it.
        fields = list(_FIELD.finditer(start + b"\n")) if _FIELD.match(start) else []
        self._head = b"".join(field[1] + field[2].replace(b"\r", b" ") + b"\n" for field in fields) + b"\n"
        self._head_too_long = bool(fields) and not blank_line and len(source) > MAX_HEADER_BYTES
        self.body = source[fields[-1].end() if fields else 0 :].removeprefix(b"\n")
        self._parsed: Part | None = None

    def headers(self) -> Part:
        """After `parse`, they are not parsed again."""
        return self.parse_headers() if self._parsed is None else self._parsed

    def parse_headers(self, body_bytes: int = 0) -> Part:
        """The headers, with at most `body_bytes` of the body, not split into parts."""
        parser = BytesHeaderParser(policy=_Policy.for_one_mail())
        return cast(Part, parser.parsebytes(self._head + self.body[:body_bytes]))

    def parse(self) -> Part:
        """The whole tree of parts. Raises OverLimit."""
        if self._head_too_long or self.body.count(b"\n") + self.body.count(b"\r") > MAX_LINES:
            raise OverLimit("too-much-text")
        # The parser raises on some malformed boundary parameters.
        with suppress(TypeError, ValueError):
            message = self._parsed = self._parse(self._head)
            lacks_parts = message.content_type.startswith("multipart/") and not message.children
            if lacks_parts and (used := _FIRST_BOUNDARY.search(self.body, 0, 4096)):
                # The body uses another boundary than the header names.
                return self._parse(b'Content-Type: multipart/mixed; boundary="%s"\n%s' % (used[1], self._head))
            return message
        return self.parse_headers(len(self.body))

    def _parse(self, head: bytes) -> Part:
        # Some servers start a part's boundary parameter on a new line without indenting it.
        body = self.body.replace(b";\nboundary=", b";\n boundary=")
        return cast(Part, BytesParser(policy=_Policy.for_one_mail()).parsebytes(head + body))


def _header_text(value: str, language: str) -> str:
    """Some clients put 8-bit text into headers unencoded."""
    return decode_text(value.encode("ascii", "surrogateescape"), language=language)
