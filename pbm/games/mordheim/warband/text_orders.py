"""Specs for order words that are followed by free text, such as BUY 2 swords for Hans."""

from collections.abc import Callable
from dataclasses import dataclass

from pbm.engine.notes import note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.roster import Roster
from pbm.games.mordheim.warband.warband import Warband

Recogniser = Callable[[Rulebook, Warband | None, Order], Order | None]


@dataclass(frozen=True, kw_only=True)
class TextSpec(OrderSpec):
    """A line in lower case is an order only if `recognise` returns it. For chat it returns None or raises a Refusal."""

    recognise: Recogniser


@dataclass(frozen=True, kw_only=True)
class WarbandSpec(TextSpec):
    """A word that works alike in every campaign. Its `handler` carries out one line."""

    handler: Callable[[WarbandContext, Order], None]


def roster_of(band: Warband | None) -> Roster:
    if not band or not band.roster:
        raise Refusal(note("roster_is_on_paper"))
    return band.roster
