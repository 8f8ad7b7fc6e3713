"""Where a site is, and what it was last made from. The manifest lies outside the folder that the club uploads."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from pbm.store import journal
from pbm.store.models import Campaign, Journal
from pbm.worker.runtime.open_club import OUTPUTS

_FILE = ".site-manifest.json"
# Players' orders come all the time, and reach the site when their phase closes.
_ROUTINE_ENTRIES = (journal.ORDERS, journal.ROLL, "proceed", "withdraw")


class Manifest(BaseModel):
    """`digests` has, for each file, a hash of what it was made from."""

    progress: str = ""
    digests: dict[str, str] = {}


def site_folder(home: Path, name: str) -> Path:
    return home / OUTPUTS / name / "site"


def incident_key(name: str) -> str:
    return f"site/{name}"


def progress_of(campaign: Campaign) -> str:
    """Changes with the phase, with the GM's corrections, and when a player joins or leaves."""
    events = Journal.select(Journal.id).where(Journal.campaign == campaign, Journal.kind.not_in(_ROUTINE_ENTRIES))
    return f"{campaign.turn}/{campaign.phase}/{events.order_by(Journal.id.desc()).limit(1).scalar()}"


def read_manifest(folder: Path) -> Manifest:
    try:
        return Manifest.model_validate_json(folder.with_name(_FILE).read_bytes())
    except (FileNotFoundError, ValidationError):
        return Manifest()


def write_manifest(folder: Path, manifest: Manifest) -> None:
    folder.with_name(_FILE).write_text(manifest.model_dump_json(), encoding="utf-8")
