"""The database handle, the field types, and plain SQL for the queries that run with every mail.

peewee takes ten times longer to build a query than SQLite to answer it.
"""

import sqlite3
from collections.abc import Sized
from datetime import UTC, datetime
from typing import Any, Self

from peewee import DatabaseProxy, DoesNotExist, Field, Model
from pydantic import BaseModel
from pydantic_core import from_json, to_json

database = DatabaseProxy()


def run(sql: str, *values: object) -> sqlite3.Cursor:
    cursor: sqlite3.Cursor = database.execute_sql(sql, _parameters(values))
    return cursor


def marks(values: Sized) -> str:
    """The placeholders for an IN or a VALUES."""
    return f"({', '.join('?' * len(values))})"


def _parameters(values: tuple[object, ...]) -> list[object]:
    return [_time_text(value) if isinstance(value, datetime) else value for value in values]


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
    class Meta:
        database = database
        legacy_table_names = False
        only_save_dirty = True

    @classmethod
    def where(cls, condition: str, *values: object) -> list[Self]:
        """The rows that meet a condition in SQL, which may go on with ORDER BY or LIMIT."""
        return list(cls.raw(f"SELECT * FROM {cls._meta.table_name} WHERE {condition}", *_parameters(values)))

    @classmethod
    def get_by_id(cls, pk: Any) -> Self:
        for row in cls.where("id = ?", pk):
            return row
        raise DoesNotExist(f"no {cls._meta.table_name} {pk}")

    @classmethod
    def add(cls, **values: Any) -> int:
        """Inserts a row, and returns its id."""
        row = cls(**values)
        fields = row.dirty_fields
        columns = ", ".join(f'"{field.column_name}"' for field in fields)
        stored = [field.db_value(getattr(row, field.column_name)) for field in fields]
        return run(f'INSERT INTO "{cls._meta.table_name}" ({columns}) VALUES {marks(stored)}', *stored).lastrowid or 0

    def save_last(self) -> None:
        """A quicker `save`, for a row that is not changed again: its fields still count as changed afterwards."""
        if fields := self.dirty_fields:
            columns = ", ".join(f'"{field.column_name}" = ?' for field in fields)
            stored = [field.db_value(getattr(self, field.column_name)) for field in fields]
            run(f'UPDATE "{self._meta.table_name}" SET {columns} WHERE id = ?', *stored, self.get_id())
