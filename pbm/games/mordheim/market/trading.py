"""A market: buying and selling."""

from collections.abc import Sequence

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.market import prices
from pbm.games.mordheim.market.recruiting import check_purse, pay, searchers, upkeep_of
from pbm.games.mordheim.market.transfers import hand_over, holder, pieces_for, take_away
from pbm.games.mordheim.tables.amounts import least_of
from pbm.games.mordheim.tables.figures import WARBAND_TYPES
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import SKILLS, skill_label, times
from pbm.games.mordheim.tables.schemas import Item
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.goods import GOLD, SHARDS, Lot
from pbm.games.mordheim.warband.pending import Market, Request
from pbm.games.mordheim.warband.roster import Gear, Member


class NoMarket(Refusal):
    """An order needs a market, and the warband is at none."""


def open_market(desk: WarbandContext, heroes: Sequence[Member], to_pay: Sequence[Member] = ()) -> None:
    faces = desk.faces("veterans", prices.veterans_dice(desk.terms))
    desk.band.market = market = Market(
        terms=desk.terms,
        veterans=prices.veterans_pool(faces, desk.terms),
        searchers=[hero.key for hero in heroes],
        to_pay=[member.key for member in to_pay],
    )
    desk.say(note("veterans_rolled", faces=faces, n=market.veterans))


def describe_market(desk: WarbandContext, market: Market) -> list[Note]:
    band, book = desk.band, desk.book
    said = [note("market_stands", gold=desk.purse, searches=len(market.searchers), veterans=market.veterans)]
    if band.shards and not market.sold_shards:
        lots = range(1, min(band.shards, len(book.tables.shard_prices)) + 1)
        offers = [note("cost_of", name=n, amount=prices.shard_price(book, desk.roster, n, market.terms)) for n in lots]
        said.append(note("shard_offers", shards=band.shards, offers=offers))
    for member in (member for member in desk.roster.members if member.key in market.to_pay):
        gold, shards = upkeep_of(desk, member)
        due = note("some_shards", shards=shards) if shards else note("some_gold", amount=gold)
        said.append(note("upkeep_due", name=member.name, due=due))
    return said


def buy(desk: WarbandContext, market: Market, lot: Lot) -> None:
    member = holder(desk, lot.target)
    count = pieces_for(member, lot.count)
    if not lot.known:
        _request(desk, lot, count, member)
        return
    item = desk.book.item(lot.item)
    if lot.item in (SHARDS, GOLD) or "unsold" in item.tags:
        raise Refusal(note("not_for_sale", item=lot.worded(desk.book)))
    if not item.suits(desk.roster.type):
        raise Refusal(note("item_not_for_type", item=item.label, type=desk.roster.type))
    pedlar = item.is_any(market.terms.pedlar)
    if pedlar or item.dice or prices.rarity(item, market.terms, desk.roster.type):
        pieces = [piece for _ in range(count) if (piece := _seek(desk, market, item, pedlar))]
    else:
        price = prices.item_price(item, market.terms)
        discount = _haggle(desk, market, price)
        pay(desk, price * count - discount, note("ledger_bought", item=times(count, item.label)))
        desk.say(note("bought", item=times(count, item.label), amount=price * count - discount))
        pieces = [Gear(item=item.id, paid=price - discount), *[Gear(item=item.id, paid=price)] * (count - 1)]
    hand_over(desk, pieces, member)
    if pieces:
        whole = member and len(pieces) >= member.count
        desk.say(note("goes_to", name=member.name) if member and whole else note("goes_to_stash"))
    if pieces and item.is_any(market.terms.chosen_spell_with) and member and member.role == "hero":
        member.owed_skills += 1
        desk.say(note("spell_of_choice", name=member.name))


def _seek(desk: WarbandContext, market: Market, item: Item, pedlar: bool) -> Gear | None:
    """One piece that takes dice to find or to price. A rehearsal finds it and pays nothing, as it may not be found."""
    if pedlar and item.id not in market.stock:
        market.stock[item.id] = 3 if desk.rehearsing else desk.amount("D3", "pedlar")[0]
        desk.say(note("pedlar_has", item=item.label, n=market.stock[item.id]))
    if pedlar and not market.stock[item.id]:
        desk.say(note("pedlar_sold_out", item=item.label))
        return None
    check_purse(desk, 0)
    least = prices.item_price(item, market.terms, least_of(item.dice), pedlar)
    if desk.rehearsing:
        check_purse(desk, least)
    elif least > desk.purse:
        desk.say(note("too_dear", item=item.label, amount=least))
        return None
    if not pedlar and not _search(desk, market, item):
        return None
    if desk.rehearsing:
        return Gear(item=item.id, paid=least)
    rolled, faces = desk.amount(item.dice, "price")
    price = prices.item_price(item, market.terms, rolled, pedlar)
    price -= _haggle(desk, market, price)
    if price > desk.purse:
        desk.say(note("too_dear", item=item.label, amount=price))
        return None
    if pedlar:
        market.stock[item.id] -= 1
    pay(desk, price, note("ledger_bought", item=item.label))
    desk.say(note("bought_rolled" if faces else "bought", item=item.label, amount=price, faces=faces))
    return Gear(item=item.id, paid=price)


def _knows(hero: Member, skill: str) -> bool:
    return any(skill_label(text) == SKILLS[skill].label for text in (*hero.skills, *hero.notes))


