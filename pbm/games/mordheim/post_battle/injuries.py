"""Serious injuries, the fighting pits, and cures."""

from collections.abc import Callable

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId
from pbm.games.mordheim.post_battle import captives
from pbm.games.mordheim.post_battle.experience import gain_experience
from pbm.games.mordheim.tables.schemas import Harm, Injury
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.losses import remove
from pbm.games.mordheim.warband.pending import Choice
from pbm.games.mordheim.warband.roster import Member, gear_labels

_MOST_REROLLS = 200
Allowed = Callable[[int, Injury], bool]


def rolls_as_hero(desk: WarbandContext, member: Member) -> bool:
    return member.role == "hero" or (member.hired and desk.book.hirelings[member.unit].kind == "persona")


def injure(desk: WarbandContext, member: Member, foe: PlayerId = "") -> None:
    """One model's roll. With no `foe` it is no battle injury: nothing softens it, and nobody can take a captive."""
    if not member.count:
        return
    if rolls_as_hero(desk, member):
        _roll_for_hero(desk, member, foe, lambda _, injury: bool(foe) or not injury.captured)
        return
    roll = desk.roll("injury", member=member)
    dies = roll <= desk.book.tables.henchman_dies_on
    desk.say(note("henchman_dies" if dies else "henchman_recovers", name=member.name, roll=roll))
    if dies:
        remove(desk, member)


def injure_at_random(desk: WarbandContext, heroes_only: bool = False) -> None:
    members = desk.roster.heroes if heroes_only else [m for m in desk.roster.members if m.role != "hireling"]
    if models := [member for member in members if not member.captor for _ in range(member.count)]:
        injure(desk, desk.pick(models))


def _roll_for_hero(desk: WarbandContext, hero: Member, foe: PlayerId, allowed: Allowed) -> None:
    for _ in range(_MOST_REROLLS):
        roll = desk.dice.d66(desk.label("injury", hero))
        injury = next(injury for injury in desk.book.tables.injuries.values() if roll in injury.on)
        if allowed(roll, injury):
            desk.say(note("injury_rolled", name=hero.name, roll=roll, injury=injury.label))
            if not (foe and _recovers(desk, hero, roll)):
                _suffer(desk, hero, injury, foe)
            return


def _recovers(desk: WarbandContext, hero: Member, roll: int) -> bool:
    """Where two recoveries cover a roll, there is still only one die."""
    needs = min((recovery.needs for recovery in desk.terms.recoveries if roll in recovery.rolls), default=0)
    if needs == 1:
        desk.say(note("injury_cancelled", name=hero.name))
    elif needs:
        die = desk.roll("follow-up", member=hero)
        desk.say(note("injury_saved" if die >= needs else "injury_not_saved", name=hero.name, roll=die, needs=needs))
        return die >= needs
    return bool(needs)


def _suffer(desk: WarbandContext, hero: Member, injury: Injury, foe: PlayerId) -> None:
    if injury.dies:
        remove(desk, hero)
        return
    if injury.more:
        more, _ = desk.amount(injury.more, "follow-up", hero)
        desk.say(note("injuries_more", name=hero.name, n=more))
        for _ in range(more):
            if hero.count:
                _roll_for_hero(desk, hero, foe, lambda _, other: not (other.dies or other.more or other.captured))
    if injury.then:
        die = desk.roll("follow-up", member=hero)
        desk.say(note("injury_follow_up", name=hero.name, roll=die))
        _harm(desk, hero, next((harm for harm in injury.then if not harm.on or die in harm.on), Harm()), foe)
    _harm(desk, hero, injury, foe)
    if injury.robbed and hero.gear:
        desk.say(note("gear_lost", name=hero.name, items=gear_labels(desk.book, hero.gear)))
        hero.gear = []
    gain_experience(desk, hero, injury.xp)
    if injury.captured:
        captives.take(desk, hero, foe)
    if injury.pits and foe and desk.terms.wins_in_the_pits:
        _win_bout(desk, hero)
    elif injury.pits:
        desk.ask("bout", note("ask_bout", name=hero.name), ["won", "lost", "roll"], "roll", hero, bonus=0)


def _harm(desk: WarbandContext, hero: Member, harm: Harm, foe: PlayerId) -> None:
    if harm.misses:
        games, _ = desk.amount(harm.misses, "follow-up", hero)
        hero.misses += games
        desk.say(note("misses_games", name=hero.name, n=games))
    if harm.lasting:
        afflict(desk, hero, harm.lasting, foe)


def afflict(desk: WarbandContext, hero: Member, key: str, foe: PlayerId = "") -> None:
    condition = desk.book.tables.conditions[key]
    if condition.second_retires and key in hero.injuries:
        desk.say(note("hero_retires", name=hero.name))
        desk.roster.stash += hero.gear
        remove(desk, hero)
        return
    if condition.stat or key not in hero.injuries:
        hero.injuries.append(key)
    if condition.stat:
        hero.shift(condition.stat, -1)
    if condition.names_foe and foe:
        hero.notes.append(f"⚔ {foe}")
    desk.say(note("condition_gained", name=hero.name, condition=condition.label))


def ailments(desk: WarbandContext, hero: Member) -> list[str]:
    """What a cure could be tried on. An injury in free text counts."""
    conditions = desk.book.tables.conditions
    curable = (key for key in hero.injuries if key not in hero.incurable)
    return [key for key in curable if key not in conditions or conditions[key].harmful]


def cure(desk: WarbandContext, hero: Member, key: str) -> None:
    hero.injuries.remove(key)
    if (condition := desk.book.tables.conditions.get(key)) and condition.stat:
        limit = desk.roster.limit(desk.book, hero, condition.stat)
        hero.shift(condition.stat, int(limit is None or hero.stat(condition.stat) < limit))
    desk.say(note("condition_cured", name=hero.name, condition=desk.book.label(key)))


def offer_bout(desk: WarbandContext, hero: Member, survivor_xp: int) -> None:
    """A fight in the pits that the hero is free to refuse."""
    desk.ask("bout", note("ask_bout", name=hero.name), ["won", "lost", "no"], "no", hero, bonus=survivor_xp)


def settle_bout(desk: WarbandContext, choice: Choice, answer: str) -> None:
    hero = desk.roster.member(choice.member)
    if not hero or answer == "no":
        return
    if answer == "roll":
        die = desk.roll("follow-up", member=hero)
        desk.say(note("bout_rolled", name=hero.name, roll=die))
        answer = "won" if die > 3 else "lost"
    if answer == "won":
        _win_bout(desk, hero)
    else:
        _lose_bout(desk, hero)
    if hero.count:
        gain_experience(desk, hero, choice.details["bonus"])


def _win_bout(desk: WarbandContext, hero: Member) -> None:
    tables = desk.book.tables
    desk.say(note("bout_won", name=hero.name, amount=tables.pit_purse))
    desk.band.receive(tables.pit_purse, note("ledger_bout", name=hero.name))
    gain_experience(desk, hero, tables.pit_xp)


def _lose_bout(desk: WarbandContext, hero: Member) -> None:
    desk.say(note("bout_lost", name=hero.name))
    _roll_for_hero(desk, hero, "", lambda roll, _: roll <= desk.book.tables.pit_worst)
    lost = [piece for piece in hero.gear if desk.book.item(piece.item).is_any(("weapon", "armour"))]
    if hero.count and lost:
        hero.gear = [piece for piece in hero.gear if piece not in lost]
        desk.say(note("gear_lost", name=hero.name, items=gear_labels(desk.book, lost)))
