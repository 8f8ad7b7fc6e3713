"""Reads lists of goods: "2 swords for Hans", "sword, helmet", "3 shards, 20 gc"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.engine.text import folded_words
from pbm.games.mordheim.tables.figures import FrozenModel
from pbm.games.mordheim.tables.names import WORDS, Label, counted, joined, listed, pattern, times, word_in
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.lengths import LONGEST_ITEM
from pbm.games.mordheim.warband.roster import Gear
from pbm.games.mordheim.warband.warband import Warband

SHARDS, GOLD = "shards", "gold"
MOST_PIECES = 40
_PRICE = re.compile(rf"[\s(]*(?:(?:{pattern('for')}|\b(?i:at|za)\b)\s*)?(?<!\w)([0-9]{{1,5}})\s*{pattern(GOLD)}\)?")
_TO = rf"\s*(?::|->|→)\s*|\s{pattern('for')}\s"
_MARKER = re.compile(rf"(?P<to>{_TO})|\s{pattern('from')}\s")
# In a name that is in no table, "a" or "di" is more likely part of the name.
_PLAIN_MARKER = re.compile(r"\s*:\s*|\s(?i:for|per|dla|from|to)\s")


@dataclass(frozen=True)
class ItemEntry:
    """`item` is an id, SHARDS, GOLD, or text that is not `known`. `source` and `target` are names as typed."""

    item: str
    known: bool
    count: int | None = None
    price: int | None = None
    source: str = ""
    target: str = ""

    def worded(self, rulebook: Rulebook) -> Label:
        what = WORDS[self.item].label if self.item in (SHARDS, GOLD) else rulebook.item(self.item).label
        what = {language: text.lower() if self.known else text for language, text in what.items()}
        parts: list[Label | str] = [what if self.count is None else self._with_count(self.count, what)]
        parts += [] if self.price is None else [str(self.price), WORDS[GOLD].label]
        for word, name in (("from", self.source), ("for", self.target)):
            parts += [{language: text.upper() for language, text in WORDS[word].label.items()}, name] if name else []
        return joined(parts)

    def _with_count(self, count: int, what: Label) -> Label:
        if self.item == SHARDS:
            is_few = count % 10 in (2, 3, 4) and count % 100 not in (12, 13, 14)
            what = WORDS["one_shard" if count == 1 else "few_shards" if is_few else "many_shards"].label
        elif self.item != GOLD and count > 1:
            # The tables have no plurals, and Italian and Polish cannot do without them.
            return {**times(count, what), "en": f"{count} {what['en']}"}
        return joined([str(count), what])


class Valuables(FrozenModel):
    gear: tuple[Gear, ...] = ()
    gold: int | None = None
    shards: int | None = None


def read_item_entries(rulebook: Rulebook, text: str) -> list[ItemEntry]:
    """In "sword, helmet for Hans" both are for Hans."""
    parts: list[str] = []
    for part in listed(text):
        # "Rune sword, 30 gc" gives a price.
        if parts and _PRICE.match(part):
            parts[-1] += f" {part}"
        else:
            parts.append(part)
    entries = [entry for part in parts for entry in _addressed(rulebook, part)]
    for at in reversed(range(len(entries) - 1)):
        if not (entries[at].source or entries[at].target) and entries[at].item != SHARDS:
            entries[at] = replace(entries[at], source=entries[at + 1].source, target=entries[at + 1].target)
    return entries


def read_goods(rulebook: Rulebook, text: str) -> list[ItemEntry]:
    """A plain list, with nobody named."""
    return [] if word_in(text, ["none"]) else [entry for part in listed(text) for entry in _goods(rulebook, part)]


def recognise_goods(rulebook: Rulebook, band: Warband | None, given: Order) -> Order | None:
    text = given.values[-1]
    return given if any(entry.known for entry in read_goods(rulebook, text)) or word_in(text, ["none"]) else None


def read_valuables(rulebook: Rulebook, text: str) -> Valuables:
    entries = read_goods(rulebook, text)
    sums = {
        key: [1 if entry.count is None else entry.count for entry in entries if entry.item == key]
        for key in (GOLD, SHARDS)
    }
    gear = [
        Gear(item=entry.item, paid=None if entry.known else entry.price)
        for entry in entries
        if entry.item not in sums
        for _ in range(entry.count or 1)
    ]
    return Valuables(gear=tuple(gear), **{key: sum(counts) for key, counts in sums.items() if counts})


def _addressed(rulebook: Rulebook, text: str) -> Sequence[ItemEntry]:
    priced = _PRICE.search(text)
    if priced:
        text = f"{text[: priced.start()]} {text[priced.end() :]}".strip()
    cuts = [len(text), *sorted((found.start() for found in _MARKER.finditer(text)), reverse=True)]
    plain = _PLAIN_MARKER.search(text)
    known = (cut for cut in cuts if all(entry.known for entry in _goods(rulebook, text[:cut])))
    cut = next(known, plain.start() if plain else len(text))
    source = target = ""
    if marker := _MARKER.match(text, cut):
        rest = text[marker.end() :]
        source, target = ("", rest) if marker["to"] else [*re.split(_TO, rest, maxsplit=1), ""][:2]
    price = int(priced[1]) if priced else None
    return [
        replace(entry, price=price, source=source.strip(), target=target.strip())
        for entry in _goods(rulebook, text[:cut])
    ]


def _goods(rulebook: Rulebook, text: str) -> list[ItemEntry]:
    whole = _item_entry(rulebook, text)
    parts = (
        [_item_entry(rulebook, part) for part in re.split(rf"\s(?:{pattern('and')}|&)\s", text)]
        if not whole.known
        else []
    )
    entries = parts if parts and all(part.known for part in parts) else [whole]
    return [part for entry in entries for part in _unpacked(rulebook, entry)]


def _unpacked(rulebook: Rulebook, entry: ItemEntry) -> list[ItemEntry]:
    """A kit's name stands for what it contains."""
    contents = rulebook.items[entry.item].contains if entry.item in rulebook.items else ()
    return [replace(entry, item=item) for item in contents] or [entry]


@lru_cache(maxsize=1024)
def _item_entry(rulebook: Rulebook, text: str) -> ItemEntry:
    text = re.sub(rf"^\s*{pattern('all')}\s", "", text).strip(" .")
    if treasure := re.fullmatch(r"([0-9]{1,5})?\s*(\D+?)[\s:]*([0-9]{1,5})?", text):
        key, number = word_in(treasure[2], (SHARDS, GOLD)), treasure[1] or treasure[3]
        if key:
            return ItemEntry(key, True, int(number) if number else None)
    priced = _PRICE.search(text)
    if priced:
        text = f"{text[: priced.start()]} {text[priced.end() :]}".strip()
    count, name = (None, text) if rulebook.item_index.exactly(text) else counted(text)
    if key := word_in(name, (SHARDS, GOLD)):
        return ItemEntry(key, True, count)
    if count is not None and not 0 < count <= MOST_PIECES:
        raise Refusal(note("count_out_of_range", most=MOST_PIECES), kind="unreadable")
    found = rulebook.item_index.find(name)
    if len(found) > 1:
        raise Refusal(note("which_of", typed=name, choices=[item.label for item in found]), kind="ambiguous")
    price = int(priced[1]) if priced else None
    if found:
        return ItemEntry(found[0].id, True, count, price)
    return ItemEntry(name.replace("|", " ")[:LONGEST_ITEM] if folded_words(name) else "?", False, count, price)
