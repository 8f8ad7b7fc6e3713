"""HTML to the text that a reader would see, with quotations marked by `>`.

html.parser takes quadratic time on unclosed tags in the Python versions we support, hence the small scanner.
"""

import html
import re

from pbm.mail.limits import MAX_HTML_TAGS, MAX_TEXT_CHARACTERS, OverLimit

# A tag's name holds no "@", so an address that a client forgot to escape stays text.
_MARKUP = re.compile(
    r"<!--|<[!?][^<>]*+>|<(/?)([a-zA-Z][\w:-]*+)((?:[\s/](?:=\s*+\"[^\"]*+\"|=\s*+'[^']*+'|[^<>])*+)?)>"
)
_LONGEST_TAG_WITH_INNER_BRACKET = 2000
_PLAIN_MARKUP = re.compile(r"<!--|<[!?][^<>]*+>|<(/?)([a-zA-Z][\w:-]*+)((?:[\s/][^<>]*+)?)>")
_UNSEEN = {name: re.compile(rf"</{name}\s*>|<body", re.IGNORECASE) for name in ("script", "style", "title", "xml")}
_BLOCK = re.compile(
    r"p|div|li|[uod]l|d[dt]|tr|table|h[1-6r]|pre|blockquote|section|article|header|footer|center|address"
)
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre", re.IGNORECASE)
_NO_BORDER = re.compile(r"border\s*:\s*none", re.IGNORECASE)
_QUOTE_SIGN = re.compile(r"cite|quote|border-left", re.IGNORECASE)
_CELLS = {"td", "th"}
_PARAGRAPHS = {"p", "div"}
_VOID = {"br", "hr", "img", "meta", "link", "input", "col", "wbr"}
_SPACE = re.compile(r"[ \t\r\n\f]+")
# int() refuses very long numbers, and html.unescape would pass that on.
_ENDLESS_REFERENCE = re.compile(r"&#[xX]?[0-9a-fA-F]{12,}")
_DEEPEST_MARK = 3


def html_to_text(source: str) -> str:
    """Raises OverLimit."""
    page = _Page()
    position = 0
    for _ in range(MAX_HTML_TAGS):
        found = _PLAIN_MARKUP.search(source, position)
        if found is None:
            page.write(source[position:])
            return page.finish()
        page.write(source[position : found.start()])
        # An attribute's value may hold a ">". Looking for that only nearby keeps the scan linear.
        if found[3] and found[3].count('"') % 2:
            found = _MARKUP.match(source, found.start(), found.end() + _LONGEST_TAG_WITH_INNER_BRACKET) or found
        position = found.end()
        name = (found[2] or "").lower()
        if found[0] == "<!--":
            end = source.find("-->", position - 2)
            position = len(source) if end < 0 else end + 3
        elif found[1]:
            page.close(name)
        elif name in _UNSEEN and not found[3].endswith("/"):
            closing = _UNSEEN[name].search(source, position)
            position = closing.start() if closing else len(source)
        elif name:
            page.open(name, found[3])
    raise OverLimit("too-much-text")


class _Page:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._pieces: list[str] = []
        self._length = 0
        # Word wraps each table cell in a paragraph, which must not break the row into lines.
        self._at_cell_start = False
        self._paragraph_ended = False
        self._depth_of: dict[str, int] = {}
        # For each effect, the elements that began it, as (name, depth).
        self._quotes: list[tuple[str, int]] = []
        self._preformatted: list[tuple[str, int]] = []
        self._hidden: list[tuple[str, int]] = []

    def open(self, name: str, attributes: str) -> None:
        if name == "br":
            self._end_paragraph()
            self._end_line(even_if_empty=True)
        elif name in _CELLS:
            self._at_cell_start, self._paragraph_ended = True, False
            self._pieces.append(" ")
        elif _BLOCK.fullmatch(name) and not (self._at_cell_start and name in _PARAGRAPHS):
            self._end_line()
        if name in _VOID:
            return
        self._depth_of[name] = self._depth_of.get(name, 0) + 1
        element = (name, self._depth_of[name])
        # The "indent" button of webmail makes a borderless blockquote, which holds new text.
        if name == "blockquote" and (_QUOTE_SIGN.search(attributes) or not _NO_BORDER.search(attributes)):
            self._quotes.append(element)
        if name == "pre" or _KEEPS_LINES.search(attributes):
            self._preformatted.append(element)
        if name in ("div", "span") and _HIDDEN.search(attributes):
            self._hidden.append(element)

    def close(self, name: str) -> None:
        if name in _PARAGRAPHS:
            self._paragraph_ended = True
        elif _BLOCK.fullmatch(name):
            self._end_line()
        depth = self._depth_of.get(name, 0)
        self._depth_of[name] = max(depth - 1, 0)
        for effect in (self._quotes, self._preformatted, self._hidden):
            if effect and effect[-1] == (name, depth):
                effect.pop()

    def write(self, source: str) -> None:
        if not source or self._hidden:
            return
        self._length += len(source)
        if self._length > 4 * MAX_TEXT_CHARACTERS:
            raise OverLimit("too-much-text")
        text = html.unescape(_ENDLESS_REFERENCE.sub("", source))
        if text.strip():
            self._end_paragraph()
            self._at_cell_start = False
        first, *others = text.replace("\r\n", "\n").split("\n") if self._preformatted else [text]
        self._pieces.append(first)
        for line in others:
            self._end_line(even_if_empty=True)
            self._pieces.append(line)

    def finish(self) -> str:
        self._end_line()
        return "\n".join(self._lines)

    def _end_paragraph(self) -> None:
        if self._paragraph_ended:
            self._end_line()

    def _end_line(self, *, even_if_empty: bool = False) -> None:
        self._paragraph_ended = False
        written = _SPACE.sub(" ", "".join(self._pieces)).lstrip(" ")
        self._pieces.clear()
        if written or even_if_empty:
            marks = "> " * min(len(self._quotes), _DEEPEST_MARK)
            # The space after a signature's two dashes is what tells them from a typed rule.
            self._lines.append(marks + ("-- " if written in ("-- ", "--\xa0") else written.strip()))
