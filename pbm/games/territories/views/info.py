"""The answers to INFO, PRICES and ROSTER. They read no sealed order and no planned betrayal."""

from collections.abc import Iterator

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Names, PlayerId, Viewer
from pbm.games.mordheim.campaign import info as common
from pbm.games.mordheim.market.price_list import Customer, price_list
from pbm.games.mordheim.tables.names import Named
from pbm.games.territories.land import FIGURES, Scenario
from pbm.games.territories.rules import moves, scoring
from pbm.games.territories.state import State
from pbm.games.territories.views.position import field_view
from pbm.games.territories.views.site import public_site
from pbm.games.territories.warbands.context import preview_context

_RULES = ("points", "search", "defence", "battle", "alliance", *common.RULES)
_EXPLAINED_WORDS = {"STAY": "search", "DEFEND": "defence", "YIELD": "defence", "ALLY": "alliance", "BETRAY": "alliance"}


def names(state: State, viewer: Viewer) -> Names:
    scenarios = (
        (key, Named(name=one.name["en"], italian=one.name["it"], polish=one.name["pl"]))
        for key, one in _scenarios(state).items()
    )
    return {
        "terrain": dict.fromkeys(FIGURES.points, ()),
        "rule": dict.fromkeys(_RULES, ()),
        **common.names(state, viewer),
        **common.domain_of("scenario", scenarios),
    }


def about(state: State, viewer: Viewer, domain: str, key: str) -> list[Note]:
    player = viewer if viewer in state.players else None
    match domain:
        case "section":
            return list(_field(state, player, key))
        case "terrain":
            return [note("info_terrain", terrain=key, points=FIGURES.points[key])]
        case "scenario":
            return list(_scenario(_scenarios(state)[key]))
        case "rule" if key not in common.RULES:
            return [_rule(key)]
        case "word" if key in _EXPLAINED_WORDS:
            return [_rule(_EXPLAINED_WORDS[key])]
        case "contents":
            return [note("info_contents", rules=_RULES)]
        case "player":
            return common.public_roster(key, public_site(state, lambda _: ()).players.get(key))
        case "prices":
            return price_list(_customer(state, player))
    return common.about(_customer(state, player), domain, key)


def _customer(state: State, player: PlayerId | None) -> Customer:
    if not player:
        return Customer(state.rulebook)
    return Customer.of(preview_context(state, player), at_market=True, is_new=not state.bands[player].first_round)


def _scenarios(state: State) -> dict[str, Scenario]:
    return {scenario.name["en"].lower(): scenario for scenario in state.land.scenarios}


def _field(state: State, player: PlayerId | None, key: str) -> Iterator[Note]:
    yield note("info_field", terrain=state.land.terrain[key], **(field := field_view(state, player, key)))
    if field["warbands"]:
        yield note("info_standing", warbands=field["warbands"])
    yield note("info_neighbours", places=state.land.neighbours(key))
    if not player or not state.bands[player].first_round:
        return
    yield note("info_search", dice=scoring.search_dice(state, player, key))
    if state.phase == "move" and key != state.bands[player].field:
        yield note("info_in_reach" if key in moves.steps(state, player) else "info_out_of_reach")


def _scenario(scenario: Scenario) -> Iterator[Note]:
    where = [["terrain" if place in FIGURES.points else "section", place] for place in scenario.where]
    yield note("info_scenario", name=scenario.name, where=where)
    if scenario.multiplayer is not None:
        yield note("info_scenario_many" if scenario.multiplayer else "info_scenario_two")
    if scenario.min_rating:
        yield note("info_scenario_rating", rating=scenario.min_rating)
    yield note("info_see_rulebook")


def _rule(key: str) -> Note:
    worths = [note("info_worth", terrain=terrain, points=points) for terrain, points in FIGURES.points.items()]
    return note(f"rule_{key}", worths=worths, dice=FIGURES.search_dice, more=FIGURES.search_dice_per_field)
