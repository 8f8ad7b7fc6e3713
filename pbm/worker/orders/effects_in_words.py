"""What one of pbm's own orders would do, for its writer to check before confirming. Nothing is changed here."""

from typing import Any

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import GM, LastTurn, Orders, Refusal, Step
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders.dates import dates_in_words
from pbm.worker.runtime.shared_words import is_the_games


def in_words(referee: Referee, given: Order) -> list[Note]:
    campaign = referee.campaign
    match given.word:
        case "PAUSE":
            return [note("already_paused" if campaign.paused_at else "campaign_paused")]
        case "RESUME" if campaign.restored_at:
            return [note("campaign_restored", turn=campaign.turn)]
        case "RESUME":
            return [note("campaign_resumed" if campaign.paused_at else "not_paused")]
        case "RESOLVE" if not referee.finished:
            owed = [wait for _, wait in deadlines.open_deadlines(referee) if wait.owed_by]
            return [
                note("would_close", turn=campaign.turn, phase=campaign.phase),
                *(note("would_not_wait", players=wait.owed_by, what=wait.what) for wait in owed),
            ]
        # A yes to a reading also answers the question that these would ask first.
        case "LEAVE" | "END":
            return [note(f"sure_to_{given.word.lower()}")]
        case "REMOVE":
            return [note("sure_to_remove", player=given.values[0])]
        case "CANCEL" | "WAIT":
            return [note(f"about_{given.word.lower()}")]
        case "FINISH":
            step = referee.dry_run(referee.state, LastTurn())
            return [step.why] if isinstance(step, Refusal) else [heard.what for heard in step.happenings]
        case "PREVIEW":
            return [note("would_preview")]
        case "APPROVE" | "REFUSE":
            return _decision_in_words(referee, given)
    return dates_in_words(referee, given)


def has_rolled(step: Step[Any]) -> bool:
    """What stand-in dice gave would be taken for a result."""
    dice = getattr(step, "dice", None)
    return bool(dice and dice.rolled)


def _decision_in_words(referee: Referee, given: Order) -> list[Note]:
    named, approves = given.values[0], given.word == "APPROVE"
    if referee.seat_of(named, "applicant"):
        return [note("would_admit" if approves else "would_turn_away", name=named)]
    if is_the_games(referee.game, given.word, gm=True) and named in referee.players:
        step = referee.dry_run(referee.state, Orders(GM, [given]))
        if not isinstance(step, Refusal):
            return [] if has_rolled(step) else [heard.what for heard in step.happenings if GM in heard.audience]
    return [note("would_release" if approves else "would_drop")]
