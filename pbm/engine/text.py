"""Text reduced to words, so that case, accents and punctuation do not matter."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

FoldedWords = tuple[str, ...]

_WORD = re.compile(r"\d+|(?:[^\W\d_]|[\u0300-\u036f])+")
_ASCII_WORD = re.compile(r"[0-9]+|[a-z]+")
_SHORTEST_MENDABLE = 5
_LONGEST_REMEMBERED = 400


class Token(NamedTuple):
    text: str
    start: int
    end: int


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
    return tuple(_ASCII_WORD.findall(text.lower()) if text.isascii() else map(fold, _WORD.findall(text)))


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
