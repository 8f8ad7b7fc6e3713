"""The order words that the worker itself carries out, in every game."""

from dataclasses import replace
from datetime import UTC, date, datetime
from functools import lru_cache, partial
from typing import Any

from pbm.club.dates import parse_last_day, parse_moment
from pbm.club.timing import parse_duration
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import Game
from pbm.engine.shared_word_clashes import LATER_WORDS, taken_by

NONE = "none"
ALL = "all"
# They change nothing and are answered only to a registered address, so they need no proof of who wrote them.
QUESTIONS = ("HELP", "STATUS", "MAP", "ROSTER", "HISTORY", "RESEND", "INFO", "PRICES")
# The questions that may name something.
LOOK_UPS = ("INFO", "ROSTER")
# Where the GM's sentences give two of these, both are meant.
_SEVERAL = ("APPROVE", "REFUSE", "ADMIT", "REMOVE", "ROLL")


_message = partial(OrderSpec, forms=["audience text", "player text"], repeatable=True, any_turn=True, prose=True)


def _gm(word: str, *forms: str, any_turn: bool = True, prose: bool = False) -> OrderSpec:
    return OrderSpec(word, forms or [""], speaker="gm", repeatable=word in _SEVERAL, any_turn=any_turn, prose=prose)


# These two run before a mail's orders for the game, so that CANCEL and a new move leave the new move.
_FIRST = (
    OrderSpec("LANGUAGE", ["language"], speaker="both", any_turn=True),
    OrderSpec("CANCEL", ["", "number"]),
)
_LAST = (
    OrderSpec("JOIN", ["", "text"], any_turn=True),
    OrderSpec("CONFIRM", ["", "number"], speaker="both"),
    OrderSpec("WAIT"),
    OrderSpec("MEET", ["text"]),
    OrderSpec("AWAY", [f"choice={NONE}", "text"], any_turn=True),
    OrderSpec("STANDING", [f"choice={NONE}", ""], any_turn=True),
    _message("TELL", speaker="both"),
    _message("ANONYMOUS"),
    OrderSpec("LEAVE", any_turn=True),
    *(OrderSpec(word, speaker="both", asks=True) for word in QUESTIONS if word not in LOOK_UPS),
    # With a bare form, "info camp 30" would be INFO and then a move.
    OrderSpec("INFO", ["text"], speaker="both", repeatable=True, asks=True),
    OrderSpec("ROSTER", ["", "text"], speaker="both", repeatable=True, asks=True),
    _gm("RESOLVE", any_turn=False),
    _gm("FINISH"),
    _gm("END"),
    _gm("PREVIEW"),
    _gm("RELOAD"),
    _gm("ROLL", "roll player number+", "roll number+", "roll player text", f"roll={NONE}", any_turn=False),
    _gm("EXTEND", "player text", "text", any_turn=False),
    _gm("DEADLINE", "player text", "text", any_turn=False),
    _gm("PAUSE"),
    _gm("RESUME"),
    _gm("APPROVE", "number", "applicant", "player"),
    _gm("REFUSE", "number", "applicant", "player"),
    _gm("ADMIT", "player", "player text"),
    _gm("REMOVE", "player"),
    _gm("REPLACE", "player text"),
    _gm("ADDRESS", "player text"),
    _gm("REISSUE", "player", ""),
    _gm("ERASE", "former", "player"),
    _gm("FOR", "player text", any_turn=False, prose=True),
    _gm("ANNOUNCE", "text", prose=True),
    _gm("REWIND", "number choice=confirm", "number", any_turn=False),
    _gm("REOPEN", any_turn=False),
    *(_gm(word, f"choice={ALL}", "number+") for word in ("REPLAY", "SKIP")),
)
_WORDS = {spec.word for spec in (*_FIRST, *_LAST)}


def _last_in(game: Game[Any] | None) -> tuple[OrderSpec, ...]:
    own = game.orders if game else ()
    # The first release had TELL only for players.
    return _last_without(frozenset(taken_by(own)), any(spec.word == "TELL" and spec.open_to(gm=True) for spec in own))


@lru_cache
def _last_without(words: frozenset[str], gms_tell: bool) -> tuple[OrderSpec, ...]:
    kept = (spec for spec in _LAST if spec.word not in words)
    return tuple(replace(spec, speaker="player") if gms_tell and spec.word == "TELL" else spec for spec in kept)


def specs_of(game: Game[Any] | None) -> list[OrderSpec]:
    """Where a game has the same word, the shared spec reads it, unless that is one of the later words."""
    return [*_FIRST, *(game.orders if game else ()), *_last_in(game)]


def specs_for_reading(game: Game[Any]) -> list[OrderSpec]:
    """Of two specs with one spelling the last reads it, so the later words come first."""
    return sorted(specs_of(game), key=lambda spec: spec.word not in LATER_WORDS)


def is_shared(word: str, gm: bool, game: Game[Any]) -> bool:
    return word in _WORDS and any(spec.word == word and spec.open_to(gm) for spec in (*_FIRST, *_last_in(game)))


def only_asks(word: str, game: Game[Any]) -> bool:
    return word in QUESTIONS and word not in taken_by(game.orders)


def is_the_games(game: Game[Any], word: str, gm: bool) -> bool:
    return any(spec.word == word and spec.open_to(gm) for spec in game.orders)


def makes_sense(given: Order) -> bool:
    """Whether a shared word's free text is the date or the length of time that it should be."""
    try:
        if given.word == "EXTEND":
            parse_duration(given.values[-1])
        elif given.word in ("DEADLINE", "AWAY"):
            parse_last_day(given.values[-1], date(2000, 1, 1))
        elif given.word == "MEET":
            parse_moment(given.values[-1], datetime(2000, 1, 1, tzinfo=UTC), UTC)
        else:
            return False
    except ValueError:
        return False
    return True
