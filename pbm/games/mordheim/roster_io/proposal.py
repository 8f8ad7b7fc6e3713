"""A roster that somebody has written: read whole, priced line by line, and with every fault listed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.roster_io.roster_lines import read_member, unlisted_faults
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import STATS, WORDS, joined, times
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Fighter, Hireling, Unit
from pbm.games.mordheim.warband import equipment
from pbm.games.mordheim.warband.goods import read_valuables
from pbm.games.mordheim.warband.lengths import limits_met_in
from pbm.games.mordheim.warband.limits import all_breaches, own_models
from pbm.games.mordheim.warband.roster import UNLISTED, Gear, Member, Roster, gear_labels, new_member, role_of

_MOST_LINES = 60


@dataclass
class ParsedRoster:
    """`gold` and `shards` are what its stash says, if anything. `unread` are the lines that made no sense."""

    roster: Roster
    gold: int | None = None
    shards: int | None = None
    unread: list[tuple[Order, Note]] = field(default_factory=list)


class RosterFault(NamedTuple):
    """`lacks` says what further lines could supply to mend it, if anything."""

    what: Note
    lacks: Literal["minimum", "leader", "other_models"] | None = None


def parse_roster(rulebook: Rulebook, warband_type: str, orders: Sequence[Order]) -> ParsedRoster:
    parsed = ParsedRoster(Roster(type=warband_type))
    roster = parsed.roster
    parsed.unread += [(given, note("roster_too_long", most=_MOST_LINES)) for given in orders[_MOST_LINES:][:1]]
    for given in orders[:_MOST_LINES]:
        try:
            if given.word != "STASH":
                roster.add(read_member(rulebook, warband_type, given.word, given.values[0]))
                continue
            valuables = read_valuables(rulebook, given.values[0])
            prices = [rulebook.items[p.item].cost if p.item in rulebook.items else p.paid for p in valuables.gear]
            roster.stash += [
                Gear(item=piece.item, paid=paid) for piece, paid in zip(valuables.gear, prices, strict=True)
            ]
            parsed.gold = parsed.gold if valuables.gold is None else valuables.gold
            parsed.shards = parsed.shards if valuables.shards is None else valuables.shards
        except Refusal as refusal:
            parsed.unread.append((given, refusal.why))
    born = (hero for hero in roster.heroes if getattr(roster.fighter(rulebook, hero), "role", "") == "leader")
    leader = next(born, None) or roster.leader
    for hero in roster.heroes:
        hero.leader = hero is leader
    equipment.price_at_founding(rulebook, roster)
    return parsed


def types_that_fit(rulebook: Rulebook, orders: Sequence[Order]) -> list[str]:
    """Those whose lists have the most of its members, and more than half of them."""
    listed = {}
    for key in rulebook.units:
        if not (parsed := parse_roster(rulebook, key, orders)).unread:
            races = [parsed.roster.fighter(rulebook, member).race for member in parsed.roster.members]
            if races.count(UNLISTED) * 2 < len(races):
                listed[key] = len(races) - races.count(UNLISTED)
    return [key for key, members in listed.items() if members == max(listed.values())]


def member_cost(rulebook: Rulebook, roster: Roster, member: Member) -> int:
    return member.count * (roster.fighter(rulebook, member).cost + sum(piece.paid or 0 for piece in member.gear))


def total_cost(rulebook: Rulebook, roster: Roster) -> int:
    return sum(member_cost(rulebook, roster, m) for m in roster.members) + sum(
        piece.paid or 0 for piece in roster.stash
    )


def is_veteran(rulebook: Rulebook, roster: Roster, member: Member) -> bool:
    fighter = roster.fighter(rulebook, member)
    promoted = member.role == "hero" and isinstance(fighter, Unit) and fighter.role == "henchman"
    return bool(member.xp > fighter.xp or member.advances or member.injuries or member.skills or promoted)


def priced_lines(rulebook: Rulebook, roster: Roster) -> list[Note]:
    """Each begins with its price, so that none reads as an order when it is quoted."""

    def bill(gear: Sequence[Gear]) -> list[Note]:
        costs = {piece.item: sum(other.paid or 0 for other in gear if other.item == piece.item) for piece in gear}
        labels = gear_labels(rulebook, gear)
        return [
            note("priced_item", item=label, amount=cost) for label, cost in zip(labels, costs.values(), strict=True)
        ]

    lines = []
    for member in roster.members:
        fighter, cost = roster.fighter(rulebook, member), member_cost(rulebook, roster, member)
        parts = [note("priced_item", item=fighter.label, amount=fighter.cost), *bill(member.gear)]
        kind = "priced_group" if member.count > 1 else "priced_member"
        lines.append(note(kind, amount=cost, name=member.name, n=member.count, parts=parts))
    if roster.stash:
        lines.append(note("priced_stash", amount=sum(p.paid or 0 for p in roster.stash), parts=bill(roster.stash)))
    return lines


def faults_of(
    rulebook: Rulebook, roster: Roster, modifiers: Modifiers, budget: int | None, accepted: Roster | None = None
) -> list[RosterFault]:
    """With no `budget` it is a warband under way, whose veterans and hirelings are no fault.

    Nor is anything in which it is like the roster that was `accepted` before.
    """
    excused = []
    if accepted and budget is None:
        excused = [breach.what for breach in all_breaches(rulebook, accepted, modifiers, accepted.members)]
        excused += unlisted_faults(rulebook, accepted)
    found = list(_faults_of_a_new_warband(rulebook, roster, modifiers, budget)) if budget is not None else []
    if budget is not None:
        found += map(RosterFault, _gear_faults_of_a_new_warband(rulebook, roster, modifiers))
    found += [RosterFault(what) for what in unlisted_faults(rulebook, roster) if what not in excused]
    if not roster.leader:
        leaders = [unit.label for unit in rulebook.units[roster.type].values() if unit.role == "leader"]
        found.append(RosterFault(note("no_leader", units=leaders), "leader"))
    return found + [
        RosterFault(breach.what, "other_models" if breach.is_ratio else None)
        for breach in all_breaches(rulebook, roster, modifiers, roster.members, founding=budget is not None)
        if breach.what not in excused
    ]


def _gear_faults_of_a_new_warband(rulebook: Rulebook, roster: Roster, modifiers: Modifiers) -> Iterator[Note]:
    for member in roster.members:
        if wanted := equipment.lacks(rulebook, roster, member, bool(modifiers.models_per_shooter)):
            yield note("must_have_one", name=member.name, items=[item.label for item in wanted])
        listed = equipment.list_of(rulebook, roster, member)
        if listed and listed.kits and not equipment.kit_of(rulebook, listed, member):
            kits = [joined([rulebook.items[key].label for key in kit.items], " + ") for kit in listed.kits]
            yield note("must_have_kit", name=member.name, kits=kits)
    buyers = [roster_member for unit in rulebook.units[roster.type].values() if (roster_member := _buyer(unit))]
    for item in map(rulebook.item, dict.fromkeys(piece.item for piece in roster.stash)):
        if item.is_mutation or all(equipment.why_not(rulebook, roster, one, item, founding=True) for one in buyers):
            yield note("item_not_for_type", item=item.label, type=roster.type)


def _has_fixed_fee(fighter: Fighter) -> bool:
    """A new warband rolls for no price, and has had no chance to search for a persona."""
    return isinstance(fighter, Hireling) and fighter.kind == "sword" and not fighter.dice


def _buyer(unit: Unit) -> Member | None:
    return None if {"unarmed", "fixed-gear"} & set(unit.traits) else new_member(unit, "", role_of(unit))


def _faults_of_a_new_warband(
    rulebook: Rulebook, roster: Roster, modifiers: Modifiers, budget: int
) -> Iterator[RosterFault]:
    if (cost := total_cost(rulebook, roster)) > budget:
        yield RosterFault(note("over_budget", cost=cost, most=budget, over=cost - budget))
    if own_models(roster) < rulebook.tables.least_models:
        yield RosterFault(note("too_few_models", least=rulebook.tables.least_models), "minimum")
    for unit in rulebook.units[roster.type].values():
        if sum(member.count for member in roster.members if member.unit == unit.id) < unit.least:
            yield RosterFault(note("unit_is_needed", unit=times(unit.least, unit.label)), "minimum")
    for member in roster.members:
        fighter = roster.fighter(rulebook, member)
        if member.role == "hireling" and (modifiers.starts_without_hirelings or not _has_fixed_fee(fighter)):
            yield RosterFault(note("hireling_at_start", hireling=fighter.label))
        elif is_veteran(rulebook, roster, member):
            yield RosterFault(note("veteran_at_start", name=member.name))
        elif member.leader and getattr(fighter, "role", "") != "leader":
            yield RosterFault(
                note("no_leader", units=[u.label for u in rulebook.units[roster.type].values() if u.role == "leader"]),
                "leader",
            )
        if "unhired" in fighter.traits and fighter.race != UNLISTED:
            yield RosterFault(note("cannot_be_recruited", unit=fighter.label))
    for piece in {piece.item: piece for piece in roster.all_gear}.values():
        if "unsold" in rulebook.item(piece.item).tags:
            yield RosterFault(note("not_for_sale", item=rulebook.item(piece.item).label))
        elif piece.paid is None:
            near = [item.label for item in rulebook.item_index.nearest(piece.item)]
            yield RosterFault(note("unknown_item_near" if near else "unknown_item", typed=piece.item, near=near))


def remarks(rulebook: Rulebook, roster: Roster) -> list[Note]:
    """What is taken as written, but worth a second look."""
    unknown = list(dict.fromkeys(piece.item for piece in roster.all_gear if piece.item not in rulebook.items))
    found = [note("gear_as_written", items=unknown)] if unknown else []
    for member in roster.members:
        profile = zip(STATS, roster.fighter(rulebook, member).profile, strict=True)
        listed = {s: value + member.mutated_by(rulebook, s) for s, value in profile if isinstance(value, int)}
        lower = [WORDS[s].label for s, value in listed.items() if member.stat(s) < value]
        if lower and not member.injuries:
            found.append(note("profile_below_list", name=member.name, stats=lower))
    return found + limits_met_in(roster)
