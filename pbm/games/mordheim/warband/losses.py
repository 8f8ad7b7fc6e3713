"""Members who leave a roster, and who leads it then."""

from pbm.engine.notes import note
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.roster import Member
from pbm.games.mordheim.warband.rules import member_rules
from pbm.games.mordheim.warband.warband import Death


def kill(context: WarbandContext, member: Member, models: int = 1) -> None:
    unit = context.roster.fighter(context.rulebook, member).label
    death = Death(turn=context.turn, name=member.name, unit=unit, role=member.role, count=models, xp=member.xp)
    context.band.dead.append(death)
    remove(context, member, models)


def remove(context: WarbandContext, member: Member, models: int = 1) -> None:
    """Their gear goes with them."""
    roster = context.roster
    member.count -= models
    if member.count > 0:
        return
    roster.members = [other for other in roster.members if other is not member]
    context.band.choices = [choice for choice in context.band.choices if choice.member != member.key]
    if member.leader:
        roster.mourning = True
        find_leader(context)


def find_leader(context: WarbandContext) -> None:
    """The list's own order of succession, then the highest Leadership, then the most experience, then a die."""
    rulebook, roster = context.rulebook, context.roster
    if roster.leader or not roster.heroes:
        return
    heir = rulebook.types[roster.type].heir

    def claim(hero: Member) -> tuple[bool, int, int, int]:
        rank = sum(rule.succession for rule in member_rules(rulebook, roster, hero, "succession"))
        return hero.unit == heir, rank, hero.stat("Ld"), hero.xp

    best = max(map(claim, roster.heroes))
    successor = context.pick([hero for hero in roster.heroes if claim(hero) == best])
    successor.leader = True
    context.say(note("new_leader", name=successor.name))
    for rule in member_rules(rulebook, roster, successor, "successor_lore"):
        successor.lores, successor.may_swap_advance = (rule.successor_lore,), True
    if heir and successor.unit != heir:
        context.band.lacked_heir = True
        context.say(note("no_heir", unit=context.rulebook.units[roster.type][heir].label))
