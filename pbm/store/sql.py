"""Plain SQL for what runs with every mail: peewee takes ten times longer to word a query than SQLite to answer it.

Only this module uses peewee's internals. tests/store/test_sql.py holds them to peewee's own behaviour.
"""

import sqlite3
from collections.abc import Callable, Sized
from datetime import UTC, datetime
from functools import cache
from typing import Any, Self

from peewee import (
    BooleanField,
    DatabaseProxy,
    DoesNotExist,
    Field,
    FieldAccessor,
    ForeignKeyAccessor,
    ForeignKeyField,
    Model,
)
from pydantic_core import from_json, to_json

database = DatabaseProxy()


def run(sql: str, *values: object) -> sqlite3.Cursor:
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


class _RowAccessor(ForeignKeyAccessor):
    def get_rel_instance(self, instance: Any) -> Any:
        if self.name not in instance.__rel__ and (key := instance.__data__.get(self.name)) is not None:
            instance.__rel__[self.name] = self.rel_model.get_by_id(key)
        return super().get_rel_instance(instance)  # type: ignore[no-untyped-call]


class RowField(ForeignKeyField):
    """A foreign key whose row is fetched in plain SQL."""

    accessor_class = _RowAccessor


def time_field(null: bool = False) -> Any:
    return _TimeField(null=null)


def json_field(**options: Any) -> Any:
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
