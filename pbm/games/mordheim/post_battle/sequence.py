"""One side's report of a battle, and the post-battle sequence that follows from it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from pydantic import BaseModel

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId, Refusal
from pbm.games.mordheim.market import recruiting, trading
from pbm.games.mordheim.post_battle import experience, exploration, injuries, table_dice
from pbm.games.mordheim.post_battle.table_dice import DICE_SPECS, DICE_WORDS, TableDice, Throws
from pbm.games.mordheim.tables.names import Label, counted, listed, pattern, plain, times, word_in
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import UpkeepRoll
from pbm.games.mordheim.warband import spells
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.goods import Valuables, read_valuables, recognise_goods
from pbm.games.mordheim.warband.lengths import LONGEST_ITEM, limits_met
from pbm.games.mordheim.warband.losses import kill, remove
from pbm.games.mordheim.warband.roster import Member, Roster, gear_labels
from pbm.games.mordheim.warband.text_orders import TextSpec, roster_of
from pbm.games.mordheim.warband.warband import Warband

_TALLIES = {"OUT": "out", "KILLS": "kills", "XP": "xp", "SLAIN": "slain", "TOUCHED": "touched"}
_MOST_OF_A_TALLY = 20
Tally = dict[int, int]


class Casualties(BaseModel):
    """Each tally goes by members' keys. It is `filed` once the player has said who went out of action."""

    filed: bool = False
    out: Tally = {}
    kills: Tally = {}
    xp: Tally = {}
    slain: Tally = {}
    touched: Tally = {}
    loot: Valuables = Valuables()
    dice: TableDice = TableDice()

    @property
    def models_fallen(self) -> int:
        return sum(max(self.out.get(key, 0), self.slain.get(key, 0)) for key in {*self.out, *self.slain})

    def fallen(self, member: Member) -> int:
        return max(self.out.get(member.key, 0), self.slain.get(member.key, 0))


@dataclass(frozen=True)
class BattleOutcome:
    """`foe` is who takes any captives."""

    won: bool
    foe: PlayerId
    own_rating: int
    foe_rating: int


def read_tally(rulebook: Rulebook, roster: Roster, text: str) -> Counter[int]:
    """Reads "Hans, 2 The Lads", "all The Lads" or "Hans 2". A name with a number or an "and" is tried whole first."""
    tally: Counter[int] = Counter()
    for part in [] if word_in(text, ["none"]) else listed(text):
        # The i of "tutti i Lupi" is no Polish "and".
        joint = rf"(?<![Tt]utti)(?<!TUTTI)\s{pattern('and')}\s"
        for piece in [part] if roster.matches(rulebook, part) else re.split(joint, part):
            number, name = counted(piece)
            if number is None and (last := re.fullmatch(r"(.+?)[\s:=+]+([0-9]{1,3})", piece.strip())):
                number, name = int(last[2]), last[1]
            if roster.matches(rulebook, piece):
                number, name = 1, piece
            elif whole := re.fullmatch(rf"{pattern('all')}\s(.+)|(.+)\s\(?{pattern('all')}\)?", piece.strip()):
                name = whole[1] or whole[2]
                number = roster.named(rulebook, name).count
            tally[roster.named(rulebook, name).key] += 1 if number is None else number
    return +tally


def _recognise_tally(rulebook: Rulebook, band: Warband | None, given: Order) -> Order | None:
    read_tally(rulebook, roster_of(band), given.values[-1])
    return given


CASUALTY_SPECS = (
    *(TextSpec(word, ["text"], "battle", repeatable=True, recognise=_recognise_tally) for word in _TALLIES),
    TextSpec("LOOT", ["text"], "battle", repeatable=True, recognise=recognise_goods),
    *DICE_SPECS,
)


