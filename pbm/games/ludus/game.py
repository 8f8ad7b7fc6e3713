"""Ludus behind the engine's Game protocol."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Literal

from pydantic import BaseModel

from pbm import shipped
from pbm.engine.board import MAP_FILE
from pbm.engine.dice import Dice, RollSpec
from pbm.engine.notes import Fault, note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import (
    Close,
    Document,
    Game,
    Input,
    Join,
    LastTurn,
    Leave,
    Names,
    Option,
    Orders,
    PlayerId,
    Proceed,
    Refusal,
    Reload,
    Resolve,
    SampleFiles,
    Step,
    View,
    Viewer,
    Wait,
    Withdraw,
)
from pbm.engine.setup import PLAYERS_FILE, Column, Setup
from pbm.games.ludus import (
    battles,
    bot,
    corrections,
    dealings,
    enrolment,
    events,
    membership,
    moves,
    phases,
    reports,
    views,
)
from pbm.games.ludus.figures import PLACES, shipped_map
from pbm.games.ludus.state import Play, Rules, State
from pbm.games.mordheim.battle import REPORT_SPECS, RULING_SPECS
from pbm.games.mordheim.totals import TOTALS_SPECS

_PLAYER_SPECS = (*enrolment.DETAIL_SPECS, *TOTALS_SPECS, *moves.MOVE_SPECS, *REPORT_SPECS, *events.OFFER_SPECS)
_GROUP_OF = {spec.word: spec.group for spec in _PLAYER_SPECS}


class Ludus(Game[State]):
    name = "ludus"
    state_format = 1
    templates = shipped.TEMPLATES / "ludus"
    words = shipped.MAILBOX_RULES / "ludus"
    orders: Sequence[OrderSpec] = (*_PLAYER_SPECS, *RULING_SPECS, corrections.SET_SPEC)
    rolls: Sequence[RollSpec] = (
        RollSpec("weather", 2, per_player=False),
        RollSpec("event", 2, per_player=False, reading="digits"),
        RollSpec("base", 2),
        RollSpec("base-effect", 1),
        RollSpec("bridge", 2),
        RollSpec("exploration", None, reading="faces"),
        *(RollSpec(name, place.dice) for name, place in PLACES.items() if place.dice),
    )
    deadlines: Mapping[str, str] = {
        "setup": "7 days",
        "move": "7 days",
        "battle": "14 days",
        "dispute": "48 hours",
        "totals": "3 days",
    }
    rules: type[BaseModel] = Rules
    tables: Mapping[str, Sequence[Column]] = enrolment.TABLES

    def check(self, setup: Setup) -> Sequence[Fault]:
        return enrolment.faults_in(setup)

    def start(self, setup: Setup, dice: Dice) -> Step[State]:
        play = Play(enrolment.opening_state(setup), dice=dice)
        phases.proceed(play)
        if play.state.phase == "setup":
            play.reports += reports.invitation(play.state)
        return play

    def handle(self, state: State, given: Input, dice: Dice) -> Step[State] | Refusal:
        play = Play(state.model_copy(deep=True), dice=dice)
        try:
            match given:
                case Orders(None, orders):
                    _take_gm_line(play, orders[0])
                case Orders(str(player), orders):
                    _take_group(play, player, orders)
                case Proceed():
                    phases.proceed(play)
                case Close(wait):
                    phases.close_wait(play, wait)
                case Resolve():
                    phases.resolve(play)
                case Join(player):
                    membership.join(play, player)
                case Leave(player):
                    membership.leave(play, player)
                case Withdraw(player):
                    membership.withdraw(play, player)
                case Reload(setup):
                    membership.reload(play, setup)
                case LastTurn():
                    play.state.ends_early = True
                    play.state.last_turn = max(1, state.turn.number)
                    play.tell(note("last_turn", turn=play.state.last_turn), *state.bands, None)
        except Refusal as refusal:
            return refusal
        return play

    def load(self, stored: dict[str, Any], state_format: int) -> State:
        return State.model_validate(stored)

    def progress(self, state: State) -> tuple[int, str]:
        return state.turn.number, state.phase

    def waits(self, state: State) -> Sequence[Wait]:
        return phases.waits(state)

    def options(self, state: State, player: PlayerId) -> Sequence[Option]:
        if player not in state.bands or state.phase == "finished":
            return []
        if not state.bands[player].first_turn:
            return enrolment.camp_options(state)
        if state.phase != "resolution":
            return moves.move_options(state, player)
        turn = state.turn
        battle = turn.battle_of(player)
        words = ["UNCHANGED"] if player in turn.dealings else []
        words += ["ACCEPT", "DECLINE"] if turn.offer and turn.offer.player == player else []
        return [*(battle.options(player) if battle else []), *((order(word),) for word in words)]

    def view(self, state: State, viewer: Viewer) -> View:
        if viewer is None or viewer not in state.bands:
            return {"band": None, "standings": views.standings(state)}
        return views.position(state, viewer)

    def documents(self, state: State, viewer: Viewer, topic: Literal["map", "roster"]) -> Sequence[Document]:
        return reports.on_request(state, viewer, topic)

    def names(self, state: State) -> Names:
        return {"section": {key: [place.name] if place.name else [] for key, place in state.board.places.items()}}

    def status(self, state: State) -> View:
        return views.status(state)

    def sample_files(self, players: Sequence[PlayerId], chance: Random, for_bots: bool) -> SampleFiles:
        return {PLAYERS_FILE: bot.sample_players(players, chance), MAP_FILE: [dict(row.cells) for row in shipped_map()]}

    def bot(self, state: State, player: PlayerId, chance: Random) -> Sequence[Option]:
        return bot.orders_for(state, player, chance)


def _take_gm_line(play: Play, given: Order) -> None:
    if given.values[0] not in play.state.bands:
        raise Refusal(note("not_playing", player=given.values[0]), given.line)
    if given.word == "SET":
        corrections.correct(play, given)
    elif play.state.phase == "finished":
        raise Refusal(note("campaign_over"), given.line)
    else:
        battles.take_ruling(play, given)


def _take_group(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state = play.state
    if state.phase == "finished":
        raise Refusal(note("campaign_over"), orders[0].line, kind="late")
    if player not in state.bands:
        raise Refusal(note("not_playing", player=player), orders[0].line)
    in_setup = not state.bands[player].first_turn
    group = _GROUP_OF[orders[0].word]
    if group == "totals":
        if in_setup:
            enrolment.check_starting_gold(state, player, orders)
        enrolment.supplied(state.bands[player], *(given.word.lower() for given in orders))
    takers = {
        "details": enrolment.take_details,
        "totals": dealings.take_totals,
        "move": enrolment.choose_camp if in_setup else moves.take_move,
        "battle": battles.take_report,
        "offer": events.answer_offer,
    }
    takers[group](play, player, orders)
