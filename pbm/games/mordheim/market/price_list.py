"""What one warband would pay today, for what it may have."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from pbm.engine.notes import Note, note
from pbm.games.mordheim.market import prices
from pbm.games.mordheim.market.recruiting import can_be_recruited, employer_of
from pbm.games.mordheim.tables.amounts import least_of, most_of
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Fighter, Hireling, Item, Unit
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.equipment import founding_price, listed_items, why_not
from pbm.games.mordheim.warband.limits import breaches
from pbm.games.mordheim.warband.roster import Member, Roster, new_member, role_of


@dataclass
class Customer:
    """Who asks. With no `context` the prices are the rulebook's. A warband that `is_new` is still being built."""

    rulebook: Rulebook
    context: WarbandContext | None = None
    terms: Modifiers = field(default_factory=Modifiers)
    at_market: bool = False
    is_new: bool = False

    @classmethod
    def of(cls, context: WarbandContext, at_market: bool, is_new: bool) -> "Customer":
        market = context.band.market if at_market else None
        terms = Modifiers() if is_new else market.terms if market else context.modifiers
        return cls(context.rulebook, context, terms, bool(market), is_new)

    @property
    def type(self) -> str:
        return self.context.band.type if self.context else ""

    @cached_property
    def roster(self) -> Roster:
        """An empty one, where none is kept here."""
        kept = self.context.band.roster if self.context and not self.is_new else None
        return kept or Roster(type=self.type)

    def lists_with(self, item: Item) -> list[str]:
        """The warband's equipment lists that have the item."""
        keys = {unit.equipment for unit in self.rulebook.units[self.type].values()}
        return [key for key in keys if item.id in listed_items(self.rulebook, key)]

    def may_use(self, item: Item) -> bool:
        """Whether any of its members may, or with no roster any of its units."""
        if self.is_new:
            return bool(self.lists_with(item))
        return any(not why_not(self.rulebook, self.roster, member, item) for member in self._bearers)

    @cached_property
    def _bearers(self) -> list[Member]:
        units = self.rulebook.units[self.type].values()
        members = self.roster.members or [new_member(unit, "", role_of(unit)) for unit in units]
        return [
            member
            for member in members
            if member.role != "hireling"
            and {"unarmed", "fixed-gear"}.isdisjoint(self.roster.fighter(self.rulebook, member).traits)
        ]

    def rarity_of(self, item: Item) -> int:
        is_at_hand = (self.is_new and self.type and self.may_use(item)) or item.is_any(self.terms.pedlar)
        return 0 if is_at_hand else prices.rarity(self.rulebook, item, self.terms, self.type)

    def cannot_take(self, fighter: Fighter) -> Note | None:
        """Why not, whatever its purse holds."""
        assert self.context
        if isinstance(fighter, Hireling) and fighter.kind == "persona":
            if employer := employer_of(self.context, fighter):
                return note("persona_taken", hireling=fighter.label, player=employer)
        elif isinstance(fighter, Unit):
            is_first_leader = self.is_new and fighter.role == "leader"
            allowed = can_be_recruited(self.context, fighter) if self.roster.members else fighter.role != "leader"
            if "unhired" in fighter.traits or not (allowed or is_first_leader):
                return note("cannot_be_recruited", unit=fighter.label)
        larger = self.roster.model_copy(
            update={"members": [*self.roster.members, new_member(fighter, "", role_of(fighter))]}
        )
        is_known = bool(self.roster.members)
        for breach in breaches(self.rulebook, larger, self.context.modifiers, ()):
            if breach.by > self._breaches.get(breach.key, 0) and (is_known or not breach.is_ratio):
                return breach.what
        return None

    @cached_property
    def _breaches(self) -> dict[str, int]:
        assert self.context
        return {breach.key: breach.by for breach in breaches(self.rulebook, self.roster, self.context.modifiers, ())}


