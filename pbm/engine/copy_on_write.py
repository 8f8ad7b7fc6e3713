"""Working copies of a game's state, which copy an entry of a dict, such as a warband, only when a rule looks it up.

A working copy never hands out a mutable object of the original. To search a dict without copying all its entries,
a rule names an attribute: see `having` and `attribute_values`.
"""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from typing import Any, Self, TypeVar

from pydantic import BaseModel

from pbm.engine.copying import copied, copied_model, nested_fields

Key = TypeVar("Key")
Value = TypeVar("Value")


class CopyOnWrite(BaseModel):
    """A state that is changed only in a `working_copy`, so that successive states can share their unchanged parts."""

    def working_copy(self) -> Self:
        """Until `finish` is called, its dicts of mutable values are LazyCopy mappings, unless they are empty."""
        return copied_model(self, _working_copy)

    def finish(self) -> None:
        """Makes a working copy a plain model again. Entries that were never looked up stay shared."""
        for name in nested_fields(type(self)):
            value = getattr(self, name)
            if type(value) is LazyCopy:
                setattr(self, name, value._entries)
            elif _is_copy_on_write(value):
                value.finish()


class LazyCopy(MutableMapping[Key, Value]):
    """A copy of a mapping, in which each value is copied when it is first looked up."""

    def __init__(self, original: Mapping[Key, Value]) -> None:
        self._entries: dict[Key, Value] = dict(_uncopied(original))
        self._copied: set[Key] = set()

    def __getitem__(self, key: Key) -> Value:
        if key not in self._copied:
            self[key] = copied(self._entries[key])
        return self._entries[key]

    def __setitem__(self, key: Key, value: Value) -> None:
        self._entries[key] = value
        self._copied.add(key)

    def __delitem__(self, key: Key) -> None:
        del self._entries[key]
        self._copied.discard(key)

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[Key]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __deepcopy__(self, memo: object) -> dict[Key, Value]:
        return copied(self._entries)


def having(table: Mapping[Key, Value], attribute: str, among: Iterable[Key] | None = None) -> Mapping[Key, Value]:
    """The entries in which this attribute is true, of all or of those `among` some keys.

    Each is still copied only when it is looked up.
    """
    entries = _uncopied(table)
    searched = entries.items() if among is None else [(key, entries[key]) for key in among if key in entries]
    return _Selection(table, [key for key, value in searched if getattr(value, attribute)])


def attribute_values(table: Mapping[Key, Any], attribute: str) -> dict[Key, Any]:
    """A copy of one attribute of each entry."""
    return {key: copied(getattr(value, attribute)) for key, value in _uncopied(table).items()}


def possibly_changed(table: Mapping[Key, Any]) -> set[Key]:
    """The keys that have been looked up or set in a working copy. Of any other mapping, all the keys."""
    return set(table._copied if type(table) is LazyCopy else table)


class _Selection(Mapping[Key, Value]):
    def __init__(self, table: Mapping[Key, Value], keys: Iterable[Key]) -> None:
        self._table = table
        self._keys = dict.fromkeys(keys)

    def __getitem__(self, key: Key) -> Value:
        if key not in self._keys:
            raise KeyError(key)
        return self._table[key]

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[Key]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


def _uncopied(table: Mapping[Key, Value]) -> Mapping[Key, Value]:
    """What it returns may belong to the original, and must not leave this module."""
    return table._entries if type(table) is LazyCopy else table


def _working_copy(value: Any) -> Any:
    if type(value) is dict:
        return LazyCopy(value) if value else {}
    return value.working_copy() if _is_copy_on_write(value) else copied(value)


def _is_copy_on_write(value: object) -> bool:
    # isinstance would go through pydantic's metaclass, which is slow.
    return CopyOnWrite in type(value).__mro__
