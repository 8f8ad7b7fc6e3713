"""A campaign's own warband types: the file's columns, its examples, and what can be wrong with a row."""

from collections.abc import Iterator, Sequence

from pbm.engine.setup import Column
from pbm.engine.text import folded_words
from pbm.games.mordheim.tables.rulebook import SHIPPED_TYPES, TYPES, UNITS, Cells, Rulebook
from pbm.games.mordheim.tables.schemas import WarbandType

_NAMES = ("name", "italian", "polish")
COLUMNS = (
    *(Column(name, "type", required=name == "name", adds_names=True) for name in _NAMES),
    Column("alignment", "alignment"),
    Column("kin", "kin", many=True),
    Column("most_models", "number"),
    Column("hires"),
    Column("shuns"),
    Column("heir"),
    Column("extra_shards", "number"),
    # It may be negative, which a number may not.
    Column("search_bonus", "coordinate"),
)
_WATCH = {"type": "Night Watch", "race": "human", "profile": "4 3 3 3 3 1 3 1 7"}
_HERO = {**_WATCH, "skills": "combat shooting"}
EXAMPLES: dict[str, list[Cells]] = {
    TYPES: [
        {"name": "Reiklanders", "most_models": "18"},
        {
            "name": "Night Watch",
            "italian": "Ronda di Notte",
            "polish": "Nocna Straż",
            "alignment": "good",
            "kin": "human",
            "most_models": "12",
            "shuns": "warlock",
            "heir": "sergeant",
        },
    ],
    UNITS: [
        {**_HERO, "name": "Warden", "role": "leader", "cost": "60", "xp": "20", "profile": "4 4 4 3 3 1 4 1 8"},
        {**_HERO, "name": "Sergeant", "role": "hero", "cost": "35", "xp": "8", "most": "2"},
        {**_WATCH, "name": "Watchman", "role": "henchman", "cost": "25"},
    ],
}


def clashing_columns(cells: Cells, kind: WarbandType, earlier: Sequence[WarbandType]) -> Iterator[str]:
    """Those that give a name which is another type's or a kin's, or a side as a kin."""
    tags = {tag for key, one in SHIPPED_TYPES.items() for tag in (key, one.alignment, *one.kin)}
    others = [*(tags - {kind.id} if kind.id in SHIPPED_TYPES else tags), ""]
    others += [text for one in earlier for text in (one.id, *one.spellings)]
    taken = set(map(folded_words, others))
    for column in _NAMES:
        if any(folded_words(text) in taken for text in cells.get(column, "").split("|") if text):
            yield column
    if {"good", "evil"} & set(kind.kin):
        yield "kin"


def loose_columns(kind: WarbandType, rulebook: Rulebook) -> Iterator[str]:
    """Those that name a hireling or a hero that does not exist."""
    hirelings = rulebook.hirelings
    if not set(kind.hires or ()) <= hirelings.keys():
        yield "hires"
    if not set(kind.shuns) <= {tag for key, one in hirelings.items() for tag in (key, *one.traits)}:
        yield "shuns"
    if kind.heir not in ("", *(key for key, unit in rulebook.units[kind.id].items() if unit.role == "hero")):
        yield "heir"
