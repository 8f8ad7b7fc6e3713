"""Compresses old mail, documents and snapshots, many to a pack.

Each differs little from last turn's, so together they take a quarter of the room that they would compressed alone.
What an order reads is recent, and stays as it is.
"""

import logging
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from peewee import OperationalError

from pbm.store.database import transaction
from pbm.store.models import Pack, Packing
from pbm.store.packs import place, unpacked
from pbm.store.sql import database, run

log = logging.getLogger(__name__)

# Reading one value means expanding its pack up to there.
_PACK_BYTES = 256_000
# A shorter value takes little more room than its place would. A place is itself shorter.
_LEAST_BYTES = 64
_LEAST_GROWTH = 2_000_000
_RECENT_MAILS = 10
# Each order is compared with the texts of its writer's last 40 mails.
_RECENT_TEXTS = 45
_RECENT_TURNS = 2


@dataclass(frozen=True)
class _Old:
    """The rows of a table to pack, in an order that puts like beside like."""

    table: str
    columns: tuple[str, ...]
    condition: str
    order: str


def _old_rows() -> list[_Old]:
    def earlier_mail(table: str, recent: int) -> str:
        ranked = f"SELECT id, row_number() OVER (PARTITION BY seat_id ORDER BY id DESC) AS age FROM {table}"
        return f"id IN (SELECT id FROM ({ranked}) WHERE age > {recent})"

    earlier_turn = f"turn <= (SELECT turn FROM campaign WHERE id = campaign_id) - {_RECENT_TURNS}"
    has_left = "status NOT IN ('queued', 'waiting')"
    by_kind = "template, seat_id"
    return [
        _Old("outgoing", ("context", "metadata"), f"{has_left} AND {earlier_mail('outgoing', _RECENT_MAILS)}", by_kind),
        _Old("outgoing", ("text",), f"{has_left} AND {earlier_mail('outgoing', _RECENT_TEXTS)}", by_kind),
        _Old("incoming", ("content",), f"status = 'done' AND {earlier_mail('incoming', _RECENT_MAILS)}", "seat_id"),
        # Turn 0 has the map's picture, which every map reads.
        _Old("document", ("context",), f"turn > 0 AND {earlier_turn}", "campaign_id, file_name"),
        _Old("snapshot", ("state",), earlier_turn, "campaign_id"),
    ]


def pack_if_grown() -> None:
    """Once the file has grown by 2 MB and by a fifth, so that rewriting it costs a steady share of the work."""
    last = Packing.get().size
    if _size() - last > max(_LEAST_GROWTH, last // 5):
        pack_old_rows()


def pack_old_rows() -> None:
    """Outside any transaction. Each pack is committed with its cells, so it may be cut short anywhere."""
    has_packed = False
    for old in _old_rows():
        for column in old.columns:
            for values in _in_packs(old, column):
                _pack(old.table, column, values)
                has_packed = True
    try:
        if has_packed:
            run("VACUUM")
    except OperationalError as error:
        # It needs room for a second copy. Without it the file stays as large, and new rows fill it.
        log.info("the database was not made smaller: %s", error)
    Packing.update(size=_size()).execute()


def unpack_all() -> None:
    """For a change that must reach every value, and leave no copy of the old one."""
    database.connection().create_function("unpacked", 1, unpacked)
    for old in _old_rows():
        for column in old.columns:
            kind = "BLOB" if column == "content" else "TEXT"
            is_place = f"typeof({column}) = 'blob' AND length({column}) < {_LEAST_BYTES}"
            run(f"UPDATE {old.table} SET {column} = CAST(unpacked({column}) AS {kind}) WHERE {is_place}")
    Pack.delete().execute()
    Packing.update(size=0).execute()


def _in_packs(old: _Old, column: str) -> Iterator[dict[int, bytes]]:
    wanted = f"length({column}) >= {_LEAST_BYTES} AND {old.condition}"
    values: dict[int, bytes] = {}
    for (row,) in run(f"SELECT id FROM {old.table} WHERE {wanted} ORDER BY {old.order}, id").fetchall():
        (values[row],) = run(f"SELECT CAST({column} AS BLOB) FROM {old.table} WHERE id = ?", row).fetchone()
        if sum(map(len, values.values())) >= _PACK_BYTES:
            yield values
            values = {}
    if values:
        yield values


def _pack(table: str, column: str, values: dict[int, bytes]) -> None:
    with transaction():
        pack, start = Pack.add(content=zlib.compress(b"".join(values.values()))), 0
        for row, value in values.items():
            run(f"UPDATE {table} SET {column} = ? WHERE id = ?", place(pack, start, start + len(value)), row)
            start += len(value)


def _size() -> int:
    return int(run("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0])
