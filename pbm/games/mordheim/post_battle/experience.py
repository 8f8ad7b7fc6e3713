"""Experience, advances and promotion."""

from collections.abc import Sequence

from pbm.engine.copying import copied
from pbm.engine.notes import note
from pbm.games.mordheim.tables.names import STATS, WORDS, Named, joined
from pbm.games.mordheim.tables.schemas import Advance, Fighter, Tables
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.learning import open_spells
from pbm.games.mordheim.warband.losses import kill
from pbm.games.mordheim.warband.pending import Choice
from pbm.games.mordheim.warband.roster import Member
from pbm.games.mordheim.warband.rules import member_rules
from pbm.games.mordheim.warband.spells import roll_spell

_MOST_REROLLS = 200
Rolled = list[tuple[int, list[int]]]
"""Advances that are rolled and not yet applied: a member's key, and the two dice."""


def underdog_bonus(tables: Tables, own_rating: int, foe_rating: int) -> int:
    return sum(foe_rating - own_rating >= gap for gap in tables.underdog_from)


def track(tables: Tables, fighter: Fighter, member: Member) -> list[int]:
    """The totals of experience at which this member advances."""
    steps = tables.hero_advances_at if member.role == "hero" else tables.henchman_advances_at
    return [step * (2 if "slow" in fighter.traits else 1) for step in steps] if fighter.race else []


def add_experience(context: WarbandContext, earnings: Sequence[tuple[Member, int]]) -> list[Member]:
    """Returns each member as many times as he has advances to take."""
    gains, advancing = [], []
    for member, amount in earnings:
        steps = track(context.rulebook.tables, context.roster.fighter(context.rulebook, member), member)
        before = member.xp
        member.xp = max(before, min(before + amount, max(steps, default=0)))
        if member.xp != before:
            gains.append(note("xp_gain", name=member.name, amount=member.xp - before, xp=member.xp))
        advancing += [member for step in steps if before < step <= member.xp]
    if gains:
        context.say(note("xp_gained", gains=gains))
    return advancing


def gain_experience(context: WarbandContext, member: Member, amount: int) -> None:
    take_advances(context, add_experience(context, [(member, amount)]))


def take_advances(context: WarbandContext, members: Sequence[Member], may_reroll: bool = False) -> None:
    """One advance for each time that a member is listed."""
    rolled: Rolled = []
    for member in members:
        if member.role == "group":
            _advance_group(context, member)
        elif member.may_swap_advance:
            member.may_swap_advance = False
            context.ask("successor", note("ask_successor", name=member.name), ["yes", "no"], "yes", member)
        elif member.role == "hero" and may_reroll:
            rolled.append((member.key, context.faces("advance", 2, member)))
        else:
            _advance_hero(context, member, context.faces("advance", 2, member))
    if rolled:
        _offer_reroll(context, rolled)


def answer_successor(context: WarbandContext, choice: Choice, answer: str) -> None:
    """One who declines the spell gives up the lore."""
    if hero := context.roster.member(choice.member):
        if answer == "yes" and open_spells(context.rulebook, context.roster, hero):
            roll_spell(context, hero)
        else:
            hero.lores = ()
            take_advances(context, [hero])


def _offer_reroll(context: WarbandContext, rolled: Rolled) -> None:
    answers: dict[tuple[int, int], Named] = {}
    shown = []
    for at, (key, faces) in enumerate(rolled):
        if hero := context.roster.member(key):
            advance = _row(context.rulebook.tables.hero_advances, sum(faces))
            gain = joined([WORDS[stat].label for stat in advance.stats], "/") if advance.stats else note("a_skill")
            shown.append(note("advance_would_be", name=hero.name, faces=faces, gain=gain))
            for die, face in enumerate(faces):
                answers.setdefault((key, face), Named(id=f"{at} {die}", name=f"{hero.name} {face}"))
    context.ask("advance", note("ask_advance", rolls=shown), ["keep", *answers.values()], "keep", rolled=rolled)


