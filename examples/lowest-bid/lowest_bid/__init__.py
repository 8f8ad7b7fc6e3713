"""Lowest Bid: everybody bids in secret, and the lowest bid that nobody else made wins the roll of a die in points."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

from pydantic import BaseModel, ConfigDict

from pbm.engine import protocol
from pbm.engine.dice import Dice, RollSpec
from pbm.engine.notes import Fault, note
from pbm.engine.orders import OrderSpec, order
from pbm.engine.protocol import FINISHED, GM, Option, PlayerId, Refusal, Report, Step, View, Viewer, Wait
from pbm.engine.setup import PLAYERS_FILE, Column, Setup


class Rules(BaseModel):
    model_config = ConfigDict(extra="forbid")

    highest_bid: int = 5


class State(BaseModel):
    rules: Rules
    points: dict[PlayerId, int]
    last_turn: int
    turn: int = 1
    bids: dict[PlayerId, int] = {}
    ends_early: bool = False
    over: bool = False


class LowestBid(protocol.Game[State]):
    name = "lowest-bid"
    state_format = 1
    templates = Path(__file__).parent / "templates"
    words = Path(__file__).parent / "words"
    orders: Sequence[OrderSpec] = (OrderSpec("BID", ["number"]), OrderSpec("SET", ["player number"], speaker="gm"))
    rolls: Sequence[RollSpec] = (RollSpec("prize", 1, per_player=False),)
    deadlines: Mapping[str, str] = {"bid": "3 days"}
    rules: type[BaseModel] = Rules
    tables: Mapping[str, Sequence[Column]] = {PLAYERS_FILE: ()}

    def check(self, setup: Setup) -> Sequence[Fault]:
        return [] if len(setup.players) > 1 else [Fault(file=PLAYERS_FILE, what=note("bidders_too_few"))]

    def start(self, setup: Setup, dice: Dice) -> Step[State]:
        points = {row["name"]: 0 for row in setup.players}
        step = Step(State(rules=Rules(**setup.rules), points=points, last_turn=setup.turns or 3))
        self._send_notices(step)
        return step

    def handle(self, state: State, given: protocol.Input, dice: Dice) -> Step[State] | Refusal:
        step = Step(state := state.model_copy(deep=True))
        match given:
            case protocol.Proceed():
                pass
            case protocol.Leave() if state.over:
                pass  # A seat can still be given up, but the result stands.
            case _ if state.over:
                return Refusal(note("campaign_over"), kind="late")
            case protocol.Orders(None, [line]):
                player, points = line.values
                state.points[player] = int(points)
                step.tell(note("points_set", player=player, n=int(points), reason=line.reason), *state.points, GM)
            case protocol.Orders(str(player), [line]):
                bid = int(line.values[0])
                if not 1 <= bid <= state.rules.highest_bid:
                    return Refusal(note("bid_out_of_range"), line.line, self.options(state, player))
                state.bids[player] = bid
                step.answer.append(note("bid_stands", bid=bid))
            case protocol.Close() | protocol.Resolve():
                self._open_bids(step, dice)
            case protocol.Withdraw(player):
                state.bids.pop(player, None)
                step.answer.append(note("no_bid_stands"))
            case protocol.LastTurn():
                state.ends_early = True
                step.tell(note("last_turn", turn=state.turn), *state.points, GM)
            case protocol.Join(player):
                state.points[player] = 0
            case protocol.Leave(player):
                state.points.pop(player)
                state.bids.pop(player, None)
            case protocol.Reload(setup):
                state.rules, state.last_turn = Rules(**setup.rules), setup.turns or state.last_turn
        return step

    def _open_bids(self, step: Step[State], dice: Dice) -> None:
        state = step.state
        counts = Counter(state.bids.values())
        alone = [player for player, bid in state.bids.items() if counts[bid] == 1]
        if alone:
            winner, prize = min(alone, key=lambda player: state.bids[player]), dice.total("prize/1")
            state.points[winner] += prize
            step.tell(note("bid_won", player=winner, bid=state.bids[winner], n=prize), *state.points, GM)
        else:
            step.tell(note("no_bid_won"), *state.points, GM)
        state.bids = {}
        state.over = state.ends_early or state.turn >= state.last_turn
        if not state.over:
            state.turn += 1
            dice.open_turn(state.turn)
        self._send_notices(step)

    def _send_notices(self, step: Step[State]) -> None:
        subject = note("subject_final" if step.state.over else "subject_bid", turn=step.state.turn)
        for reader in (*step.state.points, GM):
            step.reports.append(Report(reader, subject, "mail/notice.txt", self.view(step.state, reader)))

    def load(self, stored: dict[str, Any], state_format: int) -> State:
        return State.model_validate(stored)

    def progress(self, state: State) -> tuple[int, str]:
        return state.turn, FINISHED if state.over else "bidding"

    def waits(self, state: State) -> Sequence[Wait]:
        silent = tuple(player for player in state.points if player not in state.bids)
        return [] if state.over else [Wait(f"bids-{state.turn}", note("wait_bid"), silent, "bid", sealed=True)]

    def options(self, state: State, player: PlayerId) -> Sequence[Option]:
        return [(order("BID", bid),) for bid in range(1, min(state.rules.highest_bid, 10) + 1)]

    def view(self, state: State, viewer: Viewer) -> View:
        return {"points": dict(state.points), "bid": state.bids.get(viewer or "")}

    def names(self, state: State) -> protocol.Names:
        return {}

    def status(self, state: State) -> View:
        best = max(state.points.values(), default=0)
        return {
            "players": {player: {"points": points} for player, points in state.points.items()},
            "winners": [player for player, points in state.points.items() if state.over and points == best],
        }

    def sample_files(self, players: Sequence[PlayerId], chance: Random, for_bots: bool) -> protocol.SampleFiles:
        return {PLAYERS_FILE: [{"name": player} for player in players]}

    def bot(self, state: State, player: PlayerId, chance: Random) -> Sequence[Option]:
        return [chance.choice(self.options(state, player))]
