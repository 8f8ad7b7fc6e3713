"""Where one player stands and what they can order. No other view has a sealed order or a planned betrayal."""

from pbm.engine.notes import Note, note
from pbm.engine.orders import order
from pbm.engine.protocol import PlayerId, View
from pbm.games.mordheim.campaign.legal_orders import market_text
from pbm.games.mordheim.orders.choices import questions
from pbm.games.territories.land import FIGURES
from pbm.games.territories.rules import moves, results, scoring
from pbm.games.territories.rules.encounters import defensible
from pbm.games.territories.state import State
from pbm.games.territories.views import state_views
from pbm.games.territories.warbands import trade
from pbm.games.territories.warbands.context import preview_context


def position_of(state: State, player: PlayerId) -> View:
    band = state.bands[player]
    phase = state.phase if band.first_round else "setup"
    view: View = {
        "phase": phase,
        "turn": state.round.number,
        "last": state.last_round,
        "band": state_views.warband(state, player),
        "budget": FIGURES.starting_gold,
        "orders": _orders_given(state, player) if band.first_round else [],
        "diplomacy": _diplomacy(state, player),
        "business": _business(state, player),
        "battle": None,
    }
    if phase == "move":
        steps = moves.steps(state, player)
        can_search = band.field and band.field != band.searched
        view["steps"] = [field_view(state, player, field) for field in steps]
        view["search_dice"] = scoring.search_dice(state, player, band.field or "") if can_search else 0
        view["example"] = order("MOVE", steps[0]) if steps else order("STAY")
        view["rovers"] = [
            note("lead_your_rover", name=name, place=field, example=order("LEAD", name, field))
            for name, runner in state.runners.items()
            if runner == player and (field := moves.reach(state, name)[-1])
        ]
    elif phase == "defence":
        view["threats"] = [field_view(state, player, field) for field in defensible(state, player)]
        view["answers"] = moves.defence_options(state, player)
    elif phase == "battle" and (found := results.side_of(state, player)):
        view["battle"] = state_views.battle_view(state, found[1])
    return view


def _orders_given(state: State, player: PlayerId) -> list[Note]:
    said = moves.describe_move(state, player) if state.phase == "move" else []
    if state.phase in ("move", "defence") and state.bands[player].defence is not None:
        said += moves.describe_defence(state, player)
    return said


def _diplomacy(state: State, player: PlayerId) -> list[Note]:
    band, said = state.bands[player], []
    for name, other in state.players.items():
        if name in band.allies:
            said.append(note("alliance_kept" if name in band.friends else "betrayal_sealed", player=name))
        elif name in band.friends and player in other.friends:
            said.append(note("alliance_agreed", players=[player, name]))
        elif name in band.friends:
            said.append(note("alliance_offered", player=name))
        elif player in other.friends:
            said.append(note("alliance_heard", player=name, example=order("ALLY", name)))
    return said


def _business(state: State, player: PlayerId) -> View:
    band = state.bands[player]
    is_open, context = trade.can_shop(band), preview_context(state, player)
    return {
        "questions": questions(context),
        "market": market_text(context, band.market) if band.market and is_open else [],
        "basket": [note("basket_waits", orders=band.basket)] if band.basket else [],
        "hero": band.roster.leader.name if band.roster and band.roster.leader else "Hans",
    }


def field_view(state: State, player: PlayerId | None, field: str) -> View:
    owner = state.owners.get(field)
    whose = ("yours" if owner == player else "held") if owner else "guarded" if state.is_guarded(field) else "free"
    return {
        "place": field,
        "points": state.land.points(field, state.bands[player].type if player else ""),
        "whose": note(f"field_{whose}", player=owner),
        "warbands": [name for name in state.standing_on(field) if name != player],
    }
