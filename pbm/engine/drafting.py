"""Drafts of a game's state: copies that share every entry of a table until a rule takes it out."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self, TypeVar

from pydantic import BaseModel

from pbm.engine.copying import copied, copied_model

Key = TypeVar("Key")
Value = TypeVar("Value")


class Drafted(BaseModel):
    """A state that is changed only in a `draft`. So any part that two of them share is the same in both."""

    def draft(self) -> Self:
        """A copy to change. An entry of one of its tables, such as a warband, is copied only when it is taken out."""
        return copied_model(self, _drafted)

    def settle(self) -> None:
        """Ends the draft. The entries that were never taken out stay shared."""
        fields = vars(self)
        for name, value in fields.items():
            if type(value) is _Table:
                fields[name] = glance(value)
            elif Drafted in type(value).__mro__:
                value.settle()


def glance(table: Mapping[Key, Value]) -> Mapping[Key, Value]:
    """A draft's table as it stands at this moment, with no entry copied. What it holds must only be read."""
    if type(table) is _Selection:
        return table.found
    return dict(dict.items(table)) if type(table) is _Table else table


def taken_out(table: Mapping[Key, Value]) -> list[Value]:
    """The entries that may have changed in this draft."""
    if type(table) is not _Table:
        return list(table.values())
    return [value for key, value in dict.items(table) if value is not table.original.get(key)]


def those(table: dict[Key, Value], fit: Callable[[Value], object]) -> Mapping[Key, Value]:
    """The entries that fit. Those of a draft are still copied only when taken out."""
    found = {key: value for key, value in dict.items(table) if fit(value)}
    return _Selection(table, found) if type(table) is _Table else found


class _Table(dict[Key, Value]):
    def __init__(self, original: dict[Key, Value]) -> None:
        super().__init__(dict.items(original))
        self.original = original

    def __getitem__(self, key: Key) -> Value:
        value = super().__getitem__(key)
        if value is self.original.get(key):
            value = self[key] = copied(value)
        return value

    def __iter__(self) -> Iterator[Key]:
        # Because this is overridden, `{**table}`, `dict(table)`, `|` and `copy` all go through __getitem__.
        return super().__iter__()

    def __reduce__(self) -> Any:
        return dict, (dict(self),)

    def __deepcopy__(self, memo: object) -> dict[Key, Value]:
        return {key: copied(value) for key, value in super().items()}

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def setdefault(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else super().setdefault(key, default)

    def pop(self, key: Any, *default: Any) -> Any:
        self.get(key)
        return super().pop(key, *default)

    def popitem(self) -> tuple[Key, Value]:
        key, value = super().popitem()
        return key, copied(value) if value is self.original.get(key) else value

    def values(self) -> Any:
        self._take_all_out()
        return super().values()

    def items(self) -> Any:
        self._take_all_out()
        return super().items()

    def _take_all_out(self) -> None:
        self.update({key: copied(value) for key, value in super().items() if value is self.original.get(key)})


class _Selection(Mapping[Key, Value]):
    def __init__(self, table: Mapping[Key, Value], found: Mapping[Key, Value]) -> None:
        self._table = table
        self.found = found

    def __getitem__(self, key: Key) -> Value:
        if key not in self.found:
            raise KeyError(key)
        return self._table[key]

    def __contains__(self, key: object) -> bool:
        return key in self.found

    def __iter__(self) -> Iterator[Key]:
        return iter(self.found)

    def __len__(self) -> int:
        return len(self.found)


def _drafted(value: Any) -> Any:
    if type(value) is dict:
        return _Table(value)
    return value.draft() if Drafted in type(value).__mro__ else copied(value)
