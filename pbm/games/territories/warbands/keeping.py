"""A desk to work on a warband. No house rule applies."""

from pbm.engine.dice import Dice
from pbm.engine.notes import Note
from pbm.engine.protocol import PlayerId
from pbm.games.mordheim.desk import Desk
from pbm.games.mordheim.terms import Terms
from pbm.games.territories.state import Play, State

PLAIN_TERMS = Terms()


def desk_for(play: Play, player: PlayerId, aloud: bool = False) -> Desk:
    """All that happens at it is logged. `aloud`, those whom it concerns are told at once as well."""

    def log(whose: PlayerId, what: Note) -> None:
        play.log(whose, what)
        if aloud:
            play.tell(what, whose)

    state = play.state
    return Desk(state.book, player, state.players, play.dice, PLAIN_TERMS, log, state.unique_found)


def trial_desk(state: State, player: PlayerId) -> Desk:
    """For looking only: its dice count for nothing."""
    return Desk(state.book, player, state.players, Dice(lambda _: "trial"), PLAIN_TERMS, lambda *_: None)
