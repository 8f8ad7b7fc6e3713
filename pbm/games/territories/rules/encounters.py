"""From the moves to the battles: who ends up where, who claims what, and who steps in to defend."""

from collections.abc import Iterable
from itertools import combinations, count

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId
from pbm.games.territories.rules.starts import nearest_free_rim
from pbm.games.territories.state import ANY, Play, State, Trip


def is_present(state: State, name: PlayerId) -> bool:
    trip = state.round.trips.get(name)
    return bool(trip and not trip.absent and state.bands[name].field)


def present_on(state: State, field: str) -> list[PlayerId]:
    return [name for name in state.standing_on(field) if is_present(state, name)]


def faces_guards(state: State, name: PlayerId) -> bool:
    band = state.bands[name]
    return bool(band.field and state.is_guarded(band.field) and not band.rover)


def is_engaged(state: State, name: PlayerId) -> bool:
    """Whether it must fight where it stands. The absent put up no fight."""
    foes = state.enemies_on(state.bands[name].field, name)
    return is_present(state, name) and (faces_guards(state, name) or any(is_present(state, foe) for foe in foes))


def invaders(state: State, field: str) -> list[PlayerId]:
    owner = state.owners.get(field)
    return [name for name in present_on(state, field) if owner and state.are_enemies(owner, name)]


def defensible(state: State, name: PlayerId) -> list[str]:
    """Its invaded fields that it could step onto, the most valuable first."""
    band = state.bands[name]
    if not band.field or not is_present(state, name) or is_engaged(state, name):
        return []
    own = [field for field in state.land.neighbours(band.field) if state.owners.get(field) == name]
    invaded = [field for field in own if invaders(state, field)]
    return sorted(invaded, key=lambda field: -state.land.points(field, band.type))


def undecided(state: State) -> list[PlayerId]:
    """Those who could defend, and have not said whether they will."""
    asked = state.playing if state.rules.defence == "ask" else {}
    return [name for name, band in asked.items() if band.defence is None and defensible(state, name)]


def carry_out_moves(play: Play, legal_ends: dict[PlayerId, list[str]]) -> None:
    """`legal_ends` says where each warband in play may end its move."""
    state, trips = play.state, play.state.round.trips
    for name, ends in legal_ends.items():
        trips[name] = _trip(play, name, ends)
    if state.rules.swaps_fight:
        _intercept_swaps(play)
    for name, trip in trips.items():
        state.bands[name].field = trip.arrival
    for name, trip in trips.items():
        if not trip.origin and not trip.absent:
            _reenter(play, name, trip)
    for field in state.land.fields:
        here = present_on(state, field)
        if here and field not in state.owners and not any(is_engaged(state, name) for name in here):
            take_field(play, field, here)


def _trip(play: Play, name: PlayerId, ends: list[str]) -> Trip:
    state = play.state
    band, move = state.bands[name], state.round.moves.get(name)
    absent = not band.rover and name not in state.round.heard
    trip = Trip(origin=band.field, arrival=band.field, absent=absent, searches=not move or move.searches)
    if move and band.field and move.to in ends:
        trip.arrival = move.to
    elif move and band.field:
        play.log(name, note("log_step_lapsed", place=move.to))
    return trip


def _intercept_swaps(play: Play) -> None:
    """A die says on which of their two fields they meet."""
    trips = play.state.round.trips
    for (one, first), (other, second) in combinations(trips.items(), 2):
        swapped = first.origin != first.arrival and (first.origin, first.arrival) == (second.arrival, second.origin)
        if swapped and play.state.are_enemies(one, other):
            halted = play.dice.pick(f"lots/swap-{first.origin}-{first.arrival}", [first, second])
            halted.arrival, halted.intercepted = halted.origin, True


def _reenter(play: Play, name: PlayerId, trip: Trip) -> None:
    """An enemy who sits on the way back diverts it. One who arrives there in the same round is met in battle."""
    state, band = play.state, play.state.bands[name]
    blocked = any(state.round.trips[foe].origin == band.start for foe in state.enemies_on(band.start, name))
    band.field = trip.arrival = nearest_free_rim(state, name, band.start) if blocked else band.start


def take_field(play: Play, field: str, claimants: list[PlayerId]) -> None:
    """Allies who have the same claim roll for it."""
    taker, loser = play.dice.pick(f"lots/claim-{field}", claimants), play.state.owners.get(field)
    play.state.owners[field] = taker
    play.log(taker, note("log_captures" if loser else "log_claims", place=field, player=loser))
    if loser:
        play.log(loser, note("log_loses_field", place=field, player=taker))


def carry_out_defences(play: Play) -> None:
    """In random order, because one defence may tie down or draw off the warband that another is about."""
    state = play.state
    willing = [name for name in state.bands if _field_to_defend(state, name)]
    for place in count(1):
        if not willing:
            return
        name = play.dice.pick(f"defence/{place}", willing)
        willing.remove(name)
        if field := _field_to_defend(state, name):
            state.bands[name].field = state.round.trips[name].defended = field
        else:
            play.log(name, note("log_defence_lapsed"))


def _field_to_defend(state: State, name: PlayerId) -> str | None:
    band, possible = state.bands[name], defensible(state, name)
    wishes: Iterable[str] = [ANY] if band.rover else band.defence or []
    return next((field for wish in wishes for field in possible if wish in (field, ANY)), None)


def capture_undefended_fields(play: Play) -> None:
    state = play.state
    for field in state.land.fields:
        if (takers := invaders(state, field)) and not any(is_engaged(state, name) for name in takers):
            take_field(play, field, takers)
