"""The tables. Every time in them is UTC."""

import sqlite3
from collections.abc import Callable, Sized
from datetime import UTC, datetime
from functools import cache
from typing import Any, Self

from peewee import (
    AutoField,
    BlobField,
    BooleanField,
    DatabaseProxy,
    DoesNotExist,
    Field,
    FieldAccessor,
    ForeignKeyField,
    IntegerField,
    Model,
    TextField,
)
from pydantic_core import from_json, to_json

database = DatabaseProxy()


def run(sql: str, *values: object) -> sqlite3.Cursor:
    """For what runs with every mail: peewee takes ten times longer to word a query than SQLite to answer it."""
    cursor: sqlite3.Cursor = database.obj.execute_sql(
        sql, [_time_text(value) if isinstance(value, datetime) else value for value in values]
    )
    return cursor


def marks(values: Sized) -> str:
    """The placeholders for an IN or a VALUES."""
    return f"({', '.join('?' * len(values))})"


def _time_text(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


class _TimeField(Field):
    """Fixed-width UTC text, because SQLite compares times as text."""

    field_type = "TEXT"

    def db_value(self, value: datetime | None) -> str | None:
        return _time_text(value) if value else None

    def python_value(self, value: str | None) -> datetime | None:
        return datetime.fromisoformat(value) if value else None


class _JsonAccessor(FieldAccessor):
    """Most JSON that `Table.where` fetches is never looked at, so it stays bytes until it is."""

    def __get__(self, instance: Any, instance_type: Any = None) -> Any:
        if instance is None:
            return self.field
        value = instance.__data__.get(self.name)
        if type(value) is bytes:
            value = instance.__data__[self.name] = from_json(value)
        return value


class _JsonField(Field):
    accessor_class = _JsonAccessor
    field_type = "TEXT"
    unpack = False

    def db_value(self, value: Any) -> str:
        return to_json(value).decode()

    def python_value(self, value: str) -> Any:
        return from_json(value)


def _time(null: bool = False) -> Any:
    return _TimeField(null=null)


def _json(**options: Any) -> Any:
    return _JsonField(**options)


class Table(Model):
    _dirty: set[str]

    class Meta:
        database = database
        legacy_table_names = False
        only_save_dirty = True

    @classmethod
    def where(cls, condition: str, *values: object) -> list[Self]:
        """The rows that meet a condition in SQL, which may go on with ORDER BY or LIMIT."""
        select, names, readers = _reading(cls)
        rows = []
        for found in run(f"{select} WHERE {condition}", *values).fetchall():
            row = cls(__no_default__=True)
            row.__data__ = data = dict(zip(names, found, strict=True))
            for name, read in readers:
                if data[name] is not None:
                    data[name] = read(data[name])
            rows.append(row)
        return rows

    @classmethod
    def get_by_id(cls, pk: Any) -> Self:
        key: Any = cls._meta.primary_key
        for row in cls.where(f"{key.column_name} = ?", pk):
            return row
        raise DoesNotExist(f"no {cls._meta.table_name} {pk}")

    def save(self, force_insert: bool = False, only: Any = None) -> int:
        """As peewee's does, it inserts a new row, and otherwise writes the fields that were set."""
        meta, data = self._meta, self.__data__
        key: Any = meta.primary_key
        is_new = force_insert or data.get(key.name) is None
        fields = [meta.fields[name] for name in (data if is_new else only or sorted(self._dirty))]
        columns = [f'"{field.column_name}"' for field in fields]
        values = [f.db_value(getattr(self, f.name) if type(f) is _JsonField else data[f.name]) for f in fields]
        if is_new:
            inserted = run(f'INSERT INTO "{meta.table_name}" ({", ".join(columns)}) VALUES {marks(values)}', *values)
            data.setdefault(key.name, inserted.lastrowid)
        elif fields:
            change = f"UPDATE {meta.table_name} SET {' = ?, '.join(columns)} = ? WHERE {key.column_name} = ?"
            run(change, *values, data[key.name])
        self._dirty -= {field.name for field in fields}
        return int(bool(fields))


@cache
def _reading(table: Any) -> tuple[str, list[str], list[tuple[str, Callable[[Any], Any]]]]:
    """A table's SELECT, its fields' names, and the readers of those that SQLite does not give as they are."""
    fields = table._meta.sorted_fields
    columns = ", ".join(
        f'CAST("{f.column_name}" AS BLOB)' if isinstance(f, _JsonField) else f'"{f.column_name}"' for f in fields
    )
    readers = [(f.name, f.python_value) for f in fields if isinstance(f, _TimeField | BooleanField)]
    return f"SELECT {columns} FROM {table._meta.table_name}", [field.name for field in fields], readers


class Marker(Table):
    """A moment that the worker remembers between ticks."""

    key = TextField(primary_key=True)
    value = _time()


class Bookmark(Table):
    """How far the inbox has been read, in the transport's own terms."""

    key = TextField(primary_key=True)
    value = TextField()


class Campaign(Table):
    """`step` counts the phases of the turn. `ends_at` is cleared once the game has been told.

    It is `locked` from a rewind until the GM closes or reopens the phase, and has `restored_at` until it resumes.
    """

    id = AutoField()
    name = TextField()
    game = TextField()
    language = TextField()
    settings = _json()
    state_format = IntegerField()
    turn = IntegerField(default=0)
    phase = TextField(default="")
    step = IntegerField(default=0)
    started_at = _time()
    turn_opened_at = _time()
    ends_at = _time(null=True)
    physical_rolls = _json(default=list)
    paused_at = _time(null=True)
    locked = BooleanField(default=False)
    restored_at = _time(null=True)


class OfCampaign(Table):
    id = AutoField()
    campaign = ForeignKeyField(Campaign, backref="+")
    campaign_id: int


class StatePart(OfCampaign):
    path = TextField()
    content = TextField()


class Snapshot(OfCampaign):
    """The state just before a phase closed. `journal_end` is the id of the last entry that it reflects."""

    turn = IntegerField()
    phase = TextField()
    taken_at = _time()
    state_format = IntegerField()
    state = _json()
    journal_end = IntegerField()
    undone = BooleanField(default=False)


class Journal(OfCampaign):
    turn = IntegerField()
    at = _time()
    format = IntegerField()
    kind = TextField()
    content = _json()


class Seed(OfCampaign):
    turn = IntegerField()
    secret = TextField()


class Seat(OfCampaign):
    """A player's or, with no `player`, a GM's place in a campaign. Notices go to the first address.

    `status` is applicant, active or left. `locked_turns` are those that this player previewed as a GM. A GM's
    `news` waits for their next mail, and `told` lists the decisions that they have been shown.
    """

    player = TextField(null=True)
    addresses = _json()
    language = TextField()
    code = TextField()
    status = TextField(default="active")
    ordered_at = _time(null=True)
    missed_at = _time(null=True)
    missed_turns = _json(default=list)
    away_until = _time(null=True)
    standing = _json(default=list)
    application = _json(default=list)
    locked_turns = _json(default=list)
    news = _json(default=list)
    told = _json(default=list)
    digest_at = _time(null=True)


class Deadline(OfCampaign):
    """`notices` maps each player who owed at the opening to the mail that told them so."""

    wait = TextField()
    opened_at = _time()
    set_for = _time()
    early_at = _time(null=True)
    wait_asked = BooleanField(default=False)
    reminded = _json(default=list)
    notices = _json(default=dict)

    @property
    def due(self) -> datetime:
        due: datetime = self.early_at or self.set_for
        return due


class Incoming(Table):
    """`status` is new, done or set-aside; after a restore also review, replay or skipped.

    `seat` and `text` are filled in once it is read.
    """

    id = AutoField()
    fingerprint = TextField()
    arrived_at = _time()
    content = BlobField()
    truncated = BooleanField()
    rule = TextField()
    status = TextField(default="new")
    seat = ForeignKeyField(Seat, null=True, backref="+")
    seat_id: int | None
    text = TextField(default="")


class Held(Table):
    """Orders that wait for their owner's word. `status` is open, confirmed or cancelled."""

    id = AutoField()
    seat = ForeignKeyField(Seat, backref="+")
    seat_id: int
    turn = IntegerField()
    step = IntegerField()
    arrived_at = _time()
    asked_at = _time()
    on_time = BooleanField()
    orders = _json()
    status = TextField(default="open")


class Document(OfCampaign):
    """A frozen view. With no `template`, the context is itself the JSON file."""

    turn = IntegerField()
    file_name = TextField()
    template = TextField()
    language = TextField()
    context = _json()


class Outgoing(Table):
    """`status` is queued, sent, failed or dropped. `left_at` is the first try that reached the mail server."""

    id = AutoField()
    seat = ForeignKeyField(Seat, backref="+")
    seat_id: int
    recipient = TextField()
    message_id = TextField()
    in_reply_to = TextField(default="")
    subject = _json()
    tag = TextField()
    template = TextField()
    context = _json()
    documents = _json(default=list)
    queued_at = _time()
    next_try_at = _time()
    expires_at = _time(null=True)
    tries = IntegerField(default=0)
    left_at = _time(null=True)
    status = TextField(default="queued")
    text = TextField(default="")


class Trouble(Table):
    """Something wrong, kept until it is over so that the GM is told once."""

    key = TextField(primary_key=True)
    campaign = ForeignKeyField(Campaign, null=True, backref="+")
    campaign_id: int | None
    what = _json()
    since = _time()
    told = BooleanField(default=False)
