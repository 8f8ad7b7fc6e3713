"""Serious injuries, the fighting pits, and cures."""

from collections.abc import Callable, Sequence

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId
from pbm.games.mordheim.market import free_recruits
from pbm.games.mordheim.post_battle import captives
from pbm.games.mordheim.post_battle.experience import gain_experience
from pbm.games.mordheim.tables.schemas import Injury, InjuryEffect
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.equipment import loose_gear
from pbm.games.mordheim.warband.losses import kill, remove
from pbm.games.mordheim.warband.pending import Choice
from pbm.games.mordheim.warband.roster import Gear, Member, gear_labels
from pbm.games.mordheim.warband.rules import member_rules

_MOST_REROLLS = 200
Allowed = Callable[[int, Injury], bool]


def rolls_as_hero(context: WarbandContext, member: Member) -> bool:
    return member.role == "hero" or (member.hired and context.rulebook.hirelings[member.unit].kind == "persona")


def injure(context: WarbandContext, member: Member, foe: PlayerId = "", standing: Sequence[Member] = ()) -> None:
    """One model's roll. With no `foe` it is no battle injury: nothing softens it, and nobody can take a captive.

    Those `standing` fought, and did not go out of action.
    """
    if not member.count:
        return
    rulebook, roster = context.rulebook, context.roster
    if member_rules(rulebook, roster, member, "no_injury_roll"):
        context.say(note("no_injury_roll", name=member.name))
        return
    if rolls_as_hero(context, member):
        rules = member_rules(rulebook, roster, member, "guard")
        guards = {key: one for rule in rules for one in standing if one.unit == rule.guard for key in rule.guarded_from}
        again = [
            key for rule in member_rules(rulebook, roster, member, "rerolls_injuries") for key in rule.rerolls_injuries
        ]
        roll, injury = _roll_d66(context, member, allowed := lambda _, injury: bool(foe) or not injury.captured)
        if foe and injury.id in again:
            context.say(note("injury_rerolled", name=member.name))
            roll, injury = _roll_d66(context, member, allowed)
        if injury.id in guards:
            context.say(note("injury_guarded", name=member.name, guard=guards[injury.id].name))
        else:
            _take_injury(context, member, foe, roll, injury)
        return
    roll = context.roll("injury", member=member)
    dies = roll <= context.rulebook.tables.henchman_dies_on
    context.say(note("henchman_dies" if dies else "henchman_recovers", name=member.name, roll=roll))
    if dies:
        kill(context, member)


def injure_at_random(context: WarbandContext, heroes_only: bool = False) -> None:
    members = context.roster.heroes if heroes_only else [m for m in context.roster.members if m.role != "hireling"]
    if models := [member for member in members if not member.captor for _ in range(member.count)]:
        injure(context, context.pick(models))


def _roll_d66(context: WarbandContext, hero: Member, allowed: Allowed) -> tuple[int, Injury]:
    for _ in range(_MOST_REROLLS):
        roll = context.dice.d66(context.label("injury", hero))
        injury = next(injury for injury in context.rulebook.tables.injuries.values() if roll in injury.on)
        if allowed(roll, injury):
            context.say(note("injury_rolled", name=hero.name, roll=roll, injury=injury.label))
            return roll, injury
    # A club's own table may allow no result at all.
    return 0, Injury(name="")


def _roll_for_hero(context: WarbandContext, hero: Member, foe: PlayerId, allowed: Allowed) -> None:
    _take_injury(context, hero, foe, *_roll_d66(context, hero, allowed))


def _take_injury(context: WarbandContext, hero: Member, foe: PlayerId, roll: int, injury: Injury) -> None:
    if not (foe and _recovers(context, hero, roll)):
        _suffer(context, hero, injury, foe)


def _recovers(context: WarbandContext, hero: Member, roll: int) -> bool:
    """Where two recoveries cover a roll, there is still only one die."""
    needs = min((recovery.needs for recovery in context.modifiers.recoveries if roll in recovery.rolls), default=0)
    if needs == 1:
        context.say(note("injury_cancelled", name=hero.name))
    elif needs:
        die = context.roll("follow-up", member=hero)
        context.say(note("injury_saved" if die >= needs else "injury_not_saved", name=hero.name, roll=die, needs=needs))
        return die >= needs
    return bool(needs)


