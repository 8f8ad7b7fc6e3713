"""What the worker adds to a game's views: deadlines, decisions and the dice's hashes."""

from pbm.engine.dice import commitment
from pbm.engine.protocol import GM, View
from pbm.store import journal
from pbm.store.models import Seat
from pbm.worker import deadlines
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
        "decisions": [wait.what for wait in referee.waits if is_gm and not wait.deadline],
        "closes": next((row.due for row, wait in timed if wait.sealed), None),
    }


def commitments(referee: Referee) -> list[View]:
    """The next turn's hash goes out too, since its first roll is made as it opens."""
    campaign = referee.campaign
    turns = [] if referee.finished else [campaign.turn, campaign.turn + 1]
    return [{"turn": turn, "hash": commitment(journal.seed(campaign, turn))} for turn in turns]
