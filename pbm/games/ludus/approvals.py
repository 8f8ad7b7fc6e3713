"""What the GM approves: a roster, an exception, a change of warband, and gear that is in no table."""

from collections.abc import Sequence

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import GM, PlayerId, Refusal, Wait
from pbm.games.ludus.control import survey
from pbm.games.ludus.keeping import desk_for, house_terms
from pbm.games.ludus.state import Band, Play, Proposal, State
from pbm.games.mordheim import drafts, market
from pbm.games.mordheim.drafts import Draft
from pbm.games.mordheim.roster import Roster

RESTART_SPEC = OrderSpec("RESTART", ["type"], "roster", any_turn=True)
APPROVAL_SPECS = tuple(OrderSpec(word, ["player"], speaker="gm") for word in ("APPROVE", "REFUSE"))
FROM_A_ROSTER = ("type", "gold", "rating")
_NEED_EVERY_LINE = ("no_leader", "too_few_models", "too_many_shooters", "unit_needs_escort", "unit_is_needed")


def draft_from(state: State, warband_type: str, lines: Sequence[Order]) -> Draft:
    """With no type given, the units must tell it."""
    if all(one.word == "STASH" for one in lines):
        raise Refusal(note("roster_has_nobody"))
    types = [warband_type] if warband_type else drafts.types_that_fit(state.book, lines)
    if len(types) != 1:
        raise Refusal(note("roster_needs_type"))
    return drafts.read_draft(state.book, types[0], lines)


def propose(state: State, player: PlayerId, draft: Draft, restarts: bool = False) -> Proposal:
    """A warband is taken as it is if its purse was on record, or if it comes with both veterans and a purse."""
    band, book, roster = state.bands[player], state.book, draft.roster
    has_purse = "gold" not in band.missing
    veterans = any(drafts.is_veteran(book, roster, member) for member in roster.members)
    in_play = bool(band.first_turn) and has_purse
    adopted = not restarts and (band.adopted or in_play or (veterans and (has_purse or draft.gold is not None)))
    budget = None if adopted else state.rules.starting_gold
    faults = drafts.faults_of(book, roster, house_terms(roster.type), budget) + _taken(state, player, roster)
    if budget is not None:
        gold = max(0, budget - drafts.total_cost(book, roster))
        return Proposal(roster=roster, faults=faults, gold=gold, shards=0, restarts=restarts)
    purse = {} if in_play else {"gold": draft.gold, "shards": draft.shards}
    return Proposal(roster=roster, faults=faults, adopted=True, **purse)


def _taken(state: State, player: PlayerId, roster: Roster) -> list[Note]:
    hired = [state.book.hirelings[member.unit] for member in roster.members if member.hired]
    return [
        note("persona_taken", hireling=hireling.label, player=other)
        for hireling in hired
        for other, band in state.bands.items()
        if hireling.kind == "persona" and other != player and hireling.id in band.hirelings
    ]


