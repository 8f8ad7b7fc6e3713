"""The territory campaign behind the engine's Game protocol."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, Literal

from pydantic import BaseModel

from pbm import shipped
from pbm.engine import protocol
from pbm.engine.dice import Dice, RollSpec
from pbm.engine.notes import Fault, note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import GM, Option, PlayerId, Refusal, Step, View, Viewer
from pbm.engine.setup import Column, Setup
from pbm.games.mordheim.campaign.enrolment import DETAIL_SPECS
from pbm.games.mordheim.campaign.game import MordheimGame
from pbm.games.mordheim.campaign.roster_folder import ROSTERS
from pbm.games.mordheim.orders.choices import CHOICE_SPECS
from pbm.games.mordheim.orders.shopping import SHOPPING_SPECS
from pbm.games.mordheim.roster_io.roster_lines import ROSTER_SPECS
from pbm.games.mordheim.tables.rulebook import TABLES_FILE
from pbm.games.mordheim.warband.context import ROSTER_ROLLS, WarbandContext
from pbm.games.mordheim.warband.totals import TOTALS_SPECS
from pbm.games.territories import bot, files
from pbm.games.territories.file_faults import faults_in
from pbm.games.territories.rules import alliances, moves, neutrals, results
from pbm.games.territories.state import Play, Rules, State
from pbm.games.territories.turn import corrections, membership, phases
from pbm.games.territories.turn.cancel import withdraw
from pbm.games.territories.views import mails, state_views
from pbm.games.territories.views.position import position_of
from pbm.games.territories.warbands import context, enrolment, post_battle, trade

# Groups run in this order, so that one mail can name a type and then a roster, or a result and then its shopping.
_PLAYER_SPECS = (
    *DETAIL_SPECS,
    *(spec for spec in TOTALS_SPECS if spec.word != "HIRELINGS"),
    *ROSTER_SPECS,
    *CHOICE_SPECS,
    *moves.SPECS,
    *alliances.SPECS,
    *neutrals.PLAYER_SPECS,
    *results.PLAYER_SPECS,
    *post_battle.CASUALTY_SPECS,
    *SHOPPING_SPECS,
)
_GROUP_OF = {spec.word: spec.group for spec in _PLAYER_SPECS}
_NEED_THE_MAP = ("move", "defence", "skirmish")
_LOTS = ("defence", "lots", "terrain", "scenario", "rover")
_MOST_LOTS = 100


_GROUP_TAKERS: dict[str, Callable[[Play, PlayerId, Sequence[Order]], None]] = {
    "details": enrolment.take_details,
    "totals": post_battle.take_totals,
    "roster": enrolment.take_roster,
    "choices": trade.take_choices,
    "move": moves.take_move,
    "defence": moves.take_defence,
    "skirmish": moves.take_challenge,
    "alliance": alliances.take_orders,
    "neutrals": neutrals.take_players_orders,
}
_GM_TAKERS: dict[str, Callable[[Play, Order], None]] = {
    **{spec.word: results.take_ruling for spec in results.GM_SPECS},
    **{spec.word: enrolment.decide for spec in enrolment.GM_SPECS},
    "SET": corrections.correct,
    "GUARD": neutrals.post_guards,
    "ROVER": neutrals.raise_rover,
    "DISBAND": neutrals.disband,
    "SPAR": neutrals.book_sparring,
    "RUN": neutrals.hand_over,
    "LEAD": neutrals.lead,
}


class Territories(MordheimGame[State]):
    name = "territories"
    state_format = 1
    templates = shipped.TEMPLATES / name
    words = shipped.MAILBOX_RULES / name
    orders: Sequence[OrderSpec] = (
        *_PLAYER_SPECS,
        *results.GM_SPECS,
        corrections.SET_SPEC,
        *enrolment.GM_SPECS,
        *neutrals.GM_SPECS,
    )
    # A `search` is whichever comes first: that for `gold`, whose dice vary, or that for a `rare-item`.
    rolls: Sequence[RollSpec] = (
        RollSpec("gold", None),
        RollSpec("search", None),
        RollSpec("retreat", 1),
        *(RollSpec(name, 1, per_player=False, sides=_MOST_LOTS) for name in _LOTS),
        *(spec for spec in ROSTER_ROLLS if spec.name != "search"),
    )
    deadlines: Mapping[str, str] = {
        "setup": "7 days",
        "move": "7 days",
        "defence": "48 hours",
        "battle": "14 days",
        "dispute": "48 hours",
        "totals": "3 days",
    }
    rules: type[BaseModel] = Rules
    tables: Mapping[str, Sequence[Column]] = files.TABLES
    file_patterns: Sequence[str] = (f"{ROSTERS}/*", TABLES_FILE)

    def check(self, setup: Setup) -> Sequence[Fault]:
        return faults_in(setup)

    def start(self, setup: Setup, dice: Dice) -> Step[State]:
        play = Play(files.opening_state(setup)[0], dice=dice)
        phases.proceed(play)
        play.reports += mails.invitations(play.state) if play.state.phase == "setup" else []
        return play

    def handle(self, state: State, given: protocol.Input, dice: Dice) -> Step[State] | Refusal:
        play = Play(state.working_copy(), dice=dice)
        try:
            _take(play, given)
        except Refusal as refusal:
            return refusal
        play.state.recount()
        if isinstance(given, protocol.Orders):
            mails.late_battles(play, len(state.round.battles))
        elif isinstance(given, protocol.Proceed | protocol.Close | protocol.Resolve):
            mails.follow_up(play)
        play.state.finish()
        return play

    def load(self, stored: dict[str, Any], state_format: int) -> State:
        return State.model_validate(stored)

    def progress(self, state: State) -> tuple[int, str]:
        return state.round.number, state.phase

    def waits(self, state: State) -> Sequence[protocol.Wait]:
        return phases.waits(state)

    def options(self, state: State, player: PlayerId) -> Sequence[Option]:
        if player not in state.playing or state.phase == "finished":
            return []
        found = moves.move_options(state, player) if state.phase == "move" else results.options(state, player)
        found += [(order("UNCHANGED"),)] if player in state.round.totals_due else []
        return [*found, *moves.defence_options(state, player), *trade.options(state, player)]

    def view(self, state: State, viewer: Viewer) -> View:
        if viewer and viewer in state.players:
            return position_of(state, viewer)
        return {"band": None, "standings": state_views.standings(state)}

    def documents(self, state: State, viewer: Viewer, topic: Literal["map", "roster"]) -> Sequence[protocol.Document]:
        return mails.on_request(state, viewer, topic)

    def names(self, state: State) -> protocol.Names:
        """A field of the club's own map is named here, even by its id, lest it borrow the name of one of ours."""
        places, ours = state.land.board.places, state.land.shipped
        return {
            "section": {
                key: [place.name or key] if place.name or key not in ours else [] for key, place in places.items()
            },
            "neutral": dict.fromkeys(state.neutrals, ()),
            "field": dict.fromkeys(corrections.FIELDS, ()),
        }

    def status(self, state: State) -> View:
        return state_views.status(state)

    def sample_files(self, players: Sequence[PlayerId], chance: Random, for_bots: bool) -> protocol.SampleFiles:
        return bot.sample_files(players, chance, for_bots)

    def reading_desk(self, state: State, player: PlayerId) -> WarbandContext:
        return context.trial_desk(state, player)

    def bot(self, state: State, player: PlayerId, chance: Random) -> Sequence[Option]:
        return bot.orders_for(state, player, chance)


