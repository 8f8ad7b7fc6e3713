"""A market: buying and selling."""

from collections.abc import Sequence

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.market import prices
from pbm.games.mordheim.market.recruiting import check_leader_first, check_purse, pay, searchers, upkeep_of
from pbm.games.mordheim.market.transfers import hand_over, holder, pieces_for, take_away
from pbm.games.mordheim.tables.amounts import least_of
from pbm.games.mordheim.tables.modifiers import Modifiers, combined
from pbm.games.mordheim.tables.names import times, word_in
from pbm.games.mordheim.tables.schemas import ExplorationBonus, Item
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.equipment import mutation_rules, mutations_of, why_not
from pbm.games.mordheim.warband.goods import GOLD, SHARDS, ItemEntry
from pbm.games.mordheim.warband.lengths import LONGEST_ITEM, limits_met
from pbm.games.mordheim.warband.pending import Market, Request
from pbm.games.mordheim.warband.roster import Gear, Member
from pbm.games.mordheim.warband.rules import knows, member_rules, total


class NoMarket(Refusal):
    """An order needs a market, and the warband is at none."""


def open_market(context: WarbandContext, heroes: Sequence[Member], to_pay: Sequence[Member] = ()) -> None:
    faces = context.faces("veterans", prices.veterans_dice(context.modifiers))
    context.band.market = market = Market(
        terms=context.modifiers,
        veterans=prices.veterans_pool(faces, context.modifiers),
        searchers=[hero.key for hero in heroes for _ in range(_searches(context, hero))],
        to_pay=[member.key for member in to_pay],
    )
    context.say(note("veterans_rolled", faces=faces, n=market.veterans))
    apply_discounts(context)


def apply_discounts(context: WarbandContext) -> None:
    """Those found by exploring go into the terms of the market that is open."""
    if market := context.band.market:
        for boon in _use_up(context, "market"):
            found = Modifiers(markup_percent=-boon.discount, rounds_up=boon.rounds_up, rarity=boon.rarity)
            market.terms = combined([market.terms, found])


def _use_up(context: WarbandContext, occasion: str) -> list[ExplorationBonus]:
    roster, boons = context.roster, context.rulebook.tables.boons
    spent = [key for key in roster.boons if key in boons and boons[key].lasts == occasion]
    roster.boons = [key for key in roster.boons if key not in spent]
    return [boons[key] for key in spent]


def _searches(context: WarbandContext, hero: Member) -> int:
    rules = member_rules(context.rulebook, context.roster, hero, "searches")
    return context.amount(rules[0].searches, "follow-up", hero)[0] if rules else 1


def describe_market(context: WarbandContext, market: Market) -> list[Note]:
    band, rulebook = context.band, context.rulebook
    said = [note("market_stands", gold=context.purse, searches=len(market.searchers), veterans=market.veterans)]
    if band.shards and not market.sold_shards:
        counts = range(1, min(band.shards, len(rulebook.tables.shard_prices)) + 1)
        offers = [
            note("cost_of", name=n, amount=prices.shard_price(rulebook, context.roster, n, market.terms))
            for n in counts
        ]
        said.append(note("shard_offers", shards=band.shards, offers=offers))
    for member in (member for member in context.roster.members if member.key in market.to_pay):
        gold, shards = upkeep_of(context, member)
        due = note("some_shards", shards=shards) if shards else note("some_gold", amount=gold)
        said.append(note("upkeep_due", name=member.name, due=due))
        for rule in member_rules(rulebook, context.roster, member, "eats"):
            units = [unit.label for key, unit in rulebook.units[context.roster.type].items() if key in rule.eats]
            said.append(note("may_be_fed", name=member.name, n=rule.meal, units=units))
    return said


def buy(context: WarbandContext, market: Market, entry: ItemEntry) -> None:
    member = holder(context, entry.target)
    count = pieces_for(member, entry.count)
    check_leader_first(context)
    for typed in _others_named(entry.source):
        context.say(note("seller_left_out", typed=typed))
    if not entry.known:
        _request(context, entry, count, member)
        return
    item = context.rulebook.item(entry.item)
    if entry.item in (SHARDS, GOLD) or "unsold" in item.tags:
        raise Refusal(note("not_for_sale", item=entry.worded(context.rulebook)))
    if not item.suits(context.rulebook.tags_of(context.roster.type)):
        raise Refusal(note("item_not_for_type", item=item.label, type=context.roster.type))
    if item.is_mutation:
        for _ in range(count):
            _mutate(context, market, item, member)
        return
    item = prices.as_sold_to(context.rulebook, context.roster, item, member)
    pedlar = item.is_any(market.terms.pedlar)
    if pedlar or item.dice or prices.rarity(context.rulebook, item, market.terms, context.roster.type):
        pieces = [piece for _ in range(count) if (piece := _seek(context, market, item, pedlar))]
        if pieces:
            taker, found = _taker(member, len(pieces)), times(len(pieces), item.label)
            context.say(note("found_for" if taker else "found_for_stash", item=found, name=taker))
    else:
        price = prices.item_price(item, market.terms)
        discount = _haggle(context, market, price)
        taker, goods, total = _taker(member, count), times(count, item.label), price * count - discount
        pay(context, total, note("ledger_bought", item=goods))
        context.say(note("bought_for" if taker else "bought_for_stash", item=goods, amount=total, name=taker))
        pieces = [Gear(item=item.id, paid=price - discount), *[Gear(item=item.id, paid=price)] * (count - 1)]
    pieces = [examined(context, piece) for piece in pieces]
    hand_over(context, pieces, member)
    if pieces and item.is_any(market.terms.chosen_spell_with) and member and member.role == "hero":
        member.owed_skills += 1
        context.say(note("spell_of_choice", name=member.name))


