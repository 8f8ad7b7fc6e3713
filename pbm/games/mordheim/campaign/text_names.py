"""What a player may name in the free text of an order, for the sentence reader."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from pbm.engine.protocol import AWAITED, Names
from pbm.games.mordheim.tables.names import WORDS, Named
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.learning import open_skills, open_spells
from pbm.games.mordheim.warband.roster import Roster, role_of
from pbm.games.mordheim.warband.warband import Warband

_TOTALS = ("gold", "shards", "rating", "heroes")
# By the kind of a question, the domain of whom it is about.
_SUBJECTS = {
    "captive": "captive",
    "ransom": "ransomed",
    "bout": "gladiator",
    "successor": "successor",
    "awaken": "corpse",
}
# By the kind of a question, the domain and the word for what it offers.
_MATTERS = {"ransom": ("ransomed", "ransom"), "successor": ("lore", "spells"), "awaken": ("corpse", "zombie")}


def text_names(rulebook: Rulebook, band: Warband | None) -> Names:
    if band is None:
        return {}
    roster, units = band.roster, rulebook.units.get(band.type, {}).values()
    is_new = not roster and not band.rating
    # A member also goes by his unit, as "the captain" does.
    members = {one.name: [one.name, *_short(roster.fighter(rulebook, one))] for one in roster.members} if roster else {}
    learners = [(roster, one) for one in roster.members if one.owed_skills] if roster else []
    names: Names = {
        **_shared_names(rulebook),
        # Until a warband has a type, "witch hunters" are that and no hirelings.
        "type" if band.type else "hireling": {},
        AWAITED: {"HERO": ()} if is_new else {},
        "member": members,
        "skill": _by_name(skill for one in learners for skill in open_skills(rulebook, *one)),
        "hero": {unit.label["en"]: _short(unit) for unit in units if is_new and role_of(unit) == "hero"},
        "group": _by_name(unit for unit in units if is_new and role_of(unit) == "group"),
        "recruit": _by_name(unit for unit in units if roster and role_of(unit) == "group"),
        "answer": _by_name(answer for choice in band.choices for answer in choice.answers),
        **_in_questions(band),
        **_of_roster(rulebook, roster),
        "treasure": {"shards": WORDS["shards"].spellings, "gc": WORDS["gold"].spellings} if roster else {},
        **{total: {} if roster else {total: ()} for total in _TOTALS},
    }
    # Nobody means to pay the full price for one who offers to join.
    gifts = names.get("gift", {})
    for_hire = {
        domain: {key: texts for key, texts in names.get(domain, {}).items() if key not in gifts}
        for domain in ("hireling", "newcomer")
        if gifts
    }
    return {**names, **for_hire}


def _of_roster(rulebook: Rulebook, roster: Roster | None) -> Names:
    """A `newcomer` is a unit that no group is there to take in."""
    if roster is None:
        return {}
    grouped = {group.unit for group in roster.of_role("group")}
    conditions = rulebook.tables.conditions
    return {
        "henchmen": {group.name: () for group in roster.of_role("group")},
        "newcomer": {
            unit.label["en"]: _short(unit) for unit in rulebook.units[roster.type].values() if unit.id not in grouped
        },
        "spell": _by_name(spell for hero in roster.members for spell in open_spells(rulebook, roster, hero)),
        "ailment": _by_name(conditions[key] for hero in roster.heroes for key in hero.injuries if key in conditions),
    }


def _in_questions(band: Warband) -> Names:
    """These names exist only while a question is open. Most stand for its number."""
    found: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for choice in band.choices:
        number, about = str(choice.number), choice.question.values
        if choice.kind in _SUBJECTS:
            found[_SUBJECTS[choice.kind]][number] = [about["name"]]
        elif choice.kind == "gift":
            found["gift"] |= _by_name(one for one in choice.answers if one.id != "no")
        elif choice.kind == "dice":
            found["die"] = {face: [face] for face in "123456"}
        elif choice.kind == "advance":
            found["advancer"] = {(name := one.name.rpartition(" ")[0]): [name] for one in choice.answers[1:]}
        elif choice.kind in ("location", "reinforcement"):
            members = (one.name for one in choice.answers if one.id.isdecimal())
            domain = "volunteer" if choice.kind == "location" else "reinforced"
            found[domain] |= {f"{number} {name}": [name] for name in members}
        if choice.kind in _MATTERS:
            domain, word = _MATTERS[choice.kind]
            found[domain].setdefault(number, []).extend(WORDS[word].spellings)
        if choice.kind == "location":
            found["site"][number] = list(about["location"].values())
    return found


@lru_cache(maxsize=8)
def _shared_names(rulebook: Rulebook) -> Names:
    return {"item": _by_name(rulebook.items.values()), "hireling": _by_name(rulebook.hirelings.values())}


def _short(unit: Named) -> list[str]:
    """A Mercenary Captain is also a captain."""
    return [*unit.spellings, unit.label["en"].split()[-1]]


def _by_name(rows: Iterable[Named]) -> dict[str, list[str]]:
    return {row.label["en"]: row.spellings for row in rows}
