"""`pbm site`: the campaign's public web site."""

from datetime import datetime
from pathlib import Path

from pbm.worker.campaign.referee import campaign_named
from pbm.worker.runtime.open_club import open_locked
from pbm.worker.site.write import write_site


def publish_site(home: Path, name: str, now: datetime | None = None) -> Path:
    """Writes every page afresh, and returns the first."""
    with open_locked(home, now) as club:
        return write_site(club, campaign_named(name), earlier={})
