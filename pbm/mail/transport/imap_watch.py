"""Waiting for new mail on one IMAP connection, with IDLE where the server has it."""

import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pbm.mail.transport.base import POLL_SECONDS, Server
from pbm.mail.transport.imap_login import logged_in

if TYPE_CHECKING:
    from imapclient import IMAPClient

# IDLE is begun anew this often, which keeps a router from forgetting the connection, and shows one that is dead.
_IDLE_SECONDS = 30
# Against a server that has something to say all the time.
_LEAST_SECONDS = 0.2


def watch_folders(server: Server, folders: Sequence[str]) -> Iterator[object]:
    # An IDLE that does not begin leaves its connection in doubt, so a second one does without.
    for may_idle in (True, False):
        with logged_in(server) as client:
            # IDLE tells of one folder only.
            can_idle = may_idle and len(folders) == 1 and client.has_capability("IDLE")
            while True:
                marks = [_mark(client, folder) for folder in folders]
                yield marks
                if not (can_idle and all(marks)):
                    time.sleep(POLL_SECONDS)
                elif not _idle(client):
                    break


def _mark(client: "IMAPClient", folder: str) -> tuple[object, object] | None:
    """What new mail changes, and reading old mail does not. None for a folder that does not open."""
    from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

    try:
        status = client.select_folder(folder, readonly=True)
    except IMAPClientAbortError:
        raise
    except IMAPClientError:
        return None
    return status.get(b"UIDVALIDITY"), status.get(b"UIDNEXT", status.get(b"EXISTS"))


def _idle(client: "IMAPClient") -> bool:
    """Waits until the server says anything. Returns False if IDLE did not begin."""
    from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

    try:
        client.idle()
    except IMAPClientAbortError:
        raise
    except IMAPClientError:
        return False
    client.idle_check(_IDLE_SECONDS)
    client.idle_done()
    time.sleep(_LEAST_SECONDS)
    return True
