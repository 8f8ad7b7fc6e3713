"""The third step of a tick: reminders for those who still owe something, and the GM's digest."""

from datetime import datetime, timedelta
from functools import partial

from pbm.engine.notes import note
from pbm.engine.protocol import FINISHED, GM
from pbm.store.models import Campaign
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.decisions import decisions
from pbm.worker.campaign.referee import Referee
from pbm.worker.outbound import battle_reminders
from pbm.worker.outbound.contexts import common_context, common_metadata
from pbm.worker.outbound.queue_mail import queue_news
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import Club
from pbm.worker.runtime.outbox import REMINDER, queue

BETWEEN_DIGESTS = timedelta(days=1)


def remind(club: Club) -> None:
    for campaign in Campaign.select().where((Campaign.phase != FINISHED) | Campaign.restored_at.is_null(False)):
        with incidents.isolated(club, partial(incidents.campaign_failed, club, campaign)):
            referee = Referee(club, campaign)
            battle_reminders.skip_needless(referee)
            _remind(referee)
            _send_digests(referee)
            battle_reminders.send(referee)


def _send_digests(referee: Referee) -> None:
    """Only a decision that the GM has not been shown is worth a mail, and one a day is enough."""
    club, open_now = referee.club, decisions(referee)
    for seat in referee.seats:
        is_spaced = not seat.digest_at or club.now - seat.digest_at >= BETWEEN_DIGESTS
        if seat.player is GM and is_spaced and open_now.keys() - set(seat.told):
            queue_news(referee, seat, [], note("subject_decision"))
            seat.digest_at = club.now
            seat.save()


def _remind(referee: Referee) -> None:
    club = referee.club
    reminded: dict[str, datetime] = {}
    for row, wait in deadlines.running_deadlines(referee):
        moments = deadlines.due_reminders(referee, row)
        due_now = [text for text in moments if text not in row.reminded]
        left_at = deadlines.notices_sent_at(row, wait)
        if not due_now or not left_at:
            continue
        # Of several that an outage let pile up, one goes. None goes if the notice itself came later.
        if club.now < row.due and any(moments[text] > left_at for text in due_now):
            reminded |= {player: row.due for player in wait.owed_by if player not in reminded}
        row.reminded = [*row.reminded, *due_now]
        row.save()
    for seat in referee.seats:
        if seat.player in reminded and not deadlines.is_away(referee, seat.player):
            due = reminded[seat.player]
            context = {**common_context(referee, seat), "position": referee.game.view(referee.state, seat.player)}
            subject, metadata = note("subject_reminder", due=due), common_metadata(referee, seat)
            queue(club, referee.campaign, seat, subject, REMINDER, context, metadata=metadata, expires_at=due)
