"""The third step of a tick: reminders for those who still owe something."""

from datetime import datetime
from functools import partial

from pbm.engine.notes import note
from pbm.store.models import Campaign, Deadline
from pbm.worker import deadlines, troubles
from pbm.worker.club import Club
from pbm.worker.contexts import common_context
from pbm.worker.outbox import queue
from pbm.worker.referee import Referee


def remind(club: Club) -> None:
    for campaign in Campaign.select().where(Campaign.id.in_(Deadline.select(Deadline.campaign))):
        with troubles.contained(partial(troubles.campaign_failed, club, campaign)):
            _remind(Referee(club, campaign))


def _remind(referee: Referee) -> None:
    club = referee.club
    reminded: dict[str, datetime] = {}
    for row, wait in deadlines.open_deadlines(referee):
        moments = deadlines.ripe_reminders(referee, row)
        ripe = [text for text in moments if text not in row.reminded]
        left_at = deadlines.notices_left_at(row, wait)
        if not ripe or not left_at:
            continue
        # Of several that an outage let pile up, one goes. None goes if the notice itself came later.
        if club.now < row.due and any(moments[text] > left_at for text in ripe):
            reminded |= {player: row.due for player in wait.owed_by if player not in reminded}
        row.reminded = [*row.reminded, *ripe]
        row.save()
    for seat in referee.seats:
        if seat.player in reminded:
            due = reminded[seat.player]
            context = {**common_context(referee, seat), "position": referee.game.view(referee.state, seat.player)}
            subject = note("subject_reminder", due=due)
            queue(club, referee.campaign, seat, subject, "mail/reminder.txt", context, expires_at=due)
