"""How a campaign changes the rules for one warband. Modifiers from several sources add up."""

from collections.abc import Iterable
from typing import Any

from pbm.games.mordheim.tables.figures import FrozenModel
from pbm.games.mordheim.tables.schemas import Item

ANY = "any"


class SearchBonus(FrozenModel):
    """For items with any of the tags in `on`, or for all."""

    amount: int
    on: tuple[str, ...] = ()
    but: tuple[str, ...] = ()

    def applies_to(self, item: Item) -> bool:
        return (not self.on or item.is_any(self.on)) and not item.is_any(self.but)


class Recovery(FrozenModel):
    """Battle injuries that become a full recovery when a d6 reaches `needs`."""

    rolls: tuple[int, ...]
    needs: int = 1


class Swap(FrozenModel):
    """A location that may replace any other, where the hero sent is lost on a d6 up to `lost_on`."""

    location: str
    lost_on: int
    most_shards_for: tuple[str, ...] = ()


class Modifiers(FrozenModel):
    # Buying and selling. Goods go by id or tag; hirelings by id, by ANY, or by the kin that they would serve.
    half_price: tuple[str, ...] = ()
    half_fee: tuple[str, ...] = ()
    half_fee_if_serving: tuple[str, ...] = ()
    markup_percent: int = 0
    rounds_up: bool = False
    fee_surcharge: int = 0
    recruit_discount: int = 0
    shard_percent: int = 0
    resale_at_cost: tuple[str, ...] = ()
    pedlar: tuple[str, ...] = ()
    rarity: int = 0
    search: tuple[SearchBonus, ...] = ()
    search_needs_initiative: bool = False
    veteran_dice: int = 0
    """Above 0, that many more dice count. Below 0, that many more are rolled and the highest are dropped."""
    chosen_spell_with: tuple[str, ...] = ()

    # After a battle, and exploring.
    recoveries: tuple[Recovery, ...] = ()
    wins_in_the_pits: bool = False
    advance_rerolls: int = 0
    extra_dice: int = 0
    half_dice: bool = False
    extra_shards: int = 0
    die_changes: int = 0
    die_rerolls: int = 0
    most_gold: bool = False
    swaps: tuple[Swap, ...] = ()
    special_items: bool = False
    in_the_wilds: bool = False

    # Limits on a roster; 0 is none.
    priests: tuple[str, ...] = ()
    models_per_shooter: int = 0
    not_shooting: tuple[str, ...] = ()
    free_blunderbusses: int = 0
    most_bulky: int = 0
    starts_without_hirelings: bool = False


_NONE = Modifiers()


def combined(sources: Iterable[Modifiers]) -> Modifiers:
    total: dict[str, Any] = {}
    for modifiers in sources:
        for field in modifiers.model_fields_set:
            value = getattr(modifiers, field)
            before = total.get(field, type(value)())
            total[field] = before or value if isinstance(value, bool) else before + value
    return _NONE.model_copy(update=total)