def _take(play: Play, given: protocol.Input) -> None:
    state = play.state
    match given:
        case protocol.Orders(_, [first, *_]) if state.phase == "finished" and first.word != "SET":
            raise Refusal(note("campaign_over"), first.line, kind="late")
        case protocol.Orders(None, [first, *_]):
            _GM_TAKERS[first.word](play, first)
        case protocol.Orders(str(player), orders, confirmed):
            _take_group(play, player, orders, confirmed)
        case protocol.Proceed():
            phases.proceed(play)
        case protocol.Close(wait):
            phases.close_wait(play, wait)
        case protocol.Resolve():
            phases.resolve(play)
        case protocol.LastTurn():
            state.ends_early, state.last_round = True, max(1, state.round.number)
            play.tell(note("last_turn", turn=state.last_round), *state.players, GM)
        case protocol.Reload(setup):
            files.reload(play, setup)
        case protocol.Withdraw(player):
            withdraw(play, player)
        case protocol.Join(player):
            membership.join(play, player)
        case protocol.Leave(player):
            membership.leave(play, player)


def _take_group(play: Play, player: PlayerId, orders: Sequence[Order], confirmed: bool) -> None:
    group, line = _GROUP_OF[orders[0].word], orders[0].line
    if player not in play.state.players:
        raise Refusal(note("not_playing", player=player), line)
    if group in _NEED_THE_MAP and player not in play.state.playing:
        raise Refusal(note("not_on_the_map_yet", player=player), line)
    if group == "shopping":
        trade.take_shopping(play, player, orders, confirmed)
    elif group == "battle":
        results.take_report(play, player, orders, confirmed)
    else:
        _GROUP_TAKERS[group](play, player, orders)
