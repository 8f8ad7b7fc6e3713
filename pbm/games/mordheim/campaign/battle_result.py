"""How a battle gets its result: from those who played it, from a deadline, or from the GM."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import GM, PlayerId, Refusal
from pbm.games.mordheim.campaign.battle import AGREEING, RESULT_KINDS, Battle, Result
from pbm.games.mordheim.campaign.state import CampaignPlay
from pbm.games.mordheim.campaign.tracks import Tracks

Play = TypeVar("Play", bound=CampaignPlay[Any])


def claim_among(battle: Battle, side: str, orders: Sequence[Order]) -> Order:
    """The one line that says how the battle ended, or that answers the other side's report."""
    results = [one for one in orders if one.word in RESULT_KINDS]
    if len(results) > 1 or (not results and len({one.word in AGREEING for one in orders}) > 1):
        raise Refusal(note("two_results"), orders[0].line, battle.options(side), "ambiguous")
    return (results or orders)[0]


def check_admission(play: CampaignPlay[Any], moves_are_open: bool, last_turn: Tracks) -> None:
    """A late move is for the moves that closed last, and comes in only while none of their battles has a result."""
    if last_turn.battles if moves_are_open else any(battle.result for battle in play.state.record.battles):
        raise Refusal(note("admit_after_result"))


@dataclass(frozen=True)
class ResultRules(Generic[Play]):
    """A game says what follows for each player: `after_fight`, told whether the GM ruled, or `after_no_fight`."""

    after_fight: Callable[[Play, PlayerId, bool], None]
    after_no_fight: Callable[[Play, PlayerId], None]

    def take_claim(self, play: Play, battle: Battle, side: str, orders: Sequence[Order]) -> bool:
        """On a battle with no result yet. Returns whether it is a new report, which the others have to answer."""
        claims_opened = battle.claims_opened
        claim = battle.claim(side, claim_among(battle, side, orders), play.confirmed)
        others = list(filter(None, play.state.speakers_for([other for other in battle.present if other != side])))
        if not (standing := battle.standing_claim):
            said = [
                note("claim_made", player=name, result=result.as_note())
                if result
                else note("claim_denied", player=name)
                for name, result in battle.claims.items()
            ]
            play.tell(
                note("battle_disputed", place=battle.place, claims=said), *play.state.speakers_for(battle.present), GM
            )
            remark = " ".join(value for one in orders if one.word == "DISPUTE" for value in one.values)
            if remark and not claim:
                play.tell(note("dispute_remark", player=side, remark=remark), *others, GM)
            return False
        if not battle.silent:
            self.set_result(play, battle, standing)
            return False
        play.answer.append(note("report_noted", result=standing.as_note(), others=battle.silent))
        if is_new := battle.claims_opened != claims_opened:
            play.tell(battle.report_of(side), *others)
        return is_new

    def take_ruling(self, play: Play, battle: Battle, given: Order) -> None:
        """The GM may change a result until the turn closes."""
        state, side = play.state, given.values[0]
        if rolled := [name for name in battle.players if name in state.record.sequenced and state.players[name].roster]:
            play.answer.append(note("sequence_stands", players=rolled))
        battle.absent = battle.absent_after_ruling(side)
        if given.word != "FORFEIT":
            self.set_result(play, battle, Result.ordered(given), ruled=True)
            return
        battle.absent.append(side)
        battle.claims, battle.result = {}, None
        self.after_no_fight(play, side)
        play.tell(note("battle_forfeited", player=side, place=battle.place), *state.speakers_for(battle.players), GM)
        self.award_walkover(play, battle)

    def award_walkover(self, play: Play, battle: Battle, ruled: bool = True) -> None:
        if len(battle.present) == 1:
            self.set_result(play, battle, Result(kind="walkover", winner=battle.present[0]), ruled)

    def time_out(self, play: Play, battle: Battle) -> None:
        """An undisputed report stands; a battle that nobody reported goes to the GM."""
        if claim := battle.standing_claim:
            self.set_result(play, battle, claim)
            return
        battle.overdue = True
        what = note("battle_overdue", place=battle.place, players=battle.present)
        play.tell(what, *play.state.speakers_for(battle.present), GM)

    def set_default_results(self, play: Play) -> None:
        """For a phase that the GM closes."""
        for battle in play.state.record.battles:
            if not battle.result:
                self.set_result(play, battle, battle.default_result, ruled=True)

    def set_result(self, play: Play, battle: Battle, result: Result, ruled: bool = False) -> None:
        battle.result = result
        what = note("battle_ruled" if ruled else "battle_settled", place=battle.place, result=result.as_note())
        play.tell(what, *play.state.speakers_for(battle.players), *[GM] * ruled)
        for player in (side for side in battle.present if side in play.state.players):
            if result.was_fought:
                self.after_fight(play, player, ruled)
            else:
                self.after_no_fight(play, player)
