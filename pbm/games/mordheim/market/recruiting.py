"""Paying for new models, for hirelings, and for their upkeep."""

from pbm.engine.copy_on_write import attribute_values
from pbm.engine.notes import Note, note
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.market import prices
from pbm.games.mordheim.tables.amounts import least_of
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import times
from pbm.games.mordheim.tables.schemas import Fighter, Hireling, Unit
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.limits import within_limits
from pbm.games.mordheim.warband.losses import find_leader, kill, remove
from pbm.games.mordheim.warband.pending import Market
from pbm.games.mordheim.warband.roster import DAGGER, Gear, Member, new_member, role_of
from pbm.games.mordheim.warband.rules import band_rules, member_rules
from pbm.games.mordheim.warband.spells import roll_first_spells


def check_purse(context: WarbandContext, amount: int) -> None:
    if context.band.debt:
        raise Refusal(note("debt_blocks_buying", amount=context.band.debt))
    if amount > context.purse:
        reserved = context.band.gold - context.purse
        kind = "cannot_afford_reserved" if reserved else "cannot_afford"
        raise Refusal(note(kind, amount=amount, gold=context.purse, reserved=reserved))


def pay(context: WarbandContext, amount: int, why: Note) -> None:
    if amount:
        check_purse(context, amount)
        context.band.enter(-amount, why)


def joining(member: Member, fighter: Fighter) -> str:
    """The phrase for a paid recruit. One who goes by his unit's name is not announced by it twice."""
    is_unnamed = member.count == 1 and member.name.casefold() in map(str.casefold, fighter.label.values())
    return "recruited_unnamed" if is_unnamed else "recruited"


def _leader_to_rehire(context: WarbandContext) -> Unit | None:
    rulebook, roster = context.rulebook, context.roster
    if not any(band_rules(rulebook, roster, "rehires_leader")):
        return None
    leaders = [unit for unit in rulebook.units[roster.type].values() if unit.role == "leader"]
    return None if any(member.unit == unit.id for member in roster.members for unit in leaders) else leaders[0]


def check_leader_first(context: WarbandContext) -> None:
    if unit := _leader_to_rehire(context):
        raise Refusal(note("leader_comes_first", unit=unit.label))


def can_be_recruited(context: WarbandContext, unit: Unit) -> bool:
    """Whatever the purse and the room."""
    if unit.role != "leader":
        return "unhired" not in unit.traits
    return unit is _leader_to_rehire(context) or ("replaceable" in unit.traits and not context.roster.mourning)


def recruit(context: WarbandContext, market: Market, unit: Unit, name: str, models: int) -> Member:
    roster = context.roster
    if not can_be_recruited(context, unit):
        raise Refusal(note("cannot_be_recruited", unit=unit.label))
    if unit.role != "leader":
        check_leader_first(context)
    with within_limits(context):
        member = roster.add(new_member(unit, name, role_of(unit), models))
    price = models * prices.recruit_price(unit, market.terms)
    pay(context, price, note("ledger_recruit", what=times(models, unit.label)))
    context.say(note(joining(member, unit), name=member.name, unit=times(models, unit.label), amount=price))
    if unit.role == "leader":
        for hero in roster.heroes:
            hero.leader = hero is member
    market.recruits.append(member.key)
    roll_first_spells(context, member)
    find_leader(context)
    return member


def _kit(context: WarbandContext, group: Member) -> tuple[list[Gear], list[str]]:
    """What a recruit for this group takes from the stash, and the items left to buy."""
    needed = [piece.item for piece in group.gear]
    if DAGGER in needed:
        needed.remove(DAGGER)
    taken = []
    for piece in context.roster.stash:
        if piece.item in needed:
            needed.remove(piece.item)
            taken.append(piece)
    return taken, needed


def reinforcement_cost(context: WarbandContext, group: Member, modifiers: Modifiers, free: bool = False) -> int:
    rulebook = context.rulebook
    wage = prices.recruit_price(context.roster.fighter(rulebook, group), modifiers)
    gear = sum(
        prices.item_price(prices.as_sold_to(rulebook, context.roster, rulebook.item(key)), modifiers)
        for key in _kit(context, group)[1]
    )
    return gear + (0 if free else wage + group.xp * rulebook.tables.gold_per_veteran_xp)


def reinforce(context: WarbandContext, group: Member, models: int, modifiers: Modifiers, free: bool = False) -> None:
    """Recruits are equipped like the rest: from the stash, or else with common items bought now."""
    unit = context.roster.fighter(context.rulebook, group)
    if "unhired" in unit.traits:
        raise Refusal(note("cannot_be_recruited", unit=unit.label))
    with within_limits(context, group):
        group.count += models
    price = 0
    for _ in range(models):
        taken, to_buy = _kit(context, group)
        for key in to_buy:
            if key not in context.rulebook.items or prices.rarity(
                context.rulebook, context.rulebook.items[key], modifiers, context.roster.type
            ):
                raise Refusal(note("recruit_needs_rare", name=group.name, item=context.rulebook.item(key).label))
        price += reinforcement_cost(context, group, modifiers, free)
        for piece in taken:
            context.roster.stash.remove(piece)
    pay(context, price, note("ledger_recruit", what=times(models, unit.label)))
    context.say(note("reinforced", name=group.name, n=models, amount=price, now=group.count))


