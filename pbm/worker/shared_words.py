"""The order words that the worker itself carries out, in every game."""

from typing import Any

from pbm.engine.orders import OrderSpec
from pbm.engine.protocol import Game

CLEAR_ROLLS = "none"
QUESTIONS = ("HELP", "STATUS")
_SHARED_SPECS = (
    OrderSpec("CONFIRM", ["", "number"], speaker="both"),
    OrderSpec("WAIT"),
    *(OrderSpec(word, speaker="both") for word in QUESTIONS),
    OrderSpec("RESOLVE", speaker="gm"),
    OrderSpec("FINISH", speaker="gm"),
    OrderSpec("ROLL", ["roll player number+", "roll number+", "roll player text", f"roll={CLEAR_ROLLS}"], speaker="gm"),
)


def specs_of(game: Game[Any] | None) -> list[OrderSpec]:
    """Where a game has the same word, the shared spec reads it."""
    return [*(game.orders if game else ()), *_SHARED_SPECS]
