"""Normalise the line ends, spaces and accents of text from a mail."""

import re
import unicodedata

from pbm.engine.text import without_invisible

_LINE_BREAK = re.compile("[\r\x0b\x0c\x85\u2028\u2029]")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
# Unicode normalisation is quadratic in the length of a run of combining marks.
_NORMALISING_CHUNK = re.compile(r"[^\x00-\x7f]{1,64}|[\x00-\x7f][^\x00-\x7f]{1,64}")


def clean(text: str) -> str:
    """Use LF line ends, ordinary spaces and composed accents (NFC), and remove invisible characters."""
    text = without_invisible(_ODD_SPACE.sub(" ", _LINE_BREAK.sub("\n", text.replace("\r\n", "\n"))))
    if unicodedata.is_normalized("NFC", text):
        return text
    return _NORMALISING_CHUNK.sub(lambda chunk: unicodedata.normalize("NFC", chunk[0]), text)


def one_line(text: str) -> str:
    return " ".join(clean(text).split())