def price_of(customer: Customer, item: Item) -> Note:
    rulebook = customer.rulebook
    if customer.type and customer.is_new and (lists := customer.lists_with(item)):
        costs = [founding_price(rulebook, rulebook.tables.equipment[key], item) for key in lists]
        return _between(min(costs), max(costs))
    item = prices.as_sold_to(rulebook, customer.roster, item) if customer.type else item
    terms, from_pedlar = customer.terms, item.is_any(customer.terms.pedlar)
    return _between(*(prices.item_price(item, terms, roll(item.dice), from_pedlar) for roll in (least_of, most_of)))


def fee_of(customer: Customer, hireling: Hireling) -> Note:
    if hireling.shards:
        return note("some_shards", shards=hireling.shards)
    return _between(
        *(
            prices.hiring_fee(customer.rulebook, hireling, customer.terms, roll(hireling.dice))
            for roll in (least_of, most_of)
        )
    )


def upkeep_of(hireling: Hireling) -> Note:
    shards = hireling.upkeep_shards
    return note("some_shards", shards=shards) if shards else note("some_gold", amount=hireling.upkeep)


def recruit_entry(unit: Unit, terms: Modifiers) -> Note:
    return note("prices_entry", name=unit.label, price=note("some_gold", amount=prices.recruit_price(unit, terms)))


def _between(least: int, most: int) -> Note:
    return note("some_gold", amount=least) if least == most else note("prices_between", least=least, most=most)


def price_list(customer: Customer) -> list[Note]:
    if not (customer.context and customer.type):
        return [note("prices_need_warband")]
    occasion = "new" if customer.is_new else "at_market" if customer.at_market else "no_market"
    lines = [note(f"prices_{occasion}", gold=customer.context.purse)]
    lines += [note(kind, entries=entries) for kind, entries in _sections(customer) if entries]
    return lines


def _sections(customer: Customer) -> Iterator[tuple[str, list[Note]]]:
    rulebook, terms = customer.rulebook, customer.terms
    band = customer.context.band if customer.context else None
    if band and band.roster and not (customer.at_market and band.market and band.market.sold_shards):
        counts = range(1, min(band.shards, len(rulebook.tables.shard_prices)) + 1)
        sums = {n: prices.shard_price(rulebook, band.roster, n, terms) for n in counts}
        yield "prices_shards", [note("cost_of", name=note("some_shards", shards=n), amount=sums[n]) for n in sums]
    units = [unit for unit in rulebook.units[customer.type].values() if not customer.cannot_take(unit)]
    for kind, are_henchmen in (("prices_heroes", False), ("prices_henchmen", True)):
        chosen = (unit for unit in units if (unit.role == "henchman") == are_henchmen)
        yield kind, [recruit_entry(unit, terms) for unit in chosen]
    hirelings = [one for one in rulebook.hirelings.values() if not customer.cannot_take(one)]
    for kind, are_named in (("prices_hirelings", False), ("prices_personae", True)):
        offered = (one for one in hirelings if (one.kind == "persona") == are_named)
        if not (are_named and customer.is_new):
            yield kind, [note("prices_entry", name=one.label, price=fee_of(customer, one)) for one in offered]
    goods: dict[str, list[Note]] = {"prices_common": [], "prices_rare_arms": [], "prices_rare_other": []}
    # Every weapon may be made of each material, which would treble the list.
    sold = (item for item in rulebook.items.values() if not (item.material or item.is_any(("unsold", "mutation"))))
    for item in (
        item
        for item in sold
        if item.suits(rulebook.tags_of(customer.type)) and not item.contains and customer.may_use(item)
    ):
        rarity = customer.rarity_of(item)
        kind = "prices_common" if not rarity else "prices_rare_arms" if item.is_arms else "prices_rare_other"
        entry = "prices_entry_rare" if rarity else "prices_entry"
        goods[kind].append(note(entry, name=item.label, price=price_of(customer, item), rarity=rarity))
    yield from goods.items()
