"""What the GM approves: a roster, an exception, a change of warband, and gear that is in no table."""

from collections.abc import Sequence
from dataclasses import replace

from pbm.engine.notes import note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import GM, PlayerId, Refusal, Wait
from pbm.games.ludus.city.control import assign_control
from pbm.games.ludus.city.modifiers import context_for, house_modifiers
from pbm.games.ludus.figures import figures_of
from pbm.games.ludus.state import Band, Play, Proposal, State
from pbm.games.mordheim.campaign import enrolment, shopping_queue
from pbm.games.mordheim.roster_io.proposal import ParsedRoster

RESTART_SPEC = OrderSpec("RESTART", ["type"], "roster", any_turn=True)
APPROVAL_SPECS = tuple(OrderSpec(word, ["player"], speaker="gm") for word in ("APPROVE", "REFUSE"))


def propose(state: State, player: PlayerId, parsed: ParsedRoster, restarts: bool = False) -> Proposal:
    band, modifiers, budget = (
        state.bands[player],
        house_modifiers(state.rulebook, parsed.roster.type, figures_of(state)),
        state.rules.starting_gold,
    )
    if restarts:
        found = enrolment.check_new_warband(state, player, parsed, modifiers, budget)
    else:
        found = enrolment.check_submission(
            state, player, parsed, modifiers, budget, on_file=band.adopted, in_play=bool(band.first_turn)
        )
    return Proposal(**dict(found), restarts=restarts)


def take_roster(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state, band = play.state, play.state.bands[player]
    restart = next((one for one in orders if one.word == "RESTART"), None)
    lines = [one for one in orders if one is not restart]
    parsed = enrolment.parse_sent_roster(state.rulebook, restart.values[0] if restart else band.type, lines)
    proposal = propose(state, player, parsed, restarts=bool(restart))
    stated = parsed.gold if parsed.gold is not None or band.roster or "gold" in band.missing else band.gold
    differs = not proposal.adopted and not restart and stated not in (None, proposal.gold)
    enrolment.submit(
        play, player, parsed, proposal, [note("purse_differs", stated=stated, amount=proposal.gold)] * differs
    )
    band.proposal, band.must_be_approved = proposal, not band.first_turn
    if not band.camp:
        play.answer.append(note("camp_is_next", camps=state.camps, example=order("CAMP", state.camps[-1])))


def enrol_from_file(state: State, player: PlayerId, parsed: ParsedRoster) -> Proposal:
    band = state.bands[player]
    proposal = propose(state, player, replace(parsed, gold=None) if band.adopted else parsed)
    _enrol(state, band, proposal)
    return proposal


def waits(state: State) -> list[Wait]:
    found = []
    for player, band in state.bands.items() if state.phase != "finished" else ():
        if (proposal := band.proposal) and not proposal.approved:
            found.append(enrolment.approval_wait(player, proposal, "decide_change" if proposal.restarts else ""))
        elif band.requests:
            found.append(shopping_queue.gear_wait(player, band.requests[0]))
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
    if taken := enrolment.personae_taken(state, player, band.proposal.roster):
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
    _enrol(state, band, band.proposal)
    if restarts:
        band.footholds, band.tokens, band.perk, band.grounded = {}, [], "", ""
        band.debt, band.mission_points, band.first_turn = 0, 0, turn
        if state.phase == "move":
            state.turn.shopping.pop(player, None)
            if state.turn.moves.pop(player, None):
                play.tell(note("move_withdrawn", turn=turn), player)
    if band.first_turn:
        play.log(player, note("log_roster_approved"))
        assign_control(play)


def _enrol(state: State, band: Band, proposal: Proposal) -> None:
    enrolment.enrol(state.rulebook, band, proposal)
    band.proposal, band.must_be_approved, band.frozen_rating = None, False, band.rating


def decide_gear(play: Play, player: PlayerId, given: Order) -> None:
    """APPROVE, REFUSE, or a SET that gives the price of each piece."""
    if not play.state.bands[player].requests:
        raise Refusal(note("nothing_to_approve", name=player), given.line)
    price = int(given.values[2]) if given.word == "SET" else None
    what = shopping_queue.decide_on_gear(context_for(play, player), given, price)
    play.log(player, what)
    play.tell(what, player, GM)