def _others_named(*names: str) -> list[str]:
    """Those that say more than goes without saying, as "from the stash" or "for gold" do not."""
    return [name for name in names if name and not word_in(name.split()[-1], ("stash", "market", GOLD))]


def _taker(member: Member | None, pieces: int) -> str:
    """Too few for a whole group go to the stash."""
    return member.name if member and pieces >= member.count else ""


def _mutate(context: WarbandContext, market: Market, item: Item, member: Member | None) -> None:
    """Only a recruit of this market can, or a hero whose skill allows it. No market's terms touch the price."""
    rulebook, roster = context.rulebook, context.roster
    if not member:
        raise Refusal(note("mutation_stays", item=item.label))
    if why := why_not(rulebook, roster, member, item):
        raise Refusal(why)
    later = sum(rule.later_mutations for rule in mutation_rules(rulebook, roster, member, item))
    if member.key not in market.recruits and len(mutations_of(rulebook, member)) >= later:
        raise Refusal(note("mutation_too_late", name=member.name, item=item.label))
    price = prices.as_sold_to(rulebook, roster, item, member).cost
    pay(context, price, note("ledger_bought", item=item.label))
    member.gear.append(Gear(item=item.id, paid=price))
    for stat, by in rulebook.tables.mutation_changes.get(item.id, {}).items():
        member.shift(stat, by)
    context.say(note("bought_for", item=item.label, amount=price, name=member.name))


def examined(context: WarbandContext, piece: Gear) -> Gear:
    """A map may turn out to be a better one."""
    for rule in context.rulebook.rules_of(context.roster.type):
        if rule.on_six_becomes and rule.item == piece.item and not context.is_dry_run:
            die, better = context.roll("location"), context.rulebook.items[rule.on_six_becomes]
            label = context.rulebook.items[piece.item].label
            context.say(note("item_is_better" if die == 6 else "item_examined", item=label, roll=die, now=better.label))
            return Gear(item=better.id, paid=piece.paid) if die == 6 else piece
    return piece


def _seek(context: WarbandContext, market: Market, item: Item, pedlar: bool) -> Gear | None:
    """One piece that takes dice to find or to price. A dry run finds it and pays nothing, as it may not be found."""
    if pedlar and item.id not in market.stock:
        market.stock[item.id] = 3 if context.is_dry_run else context.amount("D3", "pedlar")[0]
        context.say(note("pedlar_has", item=item.label, n=market.stock[item.id]))
    if pedlar and not market.stock[item.id]:
        context.say(note("pedlar_sold_out", item=item.label))
        return None
    check_purse(context, 0)
    least = prices.item_price(item, market.terms, least_of(item.dice), pedlar)
    if context.is_dry_run:
        check_purse(context, least)
    elif least > context.purse:
        context.say(note("too_dear", item=item.label, amount=least))
        return None
    if not pedlar and not _search(context, market, item):
        return None
    if context.is_dry_run:
        return Gear(item=item.id, paid=least)
    rolled, faces = context.amount(item.dice, "price")
    price = prices.item_price(item, market.terms, rolled, pedlar)
    price -= _haggle(context, market, price)
    if price > context.purse:
        context.say(note("too_dear", item=item.label, amount=price))
        return None
    if pedlar:
        market.stock[item.id] -= 1
    pay(context, price, note("ledger_bought", item=item.label))
    context.say(note("bought_rolled" if faces else "bought", item=item.label, amount=price, faces=faces))
    return Gear(item=item.id, paid=price)


def _carries(context: WarbandContext, hero: Member, tag: str) -> bool:
    return any(tag in context.rulebook.item(piece.item).tags for piece in hero.gear)


