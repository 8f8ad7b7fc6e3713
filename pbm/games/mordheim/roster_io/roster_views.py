"""A roster for its readers: as a view for a PDF, and as the rows of a spreadsheet that can be sent back."""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil
from typing import Any

from pbm.engine.notes import Note, note
from pbm.engine.protocol import View
from pbm.games.mordheim.post_battle.experience import track
from pbm.games.mordheim.roster_io.profiles import armour_save, profile_line, profile_of
from pbm.games.mordheim.roster_io.spreadsheets import COLUMNS
from pbm.games.mordheim.tables.names import STATS, WORDS, Label, joined, times
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Hireling
from pbm.games.mordheim.warband.learning import KnownSpell, known_spells, skill_name, spell_name
from pbm.games.mordheim.warband.roster import Member, Roster, gear_labels
from pbm.games.mordheim.warband.rules import reminders, special_rules
from pbm.games.mordheim.warband.warband import Warband

_ROLES = ("hero", "group", "hireling")
_PUBLIC = ("name", "role", "leader", "count", "xp", "gains_xp", "unit", "absence", "profile", "save", "lists")
_ROUTS_AT = 1 / 4
_BLANK_ROWS = ("warband", *["hero"] * 6, *["group"] * 5, "stash")


def absence(member: Member) -> Note | None:
    if member.captor:
        return note("absent_captive", captor=member.captor)
    if member.misses:
        return note("absent_games", n=member.misses)
    if member.resting:
        return note("absent_resting")
    if member.sick or member.sick_next:
        return note("absent_sick" if member.sick else "absent_sick_next", n=member.sick or member.sick_next)
    return note("absent_old_wound") if member.benched else None


def _in_order(roster: Roster) -> list[Member]:
    return sorted(roster.members, key=lambda member: (_ROLES.index(member.role), not member.leader))


def _lists(rulebook: Rulebook, member: Member) -> dict[str, list[Label]]:
    return {
        "gear": gear_labels(rulebook, member.gear),
        "skills": [skill_name(rulebook, skill) for skill in member.skills],
        "spells": [spell_name(rulebook, spell) for spell in member.spells],
        "injuries": [rulebook.label(key) for key in member.injuries],
        "notes": [rulebook.label(key) for key in member.notes],
    }


def _own_kit(rulebook: Rulebook, member: Member) -> Hireling | None:
    """The row of a hireling with no gear written for him. The gear that it lists is printed, never stored."""
    return rulebook.hirelings[member.unit] if member.hired and member.role == "hireling" and not member.gear else None


def _carried(rulebook: Rulebook, member: Member) -> dict[str, tuple[str, ...]]:
    """The id of each piece."""
    if kit := _own_kit(rulebook, member):
        return {"gear": kit.gear, "weapon_choice": kit.weapon_choice}
    return {"gear": tuple(piece.item for piece in member.gear)}


def _printed_lists(rulebook: Rulebook, member: Member) -> dict[str, list[Label]]:
    carried = {
        key: [entry["label"] for entry in _gear_entries(rulebook, gear, member.profile["S"])]
        for key, gear in _carried(rulebook, member).items()
    }
    lists: dict[str, list[Label]] = {"gear": [], "weapon_choice": []}
    lists |= _lists(rulebook, member) | carried
    return lists | {"spells": _once_each(lists["spells"])}


def _once_each(spells: Iterable[Label]) -> list[Label]:
    """One that was learnt again shows it in its difficulty."""
    return list({label["en"]: label for label in spells}.values())


@lru_cache(maxsize=2048)
def _as_stored(rulebook: Rulebook, stored: str) -> tuple[Member, dict[str, list[Label]]]:
    member = Member.model_validate_json(stored)
    return member, _printed_lists(rulebook, member)


def _fights(member: Member) -> int:
    return max(0, member.count - member.sick) if member.is_fit else 0


