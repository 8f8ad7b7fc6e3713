"""What a player types about one member: which is meant, a new name, a skill or a spell."""

import re

from pbm.engine.notes import note
from pbm.engine.protocol import Refusal
from pbm.engine.text import folded_words, tokens
from pbm.games.mordheim.tables.names import plain, skill_label
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.roster import LONGEST_NAME, Member, Roster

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


def clean_name(text: str) -> str:
    """Without the marks that separate the parts of an order."""
    return " ".join(re.sub(r"[,;:|]", " ", text).split())[:LONGEST_NAME]


def rename(context: WarbandContext, member: Member, text: str) -> None:
    name = clean_name(text)
    if not folded_words(name) or any(
        folded_words(m.name) == folded_words(name) for m in context.roster.members if m is not member
    ):
        raise Refusal(note("name_taken", name=name))
    context.say(note("renamed", before=member.name, name=name))
    member.name = name


def learn(context: WarbandContext, member: Member, text: str, is_spell: bool) -> None:
    name = text[:_LONGEST_SKILL]
    known = member.spells if is_spell else member.skills
    label = plain(name) if is_spell else skill_label(name)
    if folded_words(name) in map(folded_words, known) or label in map(skill_label, known):
        raise Refusal(note("skill_known", name=member.name, skill=label))
    # A caster's first spell comes with him, and is rolled at the table.
    if member.owed_skills:
        member.owed_skills -= 1
    elif not is_spell or member.spells or member.role == "group":
        raise Refusal(note("no_skill_owed", name=member.name))
    known.append(name)
    context.say(note("skill_learnt", name=member.name, skill=label))
