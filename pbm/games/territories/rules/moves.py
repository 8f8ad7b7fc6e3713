"""A player's orders for the map: the move, what to defend, and the wish for a skirmish."""

from collections.abc import Sequence

from pbm.engine.notes import Note, note, on_topic
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import Option, PlayerId, Refusal
from pbm.games.territories.rules import battles, directions
from pbm.games.territories.rules.encounters import defensible, is_present
from pbm.games.territories.state import ANY, Move, Play, State

MOVE_SPECS = (
    OrderSpec("MOVE", ["section", "direction"], "move", relative=True),
    OrderSpec("STAY", ["", "section"], "move"),
    OrderSpec("NOSEARCH", group="move"),
)
DEFENCE_SPECS = (
    OrderSpec("DEFEND", ["", f"choice={ANY}", "choice=none", "section+"], "defence", repeatable=True, conditional=True),
    OrderSpec("YIELD", group="defence"),
)
SKIRMISH_SPEC = OrderSpec("SKIRMISH", ["", "choice=none", "player"], "skirmish")


def reach(state: State, name: PlayerId) -> list[str]:
    """Where a warband may end its move, its own field first."""
    band = state.bands[name]
    if not band.field:
        return [band.start]
    return [band.field, *(field for field in state.land.neighbours(band.field) if not state.is_sheltered(field))]


def steps(state: State, name: PlayerId) -> list[str]:
    """Where it may go, if it does not stay."""
    return [field for field in reach(state, name) if field != state.bands[name].field]


def move_options(state: State, player: PlayerId) -> list[Option]:
    here = state.bands[player].field
    return [(order("STAY") if field == here else order("MOVE", field),) for field in reach(state, player)]


def _require_on_map(state: State, player: PlayerId, line: str) -> None:
    if player not in state.playing:
        raise Refusal(note("not_on_the_map_yet", player=player), line)


def take_move(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state, band = play.state, play.state.bands[player]
    _require_on_map(state, player, orders[0].line)
    if state.phase != "move":
        raise Refusal(note("moves_closed", turn=state.round.number), orders[0].line, kind="late")
    here, choices = band.field or band.start, move_options(state, player)
    ways = [directions.with_field(state, player, one) for one in orders if one.word != "NOSEARCH"]
    ends = {one.values[0] for one in ways if one.values} | {here for one in ways if one.word == "STAY"}
    if len(ends) > 1:
        raise Refusal(note("move_two_ways"), ways[0].line, choices, "ambiguous")
    earlier = state.round.moves.get(player)
    to = ends.pop() if ends else earlier.to if earlier else here
    if to not in reach(state, player):
        raise Refusal(_out_of_reach(state, player, to), orders[0].line, choices)
    state.round.moves[player] = Move(to=to, searches=len(ways) == len(orders))
    _mark_present(state, player)
    said = describe_move(state, player)
    play.answer += on_topic("move", said if ways else [note("secret", what=what) for what in said])
    defence = [note("secret", what=what) for what in describe_defence(state, player)]
    play.answer += on_topic("defence", defence, gives_way=True)


def _out_of_reach(state: State, player: PlayerId, to: str) -> Note:
    band = state.bands[player]
    if not band.field:
        return note("must_reenter", place=band.start)
    if to in state.land.neighbours(band.field):
        return note("newcomer_is_safe", place=to)
    return note("step_too_far", here=band.field, there=to)


def _mark_present(state: State, player: PlayerId) -> None:
    if state.phase == "move" and player not in state.round.heard:
        state.round.heard.append(player)


def describe_move(state: State, player: PlayerId) -> list[Note]:
    band, move, number = state.bands[player], state.round.moves.get(player), state.round.number
    if not move:
        return [note("no_move_yet", turn=number)]
    if not band.field:
        return [note("will_reenter", turn=number, place=band.start)]
    if move.to != band.field:
        return [note("will_step", turn=number, here=band.field, there=move.to)]
    search = "will_rest" if band.searched == band.field else "will_search" if move.searches else "will_not_search"
    return [note("will_stay", turn=number, place=band.field), note(search)]


def take_defence(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    """A field that cannot be defended is passed over, so that a standing list outlives the loss of one of them."""
    state, band = play.state, play.state.bands[player]
    _require_on_map(state, player, orders[0].line)
    if state.phase == "battle":
        raise Refusal(note("defences_closed", turn=state.round.number), orders[0].line, kind="late")
    wishes = [one.values or (("none",) if one.word == "YIELD" else (ANY,)) for one in orders]
    named = list(dict.fromkeys(field for wish in wishes for field in wish))
    if "none" in named and len(named) > 1:
        raise Refusal(note("defend_or_yield"), orders[0].line, kind="ambiguous")
    possible = state.territories(player) if state.phase == "move" else defensible(state, player)
    if state.phase == "defence" and not possible:
        raise Refusal(note("nothing_to_defend"), orders[0].line)
    kept = [field for field in named if field in (ANY, *possible)]
    if passed_over := [field for field in named if field not in (*kept, "none")]:
        why = note("not_your_fields" if state.phase == "move" else "cannot_defend", places=passed_over)
        if not kept:
            raise Refusal(why, orders[0].line, defence_options(state, player))
        play.answer.append(why)
    band.defence = kept
    _mark_present(state, player)
    play.answer += on_topic("defence", describe_defence(state, player))
    if state.phase == "move" and player not in state.round.moves:
        play.answer += on_topic("move", describe_move(state, player), gives_way=True)


def describe_defence(state: State, player: PlayerId) -> list[Note]:
    wish = state.bands[player].defence
    if wish is None:
        return [note("defence_open" if state.rules.defence == "ask" else "defence_unset")]
    if named := [field for field in wish if field != ANY]:
        return [note("will_defend", places=named), note("will_defend_any" if ANY in wish else "will_yield_rest")]
    return [note("will_defend_best" if wish else "will_yield")]


def defence_options(state: State, player: PlayerId) -> list[Option]:
    if state.phase == "move":
        return [(order("DEFEND", ANY),), (order("YIELD"),)]
    fields = defensible(state, player) if state.phase == "defence" else []
    return [*((order("DEFEND", field),) for field in fields), (order("YIELD"),)] if fields else []


def take_challenge(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state, given = play.state, orders[-1]
    _require_on_map(state, player, orders[0].line)
    partner = given.values[0] if given.values else ANY
    if state.round.battle_of(player):
        raise Refusal(note("one_battle_a_round"), given.line)
    if partner == "none" and partner not in state.bands:
        state.round.challenges.pop(player, None)
        play.answer.append(note("challenge_withdrawn"))
        return
    if partner == player or partner not in (ANY, *state.playing):
        raise Refusal(note("usage_skirmish"), given.line)
    if state.phase != "move" and not is_present(state, player):
        raise Refusal(note("absent_this_round"), given.line)
    is_new = state.round.challenges.get(player) != partner
    state.round.challenges[player] = partner
    _mark_present(state, player)
    play.answer.append(note("challenge_open") if partner == ANY else note("challenge_named", player=partner))
    if state.phase == "battle":
        battles.arrange_side_games(play)
    if is_new and not state.round.battle_of(player):
        idle = [name for name in state.playing if name != player and not state.round.battle_of(name)]
        invited = [name for name in idle if name == partner or (partner == ANY and state.phase == "battle")]
        play.tell(note("challenge_heard", player=player, example=order("SKIRMISH", player)), *invited)
