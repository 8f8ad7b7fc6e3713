"""Gear that changes hands within a warband: between its members, and in and out of the stash."""

from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.tables.names import Index, times, word_in
from pbm.games.mordheim.tables.schemas import Item
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.equipment import has_fixed_gear
from pbm.games.mordheim.warband.goods import ItemEntry
from pbm.games.mordheim.warband.limits import add_gear, within_limits
from pbm.games.mordheim.warband.roster import Gear, Member


def holder(context: WarbandContext, name: str) -> Member | None:
    """The member that an order names; None for the stash."""
    if not name or word_in(name, ["stash"]):
        return None
    member = context.roster.named(context.rulebook, name)
    if has_fixed_gear(context.rulebook, context.roster, member) or member.captor:
        raise Refusal(note("gear_is_fixed", name=member.name))
    return member


def pieces_for(member: Member | None, count: int | None) -> int:
    """A group is equipped alike: with no number, each model gets one."""
    models = member.count if member else 1
    if count and count % models and member:
        raise Refusal(note("group_equipped_alike", name=member.name, n=models))
    return count or models


def hand_over(context: WarbandContext, pieces: Sequence[Gear], member: Member | None) -> None:
    """What does not go round a whole group stays in the stash."""
    each = len(pieces) // member.count if member else 0
    cheapest = sorted(pieces, key=lambda piece: -1 if piece.paid is None else piece.paid)
    if member:
        add_gear(context, member, cheapest[: each * member.count : member.count])
    context.roster.stash += cheapest[each * member.count if member else 0 :]


def take_away(context: WarbandContext, entry: ItemEntry, source: str, wanted: int | None) -> tuple[Item, list[Gear]]:
    """Takes pieces from the named member; else from the stash; else from the only member who has any."""
    roster = context.roster
    owned = [context.rulebook.item(piece.item) for piece in roster.all_gear]
    found = [context.rulebook.item(entry.item)] if entry.known else Index(owned).find(entry.item, partly=True)
    if len(found) != 1:
        raise Refusal(note("not_owned", item=entry.item), kind="unreadable")
    item, member = found[0], holder(context, source)
    if item.is_mutation:
        raise Refusal(note("mutation_stays", item=item.label))
    if not source and all(piece.item != item.id for piece in roster.stash):
        carriers = [m for m in roster.members if any(piece.item == item.id for piece in m.gear)]
        carriers = [m for m in carriers if not entry.target or m not in roster.matches(context.rulebook, entry.target)]
        if len(carriers) > 1:
            raise Refusal(note("whose_item", item=item.label, names=[carrier.name for carrier in carriers]))
        member = holder(context, carriers[0].name) if carriers else None
    gear, models = (member.gear, member.count) if member else (roster.stash, 1)
    each = -(-(wanted or models) // models)
    pieces = sorted((piece for piece in gear if piece.item == item.id), key=lambda piece: piece.paid == 0)[:each]
    if len(pieces) < each:
        raise Refusal(note("not_owned", item=times(wanted or 1, item.label)))
    for piece in pieces:
        gear.remove(piece)
    return item, pieces * models


def give(context: WarbandContext, entry: ItemEntry) -> None:
    if not (entry.source or entry.target):
        raise Refusal(note("usage_give"), kind="unreadable")
    member = holder(context, entry.target)
    wanted = pieces_for(member, entry.count) if member else entry.count
    with within_limits(context, member):
        item, pieces = take_away(context, entry, entry.source, wanted)
        given = pieces[:wanted] if member else pieces
        context.roster.stash += pieces[len(given) :]
        if member:
            member.gear += given[:: member.count]
        else:
            context.roster.stash += given
    label = times(len(given), item.label)
    context.say(note("given", item=label, name=member.name) if member else note("rest_to_stash", item=label))
    if len(pieces) > len(given):
        context.say(note("rest_to_stash", item=times(len(pieces) - len(given), item.label)))
