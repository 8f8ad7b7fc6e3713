"""The GM's words that move or stop the clock."""

from pbm.engine.notes import note
from pbm.engine.protocol import Refusal
from pbm.store.models import Deadline
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.decisions import mail_to_review
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders.dates import deadline_named, moved_deadlines
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.outbound.dice_hashes import tell_new_hashes


@handles("EXTEND")
def extend(request: OrderRequest) -> None:
    _move(request)


@handles("DEADLINE")
def set_deadline(request: OrderRequest) -> None:
    due = deadline_named(request.referee, request.orders[0])
    _move(request)
    # With its year: a day that has just passed is taken for next year's.
    request.say(note("date_read_as", day=due.astimezone(request.referee.club.zone).date()))


@handles("PAUSE")
def pause(request: OrderRequest) -> None:
    request.needs_running_campaign()
    campaign = request.referee.campaign
    if campaign.paused_at:
        raise Refusal(note("already_paused"))
    campaign.paused_at = request.referee.club.now
    campaign.save()
    request.referee.tell_everyone(note("campaign_paused"))


@handles("RESUME")
def resume(request: OrderRequest) -> None:
    referee = request.referee
    campaign, now = referee.campaign, referee.club.now
    if not campaign.paused_at:
        raise Refusal(note("not_paused"))
    if campaign.locked:
        raise Refusal(note("resume_while_locked"))
    if mail_to_review(referee):
        raise Refusal(note("review_first"))
    if campaign.restored_at:
        restart_deadlines(referee)
        referee.tell_everyone(note("campaign_restored", turn=campaign.turn))
        tell_new_hashes(referee)
        return
    for row, _ in deadlines.open_deadlines(referee):
        # Each keeps the time that it had left.
        row.set_for = referee.calendar.next_open(row.set_for + (now - max(campaign.paused_at, row.opened_at)))
        row.early_at = None
        row.save()
    campaign.paused_at = None
    campaign.save()
    referee.tell_everyone(note("campaign_resumed"))


def restart_deadlines(referee: Referee) -> None:
    """Runs the clock again with new deadlines, and shows each player where they stand."""
    campaign = referee.campaign
    Deadline.delete().where(Deadline.campaign == campaign).execute()
    campaign.paused_at, campaign.restored_at, campaign.locked = None, None, False
    campaign.save()
    for seat in referee.seats:
        if seat.player:
            referee.write_to(seat).wants_position = True


def _move(request: OrderRequest) -> None:
    referee = request.referee
    chosen = moved_deadlines(referee, request.orders[0])
    if referee.campaign.paused_at:
        raise Refusal(note("resume_first"))
    if not chosen:
        raise Refusal(note("no_deadline_open"))
    for row, wait, due in chosen:
        row.set_for, row.early_at, row.wait_asked = due, None, True
        # The GM's time stands although a notice left late, but not for somebody who has had none.
        row.notices = deadlines.unsent_notices(row, wait)
        deadlines.announce_move(referee, row, wait, "because_gm_moved_it")
