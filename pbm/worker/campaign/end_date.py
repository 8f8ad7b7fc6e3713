"""Warns the players of a turn in which the campaign's end date may fall."""

from pbm.engine.notes import note
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.referee import Referee

# Nobody knows how long a turn will take, and a needless warning does less harm than a missing one.
_MARGIN = 2


def warn_as_turn_opens(referee: Referee) -> None:
    """The turn is not yet made the last: it may close early, and the GM may still move the date."""
    campaign, now = referee.campaign, referee.club.now
    if not (campaign.ends_at and referee.closed_turns) or referee.finished:
        return
    if any(one.of_last_turn for one in referee.happenings):
        return
    usual = (now - campaign.started_at) / max(1, campaign.turn - 1)
    length = max([usual, *(row.set_for - now for row, _ in deadlines.open_deadlines(referee))])
    if campaign.ends_at <= now + _MARGIN * length:
        referee.tell_everyone(note("end_date_near", day=referee.settings.ends, turn=campaign.turn))
