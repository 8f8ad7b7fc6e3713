"""The first step of a tick: new mail is sorted in memory, and only the game's is stored."""

import logging
from collections.abc import Iterator
from datetime import timedelta

from pbm.engine.notes import CommandError, note
from pbm.mail.transport.base import Arrival, FoldersMissing, ServerDown
from pbm.store.database import transaction
from pbm.store.models import Bookmark, Campaign, Incoming
from pbm.store.sql import run
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import Club

log = logging.getLogger(__name__)

BOUNCE = "bounce"
_NEWCOMER = "newcomer"
# A server that is away for a few minutes is not worth a mail.
_QUIET_FOR = timedelta(hours=1)
# People ask to join as soon as a campaign is announced. Of the mail from before the start, only that is kept.
_JOINS_BEFORE_START = timedelta(days=30)
_BATCH_MAILS = 200
_BATCH_BYTES = 4 * 1024 * 1024


def collect(club: Club) -> bool:
    """Returns whether the inbox was read to its end."""
    first = Campaign.select().order_by(Campaign.started_at).first()
    if first is None:
        log.info("no campaign has been started, so no mail is read")
        return True
    bookmarks = {row.key: row.value for row in Bookmark.select()}
    is_new = not bookmarks or club.now - first.started_at < timedelta(days=1)
    since = first.started_at - _JOINS_BEFORE_START if is_new else first.started_at
    log.info("reading the inbox at %s", club.settings.imap.host if club.settings.imap else "mail/inbox")
    try:
        for batch in _in_batches(club.inbox().fetch(bookmarks, since)):
            if (club.home / "mailbox_rules").exists() and any(arrival.raw for arrival in batch):
                _check_word_files(club)
            with transaction():
                for arrival in batch:
                    if arrival.raw and arrival.arrived >= since:
                        _sort(club, arrival, only_newcomers=arrival.arrived < first.started_at)
                for key, value in dict(arrival.bookmark for arrival in batch).items():
                    run("REPLACE INTO bookmark (key, value) VALUES (?, ?)", key, value)
    except (ServerDown, CommandError) as error:
        incidents.report(
            club, incidents.INBOX, note("trouble_inbox", why=incidents.why_down(error)), quiet_for=_QUIET_FOR
        )
        return False
    except FoldersMissing as error:
        incidents.report(club, incidents.FOLDERS, note("trouble_folders", missing=error.missing))
    else:
        incidents.clear(incidents.FOLDERS)
    return True


def _in_batches(arrivals: Iterator[Arrival]) -> Iterator[list[Arrival]]:
    """A batch commits with its bookmarks, so one that is lost is fetched again. What came before a fault is kept."""
    batch: list[Arrival] = []
    size = 0
    try:
        for arrival in arrivals:
            batch.append(arrival)
            size += len(arrival.raw)
            if len(batch) == _BATCH_MAILS or size > _BATCH_BYTES:
                yield batch
                batch, size = [], 0
    except Exception:
        yield batch
        raise
    if batch:
        yield batch


def _check_word_files(club: Club) -> None:
    """With a fault in one of the club's, every order would be set aside. So mail waits, as if the server were down."""
    from pbm.engine.registry import game_names, load_game

    for (game,) in run("SELECT DISTINCT game FROM campaign").fetchall():
        if game in game_names():
            club.vocabulary(load_game(game))


def _sort(club: Club, arrival: Arrival, only_newcomers: bool) -> None:
    # An idle tick has no use for all that this imports.
    from pbm.worker.inbound.inbound_mail import InboundMail
    from pbm.worker.tick.bounces import bounced_mail

    mail = InboundMail(club, arrival.raw, arrival.truncated)
    try:
        kind, rule = mail.verdict.kind, mail.verdict.rule
    except Exception:
        # A player's mail is kept, and set aside when its turn comes. Anybody else's is not ours to keep.
        kind, rule = "game" if mail.possible_seats else "other", "unsorted"
    if only_newcomers and not rule.startswith(_NEWCOMER):
        return
    # Other people's mail is not even named in the log.
    log.info("read a mail: %s, by the rule %s%s", kind, rule, f", from {mail.parsed.sender}" if kind == "game" else "")
    if rule.startswith(BOUNCE) and bounced_mail(arrival.raw):
        rule = BOUNCE
    elif kind != "game":
        return
    if not mail.is_stored():
        Incoming.add(
            fingerprint=mail.fingerprint,
            arrived_at=arrival.arrived,
            content=arrival.raw,
            truncated=arrival.truncated,
            rule=rule,
        )
