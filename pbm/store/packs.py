"""Reads values that `packing.py` has moved into packs. A cell then says only where its value is."""

import re
import zlib
from typing import Any

from peewee import Field

from pbm.store.sql import run

# No stored mail looks like this, for each has a sender. The other packed columns hold text, and never bytes.
_PLACE = re.compile(rb"pack (\d+) (\d+) (\d+)")


def place(pack: int, start: int, end: int) -> bytes:
    return b"pack %d %d %d" % (pack, start, end)


def unpacked(cell: str | bytes) -> str | bytes:
    """A packed text comes back as UTF-8."""
    if not (isinstance(cell, bytes) and (found := _PLACE.fullmatch(cell))):
        return cell
    pack, start, end = map(int, found.groups())
    (content,) = run("SELECT content FROM pack WHERE id = ?", pack).fetchone()
    return zlib.decompressobj().decompress(content, end)[start:]


class _Packable(Field):
    def __init__(self, plain: Field) -> None:
        super().__init__(default=plain.default)
        self._plain = plain

    def db_value(self, value: Any) -> Any:
        return self._plain.db_value(value)

    def python_value(self, value: str | bytes) -> Any:
        return self._plain.python_value(unpacked(value))


def packable(plain: Field) -> Any:
    """A field that reads the same, packed or not. SQL that looks into its column sees only what is not packed."""
    return _Packable(plain)
