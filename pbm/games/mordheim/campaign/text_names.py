"""What a player may name in the free text of an order, for the sentence reader."""

from collections.abc import Iterable
from functools import lru_cache

from pbm.engine.protocol import Names
from pbm.games.mordheim.tables.names import WORDS, Named
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.learning import open_skills
from pbm.games.mordheim.warband.roster import role_of
from pbm.games.mordheim.warband.warband import Warband

_TOTALS = ("gold", "shards", "rating", "heroes")


def text_names(rulebook: Rulebook, band: Warband | None) -> Names:
    if band is None:
        return {}
    roster, units = band.roster, rulebook.units.get(band.type, {}).values()
    is_new = not roster and not band.rating
    # A member also goes by his unit, as "the captain" does.
    members = {one.name: [one.name, *_short(roster.fighter(rulebook, one))] for one in roster.members} if roster else {}
    learners = [(roster, one) for one in roster.members if one.owed_skills] if roster else []
    return {
        **_shared_names(rulebook),
        # Until a warband has a type, "witch hunters" are that and no hirelings.
        "type" if band.type else "hireling": {},
        "member": members,
        "skill": _by_name(skill for one in learners for skill in open_skills(rulebook, *one)),
        "hero": {unit.label["en"]: _short(unit) for unit in units if is_new and role_of(unit) == "hero"},
        "group": _by_name(unit for unit in units if is_new and role_of(unit) == "group"),
        "recruit": _by_name(unit for unit in units if roster and role_of(unit) == "group"),
        "answer": _by_name(answer for choice in band.choices for answer in choice.answers),
        "treasure": {"shards": WORDS["shards"].spellings, "gc": WORDS["gold"].spellings} if roster else {},
        **{total: {} if roster else {total: ()} for total in _TOTALS},
    }


@lru_cache(maxsize=8)
def _shared_names(rulebook: Rulebook) -> Names:
    return {"item": _by_name(rulebook.items.values()), "hireling": _by_name(rulebook.hirelings.values())}


def _short(unit: Named) -> list[str]:
    """A Mercenary Captain is also a captain."""
    return [*unit.spellings, unit.label["en"].split()[-1]]


def _by_name(rows: Iterable[Named]) -> dict[str, list[str]]:
    return {row.label["en"]: row.spellings for row in rows}
