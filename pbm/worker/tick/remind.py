"""The third step of a tick: reminders for those who still owe something, and the GM's digest."""

from datetime import datetime, timedelta
from functools import partial

from pbm.engine.notes import note
from pbm.engine.protocol import FINISHED, GM
from pbm.store.models import Campaign
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.decisions import decisions
from pbm.worker.campaign.referee import Referee
from pbm.worker.outbound.contexts import common_context, take_news
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import Club
from pbm.worker.runtime.outbox import queue

BETWEEN_DIGESTS = timedelta(days=1)


def remind(club: Club) -> None:
    for campaign in Campaign.select().where((Campaign.phase != FINISHED) | Campaign.restored_at.is_null(False)):
        with incidents.isolated(partial(incidents.campaign_failed, club, campaign)):
            referee = Referee(club, campaign)
            _remind(referee)
            _send_digests(referee)


def _send_digests(referee: Referee) -> None:
    """Only a decision that the GM has not been shown is worth a mail, and one a day is enough."""
    club, open_now = referee.club, decisions(referee)
    for seat in referee.seats:
        rested = not seat.digest_at or club.now - seat.digest_at >= BETWEEN_DIGESTS
        if seat.player is GM and rested and open_now.keys() - set(seat.told):
            context = {**common_context(referee, seat), "news": take_news(referee, seat, [])}
            queue(club, referee.campaign, seat, note("subject_decision"), "mail/news.txt", context)
            seat.digest_at = club.now
            seat.save()


def _remind(referee: Referee) -> None:
    club = referee.club
    reminded: dict[str, datetime] = {}
    for row, wait in deadlines.running_deadlines(referee):
        moments = deadlines.due_reminders(referee, row)
        ripe = [text for text in moments if text not in row.reminded]
        left_at = deadlines.notices_sent_at(row, wait)
        if not ripe or not left_at:
            continue
        # Of several that an outage let pile up, one goes. None goes if the notice itself came later.
        if club.now < row.due and any(moments[text] > left_at for text in ripe):
            reminded |= {player: row.due for player in wait.owed_by if player not in reminded}
        row.reminded = [*row.reminded, *ripe]
        row.save()
    for seat in referee.seats:
        if seat.player in reminded and not deadlines.is_away(referee, seat.player):
            due = reminded[seat.player]
            context = {**common_context(referee, seat), "position": referee.game.view(referee.state, seat.player)}
            subject = note("subject_reminder", due=due)
            queue(club, referee.campaign, seat, subject, "mail/reminder.txt", context, expires_at=due)