@lru_cache(maxsize=1024)
def _gear_entries(rulebook: Rulebook, gear: tuple[str, ...], strength: int | str) -> list[View]:
    """One for each kind of item."""
    entries = []
    for key in dict.fromkeys(gear):
        item = rulebook.item(key)
        profile = profile_of(item)
        is_weapon = "weapon" in item.tags or bool(profile and profile.strength)
        figures = profile_line(item, strength) if is_weapon else None
        if item.is_arms and not (profile or item.rule):
            figures = note("profile_unknown")
        label = times(gear.count(key), item.label)
        entries.append({"label": label, "figures": figures, "is_mutation": item.is_mutation, "is_weapon": is_weapon})
    return entries


@lru_cache(maxsize=1024)
def _save(rulebook: Rulebook, gear: tuple[str, ...]) -> str:
    """Empty, to be filled in by hand, under a suit that has no figures."""
    if any("suit" in item.tags and not profile_of(item) for item in map(rulebook.item, gear)):
        return ""
    save = armour_save(rulebook, gear)
    return f"{save}+" if save else "–"


def _save_of(rulebook: Rulebook, member: Member, gear: tuple[str, ...]) -> str:
    """Empty too for a hireling whose armour the tables may lack."""
    save, kit = _save(rulebook, gear), _own_kit(rulebook, member)
    is_unsure = kit.has_unlisted_gear if kit else member.role == "hireling" and not gear
    return "" if is_unsure and save == "–" else save


def _difficulty(spell: KnownSpell | None) -> Note | None:
    return note("spell_difficulty" if spell.difficulty else "spell_automatic", n=spell.difficulty) if spell else None


def _rout(roster: Roster) -> View | None:
    """How many models out of action bring the test, and the Leadership of whoever leads at the table."""
    if not (fighting := [member for member in roster.members if _fights(member)]):
        return None
    leader = max(fighting, key=lambda member: (member.leader, member.role != "hireling", member.stat("Ld")))
    return {"at": ceil(sum(map(_fights, fighting)) * _ROUTS_AT), "leadership": leader.profile["Ld"]}


def _member(rulebook: Rulebook, roster: Roster, member: Member) -> View:
    """Each figure and list entry says whether this turn changed it. On a newcomer only the name is marked."""
    fighter = roster.fighter(rulebook, member)
    stored = roster.opening.get(member.key)
    lists, carried = _printed_lists(rulebook, member), _carried(rulebook, member)
    before, earlier = _as_stored(rulebook, stored) if stored else (member, lists)
    details = {key: _gear_entries(rulebook, gear, member.profile["S"]) for key, gear in carried.items()}
    if member.spells:
        spells = {spell.label["en"]: spell for spell in known_spells(rulebook, roster, member) if spell.listed}
        details["spells"] = [{"figures": _difficulty(spells.get(label["en"]))} for label in lists["spells"]]
    steps = track(rulebook.tables, fighter, member)
    return {
        **{key: getattr(member, key) for key in ("key", "name", "role", "leader", "count", "xp", "owed_skills")},
        "unit": fighter.label,
        "is_new": not stored or before.role != member.role,
        "count_change": member.count - before.count,
        "xp_change": member.xp - before.xp,
        "next_advance": next((step for step in steps if step > member.xp), None),
        "track": steps,
        "save": _save_of(rulebook, member, carried["gear"]),
        "see_book": bool((kit := _own_kit(rulebook, member)) and kit.has_unlisted_gear),
        "rules": special_rules(rulebook, roster, member),
        "gains_xp": bool(fighter.race),
        "rating": roster.worth(rulebook, member),
        "absence": absence(member),
        "fights": _fights(member),
        "profile": [{"value": member.profile[s], "changed": member.profile[s] != before.profile[s]} for s in STATS],
        "advances": [WORDS[stat].label for stat in member.advances],
        "lists": [
            {
                "title": WORDS[key].label,
                "entries": [
                    {"label": label, "changed": label not in earlier[key], **more}
                    for label, more in zip(labels, details.get(key, [{}] * len(labels)), strict=True)
                ],
                "gone": [label for label in earlier[key] if label not in labels],
            }
            for key, labels in lists.items()
            if labels or earlier[key]
        ],
    }


