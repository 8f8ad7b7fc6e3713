"""Deadlines that have come: each closes, or is moved if that would be unfair."""

import logging
from datetime import datetime
from functools import partial

from pbm.engine.protocol import Close, LastTurn, Proceed, Refusal, Wait
from pbm.store.models import Campaign, Deadline
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders.standing_orders import run_standing_orders
from pbm.worker.outbound.queue_mail import queue_pending_mail
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import Club

log = logging.getLogger(__name__)


def move_unfair_deadlines(referee: Referee, was_down: bool) -> None:
    now = referee.club.now
    deadlines.give_time_to_answer(referee)
    for row, wait in deadlines.running_deadlines(referee) if was_down else ():
        # Only once, or an inbox that is often down would keep the deadline open for ever.
        if row.due <= now and not row.moved_for_outage:
            row.moved_for_outage = True
            deadlines.postpone(referee, row, wait, "because_server_was_down")
    if referee.happenings:
        queue_pending_mail(referee)


def close_due(club: Club, campaign_id: int, before: datetime | None) -> None:
    """Closes what is due by now, and fell due `before` a mail arrived. A mail that came on the stroke is in time."""

    def has_come(moment: datetime) -> bool:
        return moment <= club.now and (before is None or moment < before)

    while deadlines.anything_due(campaign_id, min(club.now, before or club.now)):
        campaign = Campaign.get_by_id(campaign_id)
        if campaign.paused_at:
            return
        closed = False
        with incidents.isolated(club, partial(incidents.campaign_failed, club, campaign)):
            referee = Referee(club, campaign)
            due = [
                (row, wait)
                for row, wait in deadlines.running_deadlines(referee)
                if deadlines.notices_sent_at(row, wait) and has_come(deadlines.closes_at(referee, row, wait))
            ]
            # What falls due after the end date still closes now, so the open turn must know first that it is the last.
            if campaign.ends_at and has_come(campaign.ends_at):
                _end_with_this_turn(referee)
            elif due:
                _close(referee, *due[0])
            else:
                return
            queue_pending_mail(referee)
            incidents.clear(incidents.campaign_key(campaign))
            closed = True
        if not closed:
            return


def _end_with_this_turn(referee: Referee) -> None:
    referee.campaign.ends_at = None
    referee.campaign.save()
    if not referee.finished:
        referee.play(LastTurn())


def _close(referee: Referee, row: Deadline, wait: Wait) -> None:
    log.info(
        "%s: closing the %s deadline, with %d still owing", referee.campaign.name, wait.deadline, len(wait.owed_by)
    )
    for seat in referee.seats:
        if seat.player in wait.owed_by:
            seat.missed_at = row.due
            seat.save()
    run_standing_orders(referee, [wait])
    still_open = any(other.id == wait.id for other in referee.waits)
    if isinstance(outcome := referee.play(Close(wait.id) if still_open else Proceed()), Refusal):
        raise outcome
    # A wait that the game keeps open gets a new deadline.
    row.delete_instance()
