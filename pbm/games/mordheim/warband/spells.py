"""Rolling and learning spells."""

from pbm.engine.notes import note
from pbm.games.mordheim.tables.schemas import Spell
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.learning import open_spells
from pbm.games.mordheim.warband.roster import Member
from pbm.games.mordheim.warband.rules import spell_id


def add_spell(context: WarbandContext, member: Member, spell: Spell) -> None:
    again = any(spell_id(context.rulebook, text) == spell.id for text in member.spells)
    member.spells += (spell.label["en"],)
    context.say(note("spell_easier" if again else "skill_learnt", name=member.name, skill=spell.label))


def roll_spell(context: WarbandContext, member: Member) -> None:
    """On the first of his lores."""
    spells = open_spells(context.rulebook, context.roster, member)
    die = context.roll("follow-up", member=member)
    context.say(note("spell_rolled", name=member.name, roll=die))
    # A club's own lore may have fewer than six spells, or several on one face.
    lore = [spell for spell in spells if spell.lore == spells[0].lore]
    add_spell(context, member, context.pick([spell for spell in lore if spell.roll == die] or lore))


def first_spells_owed(context: WarbandContext, member: Member) -> int:
    """How many of the spells that come with him are still to be rolled."""
    fighter = context.roster.fighter(context.rulebook, member)
    if not fighter.lores or not (spells := open_spells(context.rulebook, context.roster, member)):
        return 0
    always = {spell.id for spell in spells if spell.roll is None}
    return max(0, fighter.first_spells - sum(spell_id(context.rulebook, text) not in always for text in member.spells))


def learn_always_known(context: WarbandContext, member: Member) -> None:
    for spell in [] if member.spells else open_spells(context.rulebook, context.roster, member):
        if spell.roll is None:
            add_spell(context, member, spell)


def roll_first_spells(context: WarbandContext, member: Member) -> None:
    """A caster who was given any by his player is left as he is."""
    if member.spells or context.is_dry_run or not (owed := first_spells_owed(context, member)):
        return
    learn_always_known(context, member)
    for _ in range(owed):
        roll_spell(context, member)