def roster_view(rulebook: Rulebook, roster: Roster) -> View:
    kits = (kit for member in roster.members if (kit := _own_kit(rulebook, member)))
    keys = [
        *(piece.item for piece in roster.all_gear),
        *(key for kit in kits for key in (*kit.gear, *kit.weapon_choice)),
    ]
    items = {key: rulebook.item(key) for key in keys}
    carried = (profile_of(item) for item in items.values())
    explained = {rule.name: rule for profile in carried if profile for rule in profile.special_rules if rule.text}
    return {
        "stats": [WORDS[stat].label for stat in STATS],
        "members": [_member(rulebook, roster, member) for member in _in_order(roster)],
        "gone": [_as_stored(rulebook, was)[0].name for key, was in roster.opening.items() if not roster.member(key)],
        "models": roster.models,
        "stash": gear_labels(rulebook, roster.stash),
        "boons": [rulebook.label(key) for key in roster.boons],
        "item_rules": [{"item": item.label, "text": item.rule} for item in items.values() if item.rule],
        "gear_rules": [{"name": rule.label, "text": rule.rule} for rule in explained.values()],
        "reminders": [{"name": rule.label, "text": rule.rule} for rule in reminders(rulebook, roster)],
        "rout": _rout(roster),
    }


def _at_the_table(rulebook: Rulebook, member: Member) -> View:
    carried, profile = _carried(rulebook, member), member.profile
    lists = {key: _gear_entries(rulebook, gear, profile["S"]) for key, gear in carried.items()}
    if member.skills:
        lists["skills"] = [{"label": skill_name(rulebook, skill)} for skill in member.skills]
    if member.spells:
        lists["spells"] = [{"label": one} for one in _once_each(spell_name(rulebook, spell) for spell in member.spells)]
    return {
        "name": member.name,
        "role": member.role,
        "fights": _fights(member),
        "absence": absence(member),
        "profile": [{"value": profile[stat]} for stat in STATS],
        "save": _save_of(rulebook, member, carried["gear"]),
        "lists": [{"title": WORDS[key].label, "entries": shown} for key, shown in lists.items() if shown],
    }


def battle_roster(rulebook: Rulebook, roster: Roster) -> View:
    """What a battle sheet prints: who fights, and with what."""
    return {
        "stats": [WORDS[stat].label for stat in STATS],
        "members": [_at_the_table(rulebook, member) for member in _in_order(roster)],
        "boons": [rulebook.label(key) for key in roster.boons],
        "rout": _rout(roster),
    }


def public_roster(rulebook: Rulebook, roster: Roster) -> View:
    """What an opponent sees at the table: no stash, and nothing of the purse."""
    members = [_member(rulebook, roster, member) for member in _in_order(roster)]
    return {
        "stats": [WORDS[stat].label for stat in STATS],
        "members": [{key: member[key] for key in _PUBLIC} for member in members],
    }


def sheet_rows(rulebook: Rulebook, band: Warband) -> list[list[Any]]:
    """A warband with no roster gets empty rows to fill in."""
    rows: list[dict[str, Any]] = [{"role": role} for role in _BLANK_ROWS]
    if roster := band.roster:
        treasure = [joined([str(band.gold), WORDS["gold"].label]), joined([str(band.shards), WORDS["shards"].label])]
        rows[1:] = [_row(rulebook, roster, member) for member in _in_order(roster)]
        rows.append({"role": "stash", "gear": joined([*treasure, *gear_labels(rulebook, roster.stash)], ", ")})
    rows[0] |= {"name": band.name, "unit": note("type_name", type=band.type) if band.type else None}
    cells = [[WORDS[row["role"]].label, *(row.get(column) for column in COLUMNS[1:])] for row in rows]
    return [[WORDS[column].label for column in COLUMNS], *cells]


def _row(rulebook: Rulebook, roster: Roster, member: Member) -> dict[str, Any]:
    lists = _lists(rulebook, member)
    fighter = roster.fighter(rulebook, member)
    if member.leader and getattr(fighter, "role", "") != "leader":
        lists["gear"].append(WORDS["leader"].label)
    return {
        **member.model_dump(include={"role", "name", "count", "xp"}),
        **member.profile,
        **{key: joined(labels, ", ") for key, labels in lists.items() if labels},
        "unit": fighter.label,
        "misses": member.misses or None,
        "owed_skills": member.owed_skills or None,
    }
