"""The database handle, the field types, and plain SQL for the queries that run with every mail.

peewee takes ten times longer to build a query than SQLite to answer it.
"""

import sqlite3
from collections.abc import Sized
from datetime import UTC, datetime
from functools import cache
from typing import Any, Self

from peewee import AutoField, DatabaseProxy, DoesNotExist, Field, ForeignKeyField, IntegerField, Model, TextField
from pydantic import BaseModel
from pydantic_core import from_json, to_json

database = DatabaseProxy()
_READ_AS_STORED = (AutoField, ForeignKeyField, IntegerField, TextField)


def run(sql: str, *values: object) -> sqlite3.Cursor:
    parameters = [_time_text(value) if isinstance(value, datetime) else value for value in values]
    cursor: sqlite3.Cursor = database.execute_sql(sql, parameters)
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


class _JsonField(Field):
    field_type = "TEXT"

    def db_value(self, value: Any) -> str:
        return to_json(value).decode()

    def python_value(self, value: str) -> Any:
        return from_json(value)


class _ModelField(Field):
    """A pydantic model, stored as JSON."""

    field_type = "TEXT"

    def __init__(self, kind: type[BaseModel]) -> None:
        super().__init__(default=kind)
        self._kind = kind

    def db_value(self, value: BaseModel) -> str:
        return value.model_dump_json()

    def python_value(self, value: str) -> BaseModel:
        return self._kind.model_validate_json(value)


def time_field(null: bool = False) -> Any:
    return _TimeField(null=null)


def json_field(**options: Any) -> Any:
    return _JsonField(**options)


def model_field(kind: type[BaseModel]) -> Any:
    return _ModelField(kind)


class Table(Model):
    """`save` writes only the fields that were assigned since the row was read or saved."""

    # peewee takes a row that it did not read or save itself for changed throughout. These fields are not.
    _unchanged: frozenset[str] = frozenset()

    class Meta:
        database = database
        legacy_table_names = False
        only_save_dirty = True

    @classmethod
    def where(cls, condition: str, *values: object, without: str = "") -> list[Self]:
        """The rows that meet a condition in SQL, which may go on with ORDER BY or LIMIT.

        `without` names a field that is long and not needed.
        """
        select, readers, names = _selection(cls, without)
        rows = []
        for stored in run(f"{select} WHERE {condition}", *values).fetchall():
            rows.append(row := cls())
            for (name, read), value in zip(readers, stored, strict=True):
                object.__setattr__(row, name, value if read is None or value is None else read(value))
            row._unchanged = names
        return rows

    @classmethod
    def get_by_id(cls, pk: Any) -> Self:
        for row in cls.where("id = ?", pk):
            return row
        raise DoesNotExist(f"no {cls._meta.table_name} {pk}")

    @classmethod
    def add(cls, **values: Any) -> int:
        """Inserts a row, and returns its id."""
        insert, fields = _insertion(cls, tuple(values))
        stored = (field.db_value(values[field.name] if field.name in values else _default(field)) for field in fields)
        return run(insert, *stored).lastrowid or 0

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if name in self._unchanged:
            self._unchanged -= {name}

    @property
    def dirty_fields(self) -> list[Any]:
        return [field for field in super().dirty_fields if field.name not in self._unchanged]

    def is_dirty(self) -> bool:
        return bool(self.dirty_fields)

    def save(self, force_insert: bool = False, only: Any = None) -> Any:
        if force_insert or only or self.get_id() is None:
            return super().save(force_insert, only)
        if not (fields := self.dirty_fields):
            return False
        key: Any = self._meta.primary_key
        columns = ", ".join(f'"{field.column_name}" = ?' for field in fields)
        stored = [field.db_value(getattr(self, field.column_name)) for field in (*fields, key)]
        saved = run(f'UPDATE "{self._meta.table_name}" SET {columns} WHERE "{key.column_name}" = ?', *stored)
        self._unchanged |= {field.name for field in fields}
        return saved.rowcount


@cache
def _selection(table: Any, without: str) -> tuple[str, list[tuple[str, Any]], frozenset[str]]:
    """The start of a SELECT, each of its fields with what converts it, and the names of all the table's fields."""
    fields = [field for field in table._meta.sorted_fields if field.name != without]
    readers = [(field.name, None if type(field) in _READ_AS_STORED else field.python_value) for field in fields]
    return f'SELECT {_columns(fields)} FROM "{table._meta.table_name}"', readers, frozenset(table._meta.fields)


@cache
def _insertion(table: Any, given: tuple[str, ...]) -> tuple[str, list[Any]]:
    """An INSERT and its fields: those given, and the others that have a default."""
    fields = [table._meta.fields[name] for name in given]
    fields += [field for field in table._meta.sorted_fields if field.name not in given and field.default is not None]
    return f'INSERT INTO "{table._meta.table_name}" ({_columns(fields)}) VALUES {marks(fields)}', fields


def _columns(fields: list[Any]) -> str:
    return ", ".join(f'"{field.column_name}"' for field in fields)


def _default(field: Any) -> Any:
    return field.default() if callable(field.default) else field.default
