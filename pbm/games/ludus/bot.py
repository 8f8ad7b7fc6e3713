"""Players for the demo and the simulator. They fight no real battle, so they make up its result and its loot."""

from collections.abc import Sequence
from random import Random

from pbm.engine.board import MAP_FILE
from pbm.engine.orders import Order, order
from pbm.engine.protocol import Option, PlayerId, SampleFiles
from pbm.engine.setup import PLAYERS_FILE
from pbm.games.ludus.city import camps
from pbm.games.ludus.city.events import offer_wait
from pbm.games.ludus.city.modifiers import house_modifiers, preview_context
from pbm.games.ludus.city.moves import move_options
from pbm.games.ludus.figures import CITY_FILE, DATA, is_camp, shipped_map, shipped_rows
from pbm.games.ludus.players.campaign_files import MISSION_FILE
from pbm.games.ludus.state import Rules, State
from pbm.games.ludus.turn import post_battle
from pbm.games.mordheim.campaign import bot, report_checks
from pbm.games.mordheim.campaign.roster_folder import ROSTERS
from pbm.games.mordheim.orders import choices
from pbm.games.mordheim.tables.club_types import EXAMPLES
from pbm.games.mordheim.tables.rulebook import SHIPPED_TYPES, SPECIAL_ITEMS, rulebook_for

# Three warbands in a camp of two entrances must meet in the first turn.
_CAMPS = ("30", "30", "30", "1", "2", "9", "1", "2", "9")
_WARBAND_NAMES = ("Lanterne Nere", "Corvi dello Stir", "Figli della Cometa", "Lame di Sale", "Ratti Grigi", "Ceneri")
_GROUP_NAMES = ("Lupi", "Cornacchie", "Tizzoni", "Randagi", "Chiodi")
_CHANCE_OF_STAYING = 0.12
# In a large campaign every seventh warband is kept on paper, so that the two kinds meet.
_ONE_ON_PAPER_IN = 7
_GOLD_KEPT_BACK = 25


def sample_files(players: Sequence[PlayerId], chance: Random, for_bots: bool) -> SampleFiles:
    """For a GM they are examples: the players send their own rosters, and no other file counts until it is renamed."""
    rows, files = [], {}
    budget = Rules().starting_gold - _GOLD_KEPT_BACK
    for n, player in enumerate(players):
        camp = _CAMPS[n % len(_CAMPS)]
        side = "evil" if camp in ("1", "9") else "good"
        kind = chance.choice([key for key, kind in SHIPPED_TYPES.items() if kind.alignment == side])
        row = {"name": player, "warband": _WARBAND_NAMES[n % len(_WARBAND_NAMES)], "type": kind, "camp": camp}
        if for_bots and (n + 1) % _ONE_ON_PAPER_IN:
            files[f"{ROSTERS}/{player}.txt"] = bot.sample_roster(
                rulebook_for({}), kind, house_modifiers(rulebook_for({}), kind), budget, chance, _GROUP_NAMES
            )
        else:
            totals = {"gold": chance.randrange(15, 65, 5), "rating": chance.randint(80, 130), "heroes": 5}
            row |= {column: str(value) for column, value in totals.items()}
        rows.append(row)
    mission = MISSION_FILE if for_bots else MISSION_FILE.replace(".", ".example.")
    return {
        PLAYERS_FILE: rows,
        MAP_FILE: [dict(row.cells) for row in shipped_map()],
        SPECIAL_ITEMS: [dict(row.cells) for row in shipped_rows(SPECIAL_ITEMS)],
        mission: (DATA / MISSION_FILE).read_text(encoding="utf-8"),
        CITY_FILE.replace(".", ".example."): (DATA / CITY_FILE).read_text(encoding="utf-8"),
        **({} if for_bots else EXAMPLES),
        **files,
    }


def orders_for(state: State, player: PlayerId, chance: Random) -> list[Option]:
    turn, band = state.turn, state.bands[player]
    answers = _answers(state, player, chance)
    if state.phase == "move":
        if player in turn.moves or not move_options(state, player):
            return []
        return [_move(state, player, chance), *answers]
    groups: list[Option] = []
    battle = turn.battle_of(player)
    reports = battle is not None and not battle.result and player in battle.silent
    if not band.roster and (reports or player in turn.dealings):
        groups.append(_totals(state, player, chance))
    report: list[Order] = []
    if battle and reports:
        report += (order("AGREE"),) if battle.standing_claim else chance.choice(battle.options(player))
    if band.roster and post_battle.battle_ahead(state, player) and player not in turn.casualties:
        report += report_checks.credible(state, player, bot.sample_report(band.roster, chance))
    groups += [tuple(report)] if report else answers
    if band.roster and player in turn.dealings and not band.choices:
        basket = bot.sample_shopping(
            preview_context(state, player), camps.fee_owed(state, band) + _GOLD_KEPT_BACK, chance
        )
        groups.append((*basket, order("DONE")))
    if (wait := offer_wait(state)) and player in wait.owed_by:
        groups.append((order(chance.choice(["ACCEPT", "DECLINE"])),))
    return groups


def _answers(state: State, player: PlayerId, chance: Random) -> list[Option]:
    """An answer that costs gold or takes up room could spoil a later one, so it comes last."""
    band, context = state.bands[player], preview_context(state, player)
    lines = bot.sample_skills(context, chance)
    for choice in list(band.choices):
        lines.append(chance.choice(choices.legal_answers(context, choice)))
        if choice.kind != "stat":
            break
    return [tuple(lines)] if lines else []


def _move(state: State, player: PlayerId, chance: Random) -> Option:
    options = move_options(state, player)
    outings = [option for option in options if option[0].word == "DESTINATION" and not is_camp(option[0].values[0])]
    if not outings or (state.turn.number > 1 and chance.random() < _CHANCE_OF_STAYING):
        return chance.choice([option for option in options if option not in outings])

    def appeal(option: Option) -> int:
        action = option[1].values[0]
        if action == "control":
            return 1 if state.control.get(option[0].values[0]) == player else 6
        return 12 if action == "trade" and state.bands[player].shards else 2

    return chance.choices(outings, [appeal(option) for option in outings])[0]


def _totals(state: State, player: PlayerId, chance: Random) -> Option:
    band = state.bands[player]
    gold = max(state.reserve_of(player), band.gold + 20 * band.shards + chance.randrange(-10, 45, 5))
    return (
        order("GOLD", gold),
        order("SHARDS", chance.randint(0, 2)),
        order("RATING", band.rating + chance.randint(0, 14)),
    )
