"""`pbm backup` and `pbm restore`: the whole club in one archive, without its passwords."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from pbm.club.settings import SETTINGS_FILE, ClubSettings, read_settings
from pbm.engine.notes import CommandError, Fault, note
from pbm.engine.protocol import FINISHED
from pbm.store import journal
from pbm.store.database import BACKUPS, DATABASE_FILE, OWNER_ONLY, copy_database, opened, transaction
from pbm.store.models import Campaign, Incident, Outgoing
from pbm.worker.runtime.idle import clear_idle
from pbm.worker.runtime.open_club import OUTPUTS, Club, clock

_EDITED_FOLDERS = ("campaigns", "templates", "mailbox_rules")


def back_up(home: Path, archive: Path, with_outputs: bool = True) -> None:
    """Takes no lock: the database is copied as it was last committed."""
    settings = read_settings(home)
    folders = (*_EDITED_FOLDERS, OUTPUTS) if with_outputs else _EDITED_FOLDERS
    if archive.exists() and not zipfile.is_zipfile(archive):
        raise CommandError(note("file_exists", file=str(archive)))
    with tempfile.TemporaryDirectory(dir=archive.parent, prefix=".pbm-") as scratch:
        whole, copy = Path(scratch, "archive"), Path(scratch, DATABASE_FILE)
        whole.touch(OWNER_ONLY)
        with zipfile.ZipFile(whole, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
            if (home / DATABASE_FILE).exists():
                copy_database(home / DATABASE_FILE, copy)
                packed.write(copy, DATABASE_FILE)
            for path in _files(home, settings, folders):
                if path.resolve() != archive.resolve():
                    packed.write(path, path.relative_to(home).as_posix())
        whole.replace(archive)


def back_up_before_rewind(club: Club) -> str:
    (club.home / BACKUPS).mkdir(exist_ok=True)
    earlier = len(list(club.home.glob(f"{BACKUPS}/before-rewind-*")))
    name = f"{BACKUPS}/before-rewind-{club.now:%Y-%m-%d}-{earlier + 1}.zip"
    back_up(club.home, club.home / name, with_outputs=False)
    return name


def restore(home: Path, archive: Path, now: datetime | None = None) -> list[str]:
    """Returns the campaigns that now wait, paused, for their GM."""
    if home.exists() and any(path.resolve() != archive.resolve() for path in home.iterdir()):
        raise CommandError(note("restore_needs_empty_folder", folder=str(home)))
    with tempfile.TemporaryDirectory() as scratch:
        try:
            with zipfile.ZipFile(archive) as packed:
                packed.getinfo(SETTINGS_FILE)
                packed.extractall(scratch)
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError):
            raise CommandError(Fault(file=str(archive), what=note("not_a_backup"))) from None
        with opened(Path(scratch, DATABASE_FILE)), transaction():
            paused = _pause_everything(now or clock())
        Path(scratch, DATABASE_FILE).chmod(OWNER_ONLY)
        home.mkdir(parents=True, exist_ok=True)
        for path in Path(scratch).iterdir():
            shutil.move(path, home)
    return paused


def _files(home: Path, settings: ClubSettings, folders: tuple[str, ...]) -> Iterator[Path]:
    servers = [server for server in (settings.imap, settings.smtp) if server]
    passwords = {(home / server.password_file).resolve() for server in servers if server.password_file}
    authorities = {home / server.ca_file for server in servers if server.ca_file and ".." not in server.ca_file}
    inside = [path for folder in folders for path in sorted((home / folder).rglob("*"))]
    for path in dict.fromkeys([home / SETTINGS_FILE, *sorted(authorities), *inside]):
        hidden = path.is_relative_to(home) and any(part.startswith(".") for part in path.relative_to(home).parts)
        if path.is_file() and path.is_relative_to(home) and not hidden and path.resolve() not in passwords:
            yield path


def _pause_everything(now: datetime) -> list[str]:
    # What was waiting then has left since, and any seed may have been published since.
    Outgoing.update(status="dropped").where(Outgoing.status == "queued").execute()
    Incident.delete().execute()
    clear_idle()
    running = list(Campaign.select().where(Campaign.phase != FINISHED))
    for campaign in running:
        campaign.paused_at = campaign.restored_at = now
        campaign.save()
        journal.renew_seeds(campaign, campaign.turn)
    return [campaign.name for campaign in running]
