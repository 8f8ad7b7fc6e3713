"""Split a mail's lines into new text, quoted text and signature."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from pbm.mail.quoting.attribution import (
    QUOTE_MARKS,
    QuoteHeader,
    marked_quote_follows,
    marked_quote_follows_reply,
    quote_header_at,
    split_joined_line,
)
from pbm.mail.quoting.markers import QuoteMarkers
from pbm.mail.quoting.signatures import without_phone_signature

_RULE = re.compile(r"\s*+[-_=]{2,}+\s*+")
_WRAPPED_WIDTH = 60


class Lines:
    """Text gathered line by line, with one blank line wherever something was cut out."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._after_cut = False

    def add(self, line: str) -> None:
        line = line.rstrip()
        if not self._after_cut:
            self._lines.append(line)
        elif line:
            self._lines += ["", line]
            self._after_cut = False

    def cut(self, *, with_rule: bool = False) -> None:
        if self._after_cut and not with_rule:
            return
        while self._lines and (not self._lines[-1] or (with_rule and _RULE.fullmatch(self._lines[-1]))):
            self._lines.pop()
        self._after_cut = True

    def __bool__(self) -> bool:
        return any(self._lines)

    def __str__(self) -> str:
        return "\n".join(self._lines).strip()


class _Region(Enum):
    NEW = auto()
    SIGNATURE = auto()
    UNMARKED_QUOTE = auto()
    FORWARD = auto()
    HISTORY = auto()
    """An older mail, quoted within an unmarked quote."""


_NEVER_TYPED_IN = (_Region.FORWARD, _Region.HISTORY)


@dataclass
class QuoteSplitter:
    markers: QuoteMarkers
    is_forward: bool = False
    """The subject says so; Outlook introduces a forward exactly as it does a reply."""
    new: Lines = field(default_factory=Lines)
    quoted: Lines = field(default_factory=Lines)
    unmarked: Lines = field(default_factory=Lines)
    signature: Lines = field(default_factory=Lines)
    whole: list[str] = field(default_factory=list)
    _region: _Region = _Region.NEW
    _under_header_block: bool = False

    def add(self, text: str, *, forwarded: bool = False) -> None:
        """Add one text: a message's body, or an attachment."""
        self._region = _Region.FORWARD if forwarded else _Region.NEW
        self._under_header_block = False
        for gathered in (self.new, self.quoted, self.unmarked, self.signature):
            gathered.cut()
        lines = [piece for line in text.split("\n") for piece in split_joined_line(line, self.markers)]
        marks = list(map(QUOTE_MARKS.match, lines))
        bare = [line[found.end() :] if found else line for line, found in zip(lines, marks, strict=True)]
        self.whole += bare
        index = 0
        while index < len(lines):
            line = lines[index]
            if marks[index]:
                self._take_marked(bare[index])
            elif line.strip() and (quote_header := quote_header_at(lines, index, self.markers)):
                self._take_quote_header(quote_header, lines, index)
                index = quote_header.end - 1
            elif self._under_header_block and self._region is _Region.NEW and _may_have_lost_mark(lines, index):
                self.quoted.add(line)
                self.unmarked.add(line)
            else:
                self._take_plain(line)
            index += 1

    def _take_marked(self, content: str) -> None:
        if self._region is _Region.SIGNATURE:
            self._region = _Region.NEW
        self.new.cut()
        self.unmarked.cut()
        self.quoted.add(content)

    def _take_quote_header(self, quote_header: QuoteHeader, lines: list[str], index: int) -> None:
        if quote_header.new_text_before:
            self._take_plain(quote_header.new_text_before)
        self.new.cut(with_rule=True)
        self.unmarked.cut(with_rule=True)
        for line in lines[index : quote_header.end]:
            self.quoted.add(line.strip().removeprefix(quote_header.new_text_before))
        self._under_header_block = quote_header.header_block
        if marked_quote_follows(lines, quote_header.end) or self._region in _NEVER_TYPED_IN:
            return
        if quote_header.forwarded or self.is_forward:
            self._region = _Region.FORWARD
        elif self._region is _Region.UNMARKED_QUOTE and self.unmarked:
            self._region = _Region.HISTORY
        elif quote_header.header_block or not marked_quote_follows_reply(lines, quote_header.end, self.markers):
            self._region = _Region.UNMARKED_QUOTE

    def _take_plain(self, line: str) -> None:
        if self._region is not _Region.NEW:
            self.quoted.add(line)
            if self._region not in _NEVER_TYPED_IN:
                self._add_without_signature(
                    line, self.signature if self._region is _Region.SIGNATURE else self.unmarked
                )
            return
        if line.strip():
            self.quoted.cut()
        if line == "-- ":
            self._region = _Region.SIGNATURE
        self._add_without_signature(line, self.new)

    def _add_without_signature(self, line: str, gathered: Lines) -> None:
        # Two dashes without the space may be a rule that the player typed above the orders, so only they are cut.
        if not line.strip():
            gathered.add("")
        elif line.strip() != "--" and (kept := without_phone_signature(line, self.markers)):
            gathered.add(kept)
        else:
            gathered.cut()


def _may_have_lost_mark(lines: list[str], index: int) -> bool:
    """Some webmail wraps a long quoted line and leaves its tail without a `>`."""
    if not 0 < index < len(lines) - 1 or not lines[index].strip():
        return False
    above, first_word = lines[index - 1].rstrip(), lines[index].split(maxsplit=1)[0]
    was_full = len(above) + len(first_word) >= _WRAPPED_WIDTH and not above.endswith((".", "?", "!", ":"))
    return bool(was_full and QUOTE_MARKS.match(above) and QUOTE_MARKS.match(lines[index + 1]))
