"""Normalise the line ends, spaces and accents of text from a mail."""

import re
import unicodedata

_LINE_BREAK = re.compile("[\r\x0b\x0c\x85\u2028\u2029]")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff\ufffc]"
)
# Unicode normalisation is quadratic in the length of a run of combining marks.
_NORMALISING_CHUNK = re.compile(r"[^\x00-\x7f]{1,64}|[\x00-\x7f][^\x00-\x7f]{1,64}")


def clean(text: str) -> str:
    """Use LF line ends, ordinary spaces and composed accents (NFC), and remove invisible characters."""
    text = _INVISIBLE.sub("", _ODD_SPACE.sub(" ", _LINE_BREAK.sub("\n", text.replace("\r\n", "\n"))))
    if unicodedata.is_normalized("NFC", text):
        return text
    return _NORMALISING_CHUNK.sub(lambda chunk: unicodedata.normalize("NFC", chunk[0]), text)


def one_line(text: str) -> str:
    return " ".join(clean(text).split())
