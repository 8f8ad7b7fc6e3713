"""What weapons and armour do at the table, from weapons.csv and weapon_rules.csv.

A `strength` with a sign is added to the user's. `enemy_save` changes the target's save, or is "none"; for
blackpowder it includes what the Strength takes off. Armour gives a `save`, or `improves_save`.
"""

import csv
from collections.abc import Sequence
from functools import cache
from typing import Any

from pbm.engine.dice import label_part
from pbm.engine.notes import Note, note
from pbm.games.mordheim.tables.figures import DATA, FrozenModel
from pbm.games.mordheim.tables.names import WORDS
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Explained, Item

_NO_SAVE, _BEST_SAVE = 7, 1
_NO_SHIELD, _WORN_OVER = "No shield", "Worn over Armour"


class Profile(FrozenModel):
    name: str
    range: int | None = None
    strength: str = ""
    enemy_save: str = ""
    save: int | None = None
    improves_save: int = 0
    rules: str = ""

    @property
    def special_rules(self) -> list[Explained]:
        return [_rules()[name] for name in self.rules.split("|") if name]


def _rows(file: str) -> list[dict[str, Any]]:
    rows = csv.DictReader((DATA / file).read_text(encoding="utf-8").splitlines())
    return [{column: cell for column, cell in row.items() if cell} for row in rows]


@cache
def _rules() -> dict[str, Explained]:
    return {row["name"]: Explained(**row) for row in _rows("weapon_rules.csv")}


@cache
def profiles() -> dict[str, Profile]:
    """By the item's id."""
    return {label_part(row["name"]): Profile(**row) for row in _rows("weapons.csv")}


def profile_of(item: Item) -> Profile | None:
    """A brace has that of its pistols, and a gromril sword that of a sword with what gromril adds."""
    known = profiles()
    base = next((known[key] for key in (item.id, item.made_from, item.counts_as) if key in known), None)
    if not (base and (material := known.get(item.material))):
        return base
    strength, enemy_save = (
        int(getattr(base, figure) or 0) + int(getattr(material, figure) or 0) for figure in ("strength", "enemy_save")
    )
    rules = "|".join(dict.fromkeys(f"{base.rules}|{material.rules}".split("|")))
    return Profile(
        name=item.name, strength=f"{strength:+}", enemy_save=f"{enemy_save:+}" if enemy_save else "", rules=rules
    )


def profile_line(item: Item, user_strength: int | str | None = None) -> Note | None:
    """Its range, Strength, save and rules, with the Strength worked out if the user's is given."""
    if not (profile := profile_of(item)):
        return None
    parts: list[object] = [f"{profile.range}″"] if profile.range else []
    if strength := profile.strength:
        if strength[0] in "+-" and isinstance(user_strength, int):
            strength = str(max(1, user_strength + int(strength)))
        kind = "profile_own_strength" if strength == "+0" else "profile_strength"
        parts.append(note(kind, stat=WORDS["S"].label, value=strength.replace("-", "−")))
    if profile.enemy_save:
        kind = "profile_no_save" if profile.enemy_save == "none" else "profile_enemy_save"
        parts.append(note(kind, by=profile.enemy_save.replace("-", "−")))
    if profile.save:
        parts.append(note("profile_save", save=profile.save))
    if profile.improves_save:
        parts.append(note("profile_improves_save", by=profile.improves_save))
    return note("profile", parts=[*parts, *(rule.label for rule in profile.special_rules)])


def armour_save(rulebook: Rulebook, gear: Sequence[str]) -> int | None:
    """The best suit, improved by one shield, by what is worn over it, by a mount and by its barding."""
    items = [rulebook.item(key) for key in gear]
    worn = [(item, profile) for item in items if (profile := profile_of(item))]
    over = max((profile.improves_save for _, profile in worn if _WORN_OVER in profile.rules), default=0)
    worn = [(item, profile) for item, profile in worn if _WORN_OVER not in profile.rules]
    shield = max((profile.improves_save for item, profile in worn if "barding" not in item.id), default=0)
    barding = max((profile.improves_save for item, profile in worn if "barding" in item.id), default=0)
    suits = [
        profile.save - (0 if _NO_SHIELD in profile.rules else shield) for _, profile in worn if profile.save is not None
    ]
    save = min([_NO_SAVE - shield, *suits]) - over - (1 + barding if any("mount" in item.tags for item in items) else 0)
    return max(_BEST_SAVE, save) if save < _NO_SAVE else None
