"""The lines with which a client introduces a quoted message, recognised by their shape.

A mistake here can cost a player's order, so each shape needs several signs at once.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pbm.mail.quoting.markers import QuoteMarkers

QUOTE_MARKS = re.compile(r"[ \t]*+(?:(?:>|&gt;)[ \t]*+)++")

_LONGEST_LINE = 400
_DATE = re.compile(
    r"(?<!\d)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)"
    r"|\d\d?\.?[ /-](?:de )?[^\W\d]{3,12}\.?,?[ /-](?:de )?(?:19|20)\d\d)(?!\d)"
    r"|(?<!\w)[^\W\d]{3,12}\.? \d\d?(?:st|nd|rd|th)?,? (?:19|20)\d\d(?!\d)"
)
_TIME = re.compile(r"(?<![\d.:])\d\d?[:.]\d\d(?!\d|\.\d)")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_SUBJECT_TAG = re.compile(r" \d+\.\d+ #\w+(?: /\d+)?\]")
_ADDRESS = re.compile(r"\w@[\w-]")
_WEEKDAY = re.compile(r" (?:[^\W\d]{2,12}\.?,? )?")
_LABEL = re.compile(r"\*{0,2}([^\W\d][\w -]{0,20}?) ?\*{0,2}[:：]")
_INLINE_LABEL = re.compile(r"[A-Z][a-zł]{0,10} ?:")
_BLOCK_SPAN = 16
_LOOK_AHEAD = 40


@dataclass(frozen=True)
class QuoteHeader:
    end: int
    """The index of the first line after it."""
    forwarded: bool = False
    header_block: bool = False
    new_text_before: str = ""
    """The sender's own words, where the client put the quote header on the same line."""


def quote_header_at(lines: Sequence[str], index: int, markers: QuoteMarkers) -> QuoteHeader | None:
    line = lines[index].strip()
    if banner := markers.banner.fullmatch(line):
        end = _header_block_end(lines, _next_non_blank(lines, index + 1), markers)
        if end or banner["forwarded"] or not line[0].isalpha():
            return QuoteHeader(end or index + 1, forwarded=bool(banner["forwarded"]), header_block=bool(end))
    if end := _header_block_end(lines, index, markers):
        return QuoteHeader(end, header_block=True)
    return _attribution(lines, index, markers)


def marked_quote_follows(lines: Sequence[str], index: int) -> bool:
    index = _next_non_blank(lines, index)
    return index < len(lines) and QUOTE_MARKS.match(lines[index]) is not None


def marked_quote_follows_reply(lines: Sequence[str], index: int, markers: QuoteMarkers) -> bool:
    """Whether the lines here were typed between an attribution and its `>` quote, rather than being the quote."""
    written = [line for line in lines[index : index + _LOOK_AHEAD] if line.strip()]
    marks = [QUOTE_MARKS.match(line) for line in written]
    if 2 * sum(map(bool, marks)) <= len(written):
        return False
    # If anything else introduces the marked lines, they are a quote within an unmarked one.
    bare = [line[mark.end() :] if mark else line for line, mark in zip(written, marks, strict=True)]
    first_marked = next(number for number, mark in enumerate(marks) if mark)
    return not any(
        bare[number].strip() and quote_header_at(bare, number, markers) for number in range(first_marked + 1)
    )


def split_joined_line(line: str, markers: QuoteMarkers) -> list[str]:
    """Split a line in which a client joined a quote header to the text around it."""
    if QUOTE_MARKS.match(line):
        return [line]
    if "---" in line and (banner := markers.ruled_banner.search(line)):
        pieces = [line[: banner.start()], banner[0], line[banner.end() :]]
    elif "@" in line and (verb := markers.wrote_after_address.search(line)) and _DATE.search(line, 0, verb.start()):
        pieces = [line[: verb.end()], line[verb.end() :]]
    else:
        return [line]
    return [piece for piece in pieces if piece.strip()]


def _next_non_blank(lines: Sequence[str], index: int) -> int:
    while index < len(lines) and not lines[index].strip():
        index += 1
    return index


def _attribution(lines: Sequence[str], index: int, markers: QuoteMarkers) -> QuoteHeader | None:
    """`On DATE, NAME <ADDRESS> wrote:` and similar lines, wrapped over up to three lines."""
    text = lines[index].strip().strip("- ")
    if len(text) > _LONGEST_LINE:
        return None
    if _is_attribution(text, lines, index + 1, markers):
        return QuoteHeader(index + 1, new_text_before=_words_before_opener(text, markers))
    if not _opens_attribution(text, markers):
        return None
    for last in range(index + 1, min(index + 3, len(lines))):
        line = lines[last].strip()
        closes_bracket = text.count("<") > text.count(">")
        if not 0 < len(line) <= _LONGEST_LINE or (line.startswith(">") and not closes_bracket):
            break
        if _DATE.search(line) and (_DATE.search(text) or markers.opener.match(line)):
            break
        text += " " + line
        if _is_attribution(text, lines, last + 1, markers):
            return QuoteHeader(last + 1, new_text_before=_words_before_opener(lines[index].strip(), markers))
        if "@" not in line and "<" not in line:
            break
    return None


