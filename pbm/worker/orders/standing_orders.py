"""What happens to those who still owe when a wait closes: their standing orders run, or their silence is counted."""

from collections.abc import Iterator, Sequence
from typing import Any

from pbm.engine.notes import note
from pbm.engine.protocol import Orders, Refusal, Step, Wait
from pbm.worker.campaign.deadlines import is_away
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders.grouping import groups_from_json


def run_standing_orders(referee: Referee, waits: Sequence[Wait]) -> None:
    for given, outcome in standing_orders(referee, waits):
        if isinstance(outcome, Refusal):
            referee.tell(note("standing_failed", orders=given.orders, why=outcome.why), given.speaker)
        elif not isinstance(said := referee.play(given), Refusal):
            referee.tell(note("standing_ran", orders=given.orders, said=said), given.speaker)
    closing, turn = {wait.id for wait in waits}, referee.campaign.turn
    silent = {player for wait in referee.waits if wait.id in closing for player in wait.owed_by}
    for seat in referee.seats:
        if seat.player in silent and not is_away(referee, seat.player) and turn not in seat.missed_turns:
            seat.missed_turns = [*seat.missed_turns, turn]
            seat.save()


def standing_orders(referee: Referee, waits: Sequence[Wait]) -> Iterator[tuple[Orders, Step[Any] | Refusal]]:
    """Dry runs of them, each on the state that the last one left. Only a group that meets the wait counts."""
    state = referee.state
    for wait in waits:
        for seat in [seat for seat in referee.seats if seat.player in wait.owed_by and seat.standing]:
            offered = {one.word for option in referee.game.options(state, seat.player or "") for one in option}
            groups_offered = {spec.group or spec.word for spec in referee.game.orders if spec.word in offered}
            for group in groups_from_json(seat.standing):
                given = Orders(seat.player, group.orders, confirmed=True)
                step = referee.dry_run(state, given)
                if isinstance(step, Refusal):
                    if group.name in groups_offered:
                        yield given, step
                elif not any(w.id == wait.id and seat.player in w.owed_by for w in referee.game.waits(step.state)):
                    state = step.state
                    yield given, step
                    break
