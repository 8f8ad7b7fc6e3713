"""Text reduced to words, so that case, accents and punctuation do not matter."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

FoldedWords = tuple[str, ...]

_WORD = re.compile(r"\d+|(?:[^\W\d_]+|[\u0300-\u036f])+")
_ASCII_WORD = re.compile(r"[0-9]+|[a-z]+")
# Control characters, and marks that hide in a word or turn the direction of writing. The joiners in emoji stay.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    "\ud800-\udfff\ufeff\ufff9-\ufffc]"
)
_SHORTEST_MENDABLE = 5
_LONGEST_REMEMBERED = 400


class Token(NamedTuple):
    text: str
    start: int
    end: int


def without_invisible(text: str) -> str:
    """For all that people write, whether it comes by mail, in a file or from the keyboard."""
    return _INVISIBLE.sub("", text)


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text.casefold().replace("ł", "l"))
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


def tokens(text: str) -> list[Token]:
    return [Token(fold(found.group()), found.start(), found.end()) for found in _WORD.finditer(text)]


def folded_words(text: str) -> FoldedWords:
    return _cached_folded_words(text) if len(text) <= _LONGEST_REMEMBERED else _folded_words(text)


def _folded_words(text: str) -> FoldedWords:
    if text.isascii():
        return tuple(_ASCII_WORD.findall(text.lower()))
    return tuple([word.lower() if word.isascii() else fold(word) for word in _WORD.findall(text)])


_cached_folded_words = lru_cache(maxsize=8192)(_folded_words)


def is_typo_of(typed: str, meant: str) -> bool:
    """Whether one letter added, dropped, changed or swapped explains `typed`. Short words are too easily confused."""
    if min(len(typed), len(meant)) < _SHORTEST_MENDABLE or abs(len(typed) - len(meant)) > 1:
        return False
    if typed[:2] != meant[:2] and typed[-2:] != meant[-2:]:
        return False
    at = next((n for n, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), min(len(typed), len(meant)))
    typed, meant = typed[at:], meant[at:]
    swapped = typed[:2] == meant[1::-1] and typed[2:] == meant[2:]
    return swapped or typed[1:] in (meant, meant[1:]) or typed == meant[1:]
