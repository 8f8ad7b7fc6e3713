"""The GM's SET of a warband's totals, its type or a part of its roster."""

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId, Refusal
from pbm.games.mordheim.campaign.state import Campaign
from pbm.games.mordheim.orders.roster_corrections import amend_roster
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.totals import count_of, new_value

_WORKED_OUT = ("rating", "heroes", "type")


def correct_roster(context: WarbandContext, given: Order) -> Note:
    """Returns the change."""
    if not context.band.roster:
        raise Refusal(note("usage_set"), given.line, kind="unreadable")
    change = amend_roster(context, given.values[1])
    context.band.recount(context.rulebook)
    return change


def correct_total(state: Campaign, given: Order) -> Note:
    """Sets the type or any count of a player's warband. Returns the change."""
    player, field, *values = given.values
    band = state.players[player]
    if band.roster and field in _WORKED_OUT:
        raise Refusal(note("set_is_computed"), given.line)
    band.supplied(field)
    state.record.odd_totals.pop(player, None)
    if queued := state.record.queued_totals.get(player):
        # The GM's figure is the last word, and the player's change must not be added to it.
        queued.changes.pop(field, None)
    if field == "type":
        band.type = values[0]
        return note("change_type", type=band.type)
    before, after = count_of(band, field), new_value(band, field, values[0], given.line)
    if field == "gold":
        band.enter(after - before, note("ledger_correction"))
    else:
        setattr(band, field, after)
    return note("change_count", field=field, before=before, after=after)


def announcement(name: PlayerId, change: Note, given: Order) -> Note:
    return note("corrected_because" if given.reason else "corrected", player=name, change=change, reason=given.reason)
