"""Ludus behind the engine's Game protocol."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, Literal

from pydantic import BaseModel

from pbm import shipped
from pbm.engine.copy_on_write import having
from pbm.engine.dice import Dice, RollSpec
from pbm.engine.notes import Fault, Note, note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import (
    Close,
    Document,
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
from pbm.engine.setup import Column, Setup
from pbm.engine.site import Recall, Site
from pbm.games.ludus import bot
from pbm.games.ludus.city import events, moves
from pbm.games.ludus.city.executions import EXECUTE_SPEC
from pbm.games.ludus.city.move_receipt import describe_move
from pbm.games.ludus.figures import CITY_FILE, SHIPPED, figures_of
from pbm.games.ludus.players import approvals, corrections, enrolment
from pbm.games.ludus.players.campaign_files import FILE_PATTERNS
from pbm.games.ludus.state import Play, Rules, State
from pbm.games.ludus.turn import battles, membership, paper_totals, phases, scenarios, shopping
from pbm.games.ludus.views import info, mails, state_views
from pbm.games.ludus.views.documents import DocumentBuilder
from pbm.games.ludus.views.site import public_site
from pbm.games.mordheim.campaign import battle_report, past_results, report_checks, roster_folder
from pbm.games.mordheim.campaign.battle import ADMIT_SPEC, REPORT_SPECS, RULING_SPECS
from pbm.games.mordheim.campaign.game import MordheimGame
from pbm.games.mordheim.campaign.info import type_names
from pbm.games.mordheim.orders.choices import CHOICE_SPECS
from pbm.games.mordheim.orders.shopping import SHOPPING_SPECS
from pbm.games.mordheim.post_battle.sequence import CASUALTY_SPECS
from pbm.games.mordheim.publications.letters import LETTER_SPEC, take_letter
from pbm.games.mordheim.roster_io.roster_lines import ROSTER_SPECS
from pbm.games.mordheim.warband.context import ROSTER_ROLLS
from pbm.games.mordheim.warband.totals import TOTALS_SPECS
from pbm.games.order_table import GmOrders, OrderTable, PlayerOrders


def _take_totals(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    band = play.state.bands[player]
    if band.roster:
        shopping.take_totals(play, player, orders)
        return
    if not band.first_turn:
        enrolment.check_starting_gold(play.state, player, orders)
    band.supplied(*(given.word.lower() for given in orders))
    paper_totals.take_totals(play, player, orders)


def _take_move(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    # A move changes no warband, and looking one up in the working copy would copy its roster.
    state = play.before or play.state
    if state.bands[player].first_turn:
        play.state.turn.moves[player] = move = moves.read_move(state, player, orders)
        play.answer += describe_move(state, player, move)
        shopping.follow_move(play, player)
    else:
        enrolment.choose_camp(play, player, orders)


# In this order, one mail can name a type, a camp and then a roster, or a move and its shopping.
ORDERS = OrderTable[Play](
    PlayerOrders(enrolment.DETAIL_SPECS, enrolment.take_details),
    PlayerOrders(TOTALS_SPECS, _take_totals),
    PlayerOrders(CHOICE_SPECS, shopping.take_choices),
    PlayerOrders(moves.MOVE_SPECS, _take_move),
    PlayerOrders([approvals.RESTART_SPEC, *ROSTER_SPECS], approvals.take_roster),
    PlayerOrders([*REPORT_SPECS, *CASUALTY_SPECS, EXECUTE_SPEC], battles.take_report),
    PlayerOrders([scenarios.SCENARIO_SPEC], scenarios.take_choice),
    PlayerOrders(SHOPPING_SPECS, shopping.take_shopping),
    PlayerOrders(events.OFFER_SPECS, events.answer_offer),
    PlayerOrders([LETTER_SPEC], take_letter),
    GmOrders(RULING_SPECS, battles.take_ruling),
    GmOrders([ADMIT_SPEC], battles.allow_late_move),
    GmOrders([corrections.SET_SPEC], corrections.correct),
    GmOrders([corrections.ACHIEVED_SPEC], corrections.achieve),
    GmOrders(approvals.APPROVAL_SPECS, approvals.decide),
)


class Ludus(MordheimGame[State]):
    name = "ludus"
    state_format = 1
    templates = shipped.TEMPLATES / "ludus"
    words = shipped.MAILBOX_RULES / "ludus"
    orders: Sequence[OrderSpec] = ORDERS.specs
    rolls: Sequence[RollSpec] = (
        RollSpec("weather", 2, per_player=False),
        RollSpec("event", 2, per_player=False, reading="digits"),
        RollSpec("base", 2),
        RollSpec("base-effect", 1),
        RollSpec("bridge", 2),
        *ROSTER_ROLLS,
        *(RollSpec(name, place.dice) for name, place in SHIPPED.places.items() if place.dice),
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
    file_patterns: Sequence[str] = FILE_PATTERNS

    def check(self, setup: Setup) -> Sequence[Fault]:
        return enrolment.faults_in(setup)

    def warnings(self, setup: Setup) -> Sequence[Note]:
        return [] if setup.started else roster_folder.warnings(enrolment.opening_state(setup))

    def start(self, setup: Setup, dice: Dice) -> Step[State]:
        play = Play(enrolment.opening_state(setup), dice=dice)
        phases.proceed(play)
        if play.state.phase == "setup":
            play.reports += mails.invitation(play.state)
        return play

    def handle(self, state: State, given: Input, dice: Dice) -> Step[State] | Refusal:
        if isinstance(given, Proceed) and state.phase == "move" and not having(state.bands, "has_unseen_choices"):
            # It follows every mail, and moves wait for their deadline.
            return Step(state)
        play = Play(state.working_copy(), dice=dice, before=state)
        try:
            match given:
                case Orders(None, orders):
                    play.past = given.past
                    _take_gm_line(play, orders[0])
                case Orders(str(player), orders, confirmed):
                    play.confirmed, play.by_gm = confirmed, given.by_gm
                    _take_group(play, player, orders)
                    battle_report.show_to_foes(play, state, player)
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
        if isinstance(given, Proceed | Close | Resolve):
            # These recount as they go, for their mails show the totals.
            mails.follow_up(play, state.turn.log)
        else:
            play.state.recount()
        play.state.finish()
        return play

    def load(self, stored: dict[str, Any], state_format: int) -> State:
        state = State.model_validate(stored)
        for player, band in state.bands.items():
            if "lacked_heir" not in stored["bands"][player]:
                # States that were stored without this field have the fact only in their log.
                band.lacked_heir = any(what.kind == "no_heir" for what in state.turn.log.get(player, ()))
        # Whoever owes totals in a stored state has been told a deadline for them.
        paper_totals.keep_deadlines(state)
        return state

    def progress(self, state: State) -> tuple[int, str]:
        return state.turn.number, state.phase

    def waits(self, state: State) -> Iterable[Wait]:
        return phases.waits(state)

    def options(self, state: State, player: PlayerId) -> Sequence[Option]:
        if player not in state.bands or state.phase == "finished":
            return []
        if not state.bands[player].first_turn:
            return enrolment.camp_options(state)
        if state.phase != "resolution":
            return [*moves.move_options(state, player), *shopping.options(state, player)]
        turn = state.turn
        battle = turn.battle_of(player)
        words = ["UNCHANGED"] if player in turn.dealings and not state.bands[player].roster else []
        words += ["ACCEPT", "DECLINE"] if turn.offer and turn.offer.player == player else []
        reporting = [*battle.options(player), *scenarios.options(battle, player)] if battle else []
        return [*reporting, *((order(word),) for word in words), *shopping.options(state, player)]

    def text_names(self, state: State, player: PlayerId) -> Names:
        """To pay the hireling that an event offers is not to hire one at a market."""
        names, offer = super().text_names(state, player), state.turn.offer
        if not offer or offer.player != player:
            return names
        offered = state.rulebook.hirelings[offer.hireling]
        others = {key: texts for key, texts in names["hireling"].items() if key != offered.label["en"]}
        return {**names, "hireling": others, "offered": {offered.label["en"]: offered.spellings}}

    def view(self, state: State, viewer: Viewer) -> View:
        if viewer is None or viewer not in state.bands:
            return {"band": None, "standings": state_views.standings(state, state_views.warbands(state))}
        return state_views.position(state, viewer)

    def documents(self, state: State, viewer: Viewer, topic: Literal["map", "roster"]) -> Sequence[Document]:
        return DocumentBuilder(state).on_request(viewer, topic)

    def site(self, state: State, recall: Recall) -> Site:
        return public_site(state, recall)

    def info_names(self, state: State, viewer: Viewer) -> Names:
        return {"section": self.names(state)["section"], **info.names(state, viewer)}

    def info(self, state: State, viewer: Viewer, domain: str, key: str) -> Sequence[Note]:
        return info.about(state, viewer, domain, key)

    def names(self, state: State) -> Names:
        sections = {key: [place.name] if place.name else [] for key, place in state.board.places.items()}
        return {
            "section": sections,
            **type_names(state.rulebook),
            **(figures_of(state).names if CITY_FILE in state.amendments else {}),
        }

    def status(self, state: State) -> View:
        return state_views.status(state)

    def sample_files(self, players: Sequence[PlayerId], chance: Random, for_bots: bool) -> SampleFiles:
        return bot.sample_files(players, chance, for_bots)

    def bot(self, state: State, player: PlayerId, chance: Random) -> Sequence[Option]:
        return bot.orders_for(state, player, chance)


def _take_gm_line(play: Play, given: Order) -> None:
    slots = ORDERS.gm_spec(given.word).slots_of(given.values)
    if slots and slots[0].domain == "player" and given.values[0] not in play.state.bands:
        raise Refusal(note("not_playing", player=given.values[0]), given.line)
    if play.state.phase == "finished" and not (given.word == "SET" or past_results.is_about_the_past(play, given)):
        raise Refusal(note("campaign_over"), given.line)
    if not report_checks.take_approval(play, given):
        ORDERS.run_gm_order(play, given)


def _take_group(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state = play.state
    if state.phase == "finished":
        raise Refusal(note("campaign_over"), orders[0].line, kind="late")
    if player not in state.bands:
        raise Refusal(note("not_playing", player=player), orders[0].line)
    ORDERS.run_player_orders(play, player, orders)
