"""One club folder, opened for one command: its settings, clock, words, templates and mail servers.

An idle tick opens one too, so what only a busy tick needs is imported where it is used.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from pbm import shipped
from pbm.club.settings import ClubSettings, ServerSettings, read_settings
from pbm.engine.notes import CommandError, Fault, Note, note
from pbm.mail.quoting.markers import QuoteMarkers
from pbm.mail.rule_files import Built, RulesError
from pbm.mail.transport.base import Inbox, Sender, Server
from pbm.mail.transport.imap import ImapInbox
from pbm.mail.transport.maildir import MaildirInbox, MaildirSender
from pbm.mail.triage import Triage
from pbm.store import health
from pbm.store.database import DATABASE_FILE, opened
from pbm.store.sql import run
from pbm.worker.runtime.idle import clear_idle

if TYPE_CHECKING:
    from pbm.engine.parsing.vocabulary import Vocabulary
    from pbm.engine.protocol import Game
    from pbm.store.states import CachedState

LOCK_FILE = "pbm.lock"
OUTPUTS = "outputs"
_IMAP_PORTS = {"tls": 993, "starttls": 143, "none": 143}
_SMTP_PORTS = {"tls": 465, "starttls": 587, "none": 25}


class Busy(CommandError):
    """Another process holds the club's lock."""


def clock() -> datetime:
    """Whole seconds, as a mail server stamps arrivals."""
    if not (text := os.environ.get("PBM_NOW")):
        return datetime.now(UTC).replace(microsecond=0)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None:
        raise CommandError(note("pbm_now_wrong", value=text))
    return moment.astimezone(UTC)


def template_folders(home: Path | None, game: "Game[Any] | None") -> list[Path]:
    from pbm.club.words import layers

    overrides = home / "templates" if home else None
    return layers(
        overrides,
        game.name if game else "",
        [game.templates, *game.common_templates] if game else [],
        shipped.TEMPLATES,
    )


class Club:
    """`faults` gathers what goes wrong during the command without stopping it.

    `states` is a cache that lasts as long as the command.
    """

    def __init__(self, home: Path, settings: ClubSettings, now: datetime) -> None:
        self.home = home
        self.settings = settings
        self.now = now
        self.zone = ZoneInfo(settings.timezone)
        self.faults: list[Note] = []
        self.states: dict[int, CachedState] = {}
        self._vocabularies: dict[str, Vocabulary] = {}
        # A fault in the club's own rules stops every command. The shipped ones can wait until there is mail.
        if (home / "mailbox_rules").exists():
            _ = self.triage, self.quote_markers

    @cached_property
    def triage(self) -> Triage:
        return self._rules(Triage.load)

    @cached_property
    def quote_markers(self) -> QuoteMarkers:
        return self._rules(QuoteMarkers.load)

    def _rules(self, load: Callable[[list[Path]], Built]) -> Built:
        try:
            return load([self.home / "mailbox_rules", shipped.MAILBOX_RULES])
        except RulesError as error:
            raise CommandError(Fault(file=str(error.file), what=note("file_unreadable", detail=error.detail))) from None

    def vocabulary(self, game: "Game[Any]") -> "Vocabulary":
        if game.name not in self._vocabularies:
            from pbm.club.words import load_vocabulary

            self._vocabularies[game.name] = load_vocabulary(self.home, game)
        return self._vocabularies[game.name]

    def inbox(self) -> Inbox:
        if imap := self.settings.imap:
            return ImapInbox(self._server(imap, _IMAP_PORTS), imap.folders)
        return MaildirInbox(self.home / "mail" / "inbox")

    def sender(self) -> Sender:
        if smtp := self.settings.smtp:
            from pbm.mail.transport.smtp import SmtpSender

            return SmtpSender(self._server(smtp, _SMTP_PORTS))
        return MaildirSender(self.home / "mail" / "sent", lambda: self.now)

    def _server(self, settings: ServerSettings, ports: dict[str, int]) -> Server:
        return Server(
            host=settings.host,
            port=settings.port or ports[settings.security],
            security=settings.security,
            user=(settings.user or self.settings.address) if settings.has_secret else "",
            secret=partial(settings.secret, self.home),
            oauth=bool(settings.token_command),
            ca_file=self.home / Path(settings.ca_file).expanduser() if settings.ca_file else None,
        )


@contextmanager
def open_readonly(home: Path) -> Iterator[Club]:
    """The club, for a command that changes nothing."""
    club = Club(home, read_settings(home), clock())
    health.check_database(home)
    with opened(home / DATABASE_FILE, create=False):
        yield club


@contextmanager
def open_locked(
    home: Path, now: datetime | None = None, timeout: float = 300, may_idle: bool = False
) -> Iterator[Club]:
    """The club, under its lock. Any command but the tick may change what the next tick has to do."""
    from filelock import FileLock, Timeout

    settings = read_settings(home)
    lock = FileLock(home / LOCK_FILE)
    try:
        lock.acquire(timeout=timeout)
    except Timeout:
        raise Busy(note("club_busy")) from None
    try:
        # The clock is read under the lock, or it could be behind that of the command that held it.
        club = Club(home, settings, now or clock())
        if not (may_idle and health.is_as_pbm_left_it(home)):
            health.check_database(home)
        with opened(home / DATABASE_FILE):
            if not may_idle:
                clear_idle()
            yield club
            has_campaigns = run("SELECT 1 FROM campaign").fetchall()
        if has_campaigns:
            health.stamp(home)
    finally:
        lock.release()
