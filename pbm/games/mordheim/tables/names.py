"""Names in several languages, and how typed text finds them."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache
from typing import Generic, TypeVar

from pbm.engine.orders import Order
from pbm.engine.text import FoldedWords, folded_words, is_typo_of
from pbm.games.mordheim.tables.figures import DATA, FrozenModel, read_toml

Label = dict[str, str]
_LANGUAGES = ("en", "it", "pl")
STATS = ("M", "WS", "BS", "S", "T", "W", "I", "A", "Ld")


class Named(FrozenModel):
    """Each name lists its spellings with | between them; the first is the one printed."""

    id: str = ""
    name: str
    italian: str = ""
    polish: str = ""

    @property
    def label(self) -> Label:
        english = self.name.partition("|")[0]
        return {
            "en": english,
            "it": self.italian.partition("|")[0] or english,
            "pl": self.polish.partition("|")[0] or english,
        }

    @property
    def spellings(self) -> list[str]:
        return [text for names in (self.name, self.italian, self.polish) for text in names.split("|") if text]


Entry = TypeVar("Entry", bound=Named, covariant=True)


def _named(table: str) -> dict[str, Named]:
    rows = read_toml(DATA / f"{table}.toml")[table].items()
    return {
        key: Named(id=key, name=english, italian=italian, polish=polish) for key, (english, italian, polish) in rows
    }


WORDS = _named("words")
_SMALL = {word for text in WORDS["small"].spellings for word in folded_words(text)}


@lru_cache(maxsize=4096)
def stems(text: str) -> FoldedWords:
    """The telling words, without the endings that make a plural in English, Italian or Polish."""
    words = [word for word in folded_words(text) if word not in _SMALL] or folded_words(text)
    singular = (re.sub(r"men$", "man", re.sub(r"(?<=\w\w)ves$", "f", word)) for word in words)
    # Polish counts in the genitive: "3 Czarnych Orków".
    uncounted = (re.sub(r"(?<=\w\w\w)(?:[iy]ch|ow(?:ie|s)?)$", "", word) for word in singular)
    return tuple(re.sub(r"(?<=\w\w)h?[aeiouy]*s?$", "", word) for word in uncounted)


class Index(Generic[Entry]):
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._exact: dict[FoldedWords, dict[str, Entry]] = {}
        self._stemmed: dict[FoldedWords, dict[str, Entry]] = {}
        for entry in entries:
            for text in entry.spellings:
                self._exact.setdefault(folded_words(text), {})[entry.id] = entry
                self._stemmed.setdefault(stems(text), {})[entry.id] = entry

    @cached_property
    def _near_length(self) -> dict[int, list[tuple[FoldedWords, str]]]:
        """By the length of a text, the names that it could be a slip for."""
        found: dict[int, list[tuple[FoldedWords, str]]] = {}
        for name in self._exact:
            whole = " ".join(name)
            for length in range(len(whole) - 1, len(whole) + 2):
                found.setdefault(length, []).append((name, whole))
        return found

    def exactly(self, text: str) -> list[Entry]:
        return list((self._exact.get(folded_words(text)) or self._stemmed.get(stems(text), {})).values())

    def find(self, text: str, partly: bool = False) -> list[Entry]:
        """What the text could mean: as written, as a slip, or `partly` as some words of a name."""
        if not folded_words(text):
            return []
        if found := self.exactly(text):
            return found
        typed, telling = " ".join(folded_words(text)), set(stems(text))
        numbers = re.findall(r"\d+", typed)
        # "Guard 1" is no slip for "Guard 2".
        slips = (name for name, whole in self._near_length.get(len(typed), ()) if is_typo_of(typed, whole))
        matches = [self._exact[name] for name in slips if [word for word in name if word.isdigit()] == numbers]
        if partly and not matches and not typed.isdigit():
            matches = [rows for name, rows in self._stemmed.items() if telling <= set(name)]
        return list({key: entry for rows in matches for key, entry in rows.items()}.values())

    def nearest(self, text: str) -> list[Entry]:
        by_text = {" ".join(name): rows for name, rows in self._exact.items()}
        close = get_close_matches(" ".join(folded_words(text)), by_text, n=3, cutoff=0.72)
        found = [*self.find(text, partly=True), *(entry for name in close for entry in by_text[name].values())]
        return list({entry.id: entry for entry in found}.values())[:3]


_WORD_INDEX = {key: Index([word]) for key, word in WORDS.items()}


def word_in(text: str, keys: Iterable[str]) -> str:
    """Which of these words the text is, if any."""
    return next((key for key in keys if _WORD_INDEX[key].exactly(text)), "")


@cache
def pattern(*keys: str) -> str:
    """A regular expression for any spelling of these words, standing alone."""
    spellings = sorted({text for key in keys for text in WORDS[key].spellings}, key=lambda text: (-len(text), text))
    return rf"(?<![^\W\d_])(?i:{'|'.join(map(re.escape, spellings))})(?![^\W\d_])"


def listed(text: str) -> list[str]:
    """The parts of a list. A comma inside brackets separates nothing."""
    parts = re.split(r"[,;](?![^()]*\))| \+ ", " ".join(text.split()))
    return [part.strip(" .") for part in parts if folded_words(part)]


def counted(text: str) -> tuple[int | None, str]:
    """Splits "2 swords", "2x sword", "sword x2" or "two swords" into the number and the rest."""
    text = text.strip()
    if found := re.fullmatch(r"([0-9]{1,4})(?:\s*[x×]\s+|\s*×\s*|\s+)(.+)", text, re.IGNORECASE):
        return int(found[1]), found[2]
    if found := re.fullmatch(r"(.+?)(?:\s+[x×]\s*([0-9]{1,4})|\s*\(\s*[x×]?([0-9]{1,4})\s*\))", text, re.IGNORECASE):
        return int(found[2] or found[3]), found[1]
    first, _, rest = text.partition(" ")
    if rest and (number := next((n for n in "2345" if first.lower() in WORDS[n].spellings), "")):
        return int(number), rest
    return None, text


def plain(text: str) -> Label:
    return dict.fromkeys(_LANGUAGES, text)


def joined(parts: Sequence[Label | str], joint: str = " ") -> Label:
    labels = [plain(part) if isinstance(part, str) else part for part in parts if part]
    return {language: joint.join(label[language] for label in labels) for language in _LANGUAGES}


def times(count: int, label: Label) -> Label:
    return label if count == 1 else joined([f"{count} ×", label])


def worded_order(word: str, text: Label) -> Order:
    return Order(word=word, values=(text["en"],), worded=tuple(text.items()))
