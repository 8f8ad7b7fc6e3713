"""What each member may use, by his unit's equipment list, his skills and his injuries; and a new warband's prices."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from pbm.engine.notes import Note, note
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import EquipmentList, Item, Kit, Rule
from pbm.games.mordheim.warband.roster import DAGGER, Gear, Member, Roster
from pbm.games.mordheim.warband.rules import member_rules

_LATER_MUTATION_TIMES = 2


def list_of(rulebook: Rulebook, roster: Roster, member: Member) -> EquipmentList | None:
    return rulebook.tables.equipment.get(roster.fighter(rulebook, member).equipment)


@lru_cache(maxsize=512)
def listed_items(rulebook: Rulebook, key: str, is_hero: bool = True) -> tuple[str, ...]:
    """The ids in an equipment list."""
    listed = rulebook.tables.equipment.get(key, EquipmentList())
    kits = (item for kit in listed.kits for item in kit.items)
    return tuple(dict.fromkeys([*listed.items, *(listed.for_heroes if is_hero else ()), *kits]))


def why_not(rulebook: Rulebook, roster: Roster, member: Member, item: Item, founding: bool = False) -> Note | None:
    """Why this member may not use this item, or None if he may. Gear that is in no table is left to the GM."""
    fighter = roster.fighter(rulebook, member)

    def because(kind: str, **values: object) -> Note:
        return note(kind, name=member.name, unit=fighter.label, item=item.label, **values)

    if item.id not in rulebook.items or member.role == "hireling" or "fixed-gear" in fighter.traits:
        return None
    if item.is_mutation:
        return None if mutation_rules(rulebook, roster, member, item) else because("mutation_not_for")
    rules = member_rules(rulebook, roster, member, "never_uses")
    if item.counts_as_any(fighter.never_uses) or any(
        item.counts_as_any(rule.never_uses) and not item.is_any(rule.but) for rule in rules
    ):
        return because("never_uses")
    for key in member.injuries:
        if (condition := rulebook.tables.conditions.get(key)) and item.is_any(condition.never_uses):
            return because("injury_bars_item", injury=condition.label)
    listed = listed_items(rulebook, fighter.equipment, member.role == "hero")
    if item.id in listed:
        return None
    if not item.is_arms:
        return None if member.role == "hero" or "henchmen" in item.tags else because("for_heroes_only")
    if not fighter.equipment or "unarmed" in fighter.traits:
        return None
    if item.id in rulebook.club_items and not item.counts_as:
        return None
    if item.counts_as in listed:
        return because("not_at_founding") if founding and not _is_on_sale(rulebook, fighter.equipment, item) else None
    if any(item.counts_as_any(rule.may_use) for rule in member_rules(rulebook, roster, member, "may_use")):
        return None
    tag = next((tag for tag in ("melee", "missile") if tag in item.tags), "armour")
    others = [rulebook.items[key].label for key in listed if tag in rulebook.items[key].tags]
    return because("not_on_list_but", items=others) if others else because("not_on_list")


def _is_on_sale(rulebook: Rulebook, key: str, item: Item) -> bool:
    """A new warband searches for nothing, so a rare kind of a listed item must itself be listed."""
    return not item.rarity or item.material in rulebook.tables.equipment[key].times


def usable_items(rulebook: Rulebook, roster: Roster, member: Member) -> list[Item]:
    """All that is sold and that he may be given, however much he carries now."""
    if "unarmed" in roster.fighter(rulebook, member).traits or has_fixed_gear(rulebook, roster, member):
        return []
    return [
        item
        for item in rulebook.items.values()
        if not item.is_any(("unsold", "mutation"))
        and item.suits(rulebook.tags_of(roster.type))
        and not why_not(rulebook, roster, member, item)
    ]


def has_fixed_gear(rulebook: Rulebook, roster: Roster, member: Member) -> bool:
    return member.role == "hireling" or "fixed-gear" in roster.fighter(rulebook, member).traits


def loose_gear(rulebook: Rulebook, member: Member) -> list[Gear]:
    """All that can be taken from him: his mutations cannot."""
    return [piece for piece in member.gear if not rulebook.item(piece.item).is_mutation]


def mutations_of(rulebook: Rulebook, member: Member) -> list[Item]:
    return [item for piece in member.gear if (item := rulebook.item(piece.item)).is_mutation]


def mutation_rules(rulebook: Rulebook, roster: Roster, member: Member, item: Item) -> list[Rule]:
    return [rule for rule in member_rules(rulebook, roster, member, "mutations") if item.is_any(rule.mutations)]


def mutation_price(item: Item, already: int) -> int:
    return item.cost * (_LATER_MUTATION_TIMES if already else 1)


def lacks(rulebook: Rulebook, roster: Roster, member: Member, shooters_limited: bool) -> list[Item]:
    """The items of which a recruit must have one and has none. A campaign's limit on shooters lifts a duty to shoot."""
    for rule in member_rules(rulebook, roster, member, "must_have"):
        if not any(rulebook.item(piece.item).is_any(rule.must_have) for piece in member.gear):
            wanted = [item for item in rulebook.items.values() if item.is_any(rule.must_have)]
            if not (shooters_limited and all("missile" in item.tags for item in wanted)):
                return [item for item in wanted if not why_not(rulebook, roster, member, item)]
    return []


