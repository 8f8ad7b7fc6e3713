"""Mail as files: the transport of a club with no servers, of the demo, and of rehearsals."""

import os
import re
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self
from urllib.parse import quote

from pbm.mail.limits import MAX_HEADER_BYTES, MAX_MESSAGE_BYTES
from pbm.mail.transport.base import POLL_SECONDS, Arrival, ServerDown
from pbm.mail.transport.folders import is_outgoing

_FLAGS = re.compile(r"[:;!]2,([A-Za-z]*)$")
_NOT_MAIL = re.compile(r"\.|(?:dovecot|courier)[\w.-]*(?<!\.eml)$|(?:subscriptions|maildirfolder|maildirsize)$")
_NUMBERED = re.compile(r"\d{8}(?=\.)")
_MOST_ROUNDS = 5


@dataclass(frozen=True)
class MaildirInbox:
    """Each file has a bookmark of its own: neither names nor times need rise, as UIDs do."""

    path: Path

    def check(self) -> None:
        try:
            _create(self.path)
            list(self._files())
        except OSError as error:
            raise ServerDown("unreachable", str(error)) from error

    def watch(self) -> Iterator[object]:
        while True:
            try:
                marks = [place.stat().st_mtime_ns for place in (self.path, self.path / "new") if place.exists()]
            except OSError as error:
                raise ServerDown("unreachable", str(error)) from error
            yield marks
            time.sleep(POLL_SECONDS)

    def fetch(self, bookmarks: Mapping[str, str], since: datetime) -> Iterator[Arrival]:
        yielded: set[str] = set()
        # A mail client may rename a file between our listing it and reading it, so list until nothing is new.
        for _ in range(_MOST_ROUNDS):
            is_quiet, faults = True, []
            try:
                _create(self.path)
                files = list(self._files())
            except OSError as error:
                raise ServerDown("unreachable", str(error)) from error
            for name, entry in files:
                try:
                    status = entry.stat()
                    key = f"maildir:{quote(os.fsencode(name))}:{status.st_size}:{status.st_mtime_ns}"
                    if key in bookmarks or key in yielded or status.st_mtime < int(since.timestamp()):
                        continue
                    arrival = _read(Path(entry.path), status, key)
                except FileNotFoundError:
                    is_quiet = False
                except OSError as error:
                    faults.append(str(error))
                else:
                    is_quiet = False
                    yielded.add(key)
                    yield arrival
            if faults:
                raise ServerDown("unreachable", "; ".join(faults))
            if is_quiet:
                return

    def _files(self) -> Iterator[tuple[str, os.DirEntry[str]]]:
        """Every mail, under a name that survives its move from new/ to cur/."""
        subfolders = [child for child in sorted(self.path.glob(".*")) if child.is_dir()]
        for folder in [self.path, *subfolders]:
            label = "" if folder == self.path else folder.name
            if is_outgoing(_folder_name(label).split(".")):
                continue
            for place, directory in (("loose", folder), ("filed", folder / "new"), ("filed", folder / "cur")):
                for entry in _entries(directory):
                    flags = _FLAGS.search(entry.name)
                    if entry.is_file() and not _NOT_MAIL.match(entry.name) and not (flags and "D" in flags[1]):
                        yield f"{label}/{place}/{_FLAGS.sub('', entry.name)}", entry


class MaildirSender:
    def __init__(self, path: Path, now: Callable[[], datetime]) -> None:
        self._path = path
        self._now = now
        self._last_number: int | None = None

    def __enter__(self) -> Self:
        self._last_number = None
        return self

    def __exit__(self, *exception: object) -> None:
        self._last_number = None

    def check(self) -> None:
        try:
            _create(self._path)
        except OSError as error:
            raise ServerDown("unreachable", str(error)) from error
        if not os.access(self._path / "new", os.W_OK):
            raise ServerDown("unreachable", f"{self._path / 'new'} is not writable")

    def send(self, raw: bytes, sender: str, recipient: str) -> None:
        try:
            self._write(raw)
        except OSError as error:
            raise ServerDown("unreachable", str(error)) from error

    def takes_recipient(self, sender: str, recipient: str) -> bool:
        return True

    def _write(self, raw: bytes) -> None:
        # Files are numbered, since a rehearsal's clock may stand still or run backwards.
        if self._last_number is None:
            _create(self._path)
            names = [entry.name for place in ("new", "cur") for entry in _entries(self._path / place)]
            self._last_number = max((int(found[0]) for found in map(_NUMBERED.match, names) if found), default=0)
        self._last_number += 1
        name = f"{self._last_number:08d}.{secrets.token_hex(4)}.eml"
        draft, sent_at = self._path / "tmp" / name, self._now().timestamp()
        try:
            with draft.open("xb") as file:
                file.write(raw)
                file.flush()
                os.fsync(file.fileno())
            os.utime(draft, (sent_at, sent_at))
            draft.rename(self._path / "new" / name)
        except OSError:
            with suppress(OSError):
                draft.unlink()
            raise


def _create(path: Path) -> None:
    # Mail holds codes and sealed orders.
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    for place in ("tmp", "new", "cur"):
        (path / place).mkdir(exist_ok=True)


def _entries(directory: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(directory) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except FileNotFoundError:
        return []


def _folder_name(on_disk: str) -> str:
    """Maildir++ spells names in IMAP's modified UTF-7."""
    return re.sub(
        r"&([A-Za-z0-9+,]+)-", lambda run: f"+{run[1].replace(',', '/')}-".encode().decode("utf-7", "replace"), on_disk
    )


def _read(path: Path, status: os.stat_result, key: str) -> Arrival:
    is_oversize = status.st_size > MAX_MESSAGE_BYTES
    with path.open("rb") as file:
        raw = file.read(MAX_HEADER_BYTES if is_oversize else status.st_size)
    if is_oversize and (blank_line := re.search(rb"\n\r?\n", raw)):
        raw = raw[: blank_line.end()]
    return Arrival(raw, datetime.fromtimestamp(status.st_mtime, UTC), is_oversize, (key, "read"))
