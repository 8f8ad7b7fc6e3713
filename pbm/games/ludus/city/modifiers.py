"""The modifiers that a warband has earned, and the WarbandContext that applies them."""

from collections.abc import Mapping

from pbm.engine.dice import Dice
from pbm.engine.protocol import PlayerId
from pbm.games.ludus.city.control import controlled_by
from pbm.games.ludus.figures import SHIPPED, Figures, figures_of
from pbm.games.ludus.state import Play, State
from pbm.games.mordheim.campaign.shopping_queue import announcing_log
from pbm.games.mordheim.tables.modifiers import Modifiers, combined
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.context import WarbandContext

CAMP_MARKET = "market"


def _for_kin(by_kin: Mapping[str, Modifiers], tags: frozenset[str]) -> list[Modifiers]:
    return [modifiers for kin, modifiers in by_kin.items() if kin in tags]


def _house_rules(figures: Figures, tags: frozenset[str]) -> list[Modifiers]:
    return [figures.modifiers["always"], *_for_kin(figures.modifiers_if, tags)]


def house_modifiers(rulebook: Rulebook, warband_type: str, figures: Figures = SHIPPED) -> Modifiers:
    return combined(_house_rules(figures, rulebook.tags_of(warband_type)))


def market_modifiers(state: State, player: PlayerId, camp: str) -> list[Modifiers]:
    section = figures_of(state).sections[camp]
    return [section.market, *_for_kin(section.market_if, state.rulebook.tags_of(state.bands[player].type))]


def modifiers_for(state: State, player: PlayerId, *occasions: str) -> Modifiers:
    """From the house rules, its camp, the sections that it controls, its perk and tokens, and the occasion."""
    band, figures = state.bands[player], figures_of(state)
    tags = state.rulebook.tags_of(band.type)
    sources = _house_rules(figures, tags)
    for key in dict.fromkeys(filter(None, [band.camp, *controlled_by(state, player)])):
        sources += [figures.sections[key].modifiers, *_for_kin(figures.sections[key].modifiers_if, tags)]
    if band.camp and CAMP_MARKET in occasions:
        sources += market_modifiers(state, player, band.camp)
    others = (band.perk, *band.tokens, *occasions)
    return combined([*sources, *(figures.modifiers[key] for key in others if key in figures.modifiers)])


def context_for(play: Play, player: PlayerId, *occasions: str, answering: bool = False) -> WarbandContext:
    """What happens goes into the turn's log; also into the answer, or as news to another player whom it concerns."""
    state, log = play.state, announcing_log(play, player) if answering else play.log
    modifiers = modifiers_for(state, player, *occasions)
    reserve, turn = state.reserve_of(player), state.turn.number
    return WarbandContext(
        state.rulebook, player, state.bands, play.dice, modifiers, log, state.unique_found, reserve, turn=turn
    )


def preview_context(state: State, player: PlayerId) -> WarbandContext:
    """For looking and dry runs: its dice count for nothing."""
    modifiers, dice = modifiers_for(state, player), Dice.stand_in()
    return WarbandContext(
        state.rulebook, player, state.bands, dice, modifiers, lambda *_: None, reserve=state.reserve_of(player)
    )
