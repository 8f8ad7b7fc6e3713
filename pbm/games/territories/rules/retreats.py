"""What the battles do to the map: fields change hands, and the beaten and the absent give way."""

from dataclasses import dataclass

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId
from pbm.games.territories.rules.encounters import is_present, take_field
from pbm.games.territories.state import Play, State, TerritoryBattle


@dataclass(frozen=True)
class _Retreat:
    """`threat` is the field that the victor came from, if he came at all."""

    name: PlayerId
    field: str
    threat: str | None


def update_map(play: Play) -> None:
    state = play.state
    contests = [battle for battle in state.round.battles if battle.is_for_the_field]
    # All leave the map before any comes down again, so that one retreat does not block another's way.
    leaving = [_take_off_map(state, name, _winner(state, b)) for b in contests for name in _beaten(state, b)]
    for battle in contests:
        winner, owner = _winner(state, battle), state.owners.get(battle.place)
        if winner and (not owner or state.are_enemies(winner, owner)):
            take_field(play, battle.place, [winner])
    winners = [_winner(state, battle) for battle in contests]
    for field in state.land.fields:
        leaving += _forced_out(play, field, winners)
    stranded = []
    for retreat in sorted(leaving, key=lambda retreat: state.round.trips[retreat.name].stood_still):
        if not _by_the_rule(play, retreat):
            stranded.append(retreat)
    for retreat in stranded:
        _arrive(play, retreat, _nearest_free(play, retreat), "driven_aside")


def _winner(state: State, battle: TerritoryBattle) -> PlayerId | None:
    """Guards who win take nothing, and come from nowhere."""
    winner = battle.result.winner if battle.result else None
    return winner if winner in state.bands else None


def _beaten(state: State, battle: TerritoryBattle) -> list[PlayerId]:
    """With no winner, those who came go back. The winner's allies may stay, if they turned up."""
    sides = [name for name in battle.players if name in state.bands]
    winner = battle.result.winner if battle.result else None
    if not winner:
        return [name for name in sides if name in battle.absent or not state.round.trips[name].stood_still]
    friends = [winner, *(state.bands[winner].allies if winner in state.bands else [])]
    return [name for name in sides if name not in friends or name in battle.absent]


def _take_off_map(state: State, name: PlayerId, victor: PlayerId | None) -> _Retreat:
    band, trip = state.bands[name], state.round.trips.get(victor or "")
    assert band.field
    threat = trip.came_from if trip and trip.came_from != band.field else None
    retreat, band.field = _Retreat(name, band.field, threat), None
    return retreat


def _forced_out(play: Play, field: str, winners: list[PlayerId | None]) -> list[_Retreat]:
    """Enemies may still share a field: an absentee with his attacker, or former allies after a draw."""
    state, leaving = play.state, []
    while rivals := [name for name in state.standing_on(field) if state.enemies_on(field, name)]:
        claims = {name: (name in winners, is_present(state, name), state.owners.get(field) == name) for name in rivals}
        strongest = [name for name in rivals if claims[name] == max(claims.values())]
        keeper = play.dice.pick(f"lots/stay-{field}-{len(rivals)}", strongest)
        leaving += [_take_off_map(state, foe, keeper) for foe in state.enemies_on(field, keeper)]
    return leaving


def _by_the_rule(play: Play, retreat: _Retreat) -> bool:
    """A mover goes back, and a stayer straight away from the attack. False where that cannot be done."""
    state, trip = play.state, play.state.round.trips[retreat.name]
    if not trip.stood_still:
        field, how = trip.way_back, "goes_back"
    elif retreat.threat:
        field, how = state.land.opposite(retreat.field, retreat.threat), "driven_back"
        if not field and trip.absent and retreat.field in state.land.rim:
            _arrive(play, retreat, None, how)
            return True
    else:
        return False
    lost_there = field == retreat.field and state.is_guarded(retreat.field)
    if not field or lost_there or state.enemies_on(field, retreat.name):
        return False
    _arrive(play, retreat, field, how)
    return True


def _nearest_free(play: Play, retreat: _Retreat) -> str | None:
    """Its own field if there is a choice, then the farthest from where the attack came, then a die."""
    state, land = play.state, play.state.land
    near, far = land.distances(retreat.field), land.distances(*filter(None, [retreat.threat]))
    ranks = {
        field: (near[field], state.owners.get(field) != retreat.name, -far[field])
        for field in land.fields
        if field != retreat.field and not state.enemies_on(field, retreat.name)
    }
    best = min(ranks.values(), default=None)
    return play.dice.pick(f"retreat/{retreat.name}/1", [f for f in ranks if ranks[f] == best]) if best else None


def _arrive(play: Play, retreat: _Retreat, field: str | None, how: str) -> None:
    state, band = play.state, play.state.bands[retreat.name]
    what = note(how if field else "driven_off", left=retreat.field, place=field)
    band.field, state.round.retreats[retreat.name] = field, what
    play.log(retreat.name, what)
    if not field:
        band.start = retreat.field
        return
    way = state.land.board.cheapest_paths([retreat.field], lambda _: 0)[field]
    state.round.trips[retreat.name].retreat = way if len(way) > 1 else []
    if field not in state.owners and not state.is_guarded(field):
        take_field(play, field, [retreat.name])
