"""The club's log of faults in pbm or in a game, for whoever has to mend them."""

import logging
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path

ERROR_LOG = "errors.log"
_MOST_BYTES = 500_000

log = logging.getLogger(__name__)


def log_error(home: Path, error: BaseException) -> bool:
    """Returns whether the log could be written. `pbm -v` prints the same."""
    text = _traceback(error)
    log.info("%s", text)
    try:
        handler = RotatingFileHandler(home / ERROR_LOG, maxBytes=_MOST_BYTES, backupCount=1, encoding="utf-8")
    except OSError:
        return False
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    handler.handle(logging.makeLogRecord({"msg": text}))
    handler.close()
    return True


def _traceback(error: BaseException) -> str:
    """With each exception's type but not its message, which could quote a sealed order or a code."""
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    before = f"{_traceback(cause)}which led to:\n" if cause else ""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{before}Traceback (most recent call last):\n{frames}{type(error).__qualname__}\n"
