"""What phones, apps and employers add to a mail."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import groupby

from pbm.engine.text import folded_words
from pbm.mail.quoting.markers import QuoteMarkers

_LONGEST_LINE = 400
_FILLER = re.compile(r"(?: [\w'’-]+){0,2} ")
# What trails a device's name: its model, a link, a full stop.
_TRAILER = re.compile(r"(?: [A-Za-z]{0,4}\d\w{0,3}\b| (?i:pro|plus|ultra|max|mini|lite)\b| ?<?https?://\S+|[ .,!)]+$)*")
_UNKNOWN_DEVICE = re.compile(r" [^\s:]+")
_LINK = re.compile(r"<?https?://\S+")
# A phone or tax number, an address, a site, or a company's legal form.
_CONTACT = re.compile(
    r"\d{7}|\d{3}[ /-]\d{3}[ -]?\d{2}|\+\d\d ?\d|\b0\d{1,3}[ ./]\d{4}|\w@\w|www\.|https?://"
    r"|(?i:\b(?:s\.?r\.?l|s\.p\.a|s\.?n\.?c|ltd|gmbh|sp\. z o\.o)\b)"
)
_POSTSCRIPT = re.compile(r"\s*p\.? ?s\b", re.IGNORECASE)
_MOST_CARD_LINES = 12
_MOST_CARD_WORDS = 14
_MOST_NAME_WORDS = 5
_SHORTEST_DISCLAIMER = 100


def without_phone_signature(line: str, markers: QuoteMarkers) -> str:
    """The line less its "Sent from my ..." phrase. Whatever else was typed on the line is kept."""
    phrase = markers.sent_from.search(line) if len(line) <= _LONGEST_LINE else None
    if phrase is None:
        return line
    before = line[: phrase.start()].strip(" \t-(")
    if before and not phrase[0][0].isupper():
        return line
    end = phrase.end()
    for device in markers.device.finditer(line, end):
        if not _FILLER.fullmatch(line, end, device.start()):
            break
        end = device.end()
    if end == phrase.end():
        return "" if not before and _UNKNOWN_DEVICE.fullmatch(line.rstrip(), phrase.end()) else line
    trailer = _TRAILER.match(line, end)
    after = line[trailer.end() if trailer else end :].lstrip(" \t.,:;-")
    return f"{before} {after}".strip()


def is_reaction(text: str, markers: QuoteMarkers) -> bool:
    """Whether a mail's new text is only an emoji, or its name in brackets, and "Ada reacted to your message"."""
    if len(text) > _LONGEST_LINE or not markers.reacted.search(text):
        return False
    worded = [line for line in _LINK.sub("", text).splitlines() if folded_words(line.rpartition("]")[2])]
    return len(worded) == 1 and (not text[0].isalnum() or text.endswith(":"))


def work_signature(lines: Sequence[str], names: Set[str], markers: QuoteMarkers) -> set[int]:
    """The indexes of the lines of a business card and a legal footer. `names` are the words of the writer's names."""
    return {*_business_card(lines, names), *_disclaimers(lines, markers)}


def _business_card(lines: Sequence[str], names: Set[str]) -> Iterator[int]:
    """From the writer's name to the last contact detail below it, if that makes three lines."""
    written = [at for at, line in enumerate(lines) if line.strip()]
    for place, first in enumerate(written[1:], 1):
        if names.isdisjoint(folded_words(lines[first])) or not _is_a_name(lines[first]):
            continue
        card, end = written[place : place + _MOST_CARD_LINES], 0
        for count, at in enumerate(card, 1):
            line = lines[at]
            if _POSTSCRIPT.match(line) or len(line.split()) > _MOST_CARD_WORDS or len(line) > _LONGEST_LINE:
                break
            if _CONTACT.search(line):
                end = count
            elif line.lstrip()[0].islower():
                break
        if end >= 3:
            yield from card[:end]


def _is_a_name(line: str) -> bool:
    words = line.replace("*", " ").split()
    return len(words) <= _MOST_NAME_WORDS and all(word[0].isupper() for word in words) and ":" not in line


def _disclaimers(lines: Sequence[str], markers: QuoteMarkers) -> Iterator[int]:
    """From the first sentence with a phrase of theirs to the paragraph's end, with a heading above."""
    heading: list[int] = []
    for is_written, run in groupby(range(len(lines)), key=lambda at: bool(lines[at].strip())):
        if not is_written:
            continue
        paragraph = list(run)
        text = " ".join(lines[at].strip() for at in paragraph).lower()
        signs = set(markers.disclaimer.findall(text)) if heading or len(text) >= _SHORTEST_DISCLAIMER else set()
        # What opens a mail is the writer's own.
        if paragraph[0] and len(signs) + len(heading) >= 2:
            first = next((at for at in paragraph if markers.disclaimer.search(lines[at].lower())), paragraph[0])
            while first > paragraph[0] and lines[first].lstrip()[0].islower():
                first -= 1
            yield from (*heading, *range(first, paragraph[-1] + 1))
        is_heading = len(paragraph) == 1 and lines[paragraph[0]].isupper() and markers.disclaimer.search(text)
        heading = paragraph if is_heading else []