def take_roster(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state, band = play.state, play.state.bands[player]
    restart = next((one for one in orders if one.word == "RESTART"), None)
    lines = [one for one in orders if one is not restart]
    draft = draft_from(state, restart.values[0] if restart else band.type, lines)
    proposal = propose(state, player, draft, restarts=bool(restart))
    bill = drafts.priced_lines(state.book, draft.roster)
    if draft.unread:
        unread = [note("line_problem", line=given.line, why=why) for given, why in draft.unread]
        # With lines missing, faults of number would mislead.
        sure = [fault for fault in proposal.faults if fault.kind not in _NEED_EVERY_LINE]
        raise Refusal(note("roster_unread", faults=[*unread, *sure], bill=bill), kind="unreadable")
    band.proposal, band.must_be_approved = proposal, not band.first_turn
    summary = _summary(state, band, proposal)
    faults = [note("roster_faults", n=len(proposal.faults)), *_bulleted(proposal.faults)] if proposal.faults else []
    body = [summary, *bill, *drafts.remarks(state.book, draft.roster)]
    stated = draft.gold if draft.gold is not None or band.roster or "gold" in band.missing else band.gold
    if not proposal.adopted and not restart and stated not in (None, proposal.gold):
        body.append(note("purse_differs", stated=stated, amount=proposal.gold))
    play.answer += [*faults, *body, note("roster_goes_with_faults" if faults else "roster_goes_to_gm")]
    for what in (note("roster_sent", player=player), *faults, *body):
        play.tell(what, GM)


def _bulleted(notes: Sequence[Note]) -> list[Note]:
    return [note("bullet", what=what) for what in notes]


def _summary(state: State, band: Band, proposal: Proposal) -> Note:
    roster = proposal.roster
    return note(
        "roster_adopted" if proposal.adopted else "roster_priced",
        type=roster.type,
        models=sum(member.count for member in roster.members),
        rating=roster.rating(state.book),
        cost=drafts.total_cost(state.book, roster),
        gold=band.gold if proposal.gold is None else proposal.gold,
        shards=band.shards if proposal.shards is None else proposal.shards,
    )


def waits(state: State) -> list[Wait]:
    found = []
    for player, band in state.bands.items() if state.phase != "finished" else ():
        answers = [(order("APPROVE", player),), (order("REFUSE", player),)]
        if (proposal := band.proposal) and not proposal.approved:
            kind = "decide_change" if proposal.restarts else "decide_exception" if proposal.faults else "decide_roster"
            found.append(Wait(f"roster/{player}", note(kind, player=player, answers=answers), concerns=(player,)))
        elif band.requests:
            request = band.requests[0]
            if request.price is None:
                answers[0] = (order("SET", player, "price", 20),)
            kind = "decide_price" if request.price is None else "decide_gear"
            what = note(kind, player=player, item=request.item, amount=request.price, answers=answers)
            found.append(Wait(f"gear/{player}/{request.item}", what, concerns=(player,)))
    return found


def decide(play: Play, given: Order) -> None:
    """A roster comes first; then requests for gear, one at a time."""
    state, player = play.state, given.values[0]
    band, approves = state.bands[player], given.word == "APPROVE"
    reason = [note("gm_reason", reason=given.reason)] if given.reason else []
    if band.proposal and not (approves and band.proposal.approved):
        if approves:
            approve(play, player)
        else:
            band.proposal = None
            play.tell(note("roster_refused", player=player), player, GM)
    else:
        decide_gear(play, player, given)
    for what in reason:
        play.tell(what, player)


def approve(play: Play, player: PlayerId) -> None:
    state, band = play.state, play.state.bands[player]
    assert band.proposal
    if taken := _taken(state, player, band.proposal.roster):
        raise Refusal(taken[0])
    band.proposal.approved = True
    if state.phase == "resolution" and band.first_turn:
        play.tell(note("roster_approved_later", player=player), player, GM)
        return
    take_effect(play, player, state.turn.number)
    play.tell(note("roster_approved", player=player, gold=band.gold, rating=band.rating), player, GM)


def take_effect(play: Play, player: PlayerId, turn: int) -> None:
    """A changed warband starts afresh in this `turn`, from its old camp."""
    state, band = play.state, play.state.bands[player]
    assert band.proposal
    restarts = band.proposal.restarts and band.first_turn
    enrol(state, band, band.proposal)
    if restarts:
        band.footholds, band.tokens, band.perk, band.grounded = {}, [], "", ""
        band.debt, band.mission_points, band.first_turn = 0, 0, turn
        if state.phase == "move":
            state.turn.shopping.pop(player, None)
            if state.turn.moves.pop(player, None):
                play.tell(note("move_withdrawn", turn=turn), player)
    if band.first_turn:
        play.log(player, note("log_roster_approved"))
        survey(play)


def enrol(state: State, band: Band, proposal: Proposal) -> None:
    band.roster, band.type = proposal.roster, proposal.roster.type
    if proposal.gold is not None:
        band.enter(proposal.gold - band.gold, note("ledger_roster"))
    band.shards = band.shards if proposal.shards is None else proposal.shards
    band.missing = [field for field in band.missing if field not in FROM_A_ROSTER]
    band.proposal, band.must_be_approved, band.choices, band.requests = None, False, [], []
    band.roster.open_turn()
    band.recount(state.book)
    band.frozen_rating = band.rating


def decide_gear(play: Play, player: PlayerId, given: Order) -> None:
    """APPROVE, REFUSE, or a SET that gives the price of each piece."""
    band, desk = play.state.bands[player], desk_for(play, player)
    if not band.requests:
        raise Refusal(note("nothing_to_approve", name=player), given.line)
    request = band.requests.pop(0)
    price = int(given.values[2]) if given.word == "SET" else request.price
    if given.word != "REFUSE" and price is None:
        raise Refusal(note("price_needed", item=request.item, example=order("SET", player, "price", 20)), given.line)
    if request.price is not None and (given.word == "REFUSE" or price != request.price):
        market.take_back(desk, request)
    if given.word != "REFUSE" and price is not None and price != request.price:
        market.deliver(desk, request, price)
    kind = "gear_approved" if given.word != "REFUSE" else "gear_refused"
    what = note(kind, player=player, item=request.item, amount=price, gold=band.gold)
    play.log(player, what)
    play.tell(what, player, GM)
