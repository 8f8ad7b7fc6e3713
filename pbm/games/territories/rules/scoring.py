"""The end of a round: gold for those who searched, and campaign points for all."""

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId
from pbm.games.territories.land import FIGURES
from pbm.games.territories.state import Play, State


def search_dice(state: State, player: PlayerId, field: str) -> int:
    own = sum(state.owners.get(other) == player for other in state.land.neighbours(field))
    return FIGURES.search_dice + own * FIGURES.search_dice_per_field


def search(play: Play, player: PlayerId) -> None:
    state, band = play.state, play.state.bands[player]
    trip, last_time, band.searched = state.round.trips[player], band.searched, ""
    undisturbed = player not in state.round.retreats and not _was_taken_up_by_battle(state, player)
    if not (band.field and trip.stood_still and trip.searches and undisturbed):
        return
    if band.field == last_time:
        play.log(player, note("log_rests", place=band.field))
        return
    dice = search_dice(state, player, band.field)
    gold = play.dice.total(f"search/{player}/gold", dice, entered_as=f"gold/{player}")
    band.searched = band.field
    band.receive(gold, note("ledger_search", place=band.field))
    play.log(player, note("log_searches", place=band.field, dice=dice, amount=gold))


def _was_taken_up_by_battle(state: State, player: PlayerId) -> bool:
    """One that was annulled, or for which the enemy did not turn up, leaves the round free."""
    battle = state.round.battle_of(player)
    return bool(battle and (player in battle.absent or (battle.result and battle.result.was_fought)))


def score(play: Play, player: PlayerId) -> None:
    band = play.state.bands[player]
    band.scores.append(play.state.income(player))
    play.log(player, note("log_scores", points=band.scores[-1], total=band.points))


def ranking_key(state: State, player: PlayerId) -> tuple[int, int]:
    """The total, and then the last round's score."""
    band = state.bands[player]
    return band.points, band.scores[-1] if band.scores else 0


def winners(state: State) -> list[PlayerId]:
    ranking_keys = {player: ranking_key(state, player) for player in state.playing} if state.phase == "finished" else {}
    return [player for player in ranking_keys if ranking_keys[player] == max(ranking_keys.values())]