def _opens_attribution(line: str, markers: QuoteMarkers) -> bool:
    if markers.opener.match(line):
        return bool(_DATE.search(line) or _ADDRESS.search(line))
    # A name follows the time; a line that ends with one is more likely a GM setting a deadline.
    time = _TIME.search(line)
    return bool(time and time.end() < len(line) - 1 and _DATE.search(line))


def _is_attribution(text: str, lines: Sequence[str], after: int, markers: QuoteMarkers) -> bool:
    if not text.endswith(":"):
        verb = markers.wrote.search(text, max(len(text) - 20, 0))
        return bool(verb and verb.end() == len(text) and _DATE.search(text) and _ADDRESS.search(text))
    has_verb, has_address = bool(markers.wrote.search(text)), bool(_ADDRESS.search(text))
    has_date, has_time = bool(_DATE.search(text)), bool(_TIME.search(text))
    signs = has_verb + has_address + has_date + has_time
    if signs >= 3 or (has_verb and (has_address or (has_date and markers.opener.match(text)))):
        return True
    return (signs == 2 or (has_verb and len(text.split()) <= 5)) and marked_quote_follows(lines, after)


def _words_before_opener(line: str, markers: QuoteMarkers) -> str:
    date = _DATE.search(line)
    if date is None or markers.opener.match(line):
        return ""
    for opener in markers.opener.finditer(line, 0, date.start()):
        if _WEEKDAY.fullmatch(line, opener.end(), date.start()):
            return line[: opener.start()].rstrip()
    return ""


def _header_block_end(lines: Sequence[str], index: int, markers: QuoteMarkers) -> int | None:
    """The end of the `From: / Sent: / To: / Subject:` lines that begin here, in any order."""
    first = _LABEL.match(lines[index].lstrip()) if index < len(lines) else None
    if first is None:
        return None
    field = markers.field_of_label.get(first[1].casefold())
    if field == "from" and _is_one_line_block(lines[index], markers):
        return index + 1
    if field in ("from", "subject", "date") and (end := _known_block_end(lines, index, markers)):
        return end
    return _foreign_block_end(lines, index)


def _is_one_line_block(line: str, markers: QuoteMarkers) -> bool:
    labels = _INLINE_LABEL.findall(line, 0, 2000)
    fields = {markers.field_of_label.get(label.rstrip(" :").casefold()) for label in labels}
    return {"from", "date", "subject"} <= fields and _ADDRESS.search(line) is not None


def _known_block_end(lines: Sequence[str], index: int, markers: QuoteMarkers) -> int | None:
    values: dict[str, str] = {}
    end = index
    for number, line in enumerate(lines[index : index + _BLOCK_SPAN], index):
        label = _LABEL.match(line.lstrip())
        field = markers.field_of_label.get(label[1].casefold()) if label else None
        if field and (field not in values or field == "copy"):
            values[field] = line[:_LONGEST_LINE]
            end = number + 1
        elif field or number > end + 1:
            break
        elif not line.strip():
            if {"from", "date", "subject"} <= values.keys():
                break
        elif label and "from" in values and "subject" not in values:
            continue  # An unknown label belongs to the block only if a known one follows it.
        elif "@" not in line and not (number == end and len(lines[number - 1]) > 50):
            # Only a long value or a list of addresses wraps; anything else is not the client's writing.
            break
    has_address = any(_ADDRESS.search(value) for value in values.values())
    has_date = any(pattern.search(values.get("date", "")) for pattern in (_DATE, _TIME))
    signs = has_address + has_date + ("subject" in values)
    return end if "from" in values and signs >= 2 else None


def _foreign_block_end(lines: Sequence[str], index: int) -> int | None:
    """In a language we have no words for: labelled lines, led by an address or by the one timestamp among them."""
    if not (_ADDRESS.search(lines[index]) or _is_timestamp(lines[index])):
        return None
    # Made from HTML, a block may have an empty line after each of its own.
    step = 2 if index + 1 < len(lines) and not lines[index + 1].strip() else 1
    block: list[str] = []
    for line in lines[index : index + 6 * step : step]:
        label = _LABEL.match(line.lstrip())
        # A long label in capitals is an order word.
        if not label or (label[1].isupper() and len(label[1]) > 3):
            break
        block.append(line[:_LONGEST_LINE])
        if _SUBJECT_TAG.search(block[-1]):
            break
    # A timestamp right above a block that has its own is the writer's.
    if len(block) < 3 or _is_timestamp(block[0]) == any(map(_is_timestamp, block[1:])):
        return None
    addresses = sum(bool(_ADDRESS.search(line)) for line in block)
    # A GM may well give a deadline and then an address, so a block that opens with its time needs one more sign.
    enough = 2 if _is_timestamp(block[0]) else 1
    is_block = _SUBJECT_TAG.search(block[-1]) or (len(block) >= 4 and addresses >= enough)
    return index + (len(block) - 1) * step + 1 if is_block else None


def _is_timestamp(line: str) -> bool:
    line = line[:_LONGEST_LINE]
    return bool(_TIME.search(line) and (_DATE.search(line) or _YEAR.search(line)) and not _SUBJECT_TAG.search(line))