def _search(context: WarbandContext, market: Market, item: Item) -> bool:
    needs = prices.rarity(context.rulebook, item, market.terms, context.roster.type)
    if not needs:
        return True

    def search_bonus(hero: Member) -> int:
        return knows(context.rulebook, hero, "streetwise") * context.rulebook.tables.streetwise_bonus + _carries(
            context, hero, "charming"
        )

    hero = max(searchers(context, market), key=lambda hero: (search_bonus(hero), hero.stat("I")))
    market.searchers.remove(hero.key)
    if context.is_dry_run:
        return True
    if market.terms.search_needs_initiative:
        die = context.roll("initiative")
        passed = die <= min(5, hero.stat("I"))
        context.say(note("test_passed" if passed else "test_failed", name=hero.name, roll=die, most=hero.stat("I")))
        if not passed:
            context.say(note("search_barred", item=item.label))
            return False
    bonus = search_bonus(hero) + prices.search_bonus(context.rulebook, context.roster, item, market.terms)
    if spare := total(context.rulebook, context.roster, "spare_search_dice", [hero]):
        roll = sum(sorted(context.roll("follow-up", member=hero) for _ in range(2 + spare))[spare:])
    else:
        roll = context.dice.total(context.label("search"), 2, entered_as=f"rare-item/{context.player}")
    values = {"name": hero.name, "item": item.label, "roll": roll, "bonus": bonus, "needs": needs}
    context.say(note("search_succeeds" if roll + bonus >= needs else "search_fails", **values))
    return roll + bonus >= needs


def _haggle(context: WarbandContext, market: Market, price: int) -> int:
    """Once at each market, on the first purchase; nothing falls below 1 gc."""
    if market.haggled or context.is_dry_run or price < 2:
        return 0
    if not any(
        knows(context.rulebook, hero, "haggle") or _carries(context, hero, "haggling")
        for hero in context.roster.heroes
        if hero.is_fit
    ):
        return 0
    market.haggled = True
    roll = context.roll("haggle", 2)
    context.say(note("haggled", roll=roll, amount=min(roll, price - 1)))
    return min(roll, price - 1)


def _request(context: WarbandContext, entry: ItemEntry, count: int, member: Member | None) -> None:
    near = [item.label for item in context.rulebook.item_index.nearest(entry.item)]
    if entry.price is None and not member:
        raise Refusal(
            note("unknown_item_near" if near else "unknown_item", typed=entry.item, near=near), kind="unreadable"
        )
    request = Request(item=entry.item, count=count, member=member.key if member else 0, price=entry.price)
    check_purse(context, 0)
    if entry.price is not None:
        deliver(context, request, entry.price)
    context.band.requests.append(request)
    context.say(note("request_unpriced" if entry.price is None else "request_priced", item=entry.item))
    for what in limits_met(LONGEST_ITEM, [entry.item]):
        context.say(what)
    if near:
        context.say(note("did_you_mean", near=near))


def deliver(context: WarbandContext, request: Request, price: int) -> None:
    label = times(request.count, context.rulebook.item(request.item).label)
    pay(context, price * request.count, note("ledger_bought", item=label))
    context.say(note("bought", item=label, amount=price * request.count))
    hand_over(context, [Gear(item=request.item, paid=price)] * request.count, context.roster.member(request.member))


def take_back(context: WarbandContext, request: Request) -> None:
    """Refunds the pieces that the warband still has."""
    piece, returned = Gear(item=request.item, paid=request.price), 0
    members = sorted(context.roster.members, key=lambda member: member.key != request.member)
    for gear, models in [*((member.gear, member.count) for member in members), (context.roster.stash, 1)]:
        while piece in gear and returned < request.count:
            gear.remove(piece)
            returned += models
    context.band.receive(min(returned, request.count) * (request.price or 0), note("ledger_refund", item=request.item))


def sell(context: WarbandContext, market: Market | None, entry: ItemEntry) -> None:
    """With no market, it is a forced sale of gear."""
    modifiers, band = market.terms if market else Modifiers(), context.band
    if entry.item == SHARDS:
        if not market:
            raise NoMarket(note("no_market"))
        if others := _others_named(entry.source, entry.target):
            raise Refusal(note("shards_go_to_market", typed=others[0]), kind="unreadable")
        if market.sold_shards:
            raise Refusal(note("shards_sold_once"))
        if entry.count == 0:
            raise Refusal(note("count_out_of_range", most=len(context.rulebook.tables.shard_prices)), kind="unreadable")
        count = entry.count or band.shards
        if not 0 < count <= band.shards:
            raise Refusal(note("too_few_shards", n=band.shards))
        # More than the table's last row would fetch nothing more.
        count = min(count, len(context.rulebook.tables.shard_prices))
        price = prices.shard_price(context.rulebook, context.roster, count, modifiers)
        _use_up(context, "sale")
        market.sold_shards, band.shards = True, band.shards - count
        context.say(note("sold", item=note("some_shards", shards=count), amount=price))
        band.receive(price, note("ledger_sold", item=note("some_shards", shards=count)))
        return
    if entry.source and (others := _others_named(entry.target)):
        raise Refusal(note("gear_goes_to_market", typed=others[0]), kind="unreadable")
    source = entry.source or entry.target
    item, pieces = take_away(context, ItemEntry(entry.item, entry.known), source, entry.count)
    sold, spare = pieces[: entry.count or len(pieces)], pieces[entry.count or len(pieces) :]
    context.roster.stash += spare
    price = sum(prices.resale(item, piece, modifiers) for piece in sold)
    context.say(note("sold", item=times(len(sold), item.label), amount=price))
    if spare:
        context.say(note("rest_to_stash", item=times(len(spare), item.label)))
    band.receive(price, note("ledger_sold", item=times(len(sold), item.label)))
