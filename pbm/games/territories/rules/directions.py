"""Steps that are given as a direction, such as MOVE north-east."""

from pbm.engine.notes import note
from pbm.engine.orders import Order, order
from pbm.engine.protocol import Refusal, Viewer
from pbm.games.territories.land import COMPASS
from pbm.games.territories.state import State

WORDS = ("MOVE", "LEAD")


def as_field(state: State, speaker: Viewer, given: Order) -> Order | None:
    """The order with a field for its direction, if it has one meaning."""
    try:
        return with_field(state, given.values[0] if given.word == "LEAD" else speaker or "", given)
    except Refusal:
        return None


def with_field(state: State, mover: str, given: Order) -> Order:
    if not given.values or given.values[-1] not in COMPASS or given.values[-1] in state.land.board:
        return given
    *before, direction = given.values
    band = state.bands.get(mover)
    if not band or not band.field:
        raise Refusal(note("must_reenter", place=band.start) if band else note("usage_move"), given.line)
    fields = state.land.towards(band.field, COMPASS[direction])
    if len(fields) == 1:
        return given.model_copy(update={"values": (*before, fields[0])})
    choices = [(order(given.word, *before, field),) for field in fields or state.land.neighbours(band.field)]
    if fields:
        why = note("direction_has_several_fields", direction=direction, here=band.field, places=fields)
        raise Refusal(why, given.line, choices, "ambiguous")
    raise Refusal(note("direction_has_no_field", direction=direction, here=band.field), given.line, choices)
