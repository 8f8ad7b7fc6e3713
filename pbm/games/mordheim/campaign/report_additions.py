"""A casualty, kill or find that the GM adds to a report after its dice were rolled."""

from collections.abc import Sequence
from typing import Any

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import GM, PlayerId, Refusal
from pbm.games.mordheim.campaign.battle_report import check_table_dice_allowed
from pbm.games.mordheim.campaign.state import Campaign, CampaignPlay
from pbm.games.mordheim.campaign.tracks import Tracks
from pbm.games.mordheim.post_battle import sequence
from pbm.games.mordheim.post_battle.sequence import Casualties
from pbm.games.mordheim.warband.context import WarbandContext

_WORDS = ("OUT", "SLAIN", "KILLS", "XP", "LOOT", "INJURY", "ADVANCE")


def _foes(state: Campaign, last_turn: Tracks, player: PlayerId) -> list[str] | None:
    """In the latest battle that this warband has rolled for, of this turn or the last. None if there is none."""
    if battle := state.record.battle_of(player):
        return [side for side in battle.present if side != player] if player in state.record.sequenced else None
    ends = {name: route[-1] for name, route in last_turn.routes.items() if route}
    if ends.get(player) not in last_turn.battles:
        return None
    return [name for name, end in ends.items() if end == ends[player] and name != player]


def take(play: CampaignPlay[Any], context: WarbandContext, last_turn: Tracks, orders: Sequence[Order]) -> bool:
    """Returns whether the orders were such an addition."""
    state, player = play.state, context.player
    foes = _foes(state, last_turn, player) if play.by_gm and context.band.roster else None
    if foes is None or any(one.word not in _WORDS for one in orders):
        return False
    check_table_dice_allowed(state, orders)
    added, earlier = Casualties(), state.record.casualties.get(player, Casualties())
    sequence.amend(context, added, orders, after_the_rolls=True)
    for member in context.roster.members:
        if member.role != "group" and added.fallen(member) and earlier.fallen(member):
            raise Refusal(note("already_out", name=member.name), orders[0].line)
        if added.fallen(member):
            earlier.out[member.key] = earlier.fallen(member) + added.fallen(member)
    added.filed = False
    if not (said := sequence.describe(state.rulebook, context.roster, added)):
        raise Refusal(note("nothing_to_add"), orders[0].line)
    players = [foe for foe in foes if foe in state.players]
    what = note("report_added", player=player, report=said)
    context.say(what)
    logged = len(state.record.log[player])
    battle = state.record.battle_of(player)
    winner = battle.result.winner if battle and battle.result else None
    sequence.add_forgotten(context, added, winner if winner in players else next(iter(players), ""))
    play.tell(what, *players, GM)
    for outcome in state.record.log[player][logged:]:
        play.tell(outcome, GM)
    return True
