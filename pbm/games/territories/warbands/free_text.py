"""Tells an order with free text from chat that happens to begin with the same word."""

from contextlib import suppress

from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId, Refusal
from pbm.games.mordheim import aftermath, choices, shopping
from pbm.games.mordheim.goods import read_goods
from pbm.games.mordheim.names import word_in
from pbm.games.mordheim.roster_lines import read_heading
from pbm.games.territories.state import State
from pbm.games.territories.warbands.keeping import trial_desk
from pbm.games.territories.warbands.post_battle import CASUALTY_WORDS

# A longer heading with no punctuation is a sentence.
_SHORT = 3


def refined(state: State, player: PlayerId, given: Order) -> Order | None:
    band = state.players.get(player)
    try:
        if band and band.roster and any(spec.word == given.word for spec in shopping.SHOPPING_SPECS):
            return shopping.refined(state.book, band.roster, given)
        return given if _names_something(state, player, given.word, given.values[-1]) else None
    except Refusal as refusal:
        # A name with two meanings is surely meant as an order, and its owner must be asked.
        return given if refusal.kind == "ambiguous" else None


def _names_something(state: State, player: PlayerId, word: str, text: str) -> bool:
    book, band = state.book, state.players.get(player)
    match word:
        case "HERO" | "GROUP" | "HIRELING":
            return _is_a_member(state, text)
        case "STASH" | "LOOT":
            return bool(word_in(text, ["none"])) or any(lot.known for lot in read_goods(book, text))
        case "CHOOSE" if band:
            return bool(choices.find_choice(trial_desk(state, player), text))
        case "SKILL" | "SPELL" | "RENAME" if band and band.roster:
            return bool(choices.member_and_rest(book, band.roster, text))
        case _ if band and band.roster and word in CASUALTY_WORDS:
            return aftermath.read_tally(book, band.roster, text) is not None
    return False


def _is_a_member(state: State, text: str) -> bool:
    """Any warband's unit will do, as the type may come in the same mail."""
    heading, _, gear = text.partition(":")
    if gear:
        return True
    for warband_type in (
        state.book.units if set(heading) & set(",(-0123456789") or len(heading.split()) <= _SHORT else ()
    ):
        with suppress(Refusal):
            return bool(read_heading(state.book, warband_type, heading))
    return False
