"""Players for the demo and the simulator. They fight no real battle, so they make up its result and its loot."""

from collections.abc import Sequence
from random import Random

from pbm.engine.orders import order
from pbm.engine.protocol import Option, PlayerId
from pbm.games.ludus import camps
from pbm.games.ludus.events import offer_wait
from pbm.games.ludus.figures import is_camp
from pbm.games.ludus.moves import move_options
from pbm.games.ludus.state import State
from pbm.games.mordheim.figures import WARBAND_TYPES

# Three warbands in a camp of two entrances must meet in the first turn.
_CAMPS = ("30", "30", "30", "1", "2", "9", "1", "2", "9")
_WARBAND_NAMES = ("Lanterne Nere", "Corvi dello Stir", "Figli della Cometa", "Lame di Sale", "Ratti Grigi", "Ceneri")
_CHANCE_OF_STAYING = 0.12


def sample_players(players: Sequence[PlayerId], chance: Random) -> list[dict[str, str]]:
    rows = []
    for n, player in enumerate(players):
        camp = _CAMPS[n % len(_CAMPS)]
        side = "evil" if camp in ("1", "9") else "good"
        rows.append(
            {
                "name": player,
                "warband": _WARBAND_NAMES[n % len(_WARBAND_NAMES)],
                "type": chance.choice([key for key, kind in WARBAND_TYPES.items() if kind.alignment == side]),
                "gold": str(chance.randrange(15, 65, 5)),
                "rating": str(chance.randint(80, 130)),
                "heroes": str(chance.randint(4, 6)),
                "camp": camp,
                "base": "",
            }
        )
    return rows


def orders_for(state: State, player: PlayerId, chance: Random) -> list[Option]:
    turn = state.turn
    if state.phase == "move":
        return [_move(state, player, chance)] if player not in turn.moves and move_options(state, player) else []
    groups: list[Option] = []
    battle = turn.battle_of(player)
    reports = battle is not None and not battle.result and player in battle.silent
    if reports or player in turn.dealings:
        groups.append(_totals(state, player, chance))
    if battle and reports:
        groups.append((order("AGREE"),) if battle.standing_claim else chance.choice(battle.options(player)))
    if (wait := offer_wait(state)) and player in wait.owed_by:
        groups.append((order(chance.choice(["ACCEPT", "DECLINE"])),))
    return groups


def _move(state: State, player: PlayerId, chance: Random) -> Option:
    options = move_options(state, player)
    outings = [option for option in options if option[0].word == "DESTINATION" and not is_camp(option[0].values[0])]
    if not outings or (state.turn.number > 1 and chance.random() < _CHANCE_OF_STAYING):
        return chance.choice([option for option in options if option not in outings])

    def appeal(option: Option) -> int:
        takes_new_ground = option[1].values[0] == "control" and state.control.get(option[0].values[0]) != player
        return 8 if takes_new_ground else 1

    return chance.choices(outings, [appeal(option) for option in outings])[0]


def _totals(state: State, player: PlayerId, chance: Random) -> Option:
    band = state.bands[player]
    gold = max(camps.bridge_reserve(state, player), band.gold + 20 * band.shards + chance.randrange(-10, 45, 5))
    return (
        order("GOLD", gold),
        order("SHARDS", chance.randint(0, 2)),
        order("RATING", band.rating + chance.randint(0, 14)),
    )
