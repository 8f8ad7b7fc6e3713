"""The territory campaign behind the engine's Game protocol."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Literal

from pydantic import BaseModel

from pbm import shipped
from pbm.engine import protocol
from pbm.engine.dice import Dice, RollSpec
from pbm.engine.notes import Fault, Note, note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import GM, Option, PlayerId, Refusal, Step, View, Viewer
from pbm.engine.setup import Column, Setup
from pbm.engine.site import Recall, Site
from pbm.games.mordheim.campaign import battle_report, past_results, report_checks, roster_folder
from pbm.games.mordheim.campaign.battle import ADMIT_SPEC
from pbm.games.mordheim.campaign.enrolment import DETAIL_SPECS
from pbm.games.mordheim.campaign.game import MordheimGame
from pbm.games.mordheim.campaign.info import type_names
from pbm.games.mordheim.campaign.roster_folder import ROSTERS
from pbm.games.mordheim.orders.choices import CHOICE_SPECS
from pbm.games.mordheim.orders.shopping import SHOPPING_SPECS
from pbm.games.mordheim.publications.letters import LETTER_SPEC, take_letter
from pbm.games.mordheim.roster_io.roster_lines import ROSTER_SPECS
from pbm.games.mordheim.tables.rulebook import TABLES_FILE
from pbm.games.mordheim.warband.context import ROSTER_ROLLS
from pbm.games.mordheim.warband.totals import TOTALS_SPECS
from pbm.games.order_table import GmOrders, OrderTable, PlayerOrders
from pbm.games.territories import bot, files
from pbm.games.territories.file_faults import faults_in
from pbm.games.territories.rules import alliances, directions, moves, neutrals, results, starts
from pbm.games.territories.state import Play, Rules, State
from pbm.games.territories.turn import corrections, membership, phases, scenario_choice
from pbm.games.territories.turn.cancel import withdraw
from pbm.games.territories.views import info, mails, state_views
from pbm.games.territories.views.position import position_of
from pbm.games.territories.views.site import public_site
from pbm.games.territories.warbands import enrolment, post_battle, trade

_LOTS = ("defence", "lots", "terrain", "scenario", "rover")
_MOST_LOTS = 100


# In this order, one mail can name a type and then a roster, or a result and then its shopping.
ORDERS = OrderTable[Play](
    PlayerOrders(DETAIL_SPECS, enrolment.take_details),
    PlayerOrders([spec for spec in TOTALS_SPECS if spec.word != "HIRELINGS"], post_battle.take_totals),
    PlayerOrders(ROSTER_SPECS, enrolment.take_roster),
    PlayerOrders(CHOICE_SPECS, trade.take_choices),
    PlayerOrders(moves.MOVE_SPECS, moves.take_move),
    PlayerOrders(moves.DEFENCE_SPECS, moves.take_defence),
    PlayerOrders([moves.SKIRMISH_SPEC], moves.take_challenge),
    PlayerOrders(alliances.SPECS, alliances.take_orders),
    PlayerOrders(neutrals.PLAYER_SPECS, neutrals.take_players_orders),
    PlayerOrders([*results.PLAYER_SPECS, *post_battle.CASUALTY_SPECS], results.take_report),
    PlayerOrders([scenario_choice.SCENARIO_SPEC], scenario_choice.take_choice),
    PlayerOrders(SHOPPING_SPECS, trade.take_shopping),
    PlayerOrders([LETTER_SPEC], take_letter),
    GmOrders(results.GM_SPECS, results.take_ruling),
    GmOrders([ADMIT_SPEC], results.allow_late_move),
    GmOrders([corrections.SET_SPEC], corrections.correct),
    GmOrders(enrolment.GM_SPECS, enrolment.decide),
    GmOrders([OrderSpec("GUARD", ["choice=none", "section+"], speaker="gm")], neutrals.post_guards),
    GmOrders([OrderSpec("ROVER", ["section text"], speaker="gm")], neutrals.add_rover),
    GmOrders([OrderSpec("DISBAND", ["neutral"], speaker="gm")], neutrals.disband),
    GmOrders([OrderSpec("SPAR", ["player"], speaker="gm")], neutrals.book_sparring),
    GmOrders([OrderSpec("RUN", ["neutral audience=gm", "neutral player"], speaker="gm")], neutrals.hand_over),
    GmOrders([OrderSpec("LEAD", ["neutral section", "neutral direction"], speaker="gm", relative=True)], neutrals.lead),
)


class Territories(MordheimGame[State]):
    name = "territories"
    state_format = 1
    templates = shipped.TEMPLATES / name
    words = shipped.MAILBOX_RULES / name
    orders: Sequence[OrderSpec] = ORDERS.specs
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

    def warnings(self, setup: Setup) -> Sequence[Note]:
        if setup.started:
            return []
        state, _ = files.opening_state(setup)
        return [*starts.remarks_on_chosen_starts(state), *roster_folder.warnings(state)]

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
            if given.speaker:
                battle_report.show_to_foes(play, state, given.speaker)
        elif isinstance(given, protocol.Proceed | protocol.Close | protocol.Resolve):
            mails.follow_up(play)
        play.state.finish()
        return play

    def refine(self, state: State, speaker: Viewer, given: Order) -> Order | None:
        if given.word in directions.WORDS:
            return directions.as_field(state, speaker, given)
        return super().refine(state, speaker, given)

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

    def site(self, state: State, recall: Recall) -> Site:
        return public_site(state, recall)

    def info_names(self, state: State, viewer: Viewer) -> protocol.Names:
        return {"section": self.names(state)["section"], **info.names(state, viewer)}

    def info(self, state: State, viewer: Viewer, domain: str, key: str) -> Sequence[Note]:
        return info.about(state, viewer, domain, key)

    def names(self, state: State) -> protocol.Names:
        """A field of the club's own map is named here, even by its id, lest it borrow the name of one of ours."""
        places, ours = state.land.board.places, state.land.shipped
        return {
            "section": {
                key: [place.name or key] if place.name or key not in ours else [] for key, place in places.items()
            },
            **type_names(state.rulebook),
            "neutral": dict.fromkeys(state.neutrals, ()),
            "field": dict.fromkeys(corrections.FIELDS, ()),
        }

    def status(self, state: State) -> View:
        return state_views.status(state)

    def sample_files(self, players: Sequence[PlayerId], chance: Random, for_bots: bool) -> protocol.SampleFiles:
        return bot.sample_files(players, chance, for_bots)

    def bot(self, state: State, player: PlayerId, chance: Random) -> Sequence[Option]:
        return bot.orders_for(state, player, chance)


def _take(play: Play, given: protocol.Input) -> None:
    state = play.state
    match given:
        case protocol.Orders(None, [first, *_]) if past_results.is_about_the_past(play, first):
            play.past = given.past
            ORDERS.run_gm_order(play, first)
        case protocol.Orders(_, [first, *_]) if state.phase == "finished" and first.word != "SET":
            raise Refusal(note("campaign_over"), first.line, kind="late")
        case protocol.Orders(None, [first, *_]):
            if not report_checks.take_approval(play, first):
                ORDERS.run_gm_order(play, first)
        case protocol.Orders(str(player), orders, confirmed):
            if player not in state.players:
                raise Refusal(note("not_playing", player=player), orders[0].line)
            play.confirmed, play.by_gm = confirmed, given.by_gm
            ORDERS.run_player_orders(play, player, orders)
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
