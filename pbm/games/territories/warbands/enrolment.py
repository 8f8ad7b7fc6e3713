"""What a player says of his warband, and what the GM approves: its roster, and gear that is in no table."""

from collections.abc import Sequence
from dataclasses import replace

from pbm.engine.notes import note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import GM, PlayerId, Refusal, Wait
from pbm.games.mordheim.campaign import enrolment, shopping_queue
from pbm.games.mordheim.roster_io.proposal import ParsedRoster
from pbm.games.territories.land import FIGURES
from pbm.games.territories.state import Band, Play, State
from pbm.games.territories.warbands.context import NO_MODIFIERS, context_for

GM_SPECS = tuple(OrderSpec(word, ["player"], speaker="gm") for word in ("APPROVE", "REFUSE"))


def outstanding(band: Band) -> list[str]:
    """What its player has still to send. A roster holds it all."""
    return [] if band.application else band.missing


def take_details(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    band = play.state.bands[player]
    for given in orders:
        if given.word == "WARBAND":
            play.answer.append(enrolment.name_warband(band, given))
        else:
            enrolment.set_type(band, given, in_play=bool(band.first_round))
            play.answer.append(note("type_noted", type=band.type))


def _check(state: State, player: PlayerId, parsed: ParsedRoster) -> enrolment.CheckedRoster:
    on_file, in_play = state.bands[player].gold_on_file, bool(state.bands[player].first_round)
    parsed = replace(parsed, gold=None) if on_file else parsed
    budget = FIGURES.starting_gold
    return enrolment.check_submission(state, player, parsed, NO_MODIFIERS, budget, on_file=on_file, in_play=in_play)


def take_roster(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    band = play.state.bands[player]
    parsed = enrolment.parse_sent_roster(play.state.rulebook, band.type, orders)
    found = _check(play.state, player, parsed)
    enrolment.submit(play, player, parsed, found)
    band.application = enrolment.Submission(**dict(found))


def enrol_from_file(state: State, player: PlayerId, parsed: ParsedRoster) -> enrolment.CheckedRoster:
    found = _check(state, player, parsed)
    enrolment.enrol(state.rulebook, state.bands[player], found)
    return found


def approval_waits(state: State) -> list[Wait]:
    found = []
    for player, band in state.players.items() if state.phase != "finished" else ():
        if band.application:
            found.append(enrolment.approval_wait(player, band.application))
        elif band.requests:
            found.append(shopping_queue.gear_wait(player, band.requests[0]))
    return found


def decide_on_gear(play: Play, given: Order) -> None:
    """APPROVE, REFUSE, or a SET that gives the price of each piece."""
    player = given.values[0]
    if not play.state.bands[player].requests:
        raise Refusal(note("nothing_to_approve", name=player, player=player), given.line)
    price = int(given.values[2]) if given.word == "SET" else None
    play.tell(shopping_queue.decide_on_gear(context_for(play, player), given, price), player, GM)


def decide(play: Play, given: Order) -> None:
    player = given.values[0]
    band = play.state.players.get(player)
    if not band or not (band.application or band.requests):
        raise Refusal(note("nothing_to_approve", name=player, player=player), given.line)
    if not band.application:
        decide_on_gear(play, given)
    elif given.word == "APPROVE":
        _approve(play, player, band.application)
    else:
        band.application = None
        play.tell(note("roster_refused", player=player), player, GM)
    if given.reason:
        play.tell(note("gm_reason", reason=given.reason), player)


def approve_legal_rosters(play: Play) -> None:
    for player, band in play.state.players.items():
        if (sent := band.application) and not (
            sent.faults or enrolment.personae_taken(play.state, player, sent.roster)
        ):
            _approve(play, player, sent)


def _approve(play: Play, player: PlayerId, application: enrolment.Submission) -> None:
    state, band = play.state, play.state.bands[player]
    if taken := enrolment.personae_taken(state, player, application.roster):
        raise Refusal(taken[0])
    # Its report on the battle names the members that it has now.
    if state.round.battle_of(player):
        raise Refusal(note("set_during_battle", player=player))
    enrolment.enrol(state.rulebook, band, application)
    band.application, band.market = None, None
    play.tell(note("roster_approved", player=player, gold=band.gold, rating=band.rating), player, GM)