def amend(context: WarbandContext, report: Casualties, orders: Sequence[Order], after_the_rolls: bool = False) -> None:
    """A word that comes again in a later mail replaces what it said before."""
    rulebook, roster = context.rulebook, context.roster
    for word in dict.fromkeys(one.word for one in orders if one.word not in DICE_WORDS):
        given = [one for one in orders if one.word == word]
        try:
            if word == "LOOT":
                found = read_valuables(rulebook, ", ".join(one.values[0] for one in given))
                # Crowns and shards may have come under their own words, so they stay unless the loot is nothing.
                unsaid = [key for key in ("gold", "shards") if getattr(found, key) is None and found != Valuables()]
                report.loot = found.model_copy(update={key: getattr(report.loot, key) for key in unsaid})
                continue
            tally = sum((read_tally(rulebook, roster, one.values[0]) for one in given), Counter[int]())
            for member in (member for member in roster.members if member.key in tally):
                # After the rolls, one who has to sit out may have been hurt in this very battle.
                if not (member.is_fit or after_the_rolls):
                    raise Refusal(note("did_not_fight", name=member.name))
                _check(word, member, tally[member.key])
        except Refusal as refusal:
            refusal.line = " / ".join(one.line for one in given)
            raise
        setattr(report, _TALLIES[word], dict(tally))
        report.filed |= word == "OUT"
    injured = {member.key: report.fallen(member) - report.slain.get(member.key, 0) for member in roster.members}
    table_dice.amend(context, report.dice, injured, [one for one in orders if one.word in DICE_WORDS])


def _check(word: str, member: Member, number: int) -> None:
    if word == "KILLS" and member.role == "group":
        return
    most = _MOST_OF_A_TALLY if word in ("KILLS", "XP") else member.count
    if number > most:
        raise Refusal(note("tally_too_high", name=member.name, most=most))


def describe(rulebook: Rulebook, roster: Roster, report: Casualties) -> list[Note]:
    said = []
    for field in _TALLIES.values():
        tally = getattr(report, field)
        shape = "{name} ({n})" if field in ("kills", "xp") else "{n} × {name}"
        counts = [(member, tally[member.key]) for member in roster.members if member.key in tally]
        # A group's bare name would stand for all of its models.
        if names := [one.name if n == one.count == 1 else shape.format(name=one.name, n=n) for one, n in counts]:
            said.append(note(f"report_{field}", names=names))
    if report.filed and not report.out:
        said.insert(0, note("report_nobody_out"))
    loot = report.loot
    found: list[Note | Label] = [*gear_labels(rulebook, loot.gear)]
    found += [note("some_shards", shards=loot.shards)] if loot.shards else []
    found += [note("some_gold", amount=loot.gold)] if loot.gold else []
    said += [note("report_loot", found=found)] if found else []
    said += limits_met(LONGEST_ITEM, (piece.item for piece in loot.gear))
    return said + table_dice.describe(roster, report.dice)


def roll_old_wounds(context: WarbandContext) -> None:
    """Before a battle, an old wound may keep a hero out of it."""
    conditions = context.rulebook.tables.conditions
    for member in context.roster.members:
        spells.roll_first_spells(context, member)
        worst = max((conditions[key].sits_out_on for key in member.injuries if key in conditions), default=0)
        if worst and member.is_fit:
            die = context.roll("follow-up", member=member)
            member.benched = die <= worst
            context.say(note("old_wound_aches" if member.benched else "old_wound_holds", name=member.name, roll=die))


def run(
    context: WarbandContext,
    report: Casualties,
    outcome: BattleOutcome,
    after_injuries: Callable[[], None] = lambda: None,
) -> None:
    """Injuries, experience and exploration; then the market opens."""
    roster = context.roster
    fought = [member for member in roster.members if member.is_fit]
    leader = roster.leader
    _count_down_battle_effects(context, outcome.foe)
    _take_loot(context, report.loot)
    _injure(context, report, fought, outcome.foe)
    after_injuries()

    survivors = [member for member in fought if member.count]
    bonus = experience.underdog_bonus(context.rulebook.tables, outcome.own_rating, outcome.foe_rating)
    if bonus:
        context.say(note("underdog", n=bonus, gap=outcome.foe_rating - outcome.own_rating))
    earnings = []
    for member in survivors:
        earnings.append((member, 1 + bonus + _reported_xp(report, member) + (outcome.won and member is leader)))
    advancing = experience.add_experience(context, earnings)
    heroes_before = {hero.key for hero in roster.heroes}
    standing = {member.key for member in survivors if not report.fallen(member)}
    _advance(context, report, advancing)

    active = [hero for hero in roster.heroes if hero.key in standing or hero.key not in heroes_before]
    exploration.explore(context, active, outcome.won, report.dice.exploration)
    to_pay = [member for member in survivors if member.count and _wants_upkeep(context, member, member.key in standing)]
    trading.open_market(context, active, to_pay)


