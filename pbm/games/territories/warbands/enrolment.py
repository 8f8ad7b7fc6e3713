"""What a player says of his warband, and what the GM approves: its roster, and gear that is in no table."""

from collections.abc import Sequence

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import GM, PlayerId, Refusal, Wait
from pbm.games.mordheim import drafts, market
from pbm.games.mordheim.drafts import Draft
from pbm.games.territories.land import FIGURES
from pbm.games.territories.state import Application, Band, Play, State
from pbm.games.territories.warbands.keeping import PLAIN_TERMS, desk_for

DETAIL_SPECS = (OrderSpec("WARBAND", ["text"], "details"), OrderSpec("TYPE", ["type"], "details"))
GM_SPECS = (
    OrderSpec("APPROVE", ["player", "player number"], speaker="gm"),
    OrderSpec("REFUSE", ["player"], speaker="gm"),
)
_LONGEST_NAME = 60


def outstanding(band: Band) -> list[str]:
    """What its player has still to send. A roster holds it all."""
    return [] if band.application else band.missing


def take_details(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    band = play.state.bands[player]
    for given in orders:
        value = given.values[0]
        if given.word == "WARBAND":
            band.name = value[:_LONGEST_NAME]
            play.answer.append(note("warband_named", name=band.name))
            continue
        if band.type not in ("", value) and (band.first_round or band.roster):
            raise Refusal(note("type_is_fixed"), given.line)
        band.type, band.missing = value, [field for field in band.missing if field != "type"]
        play.answer.append(note("type_noted", type=value))


def read_draft(state: State, warband_type: str, lines: Sequence[Order]) -> Draft:
    if not any(line.word != "STASH" for line in lines):
        raise Refusal(note("roster_has_nobody"))
    fitting = [warband_type] if warband_type else drafts.types_that_fit(state.book, lines)
    if len(fitting) != 1:
        raise Refusal(note("roster_needs_type"))
    return drafts.read_draft(state.book, fitting[0], lines)


def appraise(state: State, player: PlayerId, draft: Draft) -> Application:
    """A new warband is priced against the starting gold. One with a past is taken as it is."""
    band, book, roster = state.bands[player], state.book, draft.roster
    has_purse = "gold" not in band.missing
    has_veterans = any(drafts.is_veteran(book, roster, member) for member in roster.members)
    under_way = has_purse and bool(band.first_round)
    found = Application(roster=roster)
    found.seasoned = under_way or band.gold_on_file or (has_veterans and (has_purse or draft.gold is not None))
    found.faults = drafts.faults_of(book, roster, PLAIN_TERMS, None if found.seasoned else FIGURES.starting_gold)
    if not found.seasoned:
        found.gold, found.shards = max(0, FIGURES.starting_gold - drafts.total_cost(book, roster)), 0
    elif not under_way:
        found.gold, found.shards = None if band.gold_on_file else draft.gold, draft.shards
    found.faults += _personae_taken(state, player, found)
    return found


def _personae_taken(state: State, player: PlayerId, application: Application) -> list[Note]:
    employers = {key: name for name, band in state.players.items() if name != player for key in band.hirelings}
    hired = (state.book.hirelings[member.unit] for member in application.roster.members if member.hired)
    taken = (one for one in hired if one.kind == "persona" and one.id in employers)
    return [note("persona_taken", hireling=one.label, player=employers[one.id]) for one in taken]


def take_roster(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state, band, book = play.state, play.state.bands[player], play.state.book
    draft = read_draft(state, band.type, orders)
    roster, bill = draft.roster, drafts.priced_lines(book, draft.roster)
    if draft.unread:
        problems = [note("line_problem", line=given.line, why=why) for given, why in draft.unread]
        raise Refusal(note("roster_unread", faults=problems, bill=bill), kind="unreadable")
    band.application = sent = appraise(state, player, draft)
    figures = {
        "models": sum(member.count for member in roster.members),
        "rating": roster.rating(book),
        "cost": drafts.total_cost(book, roster),
        "gold": band.gold if sent.gold is None else sent.gold,
        "shards": band.shards if sent.shards is None else sent.shards,
    }
    said = [note("roster_faults", n=len(sent.faults))] if sent.faults else []
    said += [note("bullet", what=fault) for fault in sent.faults]
    said += [note("roster_adopted" if sent.seasoned else "roster_priced", type=roster.type, **figures)]
    said += [*bill, *drafts.remarks(book, roster)]
    play.answer += [*said, note("roster_goes_with_faults" if sent.faults else "roster_goes_to_gm")]
    for what in [note("roster_sent", player=player), *said]:
        play.tell(what, GM)


def adopt(state: State, band: Band, application: Application) -> None:
    band.roster, band.type = application.roster, application.roster.type
    band.enter(0 if application.gold is None else application.gold - band.gold, note("ledger_roster"))
    if application.shards is not None:
        band.shards = application.shards
    band.application, band.market = None, None
    band.missing, band.choices, band.requests = [], [], []
    band.roster.open_turn()
    band.recount(state.book)


def approval_waits(state: State) -> list[Wait]:
    asking = {name: band for name, band in state.players.items() if band.application or band.requests}
    return [] if state.phase == "finished" else [_approval_wait(name, band) for name, band in asking.items()]


def _approval_wait(player: PlayerId, band: Band) -> Wait:
    yes, no = (order("APPROVE", player),), (order("REFUSE", player),)
    if band.application:
        kind = "decide_exception" if band.application.faults else "decide_roster"
        return Wait(f"roster/{player}", note(kind, player=player, answers=[yes, no]), concerns=(player,))
    item, price = band.requests[0].item, band.requests[0].price
    kind, yes = ("decide_price", (order("APPROVE", player, 20),)) if price is None else ("decide_gear", yes)
    what = note(kind, player=player, item=item, amount=price, answers=[yes, no])
    return Wait(f"gear/{player}/{item}", what, concerns=(player,))


def decide(play: Play, given: Order) -> None:
    player = given.values[0]
    band = play.state.players.get(player)
    if not band or not (band.application or band.requests):
        raise Refusal(note("nothing_to_approve", name=player, player=player), given.line)
    if not band.application:
        _decide_on_gear(play, player, given)
    elif given.word == "APPROVE":
        _approve(play, player, band.application)
    else:
        band.application = None
        play.tell(note("roster_refused", player=player), player, GM)
    if given.reason:
        play.tell(note("gm_reason", reason=given.reason), player)


def approve_the_faultless(play: Play) -> None:
    for player, band in play.state.players.items():
        if (sent := band.application) and not (sent.faults or _personae_taken(play.state, player, sent)):
            _approve(play, player, sent)


def _approve(play: Play, player: PlayerId, application: Application) -> None:
    state, band = play.state, play.state.bands[player]
    if taken := _personae_taken(state, player, application):
        raise Refusal(taken[0])
    # Its report on the battle names the members that it has now.
    if state.round.battle_of(player):
        raise Refusal(note("set_during_battle", player=player))
    adopt(state, band, application)
    play.tell(note("roster_approved", player=player, gold=band.gold, rating=band.rating), player, GM)


def _decide_on_gear(play: Play, player: PlayerId, given: Order) -> None:
    """Gear that came with a price is already paid for, so another price or a refusal first undoes that."""
    desk = desk_for(play, player)
    request = desk.band.requests.pop(0)
    price = None if given.word == "REFUSE" else next(map(int, given.values[1:]), request.price)
    if price is None and given.word == "APPROVE":
        raise Refusal(note("price_needed", item=request.item, example=order("APPROVE", player, 20)), given.line)
    if request.price not in (None, price):
        market.take_back(desk, request)
    if price is not None and price != request.price:
        market.deliver(desk, request, price)
    kind = "gear_refused" if price is None else "gear_approved"
    play.tell(note(kind, player=player, item=request.item, amount=price, gold=desk.band.gold), player, GM)