def _suffer(context: WarbandContext, hero: Member, injury: Injury, foe: PlayerId) -> None:
    if injury.dies:
        kill(context, hero)
        if foe in context.bands and context.bands[foe].roster and hero.role == "hero":
            free_recruits.offer_awakening(context.of(foe), hero)
        return
    if injury.more:
        more, _ = context.amount(injury.more, "follow-up", hero)
        context.say(note("injuries_more", name=hero.name, n=more))
        for _ in range(more):
            if hero.count:
                _roll_for_hero(context, hero, foe, lambda _, other: not (other.dies or other.more or other.captured))
    if injury.then:
        die = context.roll("follow-up", member=hero)
        context.say(note("injury_follow_up", name=hero.name, roll=die))
        _apply_effect(
            context,
            hero,
            next((effect for effect in injury.then if not effect.on or die in effect.on), InjuryEffect()),
            foe,
        )
    _apply_effect(context, hero, injury, foe)
    if injury.robbed:
        _lose(context, hero, loose_gear(context.rulebook, hero))
    gain_experience(context, hero, injury.xp)
    if injury.captured:
        captives.take(context, hero, foe)
    if injury.pits and foe and context.modifiers.wins_in_the_pits:
        _win_pit_fight(context, hero)
    elif injury.pits:
        context.ask("bout", note("ask_bout", name=hero.name), ["won", "lost", "roll"], "roll", hero, bonus=0)


def _apply_effect(context: WarbandContext, hero: Member, effect: InjuryEffect, foe: PlayerId) -> None:
    if effect.misses:
        games, _ = context.amount(effect.misses, "follow-up", hero)
        hero.misses += games
        context.say(note("misses_games", name=hero.name, n=games))
    if effect.lasting:
        afflict(context, hero, effect.lasting, foe)


def afflict(context: WarbandContext, hero: Member, key: str, foe: PlayerId = "") -> None:
    condition = context.rulebook.tables.conditions[key]
    if condition.second_retires and key in hero.injuries:
        context.say(note("hero_retires", name=hero.name))
        context.roster.stash += loose_gear(context.rulebook, hero)
        remove(context, hero)
        return
    if condition.stat or key not in hero.injuries:
        hero.injuries += (key,)
    if condition.stat:
        hero.shift(condition.stat, -1)
    if condition.names_foe and foe:
        hero.notes += (f"⚔ {foe}",)
    context.say(note("condition_gained", name=hero.name, condition=condition.label))


def ailments(context: WarbandContext, hero: Member) -> list[str]:
    """What a cure could be tried on. An injury in free text counts."""
    conditions = context.rulebook.tables.conditions
    curable = (key for key in hero.injuries if key not in hero.incurable)
    return [key for key in curable if key not in conditions or conditions[key].harmful]


def cure(context: WarbandContext, hero: Member, key: str) -> None:
    at = hero.injuries.index(key)
    hero.injuries = hero.injuries[:at] + hero.injuries[at + 1 :]
    if (condition := context.rulebook.tables.conditions.get(key)) and condition.stat:
        limit = context.roster.limit(context.rulebook, hero, condition.stat)
        hero.shift(condition.stat, int(limit is None or hero.stat(condition.stat) < limit))
    context.say(note("condition_cured", name=hero.name, condition=context.rulebook.label(key)))


def offer_pit_fight(context: WarbandContext, hero: Member, survivor_xp: int) -> None:
    """A fight in the pits that the hero is free to refuse."""
    context.ask("bout", note("ask_bout", name=hero.name), ["won", "lost", "no"], "no", hero, bonus=survivor_xp)


def answer_pit_fight(context: WarbandContext, choice: Choice, answer: str) -> None:
    hero = context.roster.member(choice.member)
    if not hero or answer == "no":
        return
    if answer == "roll":
        die = context.roll("follow-up", member=hero)
        context.say(note("bout_rolled", name=hero.name, roll=die))
        answer = "won" if die > 3 else "lost"
    if answer == "won":
        _win_pit_fight(context, hero)
    else:
        _lose_pit_fight(context, hero)
    if hero.count:
        gain_experience(context, hero, choice.details["bonus"])


def _win_pit_fight(context: WarbandContext, hero: Member) -> None:
    tables = context.rulebook.tables
    context.say(note("bout_won", name=hero.name, amount=tables.pit_purse))
    context.band.receive(tables.pit_purse, note("ledger_bout", name=hero.name))
    gain_experience(context, hero, tables.pit_xp)


def _lose_pit_fight(context: WarbandContext, hero: Member) -> None:
    context.say(note("bout_lost", name=hero.name))
    _roll_for_hero(context, hero, "", lambda roll, _: roll <= context.rulebook.tables.pit_worst)
    lost = [piece for piece in hero.gear if context.rulebook.item(piece.item).is_any(("weapon", "armour"))]
    if hero.count:
        _lose(context, hero, lost)


def _lose(context: WarbandContext, hero: Member, lost: Sequence[Gear]) -> None:
    if lost:
        hero.gear = [piece for piece in hero.gear if piece not in lost]
        context.say(note("gear_lost", name=hero.name, items=gear_labels(context.rulebook, lost)))
