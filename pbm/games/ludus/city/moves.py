"""A player's move: built from order lines, and checked as a whole."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import Option, PlayerId, Refusal
from pbm.games.ludus.city import routes
from pbm.games.ludus.city.roster_effects import name_patient, recognise_patient
from pbm.games.ludus.figures import figures_of, is_camp, is_entrance
from pbm.games.ludus.state import Move, State
from pbm.games.mordheim.warband.text_orders import TextSpec

MOVE_SPECS = (
    OrderSpec("ENTRANCE", ["section"], "move"),
    OrderSpec("ROUTE", ["section+"], "move"),
    OrderSpec("DESTINATION", ["section"], "move"),
    OrderSpec("CAMP", ["section", ""], "move"),
    OrderSpec("STAY", group="move"),
    OrderSpec("ACTION", ["action"], "move"),
    OrderSpec("VISIT", ["place+"], "move", repeatable=True),
    TextSpec("PATIENT", ["text"], "move", recognise=recognise_patient),
    OrderSpec("REBASE", group="move"),
)
_MOST_VISITS = 2
_MOST_CHOICES = 4
_NO_ACTION = "none"
_NO_MOVE = Move()

Given = dict[str, Order]


class MoveFault(NamedTuple):
    """Why a move is illegal, and what to suggest instead: moves that end nearby, staying at home too, or nothing."""

    why: Note
    suggest: Literal["nearby", "staying", "nothing"] = "nearby"


def read_move(state: State, player: PlayerId, orders: Sequence[Order]) -> Move:
    """The move that these orders make, or a Refusal. It changes nothing."""
    given = {one.word: one for one in orders}
    lines = " / ".join(dict.fromkeys(one.line for one in orders))
    if state.phase != "move":
        raise Refusal(note("moves_closed", turn=state.turn.number), lines, kind="late")
    if state.bands[player].grounded == "evicted":
        raise Refusal(note("cannot_move_evicted"), lines)
    earlier = state.turn.moves.get(player)
    move = _with_action(_path(state, player, given, earlier, lines), orders, earlier)
    if fault := move_fault(state, player, move):
        raise _refusal(state, player, fault, given, move.path, lines)
    if move.action == "explore" and state.bands[player].heroes is None:
        raise Refusal(note("heroes_unknown"), lines)
    if "PATIENT" in given:
        name_patient(state, player, move, given["PATIENT"])
    elif earlier and earlier.visits == move.visits:
        move.patient, move.ailment = earlier.patient, earlier.ailment
    return move


def move_fault(state: State, player: PlayerId, move: Move) -> MoveFault | None:
    if why := routes.path_fault(state, player, move.path):
        return MoveFault(why)
    end = move.path[-1] if move.path else state.bands[player].camp
    if move.action and move.action not in routes.legal_actions(state, player, end):
        why = note("only_camp_action" if is_camp(end) else f"cannot_{move.action}_here", place=end)
        return MoveFault(why, "staying" if move.action == "camp" else "nearby")
    if (move.visits or move.new_base) and move.action != "camp":
        return MoveFault(note("cannot_camp_here", place=end), "staying")
    if not move.visits:
        return None
    here = [name for name, place in figures_of(state).places.items() if place.is_in(end)]
    if elsewhere := next((visit for visit in move.visits if visit not in here), None):
        return MoveFault(note("place_elsewhere", visit=elsewhere, camp=end, places=here), "nothing")
    if len(set(move.visits)) < len(move.visits):
        return MoveFault(note("place_twice"), "nothing")
    if len(move.visits) > (
        1 if any(figures_of(state).places[visit].special for visit in move.visits) else _MOST_VISITS
    ):
        return MoveFault(note("too_many_visits"), "nothing")
    return None


def move_options(state: State, player: PlayerId) -> list[Option]:
    band = state.bands[player]
    if state.phase != "move" or not band.first_turn or band.grounded == "evicted":
        return []
    options = [option for end in routes.cheapest_paths(state, player) for option in options_at(state, player, end)]
    visits = [
        (order("STAY"), order("VISIT", name))
        for name, place in figures_of(state).places.items()
        if place.is_in(band.camp)
    ]
    # Moving house is the rarest move, so it is offered after the city.
    options.sort(key=lambda option: option[0].word == "CAMP")
    return [*options, (order("STAY"),), (order("STAY"), order("REBASE")), *visits]


def _path(state: State, player: PlayerId, given: Given, earlier: Move | None, lines: str) -> list[str]:
    home = state.bands[player].camp
    ends = {given[word].values[-1] for word in ("ROUTE", "DESTINATION", "CAMP") if word in given and given[word].values}
    if "STAY" in given or ("CAMP" in given and not given["CAMP"].values and not ends):
        ends.add(home)
    if "CAMP" in given and not all(map(is_camp, given["CAMP"].values)):
        raise Refusal(note("not_a_camp", place=given["CAMP"].values[0], camps=state.camps), given["CAMP"].line)
    entrance = given["ENTRANCE"].values[0] if "ENTRANCE" in given else ""
    if home in ends:
        if len(ends) > 1 or entrance:
            raise Refusal(note("stay_and_go"), lines, kind="ambiguous")
        return []
    if "ROUTE" in given:
        return _route(state, player, given, entrance, earlier, lines)
    if len(ends) > 1:
        raise Refusal(note("two_destinations", places=sorted(ends)), lines, kind="ambiguous")
    if ends:
        return _way_to(state, player, ends.pop(), entrance, given, lines)
    if entrance:
        # With its action, an entrance is a whole move. Alone, it changes the way in and keeps the rest.
        keeps_route = earlier and len(given) == 1 and earlier.path and is_entrance(earlier.path[0])
        return [entrance, *earlier.path[1:]] if earlier and keeps_route and entrance != earlier.path[-1] else [entrance]
    return earlier.path if earlier else []


def _route(state: State, player: PlayerId, given: Given, entrance: str, earlier: Move | None, lines: str) -> list[str]:
    route = list(given["ROUTE"].values)
    route = route[1:] if route[0] == state.bands[player].camp else route
    for word in ("DESTINATION", "CAMP"):
        # Some list only the sections crossed, and give the last one apart.
        route += [end for end in given[word].values if end not in route] if word in given else []
        if word in given and given[word].values and given[word].values[0] != route[-1]:
            raise Refusal(note("two_destinations", places=[route[-1], *given[word].values]), lines, kind="ambiguous")
    if entrance:
        return route if route[0] == entrance else [entrance, *route]
    steps = routes.first_steps(state, player)
    if route[0] in steps or is_entrance(route[0]):
        return route
    ways = [[step, *route] for step in steps if is_entrance(step) and route[0] in state.board.neighbours(step)]
    if kept := next((way for way in ways if earlier and earlier.path[:1] == way[:1]), None):
        return kept
    if not ways:
        raise _refusal(state, player, MoveFault(note("route_needs_entrance", place=route[0])), given, route, lines)
    return min(ways, key=lambda way: len(routes.gate_tolls(state, player, way)))


def _way_to(state: State, player: PlayerId, end: str, entrance: str, given: Given, lines: str) -> list[str]:
    if entrance and routes.path_fault(state, player, [entrance]):
        return [entrance]
    if path := routes.cheapest_path(state, player, end, entrance):
        return path
    if state.bands[player].grounded or (is_entrance(end) and state.is_first_turn(player) and not entrance):
        return [end]
    why = note("first_turn_limit") if state.is_first_turn(player) else note("out_of_reach", place=end)
    if entrance and end in routes.cheapest_paths(state, player):
        why = note("out_of_reach_from", place=end, entrance=entrance)
    raise _refusal(state, player, MoveFault(why), given, [end], lines)


def _with_action(path: list[str], orders: Sequence[Order], earlier: Move | None) -> Move:
    given = {one.word: one for one in orders}
    in_camp = not path or is_camp(path[-1])
    names_a_place = given.keys() & {"STAY", "CAMP", "DESTINATION", "ROUTE", "ENTRANCE"}
    kept = earlier if earlier and not names_a_place else _NO_MOVE
    visits = [visit for one in orders if one.word == "VISIT" for visit in one.values] or kept.visits
    new_base = "REBASE" in given or kept.new_base
    if "ACTION" in given:
        action = given["ACTION"].values[0].replace(_NO_ACTION, "")
        if not action and not given.keys() & {"VISIT", "REBASE"}:
            return Move(path=path)
    elif in_camp:
        action = "camp" if "CAMP" in given or visits or new_base or not path else kept.action
    else:
        action = earlier.action if earlier and earlier.action != "camp" else ""
    return Move(path=path, action=action, visits=visits, new_base=new_base)


def options_at(state: State, player: PlayerId, end: str) -> list[Option]:
    if is_camp(end):
        return [(order("CAMP", end),)]
    actions = routes.legal_actions(state, player, end)
    known = [action for action in actions if action != "explore" or state.bands[player].heroes is not None]
    return [(order("DESTINATION", end), order("ACTION", action)) for action in known]


def _refusal(
    state: State, player: PlayerId, fault: MoveFault, given: Given, path: Sequence[str], lines: str
) -> Refusal:
    """Offers the legal moves that end nearest to where this one was going."""
    reachable = routes.cheapest_paths(state, player)
    wanted = given["ACTION"].values[0] if "ACTION" in given else "control"
    options: list[Option] = []
    if path and path[-1] in reachable:
        options = options_at(state, player, path[-1])
    else:
        # A reload may have taken away the end of an earlier move.
        goal = path[-1] if path and path[-1] in state.board else state.bands[player].camp
        ways = state.board.cheapest_paths([goal], lambda _: 0)
        for end in sorted(reachable, key=lambda end: (is_camp(end), len(ways.get(end, state.board.places)))):
            here = options_at(state, player, end)
            options.append(next((option for option in here if option[-1].values[0] == wanted), here[0]))
    if fault.suggest == "nothing":
        options = []
    elif fault.suggest == "staying" or not reachable:
        options = [(order("STAY"),), *options]
    return Refusal(fault.why, lines, options[:_MOST_CHOICES])
