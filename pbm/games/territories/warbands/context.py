"""The WarbandContext of this campaign, in which only the ground of a battle changes a rule."""

from pbm.engine.dice import Dice
from pbm.engine.protocol import PlayerId
from pbm.games.mordheim.campaign.shopping_queue import announcing_log
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.territories.state import Play, State

NO_MODIFIERS = Modifiers()
_IN_THE_WILDS = Modifiers(in_the_wilds=True)


def context_for(play: Play, player: PlayerId, *, answering: bool = False, as_news: bool = False) -> WarbandContext:
    """All that happens in it is logged; and told at once if it is `answering` the player's order, or `as_news`."""
    state, battle = play.state, play.state.round.battle_of(player)
    log = announcing_log(play, player if answering else None) if answering or as_news else play.log
    return WarbandContext(
        state.rulebook,
        player,
        state.players,
        play.dice,
        _IN_THE_WILDS if battle and not battle.is_in_the_city else NO_MODIFIERS,
        log,
        state.unique_found,
        turn=state.record.number,
    )


def preview_context(state: State, player: PlayerId) -> WarbandContext:
    """For looking only: its dice count for nothing."""
    return WarbandContext(state.rulebook, player, state.players, Dice.stand_in(), NO_MODIFIERS, lambda *_: None)
