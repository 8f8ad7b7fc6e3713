"""Declares the round's battles, and draws their scenarios."""

from itertools import combinations

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId
from pbm.games.territories.land import Scenario
from pbm.games.territories.rules.encounters import faces_guards, is_engaged, is_present, present_on
from pbm.games.territories.state import ANY, Play, State, TerritoryBattle
from pbm.games.territories.warbands import post_battle

# The same in every language, as players type it in their reports.
NEUTRAL = "NPC"


def declare_battles(play: Play) -> None:
    state = play.state
    for field in state.land.fields:
        sides = [name for name in present_on(state, field) if is_engaged(state, name)]
        if not sides:
            continue
        battle = TerritoryBattle(place=field, players=sides, kind="meeting", fortified=_fortified(state, field, sides))
        if any(faces_guards(state, name) for name in sides):
            battle.kind, battle.players = "guards", [*sides, f"{NEUTRAL} {field}"]
        elif any(state.round.trips[name].defended for name in sides):
            battle.kind = "defence"
        _open(play, battle)


def _fortified(state: State, field: str, sides: list[PlayerId]) -> PlayerId | None:
    """One who has not moved, and whom an enemy has come to attack. Of two allies, the field's owner."""
    trips = state.round.trips
    attackers = [name for name in sides if not trips[name].stood_still]
    waiting = [name for name in sides if name not in attackers and any(state.are_enemies(name, a) for a in attackers)]
    return max(waiting, key=lambda name: state.owners.get(field) == name, default=None)


def is_idle(state: State, player: PlayerId) -> bool:
    return player in state.playing and is_present(state, player) and not state.round.battle_of(player)


def arrange_side_games(play: Play) -> None:
    """Skirmishes between idle warbands that both want one, and then the sparring that the GM has booked."""
    state, wishes = play.state, play.state.round.challenges
    pairs = [
        (a, b) for a, b in combinations(state.playing, 2) if wishes.get(a) in (b, ANY) and wishes.get(b) in (a, ANY)
    ]
    for pair in sorted(pairs, key=lambda pair: sum(wishes[name] == ANY for name in pair)):
        if all(is_idle(state, name) for name in pair) and (field := _halfway(state, *pair)):
            _open(play, TerritoryBattle(place=field, players=list(pair), kind="skirmish"))
    for player in state.round.sparring:
        if is_idle(state, player) and (field := _halfway(state, player)):
            _open(play, TerritoryBattle(place=field, players=[player, f"{NEUTRAL} {field}"], kind="sparring"))


def _halfway(state: State, *players: PlayerId) -> str | None:
    """A battle is known by its field, so no two may share one."""
    ways = [state.land.distances(state.bands[name].field or "") for name in players]
    free = [field for field in state.land.fields if all(battle.place != field for battle in state.round.battles)]
    return min(free, key=lambda field: sum(steps[field] ** 2 for steps in ways), default=None)


def _open(play: Play, battle: TerritoryBattle) -> None:
    state = play.state
    fighters = [name for name in battle.players if name in state.players]
    battle.ratings = {name: state.bands[name].rating for name in battle.players if name in state.bands}
    battle.setting = state.land.terrain[battle.place]
    if battle.setting == "mixed":
        battle.setting = play.dice.pick(f"terrain/{battle.place}", ["city", "wilds"])
    suitable = _suitable(state, battle, min(battle.ratings[name] for name in fighters))
    if suitable:
        battle.scenario = play.dice.pick(f"scenario/{battle.place}", suitable).name
        battle.others = [scenario.name for scenario in suitable if scenario.name != battle.scenario]
    state.round.battles.append(battle)
    for name in fighters:
        foes = [side for side in battle.players if side != name]
        play.log(name, note("log_fights", place=battle.place, foes=foes))
        post_battle.roll_old_wounds(play, name)


def _suitable(state: State, battle: TerritoryBattle, weakest: int) -> list[Scenario]:
    """A field's own list comes before its terrain's. The weakest side's rating sets how hard it may be."""
    fitting = [
        scenario
        for scenario in state.land.scenarios
        if scenario.multiplayer in (None, len(battle.players) > 2)
        and scenario.min_rating <= weakest <= (scenario.max_rating or weakest)
    ]
    terrains = {battle.setting, state.land.terrain[battle.place]}
    own = [scenario for scenario in fitting if battle.place in scenario.where]
    return own or [scenario for scenario in fitting if terrains.intersection(scenario.where)]