def founding_price(rulebook: Rulebook, listed: EquipmentList | None, item: Item) -> int:
    if listed and item.material in listed.times:
        return founding_price(rulebook, listed, rulebook.items[item.made_from]) * listed.times[item.material]
    return listed.prices.get(item.id, item.cost) if listed else item.cost


def kit_of(rulebook: Rulebook, listed: EquipmentList, member: Member) -> Kit | None:
    """A hero may add miscellaneous gear to his kit."""
    parts = {item for kit in listed.kits for item in kit.items}
    carried = Counter(piece.item for piece in member.gear if piece.item != DAGGER)
    arms = Counter({key: n for key, n in carried.items() if key in parts or rulebook.item(key).is_arms})
    return next((kit for kit in listed.kits if Counter(kit.items) == arms), None)


def price_at_founding(rulebook: Rulebook, roster: Roster) -> None:
    """Sets what was paid for each piece that the tables know, from its bearer's list."""
    for member in roster.members:
        listed = list_of(rulebook, roster, member)
        member.gear = list(_priced(rulebook, member.gear, [listed]))
        if member.role == "hireling":
            # His gear comes with him.
            member.gear = [Gear(item=piece.item, paid=0) for piece in member.gear]
        _price_mutations(rulebook, member)
        if listed and listed.kits and (kit := kit_of(rulebook, listed, member)):
            parts = [at for at, piece in enumerate(member.gear) if piece.item in kit.items]
            dearest = max(parts, key=lambda at: member.gear[at].paid or 0)
            _repay(member, dearest, kit.cost - sum(member.gear[at].paid or 0 for at in parts if at != dearest))
        if member.gear and member_rules(rulebook, roster, member, "heirloom"):
            at, piece = max(enumerate(member.gear), key=lambda found: found[1].paid or 0)
            if piece.paid and piece.item in rulebook.items:
                member.heirloom = piece.item
                _repay(member, at, piece.paid // 2)
    roster.stash = list(_priced(rulebook, roster.stash, lists_of(rulebook, roster.type)))


def lists_of(rulebook: Rulebook, warband_type: str) -> list[EquipmentList | None]:
    return [rulebook.tables.equipment.get(unit.equipment) for unit in rulebook.units[warband_type].values()]


def _priced(rulebook: Rulebook, gear: Sequence[Gear], lists: Sequence[EquipmentList | None]) -> Iterator[Gear]:
    """The free dagger stays free."""
    for piece in gear:
        if piece.paid and (item := rulebook.items.get(piece.item)):
            own = {founding_price(rulebook, listed, item) for listed in lists} - {item.cost}
            yield Gear(item=piece.item, paid=min(own, default=item.cost))
        else:
            yield piece


def _price_mutations(rulebook: Rulebook, member: Member) -> None:
    """The dearest counts as the first, which costs least."""
    items = [(at, item) for at, piece in enumerate(member.gear) if (item := rulebook.item(piece.item)).is_mutation]
    for already, (at, item) in enumerate(sorted(items, key=lambda found: -found[1].cost)):
        _repay(member, at, mutation_price(item, already))


def _repay(member: Member, at: int, price: int) -> None:
    member.gear[at] = Gear(item=member.gear[at].item, paid=price)
