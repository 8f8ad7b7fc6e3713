"""The GM's SET."""

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import GM, Refusal
from pbm.games.ludus.city.control import assign_control
from pbm.games.ludus.city.events import pass_offer_on
from pbm.games.ludus.city.modifiers import context_for
from pbm.games.ludus.figures import base_found, is_camp
from pbm.games.ludus.players import approvals, enrolment
from pbm.games.ludus.state import Band, Play, State
from pbm.games.mordheim.campaign.corrections import announcement, correct_roster, correct_total
from pbm.games.mordheim.warband.totals import COUNTS, hirelings_named

_COUNTS = (*COUNTS, "debt", "mission_points")
_PERKS, _GROUNDS = ("house", "tunnel"), ("immobile", "evicted")
ACHIEVED_SPEC = OrderSpec("ACHIEVED", ["player+", ""], speaker="gm")
SET_SPEC = OrderSpec(
    "SET",
    [
        *(f"player field={count} amount" for count in _COUNTS),
        "player field=footholds section number",
        "player field=camp section",
        "player field=base number",
        "player field=type type",
        "player field=hirelings hireling+",
        "player field=conditions condition+",
        "player field=price number",
        "field=weather weather",
        "player text",
    ],
    speaker="gm",
    repeatable=True,
)


def correct(play: Play, given: Order) -> None:
    state = play.state
    player, field = given.values[:2]
    if player not in state.bands:
        state.turn.weather = field
        play.tell(note("weather_corrected", weather=field), *state.playing, GM)
        return
    band = state.bands[player]
    if field == "price" and given.values[2:]:
        approvals.decide_gear(play, player, given)
        return
    if not given.values[2:]:
        change = correct_roster(context_for(play, player), given)
    elif field in (*_COUNTS, "type"):
        change = correct_total(state, given)
    else:
        change = _set_other(state, band, given)
        band.supplied(field)
    # Once the moves lock, a new rating is the post-battle one, and must not reopen this turn's ties.
    if (field == "rating" or not given.values[2:]) and state.phase != "resolution":
        band.frozen_rating = band.rating
    if state.phase != "setup":
        assign_control(play)
        pass_offer_on(play)
    what = announcement(player, change, given)
    play.log(player, what)
    play.tell(what, player, GM)


def achieve(play: Play, given: Order) -> None:
    """The mission is over, and with it the campaign once this turn has closed."""
    state = play.state
    reward = state.mission.reward if state.mission else 0
    for player in set(given.values) & state.bands.keys() - set(state.achievers):
        state.bands[player].mission_points += reward
    state.achievers = list(dict.fromkeys([*state.achievers, *given.values]))
    state.ends_early, state.last_turn = True, max(1, state.turn.number)
    kind = "mission_achieved_by" if given.values else "mission_achieved"
    play.tell(note(kind, players=given.values, points=reward, turn=state.last_turn), *state.bands, GM)


def _set_other(state: State, band: Band, given: Order) -> Note:
    field, value, *more = given.values[1:]
    if field == "footholds":
        if is_camp(value):
            raise Refusal(note("camp_has_one_foothold"), given.line)
        before = band.footholds_at(value)
        band.set_footholds(value, int(more[0]))
        return note("change_footholds", place=value, before=before, after=int(more[0]))
    if field == "camp":
        band.camp = enrolment.checked_camp(state, given)
        return note("change_camp", camp=value)
    if field == "base":
        if not (base := base_found(int(value), band.camp or state.camps[0])):
            raise Refusal(note("base_not_2d6"), given.line)
        band.base_roll = int(value)
        return note("change_base", base=base)
    if field == "conditions":
        named = [one for one in dict.fromkeys([value, *more]) if one != "none"]
        band.perk = next((one for one in named if one in _PERKS), "")
        band.grounded = "evicted" if "evicted" in named else "immobile" if "immobile" in named else ""
        band.tokens = [one for one in named if one not in (*_PERKS, *_GROUNDS)]
        return note("change_conditions", conditions=[value, *more])
    if band.roster:
        raise Refusal(note("set_is_computed"), given.line)
    band.hirelings = hirelings_named([value, *more])
    return note("change_hirelings", hirelings=[value, *more])
