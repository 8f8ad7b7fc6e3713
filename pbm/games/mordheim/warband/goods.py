"""Reads lists of goods: "2 swords for Hans", "sword, helmet", "3 shards, 20 gc"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.engine.text import folded_words
from pbm.games.mordheim.tables.figures import Figures
from pbm.games.mordheim.tables.names import WORDS, Label, counted, joined, listed, pattern, word_in
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.roster import Gear
from pbm.games.mordheim.warband.warband import Warband

SHARDS, GOLD = "shards", "gold"
MOST_PIECES = 40
_LONGEST_ITEM = 60
_PRICE = re.compile(rf"[\s(]*(?:(?:{pattern('for')}|\b(?i:at|za)\b)\s*)?(?<!\w)([0-9]{{1,5}})\s*{pattern(GOLD)}\)?")
_TO = rf"\s*(?::|->|→)\s*|\s{pattern('for')}\s"
_MARKER = re.compile(rf"(?P<to>{_TO})|\s{pattern('from')}\s")
# In a name that is in no table, "a" or "di" is more likely part of the name.
_PLAIN_MARKER = re.compile(r"\s*:\s*|\s(?i:for|per|dla|from|to)\s")


@dataclass(frozen=True)
class Lot:
    """`item` is an id, SHARDS, GOLD, or text that is not `known`. `source` and `target` are names as typed."""

    item: str
    known: bool
    count: int | None = None
    price: int | None = None
    source: str = ""
    target: str = ""

    def worded(self, book: Rulebook) -> Label:
        what = WORDS[self.item].label if self.item in (SHARDS, GOLD) else book.item(self.item).label
        what = {language: text.lower() if self.known else text for language, text in what.items()}
        parts: list[Label | str] = ["" if self.count is None else str(self.count), what]
        parts += [] if self.price is None else [str(self.price), WORDS[GOLD].label]
        for word, name in (("from", self.source), ("for", self.target)):
            parts += [{language: text.upper() for language, text in WORDS[word].label.items()}, name] if name else []
        return joined(parts)


class Haul(Figures):
    gear: tuple[Gear, ...] = ()
    gold: int | None = None
    shards: int | None = None


def read_lots(book: Rulebook, text: str) -> list[Lot]:
    """In "sword, helmet for Hans" both are for Hans."""
    parts: list[str] = []
    for part in listed(text):
        # "Rune sword, 30 gc" gives a price.
        if parts and _PRICE.match(part):
            parts[-1] += f" {part}"
        else:
            parts.append(part)
    lots = [lot for part in parts for lot in _addressed(book, part)]
    for at in reversed(range(len(lots) - 1)):
        if not (lots[at].source or lots[at].target) and lots[at].item != SHARDS:
            lots[at] = replace(lots[at], source=lots[at + 1].source, target=lots[at + 1].target)
    return lots


def read_goods(book: Rulebook, text: str) -> list[Lot]:
    """A plain list, with nobody named."""
    return [] if word_in(text, ["none"]) else [lot for part in listed(text) for lot in _goods(book, part)]


def recognise_goods(book: Rulebook, band: Warband | None, given: Order) -> Order | None:
    text = given.values[-1]
    return given if any(lot.known for lot in read_goods(book, text)) or word_in(text, ["none"]) else None


def read_haul(book: Rulebook, text: str) -> Haul:
    lots = read_goods(book, text)
    sums = {key: [1 if lot.count is None else lot.count for lot in lots if lot.item == key] for key in (GOLD, SHARDS)}
    gear = [
        Gear(item=lot.item, paid=None if lot.known else lot.price)
        for lot in lots
        if lot.item not in sums
        for _ in range(lot.count or 1)
    ]
    return Haul(gear=tuple(gear), **{key: sum(counts) for key, counts in sums.items() if counts})


# A line of shopping is read when it arrives, when it is rehearsed and when it is carried out.
@lru_cache(maxsize=1024)
def _addressed(book: Rulebook, text: str) -> Sequence[Lot]:
    priced = _PRICE.search(text)
    if priced:
        text = f"{text[: priced.start()]} {text[priced.end() :]}".strip()
    cuts = [len(text), *sorted((found.start() for found in _MARKER.finditer(text)), reverse=True)]
    plain = _PLAIN_MARKER.search(text)
    known = (cut for cut in cuts if all(lot.known for lot in _goods(book, text[:cut])))
    cut = next(known, plain.start() if plain else len(text))
    source = target = ""
    if marker := _MARKER.match(text, cut):
        rest = text[marker.end() :]
        source, target = ("", rest) if marker["to"] else [*re.split(_TO, rest, maxsplit=1), ""][:2]
    price = int(priced[1]) if priced else None
    return [replace(lot, price=price, source=source.strip(), target=target.strip()) for lot in _goods(book, text[:cut])]


def _goods(book: Rulebook, text: str) -> list[Lot]:
    whole = _lot(book, text)
    parts = [_lot(book, part) for part in re.split(rf"\s(?:{pattern('and')}|&)\s", text)] if not whole.known else []
    return parts if parts and all(part.known for part in parts) else [whole]


@lru_cache(maxsize=1024)
def _lot(book: Rulebook, text: str) -> Lot:
    text = re.sub(rf"^\s*{pattern('all')}\s", "", text).strip(" .")
    if treasure := re.fullmatch(r"([0-9]{1,5})?\s*(\D+?)[\s:]*([0-9]{1,5})?", text):
        key, number = word_in(treasure[2], (SHARDS, GOLD)), treasure[1] or treasure[3]
        if key:
            return Lot(key, True, int(number) if number else None)
    priced = _PRICE.search(text)
    if priced:
        text = f"{text[: priced.start()]} {text[priced.end() :]}".strip()
    count, name = (None, text) if book.item_index.exactly(text) else counted(text)
    if key := word_in(name, (SHARDS, GOLD)):
        return Lot(key, True, count)
    if count is not None and not 0 < count <= MOST_PIECES:
        raise Refusal(note("count_out_of_range", most=MOST_PIECES), kind="unreadable")
    found = book.item_index.find(name)
    if len(found) > 1:
        raise Refusal(note("which_of", typed=name, choices=[item.label for item in found]), kind="ambiguous")
    price = int(priced[1]) if priced else None
    if found:
        return Lot(found[0].id, True, count, price)
    return Lot(name.replace("|", " ")[:_LONGEST_ITEM] if folded_words(name) else "?", False, count, price)
