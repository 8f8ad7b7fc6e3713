"""The GM's SET."""

from collections.abc import Callable, Sequence

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import GM, PlayerId, Refusal
from pbm.games.mordheim.campaign.corrections import announcement, correct_roster, correct_total
from pbm.games.mordheim.tables.names import plain
from pbm.games.mordheim.warband.totals import COUNTS, new_value
from pbm.games.territories.rules.alliances import set_allied
from pbm.games.territories.state import Band, Play, State, Trip
from pbm.games.territories.warbands import enrolment
from pbm.games.territories.warbands.context import context_for

_NONE = "none"
_ON_THE_MAP = ("field=position section", "field=territories choice=none", "field=territories section+")
SET_SPEC = OrderSpec(
    "SET",
    [
        *(f"player field={count} amount" for count in (*COUNTS, "debt", "points")),
        "player field=position choice=none",
        *(f"{whose} {form}" for whose in ("player", "neutral") for form in _ON_THE_MAP),
        "neutral field=rating amount",
        "player field=start section",
        "player field=searched choice=none",
        "player field=searched section",
        "player field=allies choice=none",
        "player field=allies player+",
        "player field=fortified answer",
        "player field=scenario text",
        "player field=type type",
        "player field=price number",
        "section field=owner choice=none",
        "section field=owner player",
        "section field=owner neutral",
        "player text",
    ],
    speaker="gm",
    repeatable=True,
)
FIELDS = list(dict.fromkeys(slot.only for form in SET_SPEC.slots for slot in form if slot.domain == "field"))


def correct(play: Play, given: Order) -> None:
    state, (name, what, *values) = play.state, given.values
    touched: list[str | None] = [name]
    if values and what == "owner":
        touched = [state.owners.get(name), values[0]]
        change = _set_owner(state, name, values[0])
    elif name not in state.bands:
        raise Refusal(note("not_playing", player=name), given.line)
    elif values and what == "price":
        enrolment.decide_on_gear(play, given)
        return
    elif values and what in _SETTERS:
        owners = dict(state.owners)
        change = _SETTERS[what](state, name, values)
        touched += [owner for field, owner in owners.items() if state.owners.get(field) != owner]
        if what in ("allies", "scenario", "fortified"):
            battle = state.round.battle_of(name)
            touched += [*values, *(battle.players if battle else [])]
    elif state.bands[name].rover:
        change = _set_rovers_rating(state.bands[name], values[0], given.line)
    elif values:
        change = correct_total(state, given)
    else:
        change = correct_roster(context_for(play, name), given)
    said = announcement(name, change, given)
    hearers = [player for player in state.players if player in touched]
    for player in hearers:
        play.log(player, said)
    play.tell(said, *hearers, GM)


def _require_in_play(state: State, name: PlayerId) -> None:
    if name not in state.bands or not state.bands[name].first_round:
        raise Refusal(note("not_on_the_map_yet", player=name))


def _set_owner(state: State, field: str, owner: str) -> Note:
    if owner == _NONE and owner not in state.bands:
        state.owners.pop(field, None)
        return note("change_no_owner")
    _require_in_play(state, owner)
    state.owners[field] = owner
    return note("change_owner", player=owner)


def _set_territories(state: State, name: PlayerId, fields: Sequence[str]) -> Note:
    _require_in_play(state, name)
    others = {field: owner for field, owner in state.owners.items() if owner != name}
    state.owners = others | {field: name for field in fields if field != _NONE}
    return note("change_territories", places=state.territories(name) or None)


def _set_position(state: State, name: PlayerId, values: Sequence[str]) -> Note:
    band, field = state.bands[name], None if values[0] == _NONE else values[0]
    if field and not band.first_round:
        return _set_start(state, name, values)
    _require_in_play(state, name)
    if (battle := state.round.battle_of(name)) and battle.is_for_the_field:
        raise Refusal(note("set_during_battle", player=name))
    if foes := state.enemies_on(field, name):
        raise Refusal(note("field_is_occupied", place=field, players=foes))
    before = band.field or band.start
    band.start, band.field = "" if field else before, field
    if field and (move := state.round.moves.get(name)) and move.to == before:
        # An order to stay must not turn into a step back.
        move.to = field
    if trip := state.round.trips.get(name):
        searches = trip.searches and trip.stood_still
        state.round.trips[name] = Trip(origin=field, arrival=field, absent=trip.absent, searches=searches)
    return note("change_position" if field else "change_off_map", place=field)


def _set_start(state: State, name: PlayerId, values: Sequence[str]) -> Note:
    band, field = state.bands[name], values[0]
    if band.field:
        raise Refusal(note("already_on_the_map", player=name))
    if others := [n for n, other in state.bands.items() if n != name and field == (other.field or other.start)]:
        raise Refusal(note("field_is_occupied", place=field, players=others))
    band.start = field
    return note("change_start", place=field)


def _set_points(state: State, name: PlayerId, values: Sequence[str]) -> Note:
    band, amount = state.bands[name], values[0]
    before = band.points
    band.extra_points += int(amount) - (0 if amount[0] in "+-" else before)
    if band.points < 0:
        raise Refusal(note("total_below_zero", field="points", now=before))
    return note("change_count", field="points", before=before, after=band.points)


def _set_rovers_rating(rovers: Band, amount: str, line: str) -> Note:
    before, rovers.rating = rovers.rating, new_value(rovers, "rating", amount, line)
    return note("change_count", field="rating", before=before, after=rovers.rating)


def _set_searched(state: State, name: PlayerId, values: Sequence[str]) -> Note:
    state.bands[name].searched = "" if values[0] == _NONE else values[0]
    return note("change_searched", place=state.bands[name].searched or None)


def _set_allies(state: State, name: PlayerId, allies: Sequence[str]) -> Note:
    if state.phase == "battle":
        raise Refusal(note("only_before_the_moves"))
    for other in state.players:
        if other != name and (other in allies) != (other in state.bands[name].allies):
            set_allied(state, name, other, other in allies)
    return note("change_allies", players=state.bands[name].allies or None)


def _set_scenario(state: State, name: PlayerId, values: Sequence[str]) -> Note:
    if not (battle := state.round.battle_of(name)):
        raise Refusal(note("no_battle_theirs", player=name))
    battle.scenario, battle.others = plain(values[0]), []
    return note("change_scenario", scenario=values[0])


def _set_fortified(state: State, name: PlayerId, values: Sequence[str]) -> Note:
    if not (battle := state.round.battle_of(name)):
        raise Refusal(note("no_battle_theirs", player=name))
    if values[0] == "yes" or battle.fortified == name:
        battle.fortified = name if values[0] == "yes" else None
    return note("change_fortified", player=battle.fortified)


_SETTERS: dict[str, Callable[[State, PlayerId, Sequence[str]], Note]] = {
    "position": _set_position,
    "start": _set_start,
    "territories": _set_territories,
    "points": _set_points,
    "searched": _set_searched,
    "allies": _set_allies,
    "scenario": _set_scenario,
    "fortified": _set_fortified,
}
