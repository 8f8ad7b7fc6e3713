"""`pbm start`: a campaign's files become a campaign."""

from datetime import datetime
from pathlib import Path

from pbm.club.campaign import read_campaign
from pbm.engine.notes import CommandError, Note, note
from pbm.engine.protocol import GM
from pbm.engine.registry import load_game
from pbm.store.database import transaction
from pbm.store.models import Campaign, Incoming
from pbm.worker.campaign.referee import Referee
from pbm.worker.outbound.map_setting import keep_picture
from pbm.worker.outbound.players_guide import send_to_everybody
from pbm.worker.outbound.queue_mail import queue_pending_mail
from pbm.worker.runtime.open_club import open_locked


def start(home: Path, name: str, now: datetime | None = None) -> tuple[Note, list[Note]]:
    """Returns what to tell the GM, and any warnings."""
    with open_locked(home, now) as club, transaction():
        if Campaign.get_or_none(Campaign.name == name):
            raise CommandError(note("campaign_already_started", name=name))
        files = read_campaign(home, name, club.settings)
        settings = files.settings
        ends_at = settings.ends_at(club.zone)
        if ends_at and ends_at <= club.now:
            raise CommandError(note("end_date_passed", name=name))
        campaign = Campaign.create(
            name=name,
            game=settings.game,
            language=settings.language or club.settings.language,
            settings=settings,
            state_format=load_game(settings.game).state_format,
            started_at=club.now,
            turn_opened_at=club.now,
            ends_at=ends_at,
        )
        keep_picture(campaign, files)
        referee = Referee(club, campaign)
        for row in files.setup.players:
            referee.add_seat(row["name"], row["email"].split(), row["language"])
        for gm in dict.fromkeys(settings.gm):
            referee.add_seat(GM, [gm])
        referee.start(files.for_the_game)
        send_to_everybody(referee)
        queue_pending_mail(referee)
        # The next tick answers those who asked to join before there was a campaign to join.
        Incoming.update(status="new").where(Incoming.status == "early").execute()
        samples = files.with_sample_addresses
        warnings = [note("sample_addresses", people=samples), note("started_with_samples", name=name)]
        return note("campaign_started", name=name, n=len(referee.players)), warnings if samples else []
