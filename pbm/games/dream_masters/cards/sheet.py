"""Reads and checks a sheet of cards."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from pbm.engine.notes import Fault, Note, note
from pbm.engine.setup import Column, Row, Setup
from pbm.engine.text import folded_words
from pbm.games.dream_masters.cards.card import WHOLE_GEM, Card, CardId, Cards, hyperboles_of, of_kind
from pbm.games.dream_masters.cards.effects import DATA, DEFENCES, LAWS, RULING, STATS, BadEffect, Effect, read_effects

CARDS_FILE = "cards.csv"
CARD_COLUMNS = (
    Column("id"),
    Column("kind", "kind", required=True),
    Column("name", required=True),
    Column("name_it"),
    Column("name_pl"),
    Column("writer"),
    *(Column(stat, "number") for stat in STATS),
    Column("test", "stat"),
    Column("target", "number"),
    Column("effect"),
    Column("line"),
    Column("line_it"),
    Column("line_pl"),
)
RESERVED_IDS = (("none",), ("nemesis",), ("fragment",), ("land",), ("memory",), ("hyperbole",))
_NAME_COLUMNS = {"en": "name", "it": "name_it", "pl": "name_pl"}
_LINE_COLUMNS = {"en": "line", "it": "line_it", "pl": "line_pl"}
_NUMBERS_OF = {"writer": STATS, "nemesis": DEFENCES}
_BLANK = ("", "-", "–", "—", "n/a")


@cache
def starter_rows() -> tuple[Row, ...]:
    with (DATA / "starter_cards.csv").open(encoding="utf-8", newline="") as file:
        return tuple(Row(number, cells) for number, cells in enumerate(csv.DictReader(file), 2))


@cache
def starter_cards() -> Cards:
    return read_cards(starter_rows())[0]


@cache
def first_rows() -> tuple[Row, ...]:
    """The starter set's first edition, which has no lines, and other effects on some Hyperboles."""
    with (DATA / "first_effects.csv").open(encoding="utf-8", newline="") as file:
        changes = {cells["id"]: cells for cells in csv.DictReader(file)}
    no_lines = dict.fromkeys(_LINE_COLUMNS.values(), "")
    return tuple(Row(row.number, {**row.cells, **no_lines, **changes.get(row["id"], {})}) for row in starter_rows())


@cache
def first_cards() -> Cards:
    return read_cards(first_rows())[0]


def is_starter_set(cards: Cards) -> bool:
    return cards in (first_cards(), starter_cards())


def cards_of(setup: Setup) -> tuple[Cards, list[Fault]]:
    rows = setup.tables.get(CARDS_FILE)
    if rows is None or tuple(rows) == starter_rows():
        return starter_cards(), []
    return (first_cards(), []) if tuple(rows) == first_rows() else read_cards(rows)


def writer_named(cards: Cards, text: str) -> CardId | None:
    """By id, by name in any language, or by a part of the name that only one writer has."""
    typed = folded_words(text)
    writers = [cards[key] for key in of_kind(cards, "writer")]
    names = [(card.id, folded_words(name)) for card in writers for name in (card.id, *card.name.values())]
    found = {key for key, name in names if name == typed} or {key for key, name in names if set(typed) <= set(name)}
    return found.pop() if len(found) == 1 and typed else None


def read_cards(rows: Sequence[Row]) -> tuple[Cards, list[Fault]]:
    cards: dict[CardId, Card] = {}
    found: list[tuple[int, Note]] = []
    first_row: dict[tuple[str, ...], int] = {}
    for key, row in sorted(_with_ids(rows), key=lambda pair: pair[1]["kind"] != "writer"):
        if not folded_words(key) or folded_words(key) in RESERVED_IDS:
            found.append((row.number, note("card_id_wrong", id=key)))
        elif first_row.setdefault(folded_words(key), row.number) != row.number:
            found.append((row.number, note("card_id_twice", id=key, other_row=first_row[folded_words(key)])))
        effects: tuple[Effect, ...] = ()
        try:
            effects = read_effects(_text(row, "effect"))
        except BadEffect as bad:
            found.append((row.number, bad.what))
        cards[key] = Card(
            id=key,
            kind=row["kind"],
            name={language: _text(row, column) or row["name"] for language, column in _NAME_COLUMNS.items()},
            line=_line(row),
            writer=writer_named(cards, row["writer"]) or "",
            stats={stat: int(row[stat]) for stat in STATS if row[stat]},
            test=row["test"],
            target=row.whole("target") or 0,
            effects=effects,
        )
        found += [(row.number, what) for what in _card_faults(cards[key], row)]
    found.sort(key=lambda pair: pair[0])
    found += [(0, what) for what in _set_faults(cards)]
    return cards, [Fault(file=CARDS_FILE, row=number, what=what) for number, what in found]


def _text(row: Row, column: str) -> str:
    return "" if row[column].lower() in _BLANK else row[column]


def _line(row: Row) -> dict[str, str]:
    """A language that has none gets the first that is given."""
    lines = {language: _text(row, column) for language, column in _LINE_COLUMNS.items()}
    first = next(filter(None, lines.values()), "")
    return {language: line or first for language, line in lines.items()} if first else {}


def _with_ids(rows: Sequence[Row]) -> Iterator[tuple[CardId, Row]]:
    """A card with no id gets its kind's initial and its place among that kind: H1, H2."""
    seen: Counter[str] = Counter()
    for row in rows:
        seen[row["kind"]] += 1
        yield _text(row, "id") or f"{row['kind'][0].upper()}{seen[row['kind']]}", row


def _card_faults(card: Card, row: Row) -> Iterator[Note]:
    kind = card.kind
    if _text(row, "writer") and not card.writer and kind != "writer":
        yield note("card_writer_unknown", typed=row["writer"])
    elif kind == "hyperbole" and not card.writer:
        yield note("card_needs", kind=kind, columns=["writer"])
    needed = [*_NUMBERS_OF.get(kind, ())]
    if kind == "land" and (card.test or row["target"] or not _text(row, "effect")):
        needed = ["test", "target"]
    elif kind in ("memory", "hyperbole"):
        needed = ["effect"]
    if missing := [column for column in needed if not _text(row, column)]:
        yield note("card_needs", kind=kind, columns=missing)
    unused = [*STATS, "test", "target", *(["effect"] if kind in ("writer", "fragment") else [])]
    if surplus := [column for column in unused if column not in needed and _text(row, column)]:
        yield note("card_has_no", kind=kind, columns=surplus)
    for effect in card.effects:
        if not _belongs(effect, card):
            yield note("card_effect_misplaced", effect=effect.kind, kind=kind)


def _belongs(effect: Effect, card: Card) -> bool:
    if card.kind == "nemesis":
        return effect.kind in (*LAWS, RULING) or effect in card.held_bonuses
    return effect.kind not in LAWS and (card.kind == "hyperbole" or effect.kind not in ("stop", "counter"))


def _set_faults(cards: Cards) -> Iterator[Note]:
    if (count := len(of_kind(cards, "fragment"))) != WHOLE_GEM:
        yield note("card_fragments_wrong", n=count)
    for kind in ("nemesis", "land"):
        if not of_kind(cards, kind):
            yield note("card_kind_missing", kind=kind)
    for writer in of_kind(cards, "writer"):
        if not hyperboles_of(cards, writer):
            yield note("card_writer_bare", name=cards[writer].name)