def add_veterans(context: WarbandContext, market: Market, group: Member, models: int) -> None:
    check_leader_first(context)
    if group.xp * models > market.veterans:
        raise Refusal(note("veterans_too_few", name=group.name, needed=group.xp * models, left=market.veterans))
    market.veterans -= group.xp * models
    reinforce(context, group, models, market.terms)


def employer_of(context: WarbandContext, persona: Hireling) -> str:
    hired = attribute_values(context.bands, "hired_units")
    return next((player for player, units in hired.items() if persona.id in units), "")


def hire(context: WarbandContext, market: Market, hireling: Hireling, name: str) -> None:
    band = context.band
    check_leader_first(context)
    if hireling.kind == "persona" and (employer := employer_of(context, hireling)):
        raise Refusal(note("persona_taken", hireling=hireling.label, player=employer))
    check_purse(context, prices.hiring_fee(context.rulebook, hireling, market.terms, least_of(hireling.dice)))
    if band.shards < hireling.shards:
        raise Refusal(note("too_few_shards", n=band.shards))
    with within_limits(context):
        member = context.roster.add(new_member(hireling, name, role_of(hireling)))
    if hireling.kind == "persona" and not _seek(context, market, hireling):
        context.roster.members.pop()
        return
    rolled = least_of(hireling.dice) if context.is_dry_run else context.amount(hireling.dice, "price")[0]
    fee = prices.hiring_fee(context.rulebook, hireling, market.terms, rolled)
    pay(context, fee, note("ledger_recruit", what=hireling.label))
    band.shards -= hireling.shards
    kind = "hired_for_shards" if hireling.shards else joining(member, hireling)
    context.say(note(kind, name=member.name, unit=hireling.label, amount=fee, shards=hireling.shards))
    roll_first_spells(context, member)


def searchers(context: WarbandContext, market: Market) -> list[Member]:
    heroes = [hero for hero in context.roster.heroes if hero.key in market.searchers]
    if not heroes:
        raise Refusal(note("no_searchers"))
    return heroes


def _seek(context: WarbandContext, market: Market, persona: Hireling) -> bool:
    """Heroes give up their rare search, the quickest first, until one rolls under his Initiative."""
    for hero in sorted(searchers(context, market), key=lambda hero: -hero.stat("I")):
        market.searchers.remove(hero.key)
        die = 0 if context.is_dry_run else context.roll("initiative")
        found = die < hero.stat("I")
        context.say(
            note("persona_found" if found else "persona_missed", name=hero.name, hireling=persona.label, roll=die)
        )
        if found:
            return True
    return False


def upkeep_of(context: WarbandContext, member: Member) -> tuple[int, int]:
    """In gold and in shards."""
    roster = context.roster
    fighter = roster.fighter(context.rulebook, member)
    if not isinstance(fighter, Hireling):
        return fighter.upkeep * member.count, 0
    company = {
        *context.rulebook.tags_of(roster.type),
        *(t for m in roster.members for t in roster.fighter(context.rulebook, m).traits),
    }
    return fighter.dear_upkeep if fighter.dear_with in company else fighter.upkeep, fighter.upkeep_shards


def can_pay_upkeep(context: WarbandContext, market: Market) -> bool:
    due = [member for member in context.roster.members if member.key in market.to_pay]
    owed = [upkeep_of(context, member) for member in due if not _was_fed(context, market, member)]
    return sum(gold for gold, _ in owed) <= context.purse and sum(shards for _, shards in owed) <= context.band.shards


def _was_fed(context: WarbandContext, market: Market, member: Member) -> bool:
    """Models who were dismissed at this market count as his meal."""
    rules = member_rules(context.rulebook, context.roster, member, "eats")
    return any(sum(unit in rule.eats for unit in market.let_go) >= rule.meal for rule in rules)


def _feed(context: WarbandContext, member: Member) -> bool:
    """He eats the least experienced, if there are enough for a meal."""
    for rule in member_rules(context.rulebook, context.roster, member, "eats"):
        groups = sorted((one for one in context.roster.of_role("group") if one.unit in rule.eats), key=lambda g: g.xp)
        if len(meal := [group for group in groups for _ in range(group.count)][: rule.meal]) == rule.meal:
            for group in meal:
                context.say(note("eaten", name=member.name, meal=group.name))
                kill(context, group)
            return True
    return False


def pay_upkeep(context: WarbandContext, market: Market) -> None:
    for member in [member for member in context.roster.members if member.key in market.to_pay]:
        gold, shards = upkeep_of(context, member)
        if _was_fed(context, market, member):
            context.say(note("upkeep_in_kind", name=member.name))
        elif gold > context.purse or shards > context.band.shards:
            if not _feed(context, member):
                context.say(note("upkeep_unpaid", name=member.name))
                remove(context, member, member.count)
        else:
            context.band.enter(-gold, note("ledger_upkeep", name=member.name))
            context.band.shards -= shards
            context.say(
                note("upkeep_paid_in_shards" if shards else "upkeep_paid", name=member.name, amount=gold, n=shards)
            )
    market.to_pay = []
