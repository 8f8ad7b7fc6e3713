"""What the worker adds to a game's views: deadlines, decisions and the dice's hashes."""

from collections.abc import Sequence
from typing import Any

from pbm.engine.dice import commitment
from pbm.engine.notes import Note
from pbm.engine.protocol import GM, View
from pbm.store import journal
from pbm.store.models import Seat
from pbm.worker import deadlines
from pbm.worker.decisions import decisions
from pbm.worker.referee import Referee


def common_context(referee: Referee, seat: Seat) -> View:
    """What is owed by when: by this player, or for a GM by everybody."""
    timed = deadlines.open_deadlines(referee)
    is_gm = seat.player is GM
    return {
        "campaign": referee.campaign.name,
        "reader": seat.player,
        "names": referee.game.names(referee.state),
        "owed": [{"what": wait.what, "due": row.due} for row, wait in timed if seat.player in wait.owed_by],
        "awaited": [{"what": w.what, "due": row.due, "players": w.owed_by} for row, w in timed if is_gm and w.owed_by],
        "decisions": list(decisions(referee).values()) if is_gm else [],
        "closes": next((row.due for row, wait in timed if wait.sealed and not referee.campaign.paused_at), None),
        "paused": bool(referee.campaign.paused_at),
    }


def brief(referee: Referee, seat: Seat, fresh: Sequence[Note]) -> list[Any]:
    """The news for a mail that is about to be queued. A GM gets what has piled up, and is shown every decision."""
    if seat.player is not GM:
        return list(fresh)
    news = [*seat.news, *fresh]
    seat.news, seat.told = [], list(decisions(referee))
    seat.save()
    return news


def commitments(referee: Referee) -> list[View]:
    """The next turn's hash goes out too, since its first roll is made as it opens."""
    campaign = referee.campaign
    turns = [] if referee.finished else [campaign.turn, campaign.turn + 1]
    return [{"turn": turn, "hash": commitment(journal.seed(campaign, turn))} for turn in turns]
