"""What a player types about one member: which is meant, a new name, a skill or a spell."""

import re

from pbm.engine.notes import note
from pbm.engine.protocol import Refusal
from pbm.engine.text import folded_words, tokens
from pbm.games.mordheim.tables.names import Index, plain, word_in
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.learning import open_skills, open_spells, skill_name
from pbm.games.mordheim.warband.lengths import limits_met
from pbm.games.mordheim.warband.roster import LONGEST_NAME, Member, Roster
from pbm.games.mordheim.warband.rules import skill_id
from pbm.games.mordheim.warband.spells import add_spell, first_spells_owed, learn_always_known, roll_spell

_LONGEST_SKILL = 60


def member_and_rest(rulebook: Rulebook, roster: Roster, text: str) -> tuple[Member, str]:
    """Splits "Hans: Mighty Blow", with or without its colon."""
    name, colon, rest = text.partition(":")
    if colon and roster.matches(rulebook, name):
        return roster.named(rulebook, name), rest.strip()
    ends = [token.end for token in tokens(text)]
    for end in reversed(ends):
        if member := next((one for one in roster.members if folded_words(one.name) == folded_words(text[:end])), None):
            return member, text[end:].strip(" ,:=-–")
    first = ends[0] if ends else 0
    return roster.named(rulebook, name if colon else text[:first]), text[first:].strip(" ,:=-–")


def without_separators(text: str) -> str:
    return " ".join(re.sub(r"[,;:|]", " ", text).split())


def clean_name(text: str) -> str:
    return without_separators(text)[:LONGEST_NAME]


def say_if_cut(context: WarbandContext, name: str) -> None:
    for what in limits_met(LONGEST_NAME, [name]):
        context.say(what)


def rename(context: WarbandContext, member: Member, text: str) -> None:
    name = clean_name(text)
    if not folded_words(name) or any(
        folded_words(m.name) == folded_words(name) for m in context.roster.members if m is not member
    ):
        raise Refusal(note("name_taken", name=name))
    context.say(note("renamed", before=member.name, name=name))
    say_if_cut(context, name)
    member.name = name


def learn_skill(context: WarbandContext, member: Member, text: str) -> None:
    rulebook, typed = context.rulebook, text[:_LONGEST_SKILL]
    offered = open_skills(rulebook, context.roster, member)
    found = rulebook.skill_index.find(typed) or Index(offered).find(typed, partly=True)
    if not found and rulebook.spell_index.exactly(typed):
        learn_spell(context, member, text)
        return
    label = found[0].label if len(found) == 1 else plain(typed)
    if label in (skill_name(rulebook, known) for known in member.skills):
        raise Refusal(note("skill_known", name=member.name, skill=label))
    if not member.owed_skills:
        raise Refusal(note("no_skill_owed", name=member.name))
    if len(found) > 1:
        raise Refusal(note("which_of", typed=typed, choices=[skill.label for skill in found]), kind="ambiguous")
    if not found or found[0] not in offered:
        skills = [skill.label for skill in offered]
        raise Refusal(note("skill_not_open", name=member.name, skill=label, skills=skills))
    member.owed_skills -= 1
    member.skills += (typed if skill_id(rulebook, typed) == found[0].id else label["en"],)
    context.say(note("skill_learnt", name=member.name, skill=label))


def learn_spell(context: WarbandContext, member: Member, text: str) -> None:
    """With no name it is rolled. A name is that of a spell which was rolled at the table, or chosen by right."""
    typed, offered = text[:_LONGEST_SKILL], open_spells(context.rulebook, context.roster, member)
    # A caster's first spells come with him.
    is_first = first_spells_owed(context, member)
    if not (is_first or member.owed_skills):
        raise Refusal(note("no_skill_owed", name=member.name))
    if not offered:
        raise Refusal(note("casts_no_spells", name=member.name))
    member.owed_skills -= not is_first
    learn_always_known(context, member)
    if not folded_words(typed) or word_in(typed, ["roll"]):
        roll_spell(context, member)
    elif len(found := Index(offered).find(typed, partly=True)) == 1:
        add_spell(context, member, found[0])
    else:
        spells = [spell.label for spell in offered]
        raise Refusal(note("skill_not_open", name=member.name, skill=plain(typed), skills=spells))
