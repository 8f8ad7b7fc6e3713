"""An IMAP mailbox, read by UID and never changed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from pbm.mail.limits import MAX_HEADER_BYTES, MAX_MESSAGE_BYTES
from pbm.mail.transport.base import Arrival, FoldersMissing, Server, ServerDown
from pbm.mail.transport.folders import is_outgoing, may_hold_misfiled_mail
from pbm.mail.transport.imap_login import logged_in
from pbm.mail.transport.imap_watch import watch_folders

if TYPE_CHECKING:
    from imapclient import IMAPClient

_BATCH_MESSAGES = 200
_BATCH_BYTES = 8 * 1024 * 1024
_MOST_ROUNDS = 5


@dataclass(frozen=True)
class _Listed:
    uid: int
    arrived: datetime
    size: int
    flags: tuple[bytes, ...]

    @property
    def is_oversize(self) -> bool:
        return self.size > MAX_MESSAGE_BYTES

    def bookmark(self, validity: str) -> str:
        """With the mail's time and size, which show whether its UID has since been given to another."""
        return f"{validity}:{self.uid}:{int(self.arrived.timestamp())}:{self.size}"


@dataclass(frozen=True)
class ImapInbox:
    server: Server
    folders: Sequence[str] = ("INBOX",)

    def check(self) -> None:
        with logged_in(self.server) as client:
            folders, missing = self._folders_to_read(client)
            for folder in folders:
                client.select_folder(folder, readonly=True)
        if missing:
            raise FoldersMissing(missing, folders)

    def watch(self) -> Iterator[object]:
        return watch_folders(self.server, self.folders)

    def fetch(self, bookmarks: Mapping[str, str], since: datetime) -> Iterator[Arrival]:
        reached = dict(bookmarks)
        with logged_in(self.server) as client:
            # A person may move a mail from a folder not yet read into one already read,
            # so go round again until a round finds nothing.
            for _ in range(_MOST_ROUNDS):
                is_quiet = True
                folders, missing = self._folders_to_read(client)
                for arrival in self._read_round(client, folders, reached, since):
                    key, value = arrival.bookmark
                    reached[key], is_quiet = value, False
                    yield arrival
                if is_quiet:
                    break
        if missing:
            raise FoldersMissing(missing, folders)

    def _read_round(
        self, client: "IMAPClient", folders: Sequence[str], bookmarks: Mapping[str, str], since: datetime
    ) -> Iterator[Arrival]:
        from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

        faults = []
        for folder in folders:
            key = f"imap:{self.server.user}@{self.server.host}/{folder}"
            try:
                yield from _read_folder(client, folder, key, bookmarks.get(key, ""), since)
            except IMAPClientAbortError:
                raise
            except IMAPClientError as error:
                # One broken folder keeps the pass from completing, but not the others' mail from being read.
                faults.append(f"{folder}: {error}")
        if faults:
            raise ServerDown("unreachable", "; ".join(faults))

    def _folders_to_read(self, client: "IMAPClient") -> tuple[list[str], list[str]]:
        """The folders to read, and the configured ones that are missing. If any is missing, read all incoming ones."""
        incoming, misfiled, existing = ["INBOX"], [], {"INBOX"}
        for listed_flags, delimiter, listed_name in client.list_folders():
            name, flags = _inbox_in_capitals(str(listed_name)), {flag.lower() for flag in listed_flags}
            path = name.split(delimiter.decode()) if delimiter else [name]
            if flags.isdisjoint({b"\\noselect", b"\\nonexistent"}):
                existing.add(name)
                if not is_outgoing(path, flags):
                    incoming.append(name)
                if may_hold_misfiled_mail(path, flags):
                    misfiled.append(name)
        named = list(map(_inbox_in_capitals, self.folders))
        missing = [name for name in named if name not in existing and not _opens(client, name)]
        names = [name for name in named if name not in missing] + (incoming if missing else misfiled)
        return sorted(dict.fromkeys(names), key=lambda name: name != "INBOX"), missing


def _inbox_in_capitals(name: str) -> str:
    return "INBOX" if name.upper() == "INBOX" else name


def _opens(client: "IMAPClient", folder: str) -> bool:
    """Some servers take a name in another case than they list it."""
    from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

    try:
        client.select_folder(folder, readonly=True)
    except IMAPClientAbortError:
        raise
    except IMAPClientError:
        return False
    return True


