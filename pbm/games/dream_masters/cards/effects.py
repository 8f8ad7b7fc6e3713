"""The small set of things that a card can do, and how a sheet writes them."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from pbm.engine.notes import Note, note
from pbm.engine.text import fold, is_typo_of

DATA = Path(__file__).parents[1] / "data"
ATTACKS = ("man", "vol")
DEFENCES = ("spi", "mem")
STATS = (*ATTACKS, *DEFENCES)
RULING = "ruling"
LARGEST_AMOUNT = 10

_WORDS = tomllib.loads((DATA / "effects.toml").read_text(encoding="utf-8"))
LAWS = frozenset(_WORDS["laws"])
_SIGNED = ("bonus", "tests", "attackers", "home")
_UNCOUNTED = ("steal", "pilfer", "duel", "stop", "counter", "tribunal")
_AIMED = ("bonus", "heal", "wound", "block", "forget")


def _index(words: Mapping[str, Iterable[str]]) -> dict[str, str]:
    return {fold(word): key for key, spellings in words.items() for word in (key, *spellings)}


_KINDS = _index({key: entry["words"] for key, entry in _WORDS["effects"].items()} | _WORDS["laws"])
_WHO = _index(_WORDS["who"])
_STATS = _index(_WORDS["stats"])


class Effect(BaseModel):
    """One of kind RULING is outside the set: `text` holds the card's own words, for the GM."""

    model_config = ConfigDict(frozen=True)

    kind: str
    who: str = "self"
    stat: str = ""
    amount: int = 1
    text: str = ""

    def covers(self, stat: str) -> bool:
        return self.stat in (stat, "all")

    def told(self, card_kind: str) -> Note:
        kind = self.kind
        if kind == "bonus" and self.who == "self" and card_kind in ("memory", "fragment", "nemesis"):
            kind = "bonus_for_all" if card_kind == "nemesis" else "bonus_held"
        elif kind == "duel" and self.stat:
            kind = "duel_with"
        elif kind in _AIMED and self.who == "self":
            kind += "_self"
        return note(
            f"effect_{kind}", n=self.amount, change=f"{self.amount:+}", stat=self.stat, who=self.who, text=self.text
        )


class BadEffect(Exception):
    def __init__(self, what: Note) -> None:
        self.what = what


def read_effects(cell: str) -> tuple[Effect, ...]:
    """Effects are separated by semicolons. Whatever reads as prose is left to the GM, but a near miss is a fault."""
    return tuple(effect for part in cell.split(";") for effect in _read_part(part.strip()))


def _read_part(text: str) -> list[Effect]:
    clauses = [re.findall(r"[+-]?\d{1,6}|[^\W\d_]+", fold(re.sub("[−–]", "-", part))) for part in text.split(",")]
    clauses = [words for words in clauses if words]
    if all(_is_in_the_set(words) for words in clauses):
        return [_effect(words, text) for words in clauses]
    for word in clauses[0] if len(clauses) == 1 else ():
        for meant in (*_KINDS, *_WHO, *_STATS):
            mended = [meant if typed == word else typed for typed in clauses[0]]
            if (is_typo_of(word, meant) or word[:-1] == meant) and _is_in_the_set(mended):
                raise BadEffect(note("card_effect_misspelt", typed=text, near=" ".join(mended)))
    return [Effect(kind=RULING, text=text)]


def _is_number(word: str) -> bool:
    return word.lstrip("+-").isdecimal()


def _is_in_the_set(words: list[str]) -> bool:
    return words[0] in _KINDS and all(word in _WHO or word in _STATS or _is_number(word) for word in words[1:])


def _effect(words: list[str], text: str) -> Effect:
    kind = _KINDS[words[0]]
    usual = _WORDS["effects"].get(kind, {"who": "self"})["who"]
    whos = [_WHO[word] for word in words[1:] if word in _WHO] or [usual]
    stats = [_STATS[word] for word in words[1:] if word in _STATS] or ["all" if kind == "bonus" else ""]
    amounts = [int(word) for word in words[1:] if _is_number(word)] or [1]
    least, most = -LARGEST_AMOUNT if kind in _SIGNED else 1, 1 if kind in _UNCOUNTED else LARGEST_AMOUNT
    stat_fits = kind == "bonus" or not stats[0] or (kind == "duel" and stats[0] in ATTACKS)
    who_fits = kind in _AIMED or whos[0] == usual
    if len(whos) + len(stats) + len(amounts) > 3 or not (stat_fits and who_fits and least <= amounts[0] <= most):
        raise BadEffect(note("card_effect_wrong", typed=text))
    return Effect(kind=kind, who=whos[0], stat=stats[0], amount=amounts[0])
