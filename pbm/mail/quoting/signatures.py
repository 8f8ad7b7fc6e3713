"""The advertisements that phones and apps add to a mail."""

import re

from pbm.mail.quoting.markers import QuoteMarkers

_LONGEST_LINE = 400
_FILLER = re.compile(r"(?: [\w'’-]+){0,2} ")
# What trails a device's name: its model, a link, a full stop.
_TRAILER = re.compile(r"(?: [A-Za-z]{0,4}\d\w{0,3}\b| (?i:pro|plus|ultra|max|mini|lite)\b| ?<?https?://\S+|[ .,!)]+$)*")
_UNKNOWN_DEVICE = re.compile(r" [^\s:]+")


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
