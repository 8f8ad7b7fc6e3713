"""Where the campaign meets the Mordheim rules: the terms that a warband has earned, and a desk to work on it."""

from collections.abc import Mapping
from functools import cache, lru_cache

from pbm.engine.dice import Dice
from pbm.engine.protocol import PlayerId
from pbm.games.ludus.city.control import controlled_by
from pbm.games.ludus.figures import SECTIONS, TABLES
from pbm.games.ludus.state import Play, State
from pbm.games.mordheim.campaign.shopping_queue import telling
from pbm.games.mordheim.tables.figures import tags_of
from pbm.games.mordheim.tables.modifiers import Modifiers, combined
from pbm.games.mordheim.warband.context import WarbandContext

CAMP_MARKET = "market"


def _for_kin(by_kin: Mapping[str, Modifiers], warband_type: str) -> list[Modifiers]:
    return [terms for kin, terms in by_kin.items() if kin in tags_of(warband_type)]


@cache
def house_terms(warband_type: str) -> Modifiers:
    return combined([TABLES.terms["always"], *_for_kin(TABLES.terms_if, warband_type)])


def terms_for(state: State, player: PlayerId, *occasions: str) -> Modifiers:
    """From the house rules, its camp, the sections that it controls, its perk and tokens, and the occasion."""
    band = state.bands[player]
    sections = tuple(dict.fromkeys(filter(None, [band.camp, *controlled_by(state, player)])))
    market = band.camp if CAMP_MARKET in occasions else ""
    return _terms(band.type, sections, market, (band.perk, *band.tokens, *occasions))


@lru_cache(maxsize=1024)
def _terms(warband_type: str, sections: tuple[str, ...], market: str, others: tuple[str, ...]) -> Modifiers:
    sources = [house_terms(warband_type)]
    for key in sections:
        sources += [SECTIONS[key].terms, *_for_kin(SECTIONS[key].terms_if, warband_type)]
    if market:
        sources += [SECTIONS[market].market, *_for_kin(SECTIONS[market].market_if, warband_type)]
    return combined([*sources, *(TABLES.terms[key] for key in others if key in TABLES.terms)])


def desk_for(play: Play, player: PlayerId, *occasions: str, answering: bool = False) -> WarbandContext:
    """What happens goes into the turn's log; also into the answer, or as news to another player whom it concerns."""
    state, log = play.state, telling(play, player) if answering else play.log
    terms = terms_for(state, player, *occasions)
    return WarbandContext(
        state.book, player, state.bands, play.dice, terms, log, state.unique_found, state.reserve_of(player)
    )


def reading_desk(state: State, player: PlayerId) -> WarbandContext:
    """For looking and rehearsing: its dice count for nothing."""
    terms, dice = terms_for(state, player), Dice.stand_in()
    return WarbandContext(
        state.book, player, state.bands, dice, terms, lambda *_: None, reserve=state.reserve_of(player)
    )
