"""What things cost with given modifiers: the markup first, then one halving rounded down, then any surcharge."""

from collections.abc import Sequence

from pbm.games.mordheim.tables.modifiers import ANY, Modifiers, SearchBonus
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Fighter, Hireling, Item
from pbm.games.mordheim.warband.equipment import lists_of, mutation_price, mutations_of
from pbm.games.mordheim.warband.limits import size, would_serve
from pbm.games.mordheim.warband.roster import Gear, Member, Roster
from pbm.games.mordheim.warband.rules import band_rules

_LOST_HEIRLOOM_PERCENT = 150


def item_price(item: Item, modifiers: Modifiers, rolled: int = 0, from_pedlar: bool = False) -> int:
    price = (item.cost + rolled) * (100 + modifiers.markup_percent)
    price = (price + 99 * modifiers.rounds_up) // 100
    return price // 2 if from_pedlar or item.is_any(modifiers.half_price) else price


def as_sold_to(rulebook: Rulebook, roster: Roster, item: Item, member: Member | None = None) -> Item:
    """The item with the cost and price dice that hold for this warband, or for this member of it."""
    if member and item.is_mutation:
        return item.model_copy(update={"cost": mutation_price(item, len(mutations_of(rulebook, member)))})
    if member and member.heirloom == item.id and all(piece.item != item.id for piece in member.gear):
        return item.model_copy(update={"cost": item.cost * _LOST_HEIRLOOM_PERCENT // 100})
    if any(item.is_any(rule.list_prices) for rule in band_rules(rulebook, roster, "list_prices")):
        listed = [one.prices[item.id] for one in lists_of(rulebook, roster.type) if one and item.id in one.prices]
        return item.model_copy(update={"cost": min(listed), "dice": ""}) if listed else item
    return item


def search_bonus(rulebook: Rulebook, roster: Roster, item: Item, modifiers: Modifiers) -> int:
    """What any hero of this warband adds to his search for the item."""
    own = [
        SearchBonus(amount=rule.search, on=rule.search_on, but=rule.search_but)
        for rule in band_rules(rulebook, roster, "search")
    ]
    extras = sum(extra.amount for extra in (*own, *modifiers.search) if extra.applies_to(item))
    return rulebook.types[roster.type].search_bonus + extras


def rarity(rulebook: Rulebook, item: Item, modifiers: Modifiers, warband_type: str) -> int:
    """0 for a common item, which no modifiers make rare."""
    listed = item.rarity if rulebook.tags_of(warband_type).isdisjoint(item.easier_for) else item.easier_rarity
    return max(1, listed + modifiers.rarity) if listed else 0


def resale(item: Item, piece: Gear, modifiers: Modifiers) -> int:
    if item.is_mutation:
        return 0
    if piece.paid is None:
        return item.cost // 2
    return piece.paid if item.is_any(modifiers.resale_at_cost) else min((item.cost or piece.paid) // 2, piece.paid)


def serves_any(rulebook: Rulebook, hireling: Hireling, kin: Sequence[str]) -> bool:
    return any(
        would_serve(rulebook, hireling, key) for key in rulebook.types if not rulebook.tags_of(key).isdisjoint(kin)
    )


def hiring_fee(rulebook: Rulebook, hireling: Hireling, modifiers: Modifiers, rolled: int = 0) -> int:
    """Named characters are not hired swords: no modifiers touch them."""
    is_sword = hireling.kind == "sword"
    halved = hireling.id in modifiers.half_fee or (
        is_sword and (ANY in modifiers.half_fee or serves_any(rulebook, hireling, modifiers.half_fee_if_serving))
    )
    return (hireling.cost + rolled) // (2 if halved else 1) + (modifiers.fee_surcharge if is_sword else 0)


def recruit_price(unit: Fighter, modifiers: Modifiers) -> int:
    return max(0, unit.cost - modifiers.recruit_discount)


def with_percent(price: int, modifiers: Modifiers) -> int:
    return price * (100 + modifiers.shard_percent) // 100


def shard_price(rulebook: Rulebook, roster: Roster, shards: int, modifiers: Modifiers) -> int:
    tables = rulebook.tables
    own = [member for member in roster.members if member.role != "hireling"]
    twice = sum(member.count for member in own if "double" in roster.fighter(rulebook, member).traits)
    models = size(rulebook, roster) + twice
    row = tables.shard_prices[min(shards, len(tables.shard_prices)) - 1]
    fed = sum(tables.boons[key].sizes for key in roster.boons if key in tables.boons)
    return with_percent(row[max(0, sum(models >= least for least in tables.shard_sizes) - 1 - fed)], modifiers)


def veterans_dice(modifiers: Modifiers) -> int:
    return 2 + abs(modifiers.veteran_dice)


def veterans_pool(faces: Sequence[int], modifiers: Modifiers) -> int:
    return sum(faces if modifiers.veteran_dice > 0 else sorted(faces)[:2])
