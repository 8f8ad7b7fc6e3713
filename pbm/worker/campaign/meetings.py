"""The dates on which battles are to be played. The rules have no clock, so they are kept here, in the journal."""

from datetime import UTC, datetime

from pydantic import BaseModel

from pbm.engine.notes import note
from pbm.engine.orders import Order, order
from pbm.engine.protocol import PlayerId, View, Viewer, Wait
from pbm.store import journal
from pbm.store.mail_metadata import Owed
from pbm.worker.campaign.referee import Referee

_KIND = "meeting"


class Meeting(BaseModel):
    """A date that somebody proposed to the `players` of a battle, and those who have `agreed` to it."""

    place: str
    when: datetime
    players: list[PlayerId]
    agreed: list[PlayerId]

    @property
    def undecided(self) -> list[PlayerId]:
        return [player for player in self.players if player not in self.agreed]


def _latest(referee: Referee) -> dict[str, Meeting]:
    rows = journal.entries(referee.campaign, referee.campaign.turn, _KIND)
    return {row["place"]: Meeting.model_validate(row) for row in rows}


def record(referee: Referee, meeting: Meeting) -> None:
    journal.record(referee.campaign, referee.campaign.turn, referee.club.now, _KIND, meeting)


def unplayed_by(referee: Referee, player: Viewer) -> Wait | None:
    return next((wait for wait in referee.waits if wait.meeting and player in wait.concerns), None)


def proposed_for(referee: Referee, wait: Wait) -> Meeting | None:
    """Among the battle's players as they are now."""
    meeting = _latest(referee).get(wait.meeting) if wait.meeting else None
    return meeting and meeting.model_copy(update={"players": list(wait.concerns)})


def agreed_date(referee: Referee, wait: Wait) -> datetime | None:
    meeting = proposed_for(referee, wait)
    return meeting.when if meeting and not meeting.undecided else None


def acceptance(referee: Referee, player: Viewer) -> Order | None:
    """The order that takes the date which is on offer to this player."""
    wait = unplayed_by(referee, player)
    meeting = proposed_for(referee, wait) if wait else None
    if not meeting or player not in meeting.undecided or meeting.when <= referee.club.now:
        return None
    return order("MEET", f"{meeting.when.astimezone(referee.club.zone):%d/%m/%Y %H:%M}")


def was_overtaken(referee: Referee, player: Viewer) -> bool:
    """Whether a result came in while this player still had a date to answer."""
    offers = (meeting for meeting in _latest(referee).values() if meeting.when > referee.club.now)
    return any(player in meeting.undecided for meeting in offers) and not unplayed_by(referee, player)


def calendar_entry(referee: Referee, meeting: Meeting) -> Owed:
    what = note("calendar_meeting", campaign=referee.campaign.name, place=meeting.place, players=meeting.players)
    return Owed(wait=f"meeting/{referee.campaign.turn}/{meeting.place}", what=what, due=meeting.when)


def add_dates(referee: Referee, status: View) -> None:
    """To those of a status's battles that have the field."""
    latest = _latest(referee)
    for battle in (battle for battle in status.get("battles", ()) if "date" in battle):
        wait = next((wait for wait in referee.waits if wait.meeting == battle["place"]), None)
        meeting = proposed_for(referee, wait) if wait else latest.get(battle["place"])
        if meeting and not meeting.undecided:
            battle["date"] = meeting.when.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