def _carries(desk: WarbandContext, hero: Member, tag: str) -> bool:
    return any(tag in desk.book.item(piece.item).tags for piece in hero.gear)


def _search(desk: WarbandContext, market: Market, item: Item) -> bool:
    needs = prices.rarity(item, market.terms, desk.roster.type)
    if not needs:
        return True

    def flair(hero: Member) -> int:
        return _knows(hero, "streetwise") * desk.book.tables.streetwise_bonus + _carries(desk, hero, "charming")

    hero = max(searchers(desk, market), key=lambda hero: (flair(hero), hero.stat("I")))
    market.searchers.remove(hero.key)
    if desk.rehearsing:
        return True
    if market.terms.search_needs_initiative:
        die = desk.roll("initiative")
        passed = die <= min(5, hero.stat("I"))
        desk.say(note("test_passed" if passed else "test_failed", name=hero.name, roll=die, most=hero.stat("I")))
        if not passed:
            desk.say(note("search_barred", item=item.label))
            return False
    bonus = flair(hero) + WARBAND_TYPES[desk.roster.type].search_bonus
    bonus += sum(extra.amount for extra in market.terms.search if extra.applies_to(item))
    roll = desk.dice.total(desk.label("search"), 2, entered_as=f"rare-item/{desk.player}")
    values = {"name": hero.name, "item": item.label, "roll": roll, "bonus": bonus, "needs": needs}
    desk.say(note("search_succeeds" if roll + bonus >= needs else "search_fails", **values))
    return roll + bonus >= needs


def _haggle(desk: WarbandContext, market: Market, price: int) -> int:
    """Once at each market, on the first purchase; nothing falls below 1 gc."""
    if market.haggled or desk.rehearsing or price < 2:
        return 0
    if not any(
        _knows(hero, "haggle") or _carries(desk, hero, "haggling") for hero in desk.roster.heroes if hero.is_fit
    ):
        return 0
    market.haggled = True
    roll = desk.roll("haggle", 2)
    desk.say(note("haggled", roll=roll, amount=min(roll, price - 1)))
    return min(roll, price - 1)


def _request(desk: WarbandContext, lot: Lot, count: int, member: Member | None) -> None:
    near = [item.label for item in desk.book.item_index.nearest(lot.item)]
    if lot.price is None and not member:
        raise Refusal(
            note("unknown_item_near" if near else "unknown_item", typed=lot.item, near=near), kind="unreadable"
        )
    request = Request(item=lot.item, count=count, member=member.key if member else 0, price=lot.price)
    check_purse(desk, 0)
    if lot.price is not None:
        deliver(desk, request, lot.price)
    desk.band.requests.append(request)
    desk.say(note("request_unpriced" if lot.price is None else "request_priced", item=lot.item))
    if near:
        desk.say(note("did_you_mean", near=near))


def deliver(desk: WarbandContext, request: Request, price: int) -> None:
    label = times(request.count, desk.book.item(request.item).label)
    pay(desk, price * request.count, note("ledger_bought", item=label))
    desk.say(note("bought", item=label, amount=price * request.count))
    hand_over(desk, [Gear(item=request.item, paid=price)] * request.count, desk.roster.member(request.member))


def take_back(desk: WarbandContext, request: Request) -> None:
    """Refunds the pieces that the warband still has."""
    piece, returned = Gear(item=request.item, paid=request.price), 0
    members = sorted(desk.roster.members, key=lambda member: member.key != request.member)
    for gear, models in [*((member.gear, member.count) for member in members), (desk.roster.stash, 1)]:
        while piece in gear and returned < request.count:
            gear.remove(piece)
            returned += models
    desk.band.receive(min(returned, request.count) * (request.price or 0), note("ledger_refund", item=request.item))


def sell(desk: WarbandContext, market: Market | None, lot: Lot) -> None:
    """With no market, it is a forced sale of gear."""
    terms, band = market.terms if market else Modifiers(), desk.band
    if lot.item == SHARDS:
        if not market:
            raise NoMarket(note("no_market"))
        if market.sold_shards:
            raise Refusal(note("shards_sold_once"))
        if lot.count == 0:
            raise Refusal(note("count_out_of_range", most=len(desk.book.tables.shard_prices)), kind="unreadable")
        count = lot.count or band.shards
        if not 0 < count <= band.shards:
            raise Refusal(note("too_few_shards", n=band.shards))
        # More than the table's last row would fetch nothing more.
        count = min(count, len(desk.book.tables.shard_prices))
        price = prices.shard_price(desk.book, desk.roster, count, terms)
        market.sold_shards, band.shards = True, band.shards - count
        desk.say(note("sold", item=note("some_shards", shards=count), amount=price))
        band.receive(price, note("ledger_sold", item=note("some_shards", shards=count)))
        return
    source = lot.source or lot.target
    item, pieces = take_away(desk, Lot(lot.item, lot.known), source, lot.count)
    sold, spare = pieces[: lot.count or len(pieces)], pieces[lot.count or len(pieces) :]
    desk.roster.stash += spare
    price = sum(prices.resale(item, piece, terms) for piece in sold)
    desk.say(note("sold", item=times(len(sold), item.label), amount=price))
    if spare:
        desk.say(note("rest_to_stash", item=times(len(spare), item.label)))
    band.receive(price, note("ledger_sold", item=times(len(sold), item.label)))
