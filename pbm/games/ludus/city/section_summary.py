"""What a section gives, in the few words that a list of destinations has room for."""

from collections.abc import Mapping, Sequence

from pbm.engine.notes import Note, note
from pbm.games.ludus.figures import figures_of
from pbm.games.ludus.state import State
from pbm.games.mordheim.tables.names import Label, Named

_MOST_NAMED = 2
# Each of these tags of goods has a `gives_` phrase.
_GOODS = ("weapon", "armour", "mount", "drug", "poison", "gromril")


def section_summary(state: State, key: str) -> Note:
    """A rule with none of the parts below is short already, and is given whole."""
    rulebook, section = state.rulebook, figures_of(state).sections[key]
    modifiers = section.modifiers
    halved = [
        *_named(modifiers.half_fee, rulebook.hirelings, "gives_hirelings"),
        *([note("gives_hirelings")] if modifiers.half_fee_if_serving else []),
        *_named(modifiers.half_price, rulebook.items, "gives_gear"),
    ]
    parts = {
        "tolls": section.toll or section.toll_dice,
        "half_price": halved,
        "search": modifiers.search,
        "resale": modifiers.resale_at_cost,
        "recoveries": modifiers.recoveries or modifiers.wins_in_the_pits,
        "executions": section.executions,
        "swaps": modifiers.swaps,
    }
    search = sum(bonus.amount for bonus in modifiers.search)
    given = [note(f"gives_{part}", halved=halved, search=search) for part, applies in parts.items() if applies]
    return note("gives_all", parts=given) if given and not section.rule else figures_of(state).section_rule(key)


def _named(keys: Sequence[str], rows: Mapping[str, Named], many: str) -> list[Label | Note]:
    if len(keys) > _MOST_NAMED or not all(key in rows or key in _GOODS for key in keys):
        return [note(many)]
    return [note(f"gives_{key}") if key in _GOODS else rows[key].label for key in keys]
