"""The GM corrects the result of a battle in an earlier turn."""

from dataclasses import dataclass
from typing import Any, Generic

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import GM, Refusal, View
from pbm.games.mordheim.campaign.battle import Battle, Result
from pbm.games.mordheim.campaign.state import Campaign, CampaignPlay, CampaignState


@dataclass(frozen=True)
class Correction(Generic[CampaignState]):
    """`then` is the campaign as that turn was about to close, before its battles had changed the map."""

    turn: int
    then: CampaignState
    before: Battle
    after: Battle


def is_about_the_past(play: CampaignPlay[Any], given: Order) -> bool:
    names_turn = given.word in ("WINNER", "TIE", "ANNUL") and len(given.values) > 1
    return names_turn and (int(given.values[2]) != play.state.record.number or play.state.phase == "finished")


def correct(play: CampaignPlay[CampaignState], given: Order) -> Correction[CampaignState]:
    """Records the new result. What the map owes to it is the game's to change."""
    side, turn = given.values[0], int(given.values[2])
    then = play.past(turn) if play.past else None
    if not then or not (battle := then.record.battle_of(side)):
        raise Refusal(note("no_battle_then", player=side, turn=turn), given.line)
    key = f"{turn}/{battle.place}"
    before = play.state.corrected.get(key) or Battle(
        place=battle.place, players=battle.players, absent=battle.absent, result=battle.default_result
    )
    after = before.model_copy(update={"result": Result.ordered(given), "absent": before.absent_after_ruling(side)})
    if after == before:
        raise Refusal(note("result_is_the_same", result=after.default_result.as_note()), given.line)
    play.state.corrected[key] = after
    return Correction(turn, then, before, after)


def announce(play: CampaignPlay[Any], correction: Correction[Any], changes: list[Note], left_alone: Note) -> None:
    """The map is public, so everybody is told."""
    before, after = (battle.default_result.as_note() for battle in (correction.before, correction.after))
    what = note("past_result_corrected", turn=correction.turn, place=correction.after.place, before=before, after=after)
    for said in (what, *changes, left_alone):
        play.tell(said, *play.state.players, GM)


def corrected_results(state: Campaign) -> View:
    """By "turn/place", to lay over the battles of the reports that were written at the time."""
    return {key: battle.default_result.as_note() for key, battle in state.corrected.items()}
