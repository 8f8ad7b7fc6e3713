"""What the map and the score owe to a past result that the GM corrects."""

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId
from pbm.games.mordheim.campaign import past_results
from pbm.games.mordheim.campaign.battle import Battle
from pbm.games.territories.state import Play, State


def correct_past_result(play: Play, given: Order) -> None:
    correction = past_results.correct(play, given)
    then, field = correction.then, correction.after.place
    old, new = _owner_after(then, correction.before), _owner_after(then, correction.after)
    was_at_stake = any(battle.place == field and battle.is_for_the_field for battle in then.round.battles)
    changes = _hand_over(play, field, correction.turn, old, new) if was_at_stake and old != new else []
    past_results.announce(play, correction, changes, note("past_left_alone"))


def _owner_after(then: State, battle: Battle) -> PlayerId | None:
    winner, owner = battle.default_result.winner, then.owners.get(battle.place)
    return winner if winner and winner in then.bands and (not owner or then.are_enemies(winner, owner)) else owner


def _hand_over(play: Play, field: str, turn: int, old: PlayerId | None, new: PlayerId | None) -> list[Note]:
    """The field's points, up to the round in which it was next fought over or taken; and if it never was, the field."""
    state = play.state
    scored = state.round.number - (state.phase != "finished")
    until = turn
    while until < scored and play.past and _is_undisturbed(play.past(until + 1), field, old, new):
        until += 1
    changes = []
    for player, sign in ((old, -1), (new, 1)):
        if player and (band := state.players.get(player)):
            before = band.points
            for number in range(max(turn, band.first_round), until + 1):
                band.scores[number - band.first_round] += sign * state.land.points(field, band.type)
            changes.append(note("past_points", player=player, before=before, after=band.points))
    is_last_battle = state.phase == "finished" and turn == scored
    if until < scored or not (is_last_battle or _is_undisturbed(state, field, old)):
        return [note("past_field_stays", place=field), *changes]
    state.owners.pop(field, None)
    if new not in state.bands:
        return [note("past_field_freed", place=field), *changes]
    state.owners[field] = new
    return [note("past_field_goes", place=field, player=new), *changes]


def _is_undisturbed(state: State | None, field: str, *owners: PlayerId | None) -> bool:
    """An earlier round still shows the owner whom a correction has replaced, so either one will do there."""
    if state is None or state.owners.get(field) not in owners:
        return False
    return not any(battle.place == field and battle.is_for_the_field for battle in state.round.battles)
