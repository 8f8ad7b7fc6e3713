"""Lets a tick skip loading the games when it has nothing to do.

A pass that changed nothing would change nothing again, until mail comes, a command runs or a known moment arrives.
"""

import hashlib
from datetime import datetime

from pbm.club.settings import ClubSettings
from pbm.store.models import Marker
from pbm.store.sql import run

_PREFIX = "rests-until/"
_WORK_WAITS = """SELECT 1 FROM incoming WHERE status IN ('new', 'replay')
UNION ALL SELECT 1 FROM outgoing WHERE status = 'queued' AND next_try_at <= ? LIMIT 1"""


def mark_idle(settings: ClubSettings, until: datetime) -> None:
    Marker.create(key=_key(settings), value=until)


def is_idle(settings: ClubSettings, now: datetime) -> bool:
    return bool(Marker.where("key = ? AND value > ?", _key(settings), now)) and not run(_WORK_WAITS, now).fetchall()


def clear_idle() -> None:
    run("DELETE FROM marker WHERE key LIKE ?", f"{_PREFIX}%")


def _key(settings: ClubSettings) -> str:
    """Other settings, such as another time zone, may bring other moments."""
    return _PREFIX + hashlib.sha256(settings.model_dump_json().encode()).hexdigest()
