"""A database that is damaged or gone, folders that cannot be written, and the backups that the worker keeps."""

import errno
import os
import shutil
import sqlite3
import zipfile
from pathlib import Path

import pytest

from pbm.engine.notes import CommandError
from pbm.store import health
from pbm.store.drives import is_on_network_drive
from pbm.worker.runtime import backups
from pbm.worker.runtime.backups import back_up, restore
from tests.support.harness import GM, MOVE, NAME


def overwrite(path, start, end):
    content, before = bytearray(path.read_bytes()), path.stat().st_mtime
    first, last = int(len(content) * start), int(len(content) * end)
    content[first:last] = b"\xaa" * (last - first)
    path.write_bytes(content)
    # A person takes longer than the file system's clock does.
    os.utime(path, (before + 1, before + 1))


DAMAGE = {
    "first half": (lambda path: overwrite(path, 0, 0.5), "is damaged"),
    "second half": (lambda path: overwrite(path, 0.5, 1), "is damaged"),
    "cut short": (lambda path: os.truncate(path, path.stat().st_size // 2), "is damaged"),
    "emptied": (lambda path: os.truncate(path, 0), "is missing or empty"),
    "deleted": (Path.unlink, "is missing or empty"),
}


def automatic(club):
    return [path.name for path in health.automatic_backups(club.home)]


@pytest.mark.parametrize("kind", DAMAGE)
def test_every_command_names_the_damage_and_the_way_back(club, pbm, tmp_path, kind):
    damage, words = DAMAGE[kind]
    club.start().tick()
    archive, database = tmp_path / "club.zip", club.home / "pbm.sqlite"
    pbm("backup", archive)
    good = archive.read_bytes()
    damage(database)
    left = database.exists() and database.read_bytes()
    commands = ["tick", "status", "check", f"start {NAME}", f"do {NAME} STATUS", f"export {NAME}", f"backup {archive}"]
    for command in commands:
        printed = pbm(*command.split(), status=1)
        assert words in printed
        assert f'restore "{club.home}/backups/automatic/0001-2026-03-02.zip"' in printed
    assert (archive.read_bytes(), database.exists() and database.read_bytes()) == (good, left)


def test_a_database_lost_before_the_first_tick_is_noticed_and_a_fresh_start_is_possible(club, pbm):
    club.prepare()
    assert club.tick() == []
    club.open_unsent()
    (club.home / "pbm.sqlite").unlink()
    printed = pbm("tick", status=1)
    assert "no backup of its own" in printed
    assert "move these out of the club's folder: pbm.sqlite-stamp" in printed
    (club.home / "pbm.sqlite-stamp").unlink()
    pbm("start", NAME)


def test_a_tick_reads_the_whole_database_only_if_something_else_wrote_to_it(club, monkeypatch):
    club.start().tick()
    monkeypatch.setattr(health, "damage_in", lambda path: "was read")
    assert club.tick(minutes=5) == []
    os.utime(club.home / "pbm.sqlite", (1, 1))
    with pytest.raises(CommandError, match="was read"):
        club.tick(minutes=5)


def test_the_worker_keeps_a_backup_of_each_of_the_last_five_turns(club):
    club.start().ask("Ada", MOVE)
    assert automatic(club) == ["0001-2026-03-02.zip"]
    for _ in range(5):
        club.do("RESOLVE")
        club.tick(days=1)
    assert automatic(club) == [f"000{number}-2026-03-0{number + 1}.zip" for number in range(2, 7)]
    latest = health.automatic_backups(club.home)[-1]
    assert latest.stat().st_mode & 0o777 == 0o600
    (club.home / "pbm.sqlite").unlink()
    club.restore(latest)
    assert (club.status()["turn"], club.player("Ada")["footholds"]["N"]) == (6, 1)


def test_a_backup_that_came_out_wrong_replaces_nothing(club, tmp_path, monkeypatch):
    archive = tmp_path / "club.zip"
    back_up(club.start().home, archive)
    good, copy_database = archive.read_bytes(), backups.copy_database

    def bad_disk(path, copy):
        copy_database(path, copy)
        overwrite(copy, 0.5, 1)

    def full_disk(path, copy):
        raise sqlite3.OperationalError("database or disk is full")

    for disk in (bad_disk, full_disk):
        monkeypatch.setattr(backups, "copy_database", disk)
        with pytest.raises(CommandError, match="backup_failed"):
            back_up(club.home, archive)
    assert archive.read_bytes() == good


def test_an_archive_with_a_damaged_database_is_not_restored(club, tmp_path):
    overwrite(club.start().home / "pbm.sqlite", 0.5, 1)
    with zipfile.ZipFile(tmp_path / "bad.zip", "w") as packed:
        for name in ("pbm.toml", "pbm.sqlite"):
            packed.write(club.home / name, name)
    with pytest.raises(CommandError, match="not_a_backup"):
        restore(tmp_path / "new", tmp_path / "bad.zip")


def test_a_backup_that_cannot_be_made_is_told_once_and_made_later(club):
    shutil.rmtree(club.start().home / "backups")
    club.write("backups", "in the way")
    club.do("RESOLVE")
    for _ in range(3):
        assert [fault.kind for fault in club.tick(minutes=5)] == ["trouble_backup"]
    assert sum(str(club.home / "backups") in mail.text for mail in club.sent(GM)) == 1
    (club.home / "backups").unlink()
    assert club.tick(minutes=5) == []
    assert (club.status()["troubles"], len(automatic(club))) == ([], 1)


def test_an_outputs_folder_that_cannot_be_written_is_named_once_and_filled_in_when_mended(club, pbm, monkeypatch):
    outputs, mkdir = club.start().home / "outputs", Path.mkdir

    # Permissions would not stop a test that runs as root.
    def read_only(path, *arguments, **options):
        if path.is_relative_to(outputs):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        mkdir(path, *arguments, **options)

    club.do("RESOLVE")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "mkdir", read_only)
        for _ in range(2):
            assert [fault.kind for fault in club.tick(minutes=5)] == ["trouble_outputs"]
        assert f"cannot write in the folder {outputs} (Permission denied)" in pbm("check", status=1)
    [told] = [mail.text for mail in club.sent(GM) if "Permission denied" in mail.text]
    assert (f"in the folder {outputs}." in told, ".py" in told, "errors.log" in told) == (True, False, False)
    assert "roster-Ada.pdf" in club.latest("Ada").files
    assert club.tick(minutes=5) == []
    assert club.status()["troubles"] == []
    [report] = [mail.files["report.pdf"] for mail in club.sent(GM) if "report.pdf" in mail.files][-1:]
    assert (outputs / "autumn/turn-01/report.pdf").read_bytes() == report


@pytest.mark.parametrize(
    ("mount", "is_remote"),
    [
        ("nas:/export on /srv/my club type nfs4 (rw,relatime)", True),
        ("//ada@nas/share on /srv (smbfs, nodev, mounted by ada)", True),
        ("ada@host: on /srv type fuse.sshfs (rw)", True),
        ("nas:/export on /srv/my type nfs (rw)", False),
        ("//nas/share on /srv type cifs (rw)\n/dev/sdb1 on /srv/my club type ext4 (rw)", False),
    ],
)
def test_a_network_drive_is_known_by_its_mount(monkeypatch, mount, is_remote):
    monkeypatch.setattr("pbm.store.drives._mounts", lambda: f"/dev/sda1 on / type ext4 (rw)\n{mount}\n")
    assert is_on_network_drive(Path("/srv/my club/pbm")) is is_remote


def test_check_warns_of_a_network_drive(club, pbm, monkeypatch):
    assert "network drive" not in pbm("check")
    monkeypatch.setattr("pbm.store.drives._mounts", lambda: f"nas:/club on {club.home} type nfs4 (rw)")
    assert "is on a network drive" in pbm("check")