def add_forgotten(context: WarbandContext, added: Casualties, foe: PlayerId) -> None:
    """The loot, injuries and experience of lines that a report left out. Its exploration stands."""
    members = list(context.roster.members)
    _take_loot(context, added.loot)
    _injure(context, added, members, foe)
    earnings = [(member, _reported_xp(added, member)) for member in members if member.count]
    _advance(context, added, experience.add_experience(context, earnings))


def _injure(context: WarbandContext, report: Casualties, members: Sequence[Member], foe: PlayerId) -> None:
    for member in members:
        if slain := min(report.slain.get(member.key, 0), member.count):
            context.say(note("member_lost", name=times(slain, plain(member.name))))
            kill(context, member, slain)
        with _entered(context, "injury", {key: one for key, one in report.dice.injuries.items() if key == member.key}):
            for _ in range(report.fallen(member) - slain):
                injuries.injure(context, member, foe, [one for one in members if not report.fallen(one)])


def _reported_xp(report: Casualties, member: Member) -> int:
    return (0 if member.role == "group" else report.kills.get(member.key, 0)) + report.xp.get(member.key, 0)


def _advance(context: WarbandContext, report: Casualties, advancing: Sequence[Member]) -> None:
    with _entered(context, "advance", report.dice.advances):
        experience.take_advances(context, advancing, may_reroll=bool(context.modifiers.advance_rerolls))


def _entered(context: WarbandContext, roll: str, by_member: dict[int, Throws]) -> ExitStack:
    stack = ExitStack()
    for key, throws in by_member.items():
        if member := context.roster.member(key):
            stack.enter_context(table_dice.entered(context, roll, member, throws.rolls))
            stack.enter_context(table_dice.entered(context, "follow-up", member, throws.follow_ups))
    return stack


def _wants_upkeep(context: WarbandContext, member: Member, standing: bool) -> bool:
    """A hireling may first bring a shard, take some, or leave."""
    band, traits = context.band, context.roster.fighter(context.rulebook, member).traits
    if "pilferer" in traits and standing:
        band.shards += 1
        context.say(note("hireling_brings_shard", name=member.name))
    upkeep_roll = UpkeepRoll(leaves="one-battle" in traits)
    if member.hired and (whims := context.rulebook.tables.whims.get(member.unit)):
        die = context.roll("follow-up", member=member)
        context.say(note("injury_follow_up", name=member.name, roll=die))
        upkeep_roll = next((one for one in whims if die <= one.up_to), upkeep_roll)
    if taken := min(upkeep_roll.takes_shards, band.shards):
        band.shards -= taken
        context.say(note("hireling_takes_shards", name=member.name, shards=taken))
    if upkeep_roll.leaves:
        context.say(note("hireling_moves_on", name=member.name))
        remove(context, member)
    return not (upkeep_roll.leaves or upkeep_roll.serves_free) and any(recruiting.upkeep_of(context, member))


def _count_down_battle_effects(context: WarbandContext, foe: PlayerId) -> None:
    roster, boons = context.roster, context.rulebook.tables.boons
    roster.mourning = False
    for member in roster.members:
        member.misses, member.benched = max(0, member.misses - 1), False
    foes = {"", *context.rulebook.tags_of(context.bands[foe].type)} if foe in context.bands else {""}
    spent = [key for key, boon in boons.items() if boon.lasts == "battle" and boon.against in foes]
    roster.boons = [key for key in roster.boons if key not in spent]


def _take_loot(context: WarbandContext, loot: Valuables) -> None:
    context.band.shards += loot.shards or 0
    context.band.receive(loot.gold or 0, note("ledger_loot"))
    context.roster.stash += [piece.model_copy(update={"paid": None}) for piece in loot.gear]
