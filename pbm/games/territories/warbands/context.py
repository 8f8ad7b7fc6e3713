"""A desk to work on a warband. No house rule applies."""

from pbm.engine.dice import Dice
from pbm.engine.protocol import PlayerId
from pbm.games.mordheim.campaign.shopping_queue import telling
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.territories.state import Play, State

PLAIN_TERMS = Modifiers()


def desk_for(play: Play, player: PlayerId, *, answering: bool = False, as_news: bool = False) -> WarbandContext:
    """All that happens at it is logged; and told at once if it is `answering` the player's order, or `as_news`."""
    state = play.state
    log = telling(play, player if answering else None) if answering or as_news else play.log
    return WarbandContext(state.book, player, state.players, play.dice, PLAIN_TERMS, log, state.unique_found)


def trial_desk(state: State, player: PlayerId) -> WarbandContext:
    """For looking only: its dice count for nothing."""
    return WarbandContext(state.book, player, state.players, Dice.stand_in(), PLAIN_TERMS, lambda *_: None)
