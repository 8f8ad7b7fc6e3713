"""`pbm status`: where each campaign stands. It changes nothing."""

from datetime import timedelta
from pathlib import Path

from pbm.engine.notes import Note, note
from pbm.engine.protocol import View
from pbm.engine.simulation import public_status
from pbm.store.models import Campaign, Incident, Outgoing, Seat
from pbm.worker.campaign import deadlines, meetings
from pbm.worker.campaign.decisions import decisions
from pbm.worker.campaign.referee import Referee, campaign_named
from pbm.worker.runtime.open_club import Club, open_readonly
from pbm.worker.runtime.renderer import Renderer
from pbm.worker.tick.run import latest_pass

_LONG_SILENCE = timedelta(hours=1)


def statuses(home: Path, name: str | None) -> list[tuple[View, str]]:
    """Each campaign's status, as JSON and as text."""
    with open_readonly(home) as club:
        campaigns = [campaign_named(name)] if name else list(Campaign.select().order_by(Campaign.name))
        return [_status(club, campaign) for campaign in campaigns]


def _status(club: Club, campaign: Campaign) -> tuple[View, str]:
    referee = Referee(club, campaign)
    renderer = Renderer(None, referee.game, club.settings.language, club.settings.timezone)
    timed = deadlines.open_deadlines(referee)
    names = referee.game.names(referee.state)
    troubles = Incident.select().where(Incident.campaign.is_null() | (Incident.campaign == campaign))
    status = {
        "campaign": campaign.name,
        **public_status(referee.game, referee.state),
        "deadline": timed[0][0].due.strftime("%Y-%m-%dT%H:%M:%SZ") if timed and not campaign.paused_at else None,
        "paused": bool(campaign.paused_at),
        "unsent": Outgoing.select().join(Seat).where(Seat.campaign == campaign, Outgoing.status == "queued").count(),
        "troubles": [renderer.wording(names).say(incident.what) for incident in troubles],
    }
    meetings.add_dates(referee, status)
    context = {
        "status": status,
        "names": names,
        "worker": None if referee.finished else _worker_missed(club),
        "awaited": [{"what": wait.what, "due": row.due, "players": wait.owed_by} for row, wait in timed],
        "decisions": list(decisions(referee).values()),
        "paused": status["paused"],
        "position": referee.game.view(referee.state, None),
    }
    return status, renderer.page("mail/status.txt", context)


def _worker_missed(club: Club) -> Note | None:
    if (latest := latest_pass()) is None:
        return note("worker_never_ran")
    return note("worker_last_ran", when=latest) if club.now - latest > _LONG_SILENCE else None
