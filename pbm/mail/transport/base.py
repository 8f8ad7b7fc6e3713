"""What the worker needs of a way to receive and to send mail."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from types import TracebackType
from typing import Literal, Protocol, Self

Security = Literal["tls", "starttls", "none"]
Stage = Literal["address", "recipient", "content", "unanswered"]
# Between two looks at an inbox that cannot announce new mail.
POLL_SECONDS = 2


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    security: Security
    user: str
    """Empty for an SMTP server that wants no login."""
    secret: Callable[[], str] = field(repr=False)
    """Gives the password, or with `oauth` the access token. Called for each connection."""
    oauth: bool = False
    ca_file: Path | None = None
    timeout: float = 30
    data_timeout: float = 600
    """For SMTP to take a whole mail. RFC 5321 asks for 10 minutes: a client that gives up sooner sends it twice."""


@dataclass(frozen=True)
class Arrival:
    raw: bytes = field(repr=False)
    """Empty when only the bookmark moves."""
    arrived: datetime
    truncated: bool
    """The mail is oversize, and `raw` holds only its headers."""
    bookmark: tuple[str, str]
    """A key and a value, to be stored together with the mail and handed to the next `fetch`."""


class ServerDown(Exception):
    """No mail can pass at all. `reason` is "unreachable", "refusing", "security", "certificate" or "login"."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}")
        self.reason = reason
        self.detail = detail


class FoldersMissing(Exception):
    """The mailbox lacks folders that it should have. All those that it has, which are `known`, were read instead."""

    def __init__(self, missing: Sequence[str], known: Sequence[str]) -> None:
        super().__init__(", ".join(missing))
        self.missing = missing
        self.known = known


class Rejected(Exception):
    """One mail did not pass. That alone does not say whether its address, its content or our account is at fault.

    `stage` is "recipient" or "content" for a refusal, "unanswered" if the server may have taken the mail after all,
    and "address" for one that no server could take.
    """

    def __init__(self, permanent: bool, detail: str = "", stage: Stage = "recipient") -> None:
        super().__init__(detail)
        self.permanent = permanent
        self.detail = detail
        self.stage = stage


class Inbox(Protocol):
    def fetch(self, bookmarks: Mapping[str, str], since: datetime) -> Iterator[Arrival]:
        """Mail past the bookmarks, in no promised order. Ends only once every folder was read, or raises ServerDown.

        FoldersMissing comes after the last mail.
        """

    def check(self) -> None:
        """Raises what `fetch` would."""

    def watch(self) -> Iterator[object]:
        """Gives a value that new mail changes: at once, soon after a mail comes, and at least once a minute.

        It logs in once, and ends only by raising ServerDown.
        """


class Sender(Protocol):
    def __enter__(self) -> Self: ...

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None, /
    ) -> None: ...

    def send(self, raw: bytes, sender: str, recipient: str) -> None:
        """Raises Rejected or ServerDown."""

    def takes_recipient(self, sender: str, recipient: str) -> bool:
        """Asks without sending anything. May raise ServerDown."""

    def check(self) -> None:
        """Raises ServerDown if `send` would."""
