"""Dream Masters behind the engine's Game protocol. Its turns, for the worker, are the rounds."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Literal

from pydantic import BaseModel

from pbm import shipped
from pbm.engine.dice import Dice, RollSpec
from pbm.engine.notes import Fault, Note, note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import (
    FINISHED,
    GM,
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
from pbm.engine.site import Recall, Site
from pbm.games.dream_masters import bot, corrections, files, flow, info, options, orders, reports, seating, views
from pbm.games.dream_masters.cards import sheet
from pbm.games.dream_masters.orders import cards_in_words
from pbm.games.dream_masters.site import public_site
from pbm.games.dream_masters.state import Play, Rules, State
from pbm.games.order_table import GmOrders, OrderTable, PlayerOrders

ORDERS = OrderTable[Play](
    PlayerOrders([orders.PASS_SPEC], orders.take_pass),
    PlayerOrders(orders.TURN_SPECS, orders.take_turn),
    GmOrders([corrections.SET_SPEC], corrections.correct),
)


class DreamMasters(Game[State]):
    name = "dream-masters"
    state_format = 1
    templates = shipped.TEMPLATES / name
    words = shipped.MAILBOX_RULES / name
    orders: Sequence[OrderSpec] = ORDERS.specs
    rolls: Sequence[RollSpec] = (
        *(RollSpec(roll, 1, sides=10) for roll in ("test", "attack", "defence")),
        RollSpec("nemesis", 1, per_player=False, sides=10),
    )
    deadlines: Mapping[str, str] = {"turn": "2 days", "answer": "12 hours"}
    rules: type[BaseModel] = Rules
    tables: Mapping[str, Sequence[Column]] = files.TABLES
    hides_dice = True
    ends_itself = True
    demo_players = 4

    def check(self, setup: Setup) -> Sequence[Fault]:
        return list(files.faults_in(setup))

    def start(self, setup: Setup, dice: Dice) -> Step[State]:
        play = seating.open_table(setup, dice)
        reports.welcome(play)
        reports.publish(play)
        return play

    def handle(self, state: State, given: Input, dice: Dice) -> Step[State] | Refusal:
        if state.ending:
            # Somebody may still give up their seat, but the result stands.
            is_harmless = isinstance(given, Proceed | Leave)
            return Step(state) if is_harmless else Refusal(note("campaign_over"), kind="late")
        play = Play(state.working_copy(), dice=dice)
        try:
            _take(play, given)
        except Refusal as refusal:
            return refusal
        # Orders wait for the end of their mail, and so does the news of them.
        if not isinstance(given, Orders | Withdraw):
            flow.run(play)
        if play.state.ending or not isinstance(given, Orders | Withdraw):
            reports.publish(play)
        return play

    def load(self, stored: dict[str, Any], state_format: int) -> State:
        return State.model_validate(stored)

    def progress(self, state: State) -> tuple[int, str]:
        return state.round, FINISHED if state.ending else "play"

    def waits(self, state: State) -> Sequence[Wait]:
        return flow.waits(state)

    def options(self, state: State, player: PlayerId) -> Sequence[Option]:
        return options.options(state, player)

    def consequences(self, state: State, player: PlayerId, orders: Sequence[Order]) -> Sequence[Note]:
        return cards_in_words(state, player, orders)

    def view(self, state: State, viewer: Viewer) -> View:
        return views.position(state, viewer)

    def documents(self, state: State, viewer: Viewer, topic: Literal["map", "roster"]) -> Sequence[Document]:
        if topic == "map":
            return [reports.table_document(state), *([reports.gm_document(state)] if viewer is GM else [])]
        return [reports.sheet_document(state, player) for player in state.players if viewer in (player, GM)]

    def site(self, state: State, recall: Recall) -> Site:
        return public_site(state)

    def info_names(self, state: State, viewer: Viewer) -> Names:
        return info.names(state)

    def info(self, state: State, viewer: Viewer, domain: str, key: str) -> Sequence[Note]:
        return info.about(state, domain, key)

    def names(self, state: State) -> Names:
        return views.names(state)

    def status(self, state: State) -> View:
        return views.status(state)

    def sample_files(self, players: Sequence[PlayerId], chance: Random, for_bots: bool) -> SampleFiles:
        people = {PLAYERS_FILE: [{"name": player, "writer": ""} for player in players]}
        return people if for_bots else {**people, sheet.CARDS_FILE: [dict(row.cells) for row in sheet.starter_rows()]}

    def bot(self, state: State, player: PlayerId, chance: Random) -> Sequence[Option]:
        return bot.orders_for(state, player, chance)


def _take(play: Play, given: Input) -> None:
    state = play.state
    match given:
        case Orders(str(player)) | Leave(player) | Withdraw(player) if player not in state.players:
            raise Refusal(note("not_at_table", name=player))
        case Orders(str(player), lines):
            ORDERS.run_player_orders(play, player, lines)
        case Orders(None, lines):
            ORDERS.run_gm_order(play, lines[0])
        case Close(wait) if wait == flow.waits(state)[0].id:
            flow.close(play)
        case Resolve():
            flow.close(play)
        case LastTurn():
            state.ends_early = True
            flow.set_last_round(play, state.round)
        case Join(player):
            seating.join(play, player)
        case Leave(player):
            seating.leave(play, player)
        case Withdraw(player):
            orders.withdraw(play, player)
        case Reload(setup):
            files.reload(play, setup)
