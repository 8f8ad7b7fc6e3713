"""Bytes to clean text, whatever charset the mail claims."""

import codecs
import re
import unicodedata

_WESTERN = "cp1252"
_POLISH = ("cp1250", "iso8859-2")
# Python offers these as codecs, but they are not charsets, and some take quadratic time.
_NOT_CHARSETS = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined", "charmap"}
# Text in these is also valid UTF-8, so their label has to be believed first.
_PASS_FOR_UTF8 = ("utf-16", "utf-32", "utf-7", "iso2022", "hz")

_POLISH_LETTER_IN_WORD = re.compile(r"(?<=[A-Za-z])[ąćęłńśźżĄĆĘŁŃŚŹŻ]|[ąćęłńśźżĄĆĘŁŃŚŹŻ](?=[A-Za-z])")
_LINE_BREAK = re.compile("[\r\x0b\x0c\x85\u2028\u2029]")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff\ufffc]"
)
# Unicode normalisation is quadratic in the length of a run of combining marks.
_NORMALISING_CHUNK = re.compile(r"[^\x00-\x7f]{1,64}|[\x00-\x7f][^\x00-\x7f]{1,64}")


def decode(data: bytes, declared: str = "", language: str = "en") -> str:
    """Try UTF-8, then the declared charset, then the usual one for the language."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    codec = _codec_named(declared)
    if codec.startswith(_PASS_FOR_UTF8) and (text := _strictly(data, codec)) is not None:
        return text
    lenient = data.decode("utf-8", "replace")
    damaged = lenient.count("\ufffd") - data.count("\ufffd".encode())
    if damaged == 0 or damaged < len(lenient) - len(lenient.encode("ascii", "ignore")) - 2 * damaged:
        return lenient
    if codec not in ("", "utf-8", _WESTERN, *_POLISH) and (text := _strictly(data, codec)) is not None:
        return text
    candidates = [codec] if codec in (_WESTERN, *_POLISH) else []
    if language == "pl" or codec in _POLISH:
        # Clients mislabel the two Polish charsets, which differ in just the letters that orders need.
        readings = [data.decode(name, "replace") for name in (*candidates, *_POLISH)]
        return max(readings, key=lambda reading: len(_POLISH_LETTER_IN_WORD.findall(reading)))
    return data.decode(_WESTERN, "replace")


def clean(text: str) -> str:
    """Give text plain line ends and spaces and composed accents, and drop what cannot be seen."""
    text = text.replace("\r\n", "\n")
    # Most text has nothing else to mend, and this tells faster than the patterns do.
    if not text.replace("\n", "").isprintable() or "\ufffc" in text:
        text = _INVISIBLE.sub("", _ODD_SPACE.sub(" ", _LINE_BREAK.sub("\n", text)))
    if unicodedata.is_normalized("NFC", text):
        return text
    return _NORMALISING_CHUNK.sub(lambda chunk: unicodedata.normalize("NFC", chunk[0]), text)


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def _codec_named(label: str) -> str:
    try:
        name = codecs.lookup(label[:40].strip()).name
    except (LookupError, ValueError):
        return ""
    if name in _NOT_CHARSETS or name == "ascii":
        return ""
    return _WESTERN if name == "iso8859-1" else name


def _strictly(data: bytes, codec: str) -> str | None:
    try:
        return data.decode(codec)
    except (LookupError, ValueError, RuntimeError):
        return None
