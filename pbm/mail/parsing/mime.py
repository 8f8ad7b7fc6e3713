"""The MIME tree of a message.

The standard library's parser cannot be stopped at a limit, and walks every line of every attachment in Python.
This one searches for boundaries and keeps offsets, so parts that are never read are never copied.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pbm.mail.limits import MAX_DEPTH, MAX_HEADER_BYTES, MAX_PARTS, MAX_TEXT_CHARACTERS, OverLimit
from pbm.mail.parsing.charsets import decode
from pbm.mail.parsing.encodings import from_base64, from_quoted_printable
from pbm.mail.parsing.headers import decoded_words, with_parameters

ENCLOSED_MESSAGES = ("message/rfc822", "message/global")

_FIELD = re.compile(rb"^([!-9;-~]{1,100}+)[ \t]*+:(.*+(?:\n[ \t].*+)*+)\n?", re.MULTILINE)
_MBOX_LINE = re.compile(rb"From [^:\n].*\n")
_DELIMITER_END = re.compile(rb"(--)?[ \t]*+(?:\n|\Z)")
_FIRST_DELIMITER = re.compile(rb"^--([!-~]{1,200}+)\n(?i:content-)", re.MULTILINE)


@dataclass
class Part:
    headers: Mapping[str, tuple[str, ...]]
    content_type: str
    parameters: Mapping[str, str]
    source: bytes = field(repr=False)
    start: int
    end: int
    children: list["Part"] = field(default_factory=list)

    def header(self, name: str) -> str:
        return self.headers.get(name, ("",))[0]

    @property
    def body(self) -> bytes:
        return self.source[self.start : self.end]

    @property
    def encoding(self) -> str:
        return with_parameters(self.header("content-transfer-encoding").replace('"', ""))[0]

    @property
    def content(self) -> bytes:
        if self.encoding == "base64":
            return from_base64(self.body)
        return from_quoted_printable(self.body) if self.encoding == "quoted-printable" else self.body

    @property
    def file_name(self) -> str:
        _, parameters = with_parameters(self.header("content-disposition"))
        return decoded_words(parameters.get("filename") or self.parameters.get("name", ""))

    @property
    def is_attachment(self) -> bool:
        disposition, _ = with_parameters(self.header("content-disposition"))
        return disposition == "attachment" or bool(self.file_name)

    def walk(self, *, into_messages: bool = True) -> Iterator["Part"]:
        yield self
        if into_messages or self.content_type not in ENCLOSED_MESSAGES:
            for child in self.children:
                yield from child.walk(into_messages=into_messages)


def read_head(raw: bytes, language: str = "en") -> Part:
    """The message with its headers read, and its body not yet divided."""
    source = raw.replace(b"\r\n", b"\n") if b"\n" in raw else raw.replace(b"\r", b"\n")
    source = source.removeprefix(b"\xef\xbb\xbf").lstrip(b"\n")
    envelope = _MBOX_LINE.match(source)
    return _read_part(source, envelope.end() if envelope else 0, len(source), language)


def divide(message: Part, language: str = "en") -> None:
    """Fill in the children of a message, all the way down. Raises OverLimit."""
    if message.start >= MAX_HEADER_BYTES:
        raise OverLimit("too-much-text")
    pending = [(message, 0)]
    parts = header_bytes = 0
    while pending:
        parent, depth = pending.pop()
        for start, end in _child_spans(parent):
            child = _read_part(parent.source, start, end, language)
            parts += 1
            header_bytes += child.start - start
            if depth >= MAX_DEPTH:
                raise OverLimit("too-deep")
            if parts > MAX_PARTS:
                raise OverLimit("too-many-parts")
            if header_bytes > MAX_TEXT_CHARACTERS:
                raise OverLimit("too-much-text")
            parent.children.append(child)
            pending.append((child, depth + 1))


def _read_part(source: bytes, start: int, end: int, language: str) -> Part:
    values: dict[str, list[str]] = {}
    body_start = start
    window_end = min(end, start + MAX_HEADER_BYTES)
    if _FIELD.match(source, start, window_end):
        blank_line = source.find(b"\n\n", start, window_end)
        # A malformed line between fields is skipped; one after the last field begins the body.
        for found in _FIELD.finditer(source, start, window_end if blank_line < 0 else blank_line + 1):
            value = decode(found[2].replace(b"\n", b""), language=language)
            values.setdefault(found[1].decode().lower(), []).append(value.strip())
            body_start = found.end()
        if blank_line < 0 and window_end < end:
            body_start = window_end
    if source.startswith(b"\n", body_start, end):
        body_start += 1
    content_type, parameters = with_parameters(values.get("content-type", [""])[0])
    headers = {name: tuple(found) for name, found in values.items()}
    return Part(headers, content_type if "/" in content_type else "text/plain", parameters, source, body_start, end)


def _child_spans(part: Part) -> Iterator[tuple[int, int]]:
    if part.content_type in ENCLOSED_MESSAGES and part.encoding != "base64":
        yield part.start, part.end
    elif part.content_type.startswith("multipart/"):
        boundary = part.parameters.get("boundary", "").encode()
        if not boundary or part.source.find(b"--" + boundary, part.start, part.end) < 0:
            guessed = _FIRST_DELIMITER.search(part.source, part.start, min(part.end, part.start + 4096))
            if guessed is None:
                return
            boundary = guessed[1]
        yield from _spans_between(part, b"\n--" + boundary)


def _spans_between(part: Part, delimiter: bytes) -> Iterator[tuple[int, int]]:
    opened: int | None = None
    position = max(part.start - 1, 0)
    near_misses = 0
    while (found := part.source.find(delimiter, position, part.end)) >= 0:
        position = found + len(delimiter)
        tail = _DELIMITER_END.match(part.source, position, part.end)
        if tail is None:
            # An inner boundary may begin with the outer one, but not more often than there can be parts.
            near_misses += 1
            if near_misses > 2 * MAX_PARTS:
                raise OverLimit("too-many-parts")
            continue
        if opened is not None:
            yield opened, max(opened, found)
        if tail[1]:
            return
        opened = tail.end()
    if opened is not None:
        yield opened, part.end
