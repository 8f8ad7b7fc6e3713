"""The players of a battle agree on when to play it."""

from datetime import datetime

from pbm.engine.notes import note
from pbm.engine.protocol import GM, Refusal, Wait
from pbm.worker.campaign import deadlines, meetings
from pbm.worker.campaign.meetings import Meeting
from pbm.worker.orders.dates import meeting_time
from pbm.worker.orders.request import OrderRequest, handles


@handles("MEET")
def meet(request: OrderRequest) -> None:
    """The date that is on offer agrees to it, and any other takes its place."""
    referee, player = request.referee, request.player
    if not (wait := meetings.unplayed_by(referee, player)):
        raise Refusal(note("nothing_to_meet_for"))
    when, earlier = meeting_time(referee, request.orders[0]), meetings.proposed_for(referee, wait)
    agreed = earlier.agreed if earlier and earlier.when == when else []
    meeting = Meeting(place=wait.meeting, when=when, players=list(wait.concerns), agreed=[*agreed, player])
    if is_new := player not in agreed:
        meetings.record(referee, meeting)
    others = [other for other in wait.concerns if other != player and is_new]
    if meeting.undecided:
        request.say(note("meeting_proposed", when=when, others=meeting.undecided))
        if not agreed:
            referee.tell(note("meeting_offered", player=player, place=meeting.place, when=when), *others)
    else:
        what = note("meeting_agreed", place=meeting.place, when=when)
        request.say(what)
        # With nobody else to agree, the other side is the GM's to play.
        referee.tell(what, *others, *[GM] * (is_new and len(wait.concerns) == 1))
        referee.appointments |= dict.fromkeys(wait.concerns, meetings.calendar_entry(referee, meeting))
    _warn_of_deadline(request, wait, when)


def _warn_of_deadline(request: OrderRequest, wait: Wait, when: datetime) -> None:
    for row, timed in deadlines.running_deadlines(request.referee):
        if timed.id == wait.id and row.due < when:
            request.say(note("meeting_after_deadline", due=row.due))
