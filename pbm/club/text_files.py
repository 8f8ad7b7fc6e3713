"""Text files as Windows, macOS and spreadsheets save them."""

import os
import re
import unicodedata
from pathlib import Path

from pbm.decoding import decode_text
from pbm.engine.notes import CommandError, Fault, note
from pbm.engine.text import without_invisible

_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def expanded(typed: str) -> Path:
    """The path, with ~ expanded to the home folder."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path.expanduser raises for an unknown user)


def read_text(path: Path, label: str, language: str = "en") -> str:
    return decoded(read_bytes(path, label), language)


def read_bytes(path: Path, label: str) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise CommandError(Fault(file=label, what=note("file_missing"))) from None
    except UnicodeEncodeError:
        raise CommandError(Fault(file=label, what=note("file_name_beyond_locale"))) from None
    except OSError as error:
        raise CommandError(Fault(file=label, what=note("file_unreadable", detail=error.strerror))) from None


def decoded(raw: bytes, language: str) -> str:
    """The file's text, with LF line ends, composed accents and no invisible marks."""
    text = decode_text(raw, language=language)
    text = unicodedata.normalize("NFC", without_invisible(_TERMINAL_COLOUR.sub("", text)))
    return re.sub("\r+\n?", "\n", text)
