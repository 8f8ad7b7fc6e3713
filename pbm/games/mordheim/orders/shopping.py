"""Shopping orders: read, tried out, and carried out line by line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from pbm.engine.copying import copied
from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import Refusal
from pbm.engine.text import folded_words
from pbm.games.mordheim.market import recruiting, trading, transfers
from pbm.games.mordheim.post_battle.sequence import read_tally
from pbm.games.mordheim.roster_io.roster_lines import read_heading
from pbm.games.mordheim.tables.names import Index, counted, joined, pattern, plain, times, word_in, worded_order
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Hireling, Unit
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.equipment import loose_gear
from pbm.games.mordheim.warband.goods import read_goods, read_item_entries
from pbm.games.mordheim.warband.limits import missing_gear
from pbm.games.mordheim.warband.losses import remove
from pbm.games.mordheim.warband.members import say_if_cut
from pbm.games.mordheim.warband.pending import Market
from pbm.games.mordheim.warband.roster import DAGGER, Member, Roster, UnknownMember, by_position, role_of
from pbm.games.mordheim.warband.text_orders import WarbandSpec, roster_of
from pbm.games.mordheim.warband.warband import Warband


@dataclass(frozen=True, kw_only=True)
class ShoppingSpec(WarbandSpec):
    needs_market: bool = True
    adds_member: bool = False


def _recognise_dismissal(rulebook: Rulebook, band: Warband | None, given: Order) -> Order | None:
    return given if read_tally(rulebook, roster_of(band), given.values[0]) else None


def _recognise_recruit(rulebook: Rulebook, band: Warband | None, given: Order, hiring: bool = False) -> Order | None:
    roster, text = roster_of(band), given.values[0]
    if not _group_named(rulebook, roster, text):
        read_heading(rulebook, roster.type, text.partition(":")[0], hiring)
    return given


def _recognise_items(rulebook: Rulebook, band: Warband | None, given: Order, buying: bool = False) -> Order | None:
    """The line in canonical form, if it names things that exist."""
    roster, entries = roster_of(band), read_item_entries(rulebook, given.values[0])
    owned = Index(rulebook.item(piece.item) for piece in roster.all_gear)
    for entry in (entry for entry in entries if not entry.known):
        vouched = entry.price is not None or (entry.target and roster.matches(rulebook, entry.target))
        if not (vouched if buying else owned.find(entry.item)):
            return None
    canonical = worded_order(given.word, joined([entry.worded(rulebook) for entry in entries], ", "))
    return given.model_copy(update={"values": canonical.values, "worded": canonical.worded}) if entries else None


def carry_out(context: WarbandContext, given: Order) -> None:
    """Raises a Refusal, and may leave the warband half changed."""
    if spec := _SPECS.get(given.word):
        spec.handler(context, given)


def needs_market(given: Order) -> bool:
    return given.word in _SPECS and _SPECS[given.word].needs_market


def _buy(context: WarbandContext, given: Order) -> None:
    for entry in read_item_entries(context.rulebook, " ".join(given.values)):
        trading.buy(context, _needed(context.band.market), entry)


def _sell(context: WarbandContext, given: Order) -> None:
    for entry in read_item_entries(context.rulebook, " ".join(given.values)):
        trading.sell(context, context.band.market if context.band.debt else _needed(context.band.market), entry)


def _give(context: WarbandContext, given: Order) -> None:
    for entry in read_item_entries(context.rulebook, " ".join(given.values)):
        transfers.give(context, entry)


def _needed(market: Market | None) -> Market:
    if not market:
        raise trading.NoMarket(note("no_market"))
    return market


def comparable_words(line: str) -> tuple[str, ...]:
    """A canonical line without what retyping changes, to tell a purchase that was made before."""
    return tuple(word for word in folded_words(line) if word != "1" and not word_in(word, ["for"]))


def dry_run(context: WarbandContext, orders: Sequence[Order]) -> WarbandContext:
    """Raises the Refusal that these lines would meet whatever the dice, so that a refusal never shows a roll.

    Returns the copy as they leave it.
    """
    trial = context.dry_run_copy()
    for given in orders:
        try:
            carry_out(trial, given)
        except Refusal as refusal:
            # Sales for a debt stop when it is paid, and those that paid it stand.
            if not (context.band.debt and given.word == "SELL" and isinstance(refusal, trading.NoMarket)):
                refusal.line = given.line
                raise
    return trial


def check_names(context: WarbandContext, orders: Sequence[Order]) -> None:
    """For a market that has yet to open: only the names can be judged, as the purse and the roster will change."""
    trial = context.dry_run_copy()
    trial.band.debt, trial.band.shards = 0, trial.band.shards + 100
    trial.band.opening_gold += 100_000
    unborn = False
    for given in orders:
        trial.band.market = Market(
            terms=context.modifiers, veterans=100, searchers=[h.key for h in trial.roster.heroes]
        )
        try:
            carry_out(trial, given)
        except Refusal as refusal:
            # A recruit who has no room now may have it then, and later lines may name him.
            unborn |= refusal.kind == "illegal" and _SPECS[given.word].adds_member
            if refusal.kind != "illegal" and not (unborn and isinstance(refusal, UnknownMember)):
                refusal.line = given.line
                raise


def shop(context: WarbandContext, orders: Sequence[Order]) -> bool:
    """Skips a line that cannot be carried out, and says why. Returns whether every line stood."""
    stood = True
    said: list[tuple[str, Note]] = []
    for given in orders:
        before = copied(context.band)
        said.clear()
        try:
            carry_out(replace(context, log=lambda player, what: said.append((player, what))), given)
        except Refusal as refusal:
            for name, value in before:
                setattr(context.band, name, value)
            said[:], stood = [(context.player, note("line_skipped", order=given, why=refusal.why))], False
        for player, what in said:
            context.log(player, what)
    return stood


def _group_named(rulebook: Rulebook, roster: Roster, text: str) -> tuple[Member, int] | None:
    """Reads "2 The Lads", "2 for The Lads" or "2 warriors for The Lads". A unit's name alone makes a new group."""
    number, name = counted(text)
    to_whom = re.split(rf"(?:^|\s){pattern('for')}\s", name, maxsplit=1)
    groups = roster.of_role("group")
    names, units = by_position(*(group.name for group in groups)), rulebook.unit_index(roster.type)
    found = names.exactly(name)
    if not found and (len(to_whom) > 1 or not (units.find(name, partly=True) or rulebook.hireling_index.find(name))):
        found = names.find(to_whom[-1], partly=True)
    group = groups[int(found[0].id)] if len(found) == 1 else None
    if group and number == 0:
        raise Refusal(note("count_out_of_range", most=rulebook.tables.largest_group), kind="unreadable")
    return (group, number or 1) if group else None