def answer_reroll(context: WarbandContext, choice: Choice, answer: str) -> None:
    for at, (key, faces) in enumerate(choice.details["rolled"]):
        if hero := context.roster.member(key):
            faces = [context.roll("reroll") if answer == f"{at} {die}" else face for die, face in enumerate(faces)]
            _advance_hero(context, hero, faces)


def _row(table: Sequence[Advance], roll: int) -> Advance:
    return next(advance for advance in table if roll in advance.on)


def _raisable(context: WarbandContext, member: Member, stats: Sequence[str]) -> list[str]:
    return [
        stat
        for stat in stats
        if isinstance(member.profile[stat], int)
        and member.stat(stat) < (context.roster.limit(context.rulebook, member, stat) or 0)
        and not (member.role == "group" and stat in member.advances)
    ]


def _advance_hero(context: WarbandContext, hero: Member, faces: list[int]) -> None:
    advance = _row(context.rulebook.tables.hero_advances, sum(faces))
    stats = _raisable(context, hero, advance.stats)
    if not advance.stats:
        hero.owed_skills += 1
        context.say(note("advance_skill", name=hero.name, faces=faces))
    elif advance.by_die and len(stats) > 1:
        die = context.roll("follow-up", member=hero)
        _raise(context, hero, stats[(die - 1) * len(stats) // 6 :][:1], faces, die)
    else:
        _raise(context, hero, stats or _raisable(context, hero, STATS), faces)


def _advance_group(context: WarbandContext, group: Member) -> None:
    may_promote = "unpromoted" not in context.roster.fighter(context.rulebook, group).traits
    table = context.rulebook.tables.henchman_advances

    def is_open(advance: Advance) -> bool:
        if not advance.stats:
            return may_promote and len(context.roster.heroes) < context.rulebook.tables.most_heroes
        undecided = [choice for choice in context.band.choices if (choice.kind, choice.member) == ("stat", group.key)]
        promised = sum(choice.default in advance.stats for choice in undecided)
        return len(_raisable(context, group, advance.stats)) > promised

    # A lone henchman who was promoted takes his other advances as a hero.
    if group.role == "hero":
        _advance_hero(context, group, context.faces("advance", 2, group))
    for _ in range(_MOST_REROLLS):
        if group.role == "hero" or not group.count or not any(map(is_open, table)):
            return
        faces = context.faces("advance", 2, group)
        advance = _row(table, sum(faces))
        if is_open(advance) and advance.stats:
            _raise(context, group, _raisable(context, group, advance.stats), faces)
            return
        if is_open(advance):
            may_promote = False
            _promote(context, group, faces)


def _promote(context: WarbandContext, group: Member, faces: list[int]) -> None:
    if member_rules(context.rulebook, context.roster, group, "dies_on_promotion"):
        context.say(note("advance_is_fatal", group=group.name, faces=faces))
        kill(context, group)
        return
    hero = group
    if group.count > 1:
        group.count -= 1
        hero = context.roster.add(copied(group).model_copy(update={"count": 1}))
    hero.role = "hero"
    hero.leader = not context.roster.leader
    context.say(note("advance_promotion", group=group.name, name=hero.name, faces=faces))
    _advance_hero(context, hero, context.faces("advance", 2, hero))


def _raise(context: WarbandContext, member: Member, stats: list[str], faces: list[int], die: int = 0) -> None:
    if len(stats) > 1:
        question = note("ask_stat", name=member.name, faces=faces)
        context.ask("stat", question, stats, "WS" if "WS" in stats else stats[0], member, faces=faces)
    elif stats:
        member.shift(stats[0], 1)
        member.advances += (stats[0],)
        values = {"name": member.name, "faces": faces, "stat": WORDS[stats[0]].label, "now": member.profile[stats[0]]}
        context.say(note("advance_stat_by_die" if die else "advance_stat", die=die, **values))
    else:
        context.say(note("advance_lost", name=member.name, faces=faces))


def answer_stat(context: WarbandContext, choice: Choice, answer: str) -> None:
    """Another advance may have filled the chosen characteristic meanwhile."""
    if member := context.roster.member(choice.member):
        others = [other.id for other in choice.answers] + ([] if member.role == "group" else list(STATS))
        _raise(context, member, _raisable(context, member, [answer, *others])[:1], choice.details["faces"])
