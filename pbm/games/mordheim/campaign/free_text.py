"""Whether free text after an order word makes sense, and so is an order even in lower case."""

import re
from collections.abc import Callable

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.orders import choices, shopping
from pbm.games.mordheim.post_battle import sequence
from pbm.games.mordheim.roster_io.roster_lines import read_heading
from pbm.games.mordheim.tables.names import word_in
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.goods import read_goods
from pbm.games.mordheim.warband.members import member_and_rest
from pbm.games.mordheim.warband.warband import Warband

_ROSTER_WORDS = ("HERO", "GROUP", "HIRELING")
_LONGEST_BARE_HEADING = 3
_SHOPPING_WORDS = {spec.word for spec in shopping.SHOPPING_SPECS}


def refine(book: Rulebook, band: Warband | None, desk: Callable[[], WarbandContext], given: Order) -> Order | None:
    try:
        return _refined(book, band, desk, given)
    except Refusal as refusal:
        # A name with two meanings is surely meant as an order, and its owner must be asked.
        return given if refusal.kind == "ambiguous" else None


def member_meant(book: Rulebook, band: Warband | None, text: str) -> str:
    """The name that a member's rolls go by. Raises a Refusal if the roster has no such member."""
    if not band or not band.roster:
        raise Refusal(note("roster_is_on_paper"))
    return band.roster.named(book, text).name


def _refined(book: Rulebook, band: Warband | None, desk: Callable[[], WarbandContext], given: Order) -> Order | None:
    word, text = given.word, given.values[-1]
    if word in _ROSTER_WORDS:
        heading, colon, _ = text.partition(":")
        return given if colon or _names_a_unit(book, heading) else None
    if word in ("STASH", "LOOT"):
        return given if any(lot.known for lot in read_goods(book, text)) or word_in(text, ["none"]) else None
    if band and word == "CHOOSE":
        choices.find_choice(desk(), text)
        return given
    if not band or not band.roster:
        return None
    if word in _SHOPPING_WORDS:
        return shopping.refined(book, band.roster, given)
    if word in ("SKILL", "SPELL", "RENAME", "PATIENT"):
        member_and_rest(book, band.roster, text)
        # What follows the name may be anything, so only a colon tells it from chat.
        return given if ":" in text or word == "PATIENT" else None
    if word in {spec.word for spec in sequence.CASUALTY_SPECS}:
        sequence.read_tally(book, band.roster, text)
        return given
    return None


def _names_a_unit(book: Rulebook, heading: str) -> bool:
    """Of any list, as the warband's type may come in the same mail."""
    if len(heading.split()) > _LONGEST_BARE_HEADING and not re.search(r"[,(\d]| - ", heading):
        return False
    for warband_type in book.units:
        try:
            read_heading(book, warband_type, heading)
        except Refusal:
            continue
        return True
    return False
