"""Drafts of a game's state: copies that share every entry of a table until a rule takes it out."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any, Self, TypeVar

from pydantic import BaseModel

from pbm.engine.copying import copied, copied_model

Key = TypeVar("Key")
Value = TypeVar("Value")


class CopyOnWrite(BaseModel):
    """A state that is changed only in a `draft`. So any part that two of them share is the same in both."""

    def draft(self) -> Self:
        """A copy to change. An entry of one of its tables, such as a warband, is copied only when it is taken out.

        Until the draft is settled, those tables are mappings but no dicts.
        """
        return copied_model(self, _drafted)

    def glanced(self) -> Self:
        """The draft as it stands, with a `glance` at each table. It must only be read."""
        return copied_model(self, lambda value: value.glanced() if _is_drafted(value) else glance(value))

    def settle(self) -> None:
        """Ends the draft. The entries that were never taken out stay shared."""
        fields = vars(self)
        for name, value in fields.items():
            if type(value) is _Table:
                fields[name] = value.entries
            elif _is_drafted(value):
                value.settle()


def glance(table: Mapping[Key, Value]) -> Mapping[Key, Value]:
    """A draft's table with no entry copied. What it holds must only be read."""
    return table.entries if type(table) is _Table or type(table) is _Selection else table


def taken_out(table: Mapping[Key, Value]) -> list[Value]:
    """The entries that may have changed in this draft."""
    if type(table) is not _Table:
        return list(table.values())
    return [table.entries[key] for key in table.own if key in table.entries]


def those(table: Mapping[Key, Value], fit: Callable[[Value], object]) -> Mapping[Key, Value]:
    """The entries that fit. Those of a draft are still copied only when taken out."""
    entries = glance(table)
    if all(map(fit, entries.values())):
        return table
    return _Selection(table, {key: value for key, value in entries.items() if fit(value)})


class _Table(MutableMapping[Key, Value]):
    """`own` are the keys of the entries that it no longer shares with the original."""

    def __init__(self, original: dict[Key, Value]) -> None:
        self.entries = original.copy()
        self.own: set[Key] = set()

    def __getitem__(self, key: Key) -> Value:
        if key not in self.own:
            self[key] = copied(self.entries[key])
        return self.entries[key]

    def __setitem__(self, key: Key, value: Value) -> None:
        self.entries[key] = value
        self.own.add(key)

    def __delitem__(self, key: Key) -> None:
        del self.entries[key]

    def __contains__(self, key: object) -> bool:
        return key in self.entries

    def __iter__(self) -> Iterator[Key]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __deepcopy__(self, memo: object) -> dict[Key, Value]:
        return copied(self.entries)


class _Selection(Mapping[Key, Value]):
    def __init__(self, table: Mapping[Key, Value], entries: Mapping[Key, Value]) -> None:
        self._table = table
        self.entries = entries

    def __getitem__(self, key: Key) -> Value:
        if key not in self.entries:
            raise KeyError(key)
        return self._table[key]

    def __contains__(self, key: object) -> bool:
        return key in self.entries

    def __iter__(self) -> Iterator[Key]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)


def _drafted(value: Any) -> Any:
    if type(value) is dict:
        return _Table(value)
    return value.draft() if _is_drafted(value) else copied(value)


def _is_drafted(value: object) -> bool:
    # isinstance would go through pydantic's metaclass, which is slow.
    return CopyOnWrite in type(value).__mro__
