"""Orders to offer a player, and for a bot to pick from."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import Option, Refusal
from pbm.games.mordheim.market.recruiting import can_be_recruited
from pbm.games.mordheim.market.trading import describe_market
from pbm.games.mordheim.orders import choices, shopping
from pbm.games.mordheim.tables.names import WORDS, joined, worded_order
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Hireling, Item
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.equipment import why_not
from pbm.games.mordheim.warband.goods import SHARDS, ItemEntry
from pbm.games.mordheim.warband.limits import missing_gear, would_serve
from pbm.games.mordheim.warband.pending import Market
from pbm.games.mordheim.warband.roster import DAGGER, Member, new_member

HERO_NAMES = (
    *("Aldo", "Berta", "Corrado", "Dagmar", "Egon", "Frida", "Gunter", "Hilda"),
    *("Isolde", "Jorg", "Klaus", "Lotte", "Manfred", "Nives", "Otto", "Rolf"),
)
_SAMPLE_ITEMS = (
    *("sword", "helmet", "light-armour", "shield", "lucky-charm"),
    *("pistol", "healing-herbs", "rope-and-hook", "mace"),
)


def options(context: WarbandContext, owes_report: bool, can_shop: bool) -> list[Option]:
    lines = choices.legal_answers(context)
    lines += [line for skills in choices.legal_skills(context) for line in skills]
    lines += [nobody_out()] if owes_report else []
    lines += [line for line in sample_purchases(context) if _is_accepted(context, [line])] if can_shop else []
    return [(line,) for line in lines]


def nobody_out() -> Order:
    return worded_order("OUT", WORDS["none"].label)


def market_text(context: WarbandContext, market: Market) -> list[Note]:
    """What the market offers, with one line for each order word that it would accept from this warband now."""
    examples: list[Option] = []
    for sample in _SAMPLES:
        examples += islice(((line,) for line in sample(context) if _is_accepted(context, [line])), 1)
    said = describe_market(context, market)
    return [*said, note("market_examples", orders=examples)] if examples else said


def sample_purchases(context: WarbandContext) -> Iterator[Order]:
    """A few lines that a market might accept."""
    return (line for sample in _SAMPLES for line in sample(context))


def _sample_sales(context: WarbandContext) -> Iterator[Order]:
    rulebook, roster = context.rulebook, context.roster
    yield worded_order(
        "SELL", ItemEntry(SHARDS, True, min(context.band.shards, len(rulebook.tables.shard_prices))).worded(rulebook)
    )
    for item in list(dict.fromkeys(piece.item for piece in roster.stash if piece.item in rulebook.items))[:2]:
        yield worded_order("SELL", ItemEntry(item, True).worded(rulebook))


def _sample_gear(context: WarbandContext) -> Iterator[Order]:
    rulebook = context.rulebook
    for at, hero in enumerate(context.roster.heroes):
        first = (at + hero.xp) % len(_SAMPLE_ITEMS)
        items = (rulebook.items[key] for key in _SAMPLE_ITEMS[first:] + _SAMPLE_ITEMS[:first])
        if item := next((one.id for one in items if _could_use(context, hero, one)), ""):
            yield worded_order("BUY", ItemEntry(item, True, target=hero.name).worded(rulebook))


def _sample_recruits(context: WarbandContext) -> Iterator[Order]:
    rulebook, roster = context.rulebook, context.roster
    for group in roster.of_role("group")[:2]:
        yield worded_order("RECRUIT", joined(["1", WORDS["for"].label, group.name]))
    name = next((name for name in HERO_NAMES if not roster.matches(rulebook, name)), "")
    units = [u for u in rulebook.units[roster.type].values() if u.role != "henchman" and can_be_recruited(context, u)]
    for unit in [unit for unit in units if sum(hero.unit == unit.id for hero in roster.heroes) != unit.most][:3]:
        line = joined([f"{name},", unit.label])
        if needed := missing_gear(context, new_member(unit, name, "hero")):
            line = joined([line, min(needed, key=lambda item: item.cost).label], ": ")
        yield worded_order("RECRUIT", line)


def _sample_hirelings(context: WarbandContext) -> Iterator[Order]:
    rulebook, roster = context.rulebook, context.roster
    for kind in ("sword", "persona"):
        hirelings = [one for one in _for_hire(rulebook, kind, roster.type) if one.cost <= context.purse]
        if hirelings:
            yield worded_order("HIRE", hirelings[context.band.gold % len(hirelings)].label)


# One for each order word.
_SAMPLES = (_sample_sales, _sample_gear, _sample_recruits, _sample_hirelings)


def _could_use(context: WarbandContext, hero: Member, item: Item) -> bool:
    """He may use it, and has nothing of its kind but his dagger."""
    rulebook = context.rulebook
    kind = (item.id, *(tag for tag in item.tags if tag in rulebook.tables.carries))
    has_one = any(piece.item != DAGGER and rulebook.item(piece.item).is_any(kind) for piece in hero.gear)
    return not has_one and not why_not(rulebook, context.roster, hero, item)


@lru_cache(maxsize=256)
def _for_hire(rulebook: Rulebook, kind: str, warband_type: str) -> list[Hireling]:
    return [one for one in rulebook.hirelings.values() if one.kind == kind and would_serve(rulebook, one, warband_type)]


def _is_accepted(context: WarbandContext, orders: Sequence[Order]) -> bool:
    try:
        shopping.dry_run(context, orders)
    except Refusal:
        return False
    return True
