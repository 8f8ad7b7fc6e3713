"""Neutral warbands: guards of fields, rovers on the map, and sparring partners. The GM or an idle player runs them."""

from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import GM, PlayerId, Refusal, Viewer
from pbm.engine.text import folded_words
from pbm.games.territories.rules import battles, directions, moves
from pbm.games.territories.state import Band, Move, Play, State

PLAYER_SPECS = (
    OrderSpec("RUN", ["neutral"], "neutrals"),
    OrderSpec("LEAD", ["neutral section", "neutral direction"], "neutrals", repeatable=True, relative=True),
)
_LONGEST_NAME, _MOST_WORDS = 30, 4


def take_players_orders(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    for given in orders:
        (hand_over if given.word == "RUN" else lead)(play, given, player)


def post_guards(play: Play, given: Order) -> None:
    state = play.state
    _needs_open_moves(state, given)
    fields = [field for field in given.values if field in state.land.board]
    if owned := [field for field in fields if field in state.owners]:
        raise Refusal(note("guards_need_free_fields", places=owned), given.line)
    state.guard_posts = list(dict.fromkeys([*state.guard_posts, *fields])) if fields else []
    play.tell(note("guards_posted", places=fields) if fields else note("guards_lifted"), *state.players, GM)


def add_rover(play: Play, given: Order) -> None:
    state, (field, name) = play.state, given.values
    _needs_open_moves(state, given)
    words = folded_words(name)
    is_plain = name.replace(" ", "").isalpha() and len(name) <= _LONGEST_NAME and len(words) <= _MOST_WORDS
    if not is_plain or words in map(folded_words, [*state.bands, battles.NEUTRAL]):
        raise Refusal(note("rover_name_wrong", name=name), given.line)
    if state.standing_on(field) or field in state.owners:
        raise Refusal(note("guards_need_free_fields", places=[field]), given.line)
    state.bands[name] = Band(rover=True, field=field, first_round=state.round.number)
    state.owners[field] = name
    play.tell(note("rover_appears", name=name, place=field), *state.players, GM)


def disband(play: Play, given: Order) -> None:
    state, name = play.state, given.values[0]
    _needs_open_moves(state, given)
    state.keep_seats(leaving=name)
    del state.bands[name]
    state.round.moves.pop(name, None)
    state.runners.pop(name, None)
    state.owners = {field: owner for field, owner in state.owners.items() if owner != name}
    play.tell(note("rover_leaves", name=name), *state.players, GM)


def _needs_open_moves(state: State, given: Order) -> None:
    if state.phase != "move":
        raise Refusal(note("only_before_the_moves"), given.line)


def book_sparring(play: Play, given: Order) -> None:
    state, player = play.state, given.values[0]
    if player not in state.playing or (state.phase == "battle" and not battles.is_idle(state, player)):
        raise Refusal(note("not_idle", player=player), given.line)
    state.round.sparring.append(player)
    play.tell(note("sparring_booked", player=player), player, GM)
    if state.phase == "battle":
        battles.arrange_side_games(play)


def hand_over(play: Play, given: Order, volunteer: Viewer = GM) -> None:
    """A player may take on a side that has a battle and no runner. Only the GM gives a rover away for good."""
    state, side = play.state, given.values[0]
    runner, battle = volunteer or given.values[1], state.round.battle_of(side)
    if volunteer and (side in state.bands or state.runner_of(side) not in (None, volunteer)):
        raise Refusal(note("gm_gives_it_away", name=side), given.line)
    if battle and state.round.battle_of(runner):
        raise Refusal(note("not_idle", player=runner), given.line)
    state.runners.pop(side, None)
    if runner in state.players:
        state.runners[side] = runner
    what = note("run_by_player" if side in state.runners else "run_by_gm", name=side, player=runner)
    play.tell(what, *(battle.players if battle else []), runner, GM)


def lead(play: Play, given: Order, leader: Viewer = GM) -> None:
    state, name = play.state, given.values[0]
    if name not in state.bands or (leader and state.runners.get(name) != leader):
        raise Refusal(note("not_your_rover", name=name), given.line)
    if state.phase != "move":
        raise Refusal(note("only_before_the_moves"), given.line, kind="late")
    field = directions.with_field(state, name, given).values[1]
    if field not in moves.reach(state, name):
        raise Refusal(note("step_too_far", here=state.bands[name].field, there=field), given.line)
    state.round.moves[name] = Move(to=field)
    play.answer.append(note("rover_led", name=name, place=field))


def move_unled_rovers(play: Play) -> None:
    """A die moves those that nobody has led."""
    state = play.state
    for name, band in state.bands.items():
        if band.rover and name not in state.round.moves:
            state.round.moves[name] = Move(to=play.dice.pick(f"rover/{name}", moves.reach(state, name)))
