"""The next time at which a tick may have work although no mail has come."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from pbm.club.campaign_settings import CampaignSettings
from pbm.store.models import Campaign, Deadline, Held, Outgoing, Seat
from pbm.worker.campaign.deadlines import TIME_TO_ANSWER, reminder_moments
from pbm.worker.campaign.decisions import OWNERS_TIME
from pbm.worker.runtime.open_club import Club
from pbm.worker.tick.remind import BETWEEN_DIGESTS

# A change with no known time, such as an upgrade of pbm or of a game, is noticed within this time.
_LONGEST_IDLE = timedelta(hours=1)


def next_wake_time(club: Club) -> datetime:
    return min([club.now + _LONGEST_IDLE, *(moment for moment in _moments(club) if moment > club.now)])


def _moments(club: Club) -> Iterator[datetime]:
    for campaign in Campaign.select():
        if campaign.ends_at:
            yield campaign.ends_at
        for row in Deadline.where("campaign_id = ?", campaign.id):
            yield row.due
            yield from reminder_moments(CampaignSettings.model_validate(campaign.settings), row, club.zone).values()
    for mail in Outgoing.where("status = 'waiting'"):
        yield mail.next_try_at
    for held in Held.where("status = 'open'"):
        yield from (held.asked_at + TIME_TO_ANSWER, held.asked_at + OWNERS_TIME)
    for seat in Seat.where("status = 'active'"):
        if seat.away_until:
            yield seat.away_until
        if seat.digest_at:
            yield seat.digest_at + BETWEEN_DIGESTS
