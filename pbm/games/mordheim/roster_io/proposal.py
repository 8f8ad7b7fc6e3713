"""A roster that somebody has written: read whole, priced line by line, and with every fault listed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.roster_io.roster_lines import read_member
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import STATS, WORDS, times
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Unit
from pbm.games.mordheim.warband.goods import read_haul
from pbm.games.mordheim.warband.limits import breaches, own_models
from pbm.games.mordheim.warband.roster import Gear, Member, Roster, gear_labels

_MOST_LINES = 60


@dataclass
class Draft:
    """`gold` and `shards` are what its stash says, if anything. `unread` are the lines that made no sense."""

    roster: Roster
    gold: int | None = None
    shards: int | None = None
    unread: list[tuple[Order, Note]] = field(default_factory=list)


class RosterFault(NamedTuple):
    """`lacks` says what further lines could supply to mend it, if anything."""

    what: Note
    lacks: Literal["minimum", "leader", "other_models"] | None = None


def read_draft(book: Rulebook, warband_type: str, orders: Sequence[Order]) -> Draft:
    draft = Draft(Roster(type=warband_type))
    roster = draft.roster
    draft.unread += [(given, note("count_out_of_range", most=_MOST_LINES)) for given in orders[_MOST_LINES:][:1]]
    for given in orders[:_MOST_LINES]:
        try:
            if given.word != "STASH":
                roster.add(read_member(book, warband_type, given.word, given.values[0]))
                continue
            haul = read_haul(book, given.values[0])
            prices = [book.items[p.item].cost if p.item in book.items else p.paid for p in haul.gear]
            roster.stash += [Gear(item=piece.item, paid=paid) for piece, paid in zip(haul.gear, prices, strict=True)]
            draft.gold = draft.gold if haul.gold is None else haul.gold
            draft.shards = draft.shards if haul.shards is None else haul.shards
        except Refusal as refusal:
            draft.unread.append((given, refusal.why))
    born = (hero for hero in roster.heroes if getattr(roster.fighter(book, hero), "role", "") == "leader")
    leader = next(born, None) or roster.leader
    for hero in roster.heroes:
        hero.leader = hero is leader
    return draft


def types_that_fit(book: Rulebook, orders: Sequence[Order]) -> list[str]:
    return [key for key in book.units if not read_draft(book, key, orders).unread]


def member_cost(book: Rulebook, roster: Roster, member: Member) -> int:
    return member.count * (roster.fighter(book, member).cost + sum(piece.paid or 0 for piece in member.gear))


def total_cost(book: Rulebook, roster: Roster) -> int:
    return sum(member_cost(book, roster, m) for m in roster.members) + sum(piece.paid or 0 for piece in roster.stash)


def is_veteran(book: Rulebook, roster: Roster, member: Member) -> bool:
    fighter = roster.fighter(book, member)
    promoted = member.role == "hero" and isinstance(fighter, Unit) and fighter.role == "henchman"
    return bool(member.xp > fighter.xp or member.advances or member.injuries or member.skills or promoted)


def priced_lines(book: Rulebook, roster: Roster) -> list[Note]:
    """Each begins with its price, so that none reads as an order when it is quoted."""

    def bill(gear: Sequence[Gear]) -> list[Note]:
        costs = {piece.item: sum(other.paid or 0 for other in gear if other.item == piece.item) for piece in gear}
        labels = gear_labels(book, gear)
        return [
            note("priced_item", item=label, amount=cost) for label, cost in zip(labels, costs.values(), strict=True)
        ]

    lines = []
    for member in roster.members:
        fighter, cost = roster.fighter(book, member), member_cost(book, roster, member)
        parts = [note("priced_item", item=fighter.label, amount=fighter.cost), *bill(member.gear)]
        kind = "priced_group" if member.count > 1 else "priced_member"
        lines.append(note(kind, amount=cost, name=member.name, n=member.count, parts=parts))
    if roster.stash:
        lines.append(note("priced_stash", amount=sum(p.paid or 0 for p in roster.stash), parts=bill(roster.stash)))
    return lines


def faults_of(book: Rulebook, roster: Roster, terms: Modifiers, budget: int | None) -> list[RosterFault]:
    """With no `budget` it is a warband under way, whose veterans and hirelings are no fault."""
    found = list(_faults_of_a_new_warband(book, roster, budget)) if budget is not None else []
    if not roster.leader:
        leaders = [unit.label for unit in book.units[roster.type].values() if unit.role == "leader"]
        found.append(RosterFault(note("no_leader", units=leaders), "leader"))
    return found + [
        RosterFault(excess.what, "other_models" if excess.is_ratio else None)
        for excess in breaches(book, roster, terms)
    ]


def _faults_of_a_new_warband(book: Rulebook, roster: Roster, budget: int) -> Iterator[RosterFault]:
    if (cost := total_cost(book, roster)) > budget:
        yield RosterFault(note("over_budget", cost=cost, most=budget, over=cost - budget))
    if own_models(roster) < book.tables.least_models:
        yield RosterFault(note("too_few_models", least=book.tables.least_models), "minimum")
    for unit in book.units[roster.type].values():
        if sum(member.count for member in roster.members if member.unit == unit.id) < unit.least:
            yield RosterFault(note("unit_is_needed", unit=times(unit.least, unit.label)), "minimum")
    for member in roster.members:
        fighter = roster.fighter(book, member)
        if member.role == "hireling":
            yield RosterFault(note("hireling_at_start", hireling=fighter.label))
        elif is_veteran(book, roster, member):
            yield RosterFault(note("veteran_at_start", name=member.name))
        elif member.leader and getattr(fighter, "role", "") != "leader":
            yield RosterFault(
                note("no_leader", units=[u.label for u in book.units[roster.type].values() if u.role == "leader"]),
                "leader",
            )
        if "unhired" in fighter.traits:
            yield RosterFault(note("cannot_be_recruited", unit=fighter.label))
    for piece in {piece.item: piece for piece in roster.all_gear}.values():
        if "unsold" in book.item(piece.item).tags:
            yield RosterFault(note("not_for_sale", item=book.item(piece.item).label))
        elif piece.paid is None:
            near = [item.label for item in book.item_index.nearest(piece.item)]
            yield RosterFault(note("unknown_item_near" if near else "unknown_item", typed=piece.item, near=near))


def remarks(book: Rulebook, roster: Roster) -> list[Note]:
    """What is taken as written, but worth a second look."""
    unknown = list(dict.fromkeys(piece.item for piece in roster.all_gear if piece.item not in book.items))
    found = [note("gear_as_written", items=unknown)] if unknown else []
    for member in roster.members:
        listed = dict(zip(STATS, roster.fighter(book, member).profile, strict=True))
        lower = [WORDS[s].label for s, value in listed.items() if isinstance(value, int) and member.stat(s) < value]
        if lower and not member.injuries:
            found.append(note("profile_below_list", name=member.name, stats=lower))
    return found
