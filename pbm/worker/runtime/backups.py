"""`pbm backup` and `pbm restore`: the whole club in one archive, without its passwords."""

import os
import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from pbm.club.settings import SETTINGS_FILE, ClubSettings, read_settings
from pbm.engine.notes import CommandError, Fault, note
from pbm.engine.protocol import FINISHED
from pbm.store import health, journal
from pbm.store.database import BACKUPS, DATABASE_FILE, OWNER_ONLY, copy_database, opened, transaction
from pbm.store.models import Campaign, Incident, Marker, Outgoing
from pbm.worker.runtime import incidents
from pbm.worker.runtime.idle import clear_idle
from pbm.worker.runtime.open_club import OUTPUTS, Club, clock

_EDITED_FOLDERS = ("campaigns", "templates", "mailbox_rules")
_AUTOMATIC_KEPT = 5
_BACKED_UP = "backed-up/"


def back_up(home: Path, archive: Path, with_outputs: bool = True) -> None:
    """Takes no lock: the database is copied as it was last committed. Only a sound archive replaces an older one."""
    settings = read_settings(home)
    folders = (*_EDITED_FOLDERS, OUTPUTS) if with_outputs else _EDITED_FOLDERS
    if archive.exists() and not zipfile.is_zipfile(archive):
        raise CommandError(note("file_exists", file=str(archive)))
    health.check_database(home)
    try:
        with tempfile.TemporaryDirectory(dir=archive.parent, prefix=".pbm-") as scratch:
            whole = Path(scratch, "archive")
            files = [path for path in _files(home, settings, folders) if path.resolve() != archive.resolve()]
            _pack(home, files, whole)
            if detail := _unpack(whole, Path(scratch, "trial")):
                raise CommandError(note("backup_failed", file=str(archive), detail=detail))
            whole.replace(archive)
    except (OSError, sqlite3.Error) as error:
        raise CommandError(note("backup_failed", file=str(archive), detail=str(error))) from error


def back_up_after_turn(club: Club) -> None:
    """Keeps the latest few. It does nothing until a campaign has started, reached another turn or ended."""
    turns = [(campaign.id, campaign.turn, campaign.phase == FINISHED) for campaign in Campaign.select()]
    key, earlier = f"{_BACKED_UP}{turns}", health.automatic_backups(club.home)
    if not turns or (earlier and Marker.where("key = ?", key)):
        return
    # Numbered, since a clock can be wrong.
    number = int(re.split(r"\D", earlier[-1].name)[0]) + 1 if earlier else 1
    archive = club.home / health.AUTOMATIC_BACKUPS / f"{number:04}-{club.now.astimezone(club.zone):%Y-%m-%d}.zip"
    try:
        archive.parent.mkdir(parents=True, exist_ok=True)
        back_up(club.home, archive, with_outputs=False)
        for old in [*earlier, archive][:-_AUTOMATIC_KEPT]:
            old.unlink()
    except health.Damaged:
        raise
    except (CommandError, OSError) as error:
        incidents.report(club, incidents.BACKUP, note("trouble_backup", why=incidents.describe_error(club, error)))
        return
    with transaction():
        Marker.delete().where(Marker.key.startswith(_BACKED_UP)).execute()
        Marker.create(key=key, value=club.now)
        incidents.clear(incidents.BACKUP)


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
        if _unpack(archive, Path(scratch)):
            raise CommandError(Fault(file=str(archive), what=note("not_a_backup")))
        with opened(Path(scratch, DATABASE_FILE)), transaction():
            paused = _pause_everything(now or clock())
        Path(scratch, DATABASE_FILE).chmod(OWNER_ONLY)
        home.mkdir(parents=True, exist_ok=True)
        for path in Path(scratch).iterdir():
            shutil.move(path, home)
    return paused


def _pack(home: Path, files: list[Path], archive: Path) -> None:
    archive.touch(OWNER_ONLY)
    with archive.open("wb") as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as packed:
            if (home / DATABASE_FILE).exists():
                copy_database(home / DATABASE_FILE, archive.with_name(DATABASE_FILE))
                packed.write(archive.with_name(DATABASE_FILE), DATABASE_FILE)
            for path in files:
                packed.write(path, path.relative_to(home).as_posix())
        file.flush()
        os.fsync(file.fileno())


def _unpack(archive: Path, folder: Path) -> str:
    """Returns what is wrong with the archive, or nothing."""
    try:
        with zipfile.ZipFile(archive) as packed:
            packed.getinfo(SETTINGS_FILE)
            packed.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError) as error:
        return str(error) or type(error).__name__
    return health.damage_in(folder / DATABASE_FILE) if (folder / DATABASE_FILE).exists() else ""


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
    Outgoing.update(status="dropped").where(Outgoing.status.in_(["queued", "waiting"])).execute()
    Incident.delete().execute()
    clear_idle()
    running = list(Campaign.select().where(Campaign.phase != FINISHED))
    for campaign in running:
        campaign.paused_at = campaign.restored_at = now
        campaign.save()
        journal.renew_seeds(campaign, campaign.turn)
    return [campaign.name for campaign in running]
