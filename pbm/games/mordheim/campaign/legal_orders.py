"""Orders to offer a player, and for a bot to pick from."""

from collections.abc import Iterator, Sequence

from pbm.engine.orders import Order
from pbm.engine.protocol import Option, Refusal
from pbm.games.mordheim.orders import choices, shopping
from pbm.games.mordheim.tables.names import WORDS, joined, worded_order
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Hireling
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.goods import SHARDS, ItemEntry
from pbm.games.mordheim.warband.limits import would_serve

HERO_NAMES = (
    *("Aldo", "Berta", "Corrado", "Dagmar", "Egon", "Frida", "Gunter", "Hilda"),
    *("Isolde", "Jorg", "Klaus", "Lotte", "Manfred", "Nives", "Otto", "Rolf"),
)
_SAMPLE_ITEMS = ("sword", "helmet", "light-armour", "shield", "lucky-charm", "pistol", "healing-herbs", "rope-and-hook")


def options(context: WarbandContext, owes_report: bool, can_shop: bool) -> list[Option]:
    lines = choices.legal_answers(context)
    lines += [nobody_out()] if owes_report else []
    lines += [line for line in sample_purchases(context) if _is_accepted(context, [line])] if can_shop else []
    return [(line,) for line in lines]


def nobody_out() -> Order:
    return worded_order("OUT", WORDS["none"].label)


def sample_purchases(context: WarbandContext) -> Iterator[Order]:
    """A few lines that a market might accept."""
    rulebook, roster = context.rulebook, context.roster
    yield worded_order(
        "SELL", ItemEntry(SHARDS, True, min(context.band.shards, len(rulebook.tables.shard_prices))).worded(rulebook)
    )
    for item in list(dict.fromkeys(piece.item for piece in roster.stash if piece.item in rulebook.items))[:2]:
        yield worded_order("SELL", ItemEntry(item, True).worded(rulebook))
    for group in roster.of_role("group")[:2]:
        yield worded_order("RECRUIT", joined(["1", WORDS["for"].label, group.name]))
    name = next((name for name in HERO_NAMES if not roster.matches(rulebook, name)), "")
    for unit in [unit for unit in rulebook.units[roster.type].values() if unit.role == "hero"][:3]:
        yield worded_order("RECRUIT", joined([f"{name},", unit.label]))
    for at, hero in enumerate(roster.heroes):
        item = _SAMPLE_ITEMS[(at + hero.xp) % len(_SAMPLE_ITEMS)]
        if all(piece.item != item for piece in hero.gear):
            yield worded_order("BUY", ItemEntry(item, True, target=hero.name).worded(rulebook))
    for kind in ("sword", "persona"):
        if hirelings := _for_hire(rulebook, kind, roster.type):
            yield worded_order("HIRE", hirelings[context.band.gold % len(hirelings)].label)


def _for_hire(rulebook: Rulebook, kind: str, warband_type: str) -> list[Hireling]:
    return [one for one in rulebook.hirelings.values() if one.kind == kind and would_serve(one, warband_type)]


def _is_accepted(context: WarbandContext, orders: Sequence[Order]) -> bool:
    try:
        shopping.dry_run(context, orders)
    except Refusal:
        return False
    return True