def _read_folder(client: "IMAPClient", folder: str, key: str, bookmark: str, since: datetime) -> Iterator[Arrival]:
    status = client.select_folder(folder, readonly=True)
    validity = str(status[b"UIDVALIDITY"])
    final = f"{validity}:0"
    if status.get(b"EXISTS"):
        reached, doubtful_from = _starting_point(client, validity, bookmark, since)
        if not doubtful_from and status.get(b"UIDNEXT") == reached + 1 and _has_stamp(bookmark):
            return
        newest = next(iter(_listed(client, client.search(["UID", "*"]))), None)
        if newest:
            final = newest.bookmark(validity)
        uids = _uids_after(client, reached, since)
        if doubtful_from:
            again = _listed(client, [uid for uid in _uids_after(client, 0, doubtful_from) if uid <= reached])
            uids = [listed.uid for listed in again if listed.arrived >= doubtful_from] + uids
        for batch in _batches(client, uids, since):
            for listed, raw in _download(client, batch):
                bookmark = listed.bookmark(validity)
                yield Arrival(raw, listed.arrived, listed.is_oversize, (key, bookmark))
                if not newest or listed.uid > newest.uid:
                    final = bookmark
    if final != (bookmark or f"{validity}:0"):
        yield Arrival(b"", since.astimezone(UTC), False, (key, final))


def _starting_point(client: "IMAPClient", validity: str, bookmark: str, since: datetime) -> tuple[int, datetime | None]:
    """The UID up to which the folder was read, and the time from which mail below it must be read again, if any.

    A mailbox that was restored from a backup can keep its UIDVALIDITY, and give out UIDs again. So a bookmark
    counts only while its mail is still there. Mail that is read twice is known by its fingerprint.
    """
    known_validity, *numbers = bookmark.split(":")
    if known_validity != validity or not numbers or numbers[0] == "0":
        return 0, None
    uid, *stamp = map(int, numbers)
    marked = next(iter(_listed(client, [uid])), None)
    if not _has_stamp(bookmark):
        return (uid if marked else 0), None
    if marked:
        return (uid if marked.bookmark(validity) == bookmark else 0), None
    # Most likely somebody deleted it, so it is not worth reading everything again.
    return uid, max(since, datetime.fromtimestamp(stamp[0], UTC))


def _has_stamp(bookmark: str) -> bool:
    """An earlier pbm kept only the UID."""
    return bookmark.count(":") > 1


def _listed(client: "IMAPClient", uids: list[int]) -> list[_Listed]:
    """Those of these mails that the server describes."""
    facts = client.fetch(uids, ["INTERNALDATE", "RFC822.SIZE", "FLAGS"]) if uids else {}
    return [
        _Listed(uid, about[b"INTERNALDATE"].astimezone(UTC), about[b"RFC822.SIZE"], about.get(b"FLAGS", ()))
        for uid in uids
        if (about := facts.get(uid, {})).get(b"INTERNALDATE") is not None and about.get(b"RFC822.SIZE") is not None
    ]


def _uids_after(client: "IMAPClient", reached: int, since: datetime) -> list[int]:
    criteria: list[object] = ["UID", f"{reached + 1}:*"]
    if since.year > 1970:
        # SINCE compares dates, in a zone of the server's choosing.
        criteria += ["SINCE", (since - timedelta(days=2)).date()]
    # "n:*" always includes the newest mail, even below n.
    return sorted(uid for uid in client.search(criteria) if uid > reached)


def _batches(client: "IMAPClient", uids: list[int], since: datetime) -> Iterator[list[_Listed]]:
    """The mail worth downloading, in UID order, in groups of bounded size. An oversize mail stands alone."""
    earliest = since.replace(microsecond=0)  # servers keep whole seconds
    for start in range(0, len(uids), _BATCH_MESSAGES):
        chunk = uids[start : start + _BATCH_MESSAGES]
        described = {listed.uid: listed for listed in _listed(client, chunk)}
        batch: list[_Listed] = []
        size = 0
        for uid in chunk:
            if not (listed := described.get(uid)):
                _check_removed(client, uid)
                continue
            # Drafts show in "All Mail" and in the Trash.
            if listed.arrived < earliest or b"\\Draft" in listed.flags:
                continue
            if batch and size + listed.size > _BATCH_BYTES:
                yield batch
                batch, size = [], 0
            batch.append(listed)
            size += listed.size
        if batch:
            yield batch


def _download(client: "IMAPClient", batch: list[_Listed]) -> Iterator[tuple[_Listed, bytes]]:
    section = "HEADER" if batch[0].is_oversize else ""
    contents = client.fetch([listed.uid for listed in batch], [f"BODY.PEEK[{section}]"])
    for listed in batch:
        raw = contents.get(listed.uid, {}).get(f"BODY[{section}]".encode())
        if raw is None:
            _check_removed(client, listed.uid)
        else:
            yield listed, raw[:MAX_HEADER_BYTES] if listed.is_oversize else raw


def _check_removed(client: "IMAPClient", uid: int) -> None:
    """The bookmark may pass a mail that the server did not hand over only if it has left the folder."""
    from imapclient.exceptions import IMAPClientError

    client.noop()
    if uid in client.search(["UID", str(uid)]):
        raise IMAPClientError(f"message {uid} is listed but cannot be read")