def _recruit(context: WarbandContext, given: Order, hiring: bool = False) -> None:
    market, text = _needed(context.band.market), " ".join(given.values)
    rulebook, roster = context.rulebook, context.roster
    if named := _group_named(rulebook, roster, text):
        recruiting.add_veterans(context, market, *named)
        return
    heading, _, gear = text.partition(":")
    name, fighter, models = read_heading(rulebook, roster.type, heading, hiring)
    is_group, entries = role_of(fighter) == "group", read_goods(rulebook, gear)
    free = next((entry for entry in entries if entry.item == DAGGER), None)
    to_buy = [(entry, each) for entry in entries if (each := (entry.count or 1) - (entry is free))]
    # The dearest mutation is bought first, as later ones cost double.
    to_buy.sort(key=lambda line: -(item := rulebook.item(line[0].item)).cost * item.is_mutation)
    if to_buy and role_of(fighter) == "hireling":
        raise Refusal(note("gear_is_fixed", name=name))
    for _ in range(1 if is_group else models):
        if isinstance(fighter, Hireling):
            recruiting.hire(context, market, fighter, name)
            member = roster.members[-1]
        else:
            assert isinstance(fighter, Unit)
            member = recruiting.recruit(context, market, fighter, name, models if is_group else 1)
        for entry, each in to_buy:
            trading.buy(context, market, replace(entry, count=each * member.count, target=member.name))
        if wanted := missing_gear(context, member):
            raise Refusal(note("must_have_one", name=member.name, items=[item.label for item in wanted]))
    say_if_cut(context, name)


def _dismiss(context: WarbandContext, given: Order) -> None:
    """Their gear goes to the stash."""
    roster = context.roster
    for key, models in read_tally(context.rulebook, roster, " ".join(given.values)).items():
        member = roster.member(key)
        assert member
        if member.leader or member.captor:
            raise Refusal(note("cannot_dismiss", name=member.name))
        if models > member.count:
            raise Refusal(note("tally_too_high", name=member.name, most=member.count))
        if (market := context.band.market) and key in market.to_pay and models == member.count:
            # He has fought, so he is paid before he goes.
            market.to_pay.remove(key)
            recruiting.pay_upkeep(context, market.model_copy(update={"to_pay": [key]}))
            if not roster.member(key):
                continue
        roster.stash += [piece for piece in loose_gear(context.rulebook, member) if piece.paid != 0] * models
        if market:
            market.let_go += [member.unit] * models
        context.say(note("dismissed", name=times(models, plain(member.name))))
        remove(context, member, models)


_line = partial(ShoppingSpec, forms=["text"], group="shopping", repeatable=True)
_LINE_SPECS = (
    _line("BUY", handler=_buy, recognise=partial(_recognise_items, buying=True), sampled=True),
    _line(
        "HIRE",
        handler=partial(_recruit, hiring=True),
        recognise=partial(_recognise_recruit, hiring=True),
        sampled=True,
        adds_member=True,
    ),
    _line("RECRUIT", handler=_recruit, recognise=_recognise_recruit, sampled=True, adds_member=True),
    _line("SELL", handler=_sell, recognise=_recognise_items),
    _line("GIVE", handler=_give, recognise=_recognise_items, needs_market=False),
    _line("DISMISS", handler=_dismiss, recognise=_recognise_dismissal, needs_market=False),
)
_SPECS = {spec.word: spec for spec in _LINE_SPECS}
# What DONE ends differs between campaigns, so each carries it out itself.
SHOPPING_SPECS = (*_LINE_SPECS, OrderSpec("DONE", group="shopping"))
