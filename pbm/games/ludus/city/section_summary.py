"""What a section gives, in the few words that a list of destinations has room for."""

from collections.abc import Mapping, Sequence

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId
from pbm.games.ludus.city.modifiers import market_modifiers
from pbm.games.ludus.figures import figures_of, is_camp
from pbm.games.ludus.state import State
from pbm.games.mordheim.tables.modifiers import combined
from pbm.games.mordheim.tables.names import Label, Named

_MOST_NAMED = 2
# Each of these tags of goods or hirelings has a `gives_` phrase.
_GOODS = ("weapon", "armour", "mount", "drug", "poison", "gromril", "any")


def section_summary(state: State, player: PlayerId, key: str) -> Note | None:
    """A rule with none of the parts below is short already, and is given whole. A camp may have nothing but its fee."""
    rulebook, section = state.rulebook, figures_of(state).sections[key]
    modifiers = combined([section.modifiers, *market_modifiers(state, player, key)])
    halved = [
        *_named(modifiers.half_fee, rulebook.hirelings, "gives_hirelings"),
        *([note("gives_hirelings")] if modifiers.half_fee_if_serving else []),
        *_named(modifiers.half_price, rulebook.items, "gives_gear"),
    ]
    search = sum(bonus.amount for bonus in modifiers.search) - modifiers.rarity
    parts = {
        "tolls": section.toll or section.toll_dice,
        "half_price": halved,
        "markup": modifiers.markup_percent > 0,
        "search": search > 0,
        "search_test": modifiers.search_needs_initiative,
        "resale": modifiers.resale_at_cost,
        "recoveries": modifiers.recoveries or modifiers.wins_in_the_pits,
        "executions": section.executions,
        "swaps": modifiers.swaps,
        "die_changes": modifiers.die_changes,
        "advance_rerolls": modifiers.advance_rerolls,
        "most_gold": modifiers.most_gold,
    }
    values = {"halved": halved, "search": search, "markup": modifiers.markup_percent}
    given = [note(f"gives_{part}", **values) for part, applies in parts.items() if applies]
    if section.rule or not (given or is_camp(key)):
        return figures_of(state).section_rule(key)
    return note("gives_all", parts=given) if given else None


def _named(keys: Sequence[str], rows: Mapping[str, Named], many: str) -> list[Label | Note]:
    if len(keys) > _MOST_NAMED or not all(key in rows or key in _GOODS for key in keys):
        return [note(many)]
    return [note(f"gives_{key}") if key in _GOODS else rows[key].label for key in keys]
