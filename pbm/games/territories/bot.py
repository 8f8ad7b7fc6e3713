"""Players for the demo and the simulator. They fight no real battle, so they make up its result and its loot."""

from collections.abc import Sequence
from random import Random

from pbm.engine.board import MAP_FILE
from pbm.engine.orders import Order, order
from pbm.engine.protocol import Option, PlayerId, SampleFiles
from pbm.engine.setup import PLAYERS_FILE
from pbm.games.mordheim.campaign import bot, report_checks
from pbm.games.mordheim.campaign.roster_folder import ROSTERS
from pbm.games.mordheim.orders import choices
from pbm.games.mordheim.tables.club_types import EXAMPLES
from pbm.games.mordheim.tables.rulebook import SHIPPED_TYPES, rulebook_for
from pbm.games.territories import files
from pbm.games.territories.land import FIGURES
from pbm.games.territories.rules import alliances, moves, results
from pbm.games.territories.state import State
from pbm.games.territories.warbands import trade
from pbm.games.territories.warbands.context import NO_MODIFIERS, preview_context

_WARBAND_NAMES = ("Czarne Kruki", "Dzieci Komety", "Szare Wilki", "Popielni", "Żelazna Pięść", "Cienie Stiru")
_GROUP_NAMES = ("Wilki", "Gawrony", "Głownie", "Przybłędy", "Ćwieki")
# Near the city, so that the few rounds of the demo see battles.
_CLOSE_STARTS = ("A3", "A5", "A7", "G4", "G6", "G8")
_GOLD_KEPT_BACK = 20
# How much more a field appeals for each step that it is nearer the richest one.
_PULL = 8.0
_CHANCES = {"stay": 0.1, "early defence": 0.3, "defence": 0.8, "skirmish": 0.12, "diplomacy": 0.1}


def sample_files(players: Sequence[PlayerId], chance: Random, for_bots: bool) -> SampleFiles:
    """Every other bot has its roster kept here, so that the two kinds meet."""
    rows, rosters = [], {}
    for seat, player in enumerate(players):
        kind = chance.choice(list(SHIPPED_TYPES))
        rows.append({"name": player, "warband": _WARBAND_NAMES[seat % len(_WARBAND_NAMES)], "type": kind})
        if for_bots and len(players) == len(_CLOSE_STARTS):
            rows[-1]["start"] = _CLOSE_STARTS[seat]
        if for_bots and seat % 2 == 0:
            budget = FIGURES.starting_gold - _GOLD_KEPT_BACK
            rosters[f"{ROSTERS}/{player}.txt"] = bot.sample_roster(
                rulebook_for({}), kind, NO_MODIFIERS, budget, chance, _GROUP_NAMES
            )
        else:
            rows[-1] |= {"gold": str(5 * chance.randint(2, 10)), "rating": str(chance.randint(80, 130)), "heroes": "5"}
    shipped = {
        name: [dict(row.cells) for row in files.shipped_table(name)] for name in (MAP_FILE, files.SCENARIOS_FILE)
    }
    points = [{"terrain": terrain, "points": str(points)} for terrain, points in FIGURES.points.items()]
    return {PLAYERS_FILE: rows, **shipped, files.POINTS_FILE: points, **({} if for_bots else EXAMPLES), **rosters}


def orders_for(state: State, player: PlayerId, chance: Random) -> list[Option]:
    if state.phase == "move":
        return [] if player in state.round.moves else _plans(state, player, chance) + _business(state, player, chance)
    if state.phase == "defence":
        options = moves.defence_options(state, player)
        return options[:1] if chance.random() < _CHANCES["defence"] else options[-1:]
    return _reports(state, player, chance)


def _plans(state: State, player: PlayerId, chance: Random) -> list[Option]:
    band, plans = state.bands[player], [_move(state, player, chance)]
    if chance.random() < _CHANCES["early defence"]:
        plans.append(chance.choice(moves.defence_options(state, player)))
    if state.round.number > 1 and chance.random() < _CHANCES["skirmish"]:
        plans.append((order("SKIRMISH"),))
    others = [name for name in state.playing if name != player and not alliances.is_barred(state, player, name)]
    if offering := [name for name in others if player in state.bands[name].friends and name not in band.friends]:
        plans.append((order("ALLY", offering[0]),))
    elif others and chance.random() < _CHANCES["diplomacy"] * (1 + 2 * len(band.allies)):
        plans.append((order("BETRAY", band.allies[0]) if band.allies else order("ALLY", chance.choice(others)),))
    return plans


def _move(state: State, player: PlayerId, chance: Random) -> Option:
    """Towards the richest ground, and gladly onto another's."""
    land, here = state.land, state.bands[player].field
    ahead = moves.steps(state, player)
    if not ahead or (here and chance.random() < _CHANCES["stay"]):
        return (order("STAY"),)
    steps = land.distances(max(land.fields, key=land.points))

    def appeal(field: str) -> float:
        owner = state.owners.get(field)
        return (0.2 if owner == player else 20 if owner else 1) * (1 + land.points(field)) / _PULL ** steps[field]

    return (order("MOVE", chance.choices(ahead, [appeal(field) for field in ahead])[0]),)


def _business(state: State, player: PlayerId, chance: Random) -> list[Option]:
    """An answer could spoil a purchase, so it does one or the other."""
    band, context = state.bands[player], preview_context(state, player)
    if band.choices:
        return [(chance.choice(choices.legal_answers(context, band.choices[0])),)]
    skills = bot.sample_skills(context, chance)
    basket = bot.sample_shopping(context, _GOLD_KEPT_BACK, chance) if trade.can_shop(band) else []
    return [tuple(lines) for lines in (skills, basket) if lines]


def _reports(state: State, player: PlayerId, chance: Random) -> list[Option]:
    band, now = state.bands[player], state.round
    groups: list[Option] = []
    report: list[Order] = []
    if (found := results.side_of(state, player)) and not found[1].result and found[0] in found[1].silent:
        report += (order("AGREE"),) if found[1].standing_claim else chance.choice(results.options(state, player))
    if state.round.sequence_ahead(player) and player not in (*now.casualties, *now.queued_totals):
        if band.roster:
            report += report_checks.credible(state, player, bot.sample_report(band.roster, chance))
        else:
            gains = {"GOLD": 5 * chance.randint(0, 9), "SHARDS": chance.randint(0, 2), "RATING": chance.randint(2, 14)}
            groups.append(tuple(order(word, f"+{gain}") for word, gain in gains.items()))
    return [*groups, tuple(report)] if report else groups
