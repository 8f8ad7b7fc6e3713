"""Which rows of warband_rules.toml hold for a warband or for one of its members."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from pbm.games.mordheim.tables.names import Label, plain
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Rule
from pbm.games.mordheim.warband.roster import Member, Roster


@lru_cache(maxsize=4096)
def skill_id(rulebook: Rulebook, typed: str) -> str:
    """A roster keeps skills and spells as they were typed. One that is in no table has no id."""
    return next((skill.id for skill in rulebook.skill_index.exactly(typed)), "")


@lru_cache(maxsize=4096)
def spell_id(rulebook: Rulebook, typed: str) -> str:
    return next((spell.id for spell in rulebook.spell_index.exactly(typed)), "")


def knows(rulebook: Rulebook, member: Member, skill: str) -> bool:
    """An imported roster may have its skills among the notes."""
    return any(skill_id(rulebook, text) == skill for text in (*member.skills, *member.notes))


def is_for(rulebook: Rulebook, rule: Rule, member: Member) -> bool:
    if rule.units and (member.hired or member.unit not in rule.units):
        return False
    if rule.item and all(piece.item != rule.item for piece in member.gear):
        return False
    if rule.spell and all(spell_id(rulebook, text) != rule.spell for text in member.spells):
        return False
    return not rule.skill or knows(rulebook, member, rule.skill)


@lru_cache(maxsize=2048)
def _having(rulebook: Rulebook, warband_type: str, effect: str) -> list[Rule]:
    return [rule for rule in rulebook.rules_of(warband_type) if getattr(rule, effect)]


def _open_to(rulebook: Rulebook, roster: Roster, effect: str) -> list[Rule]:
    return [rule for rule in _having(rulebook, roster.type, effect) if not rule.boon or rule.boon in roster.boons]


def member_rules(rulebook: Rulebook, roster: Roster, member: Member, effect: str) -> list[Rule]:
    """Those with this effect that are his own, or his whole warband's."""
    return [rule for rule in _open_to(rulebook, roster, effect) if is_for(rulebook, rule, member)]


def band_rules(
    rulebook: Rulebook, roster: Roster, effect: str, among: Iterable[Member] | None = None
) -> Iterator[Rule]:
    """Those with this effect that hold for anybody `among` its members, each once."""
    members = roster.members if among is None else list(among)
    for rule in _open_to(rulebook, roster, effect):
        if any(is_for(rulebook, rule, member) for member in members):
            yield rule


def total(rulebook: Rulebook, roster: Roster, effect: str, members: Iterable[Member]) -> int:
    """An effect that is a number, added up over these members."""
    return sum(getattr(rule, effect) for member in members for rule in member_rules(rulebook, roster, member, effect))


def reminders(rulebook: Rulebook, roster: Roster) -> list[Rule]:
    """The rules that pbm leaves to this warband's player."""
    return list(band_rules(rulebook, roster, "text"))


def special_rules(rulebook: Rulebook, roster: Roster, member: Member) -> list[Label]:
    """The names of the rules that his unit follows at the table."""
    names = rulebook.tables.special_rules
    return [names[key].label if key in names else plain(key) for key in roster.fighter(rulebook, member).special_rules]
