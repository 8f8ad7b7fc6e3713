"""The skills and spells that a member knows, and those that he may learn."""

from collections import Counter
from typing import NamedTuple

from pbm.games.mordheim.tables.names import Label, plain
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Skill, Spell, Unit
from pbm.games.mordheim.warband.roster import Member, Roster
from pbm.games.mordheim.warband.rules import member_rules, skill_id, spell_id


class KnownSpell(NamedTuple):
    """One that is not `listed` was typed freely. A listed one with no `difficulty` always succeeds."""

    label: Label
    difficulty: int | None
    listed: bool


def skill_name(rulebook: Rulebook, typed: str) -> Label:
    """A skill of the tables in each language, and any other as it was typed."""
    return rulebook.skills[key].label if (key := skill_id(rulebook, typed)) else plain(typed)


def spell_name(rulebook: Rulebook, typed: str) -> Label:
    return next((spell.label for spell in rulebook.spell_index.exactly(typed)), plain(typed))


def known_spells(rulebook: Rulebook, roster: Roster, member: Member) -> list[KnownSpell]:
    """Each time that a spell was learnt again lowers its difficulty by 1."""
    if not member.spells:
        return []
    own, found = lores_of(rulebook, roster, member), []
    for key, learnt in Counter(spell_id(rulebook, text) or f"?{text}" for text in member.spells).items():
        rows = [spell for spell in rulebook.spells if spell.id == key]
        if spell := min(rows, key=lambda spell: spell.lore not in own, default=None):
            found.append(KnownSpell(spell.label, spell.difficulty and spell.difficulty - learnt + 1, True))
        else:
            found.append(KnownSpell(plain(key[1:]), None, False))
    return found


def lores_of(rulebook: Rulebook, roster: Roster, member: Member) -> list[str]:
    """The lore that he rolls on comes first.

    A unit with several keeps to that of its first spell. So does one with none, whom the GM has given a spell.
    """
    own = list(roster.fighter(rulebook, member).lores)
    if len(own) != 1 and not member.lores and (known := {spell_id(rulebook, text) for text in member.spells}):
        lores = [spell.lore for spell in rulebook.spells if spell.id in known]
        own = [lore for lore in lores if lore in own or not own][:1] or own
    gained = [rule.lore for rule in member_rules(rulebook, roster, member, "lore")]
    return list(dict.fromkeys([*own, *member.lores, *gained]))


def open_spells(rulebook: Rulebook, roster: Roster, member: Member) -> list[Spell]:
    """With those that he knows, as a spell may be learnt again."""
    return [
        spell
        for lore in lores_of(rulebook, roster, member)
        for spell in rulebook.spells
        if spell.lore == lore and (not spell.only or member.unit in spell.only)
    ]


def skill_lists(rulebook: Rulebook, roster: Roster, member: Member) -> set[str]:
    """A promoted henchman draws on the lists of the warband's heroes, until his skills have settled which are his."""
    fighter, common = roster.fighter(rulebook, member), rulebook.tables.common_skills
    found = {note for note in member.notes if note in common}
    lists = set(fighter.skills or common)
    if isinstance(fighter, Unit) and fighter.role == "henchman" and not fighter.skills:
        lists = {key for unit in rulebook.units[roster.type].values() for key in unit.skills} or lists
        known = [rulebook.skills[key] for text in member.skills if (key := skill_id(rulebook, text))]
        used = {next((key for key in skill.lists if key in lists), "") for skill in known} - {"", *found}
        lists = used if len(used) >= rulebook.tables.promoted_skill_lists else lists
    barred = {key for rule in member_rules(rulebook, roster, member, "barred_skills") for key in rule.barred_skills}
    return (lists | found) - barred


def open_skills(rulebook: Rulebook, roster: Roster, member: Member) -> list[Skill]:
    """Those that he may take and does not know yet. His lists may name single skills."""
    lists, known = skill_lists(rulebook, roster, member), {skill_id(rulebook, text) for text in member.skills}
    is_caster = member.spells or lores_of(rulebook, roster, member)
    kinds = {member.unit, "leader" if member.leader else "", "caster" if is_caster else ""}
    return [
        skill
        for skill in rulebook.skills.values()
        if skill.id not in known
        and not (skill.lists and lists.isdisjoint((skill.id, *skill.lists)))
        and not (skill.only and kinds.isdisjoint(skill.only))
    ]
