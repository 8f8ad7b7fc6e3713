"""Deep copies of a game's state. Every input needs one, and `deepcopy` would take most of the rules' time."""

from collections.abc import Callable
from copy import deepcopy
from functools import cache
from types import UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel

Value = TypeVar("Value")
Model = TypeVar("Model", bound=BaseModel)

_PLAIN = frozenset((str, int, bool, float, type(None)))


def copied(value: Value) -> Value:
    """It shares only what is frozen."""
    kind: Any = type(value)
    whole: Any = value
    if kind in _PLAIN:
        return value
    if kind is list:
        whole = list(map(copied, whole))
    elif kind is tuple:
        whole = tuple(map(copied, whole))
    elif kind is dict:
        whole = {key: copied(one) for key, one in whole.items()}
    elif not _never_changes(kind):
        whole = copied_model(whole, copied) if BaseModel in kind.__mro__ else deepcopy(whole)
    return whole  # type: ignore[no-any-return]


def copied_model(model: Model, copy_nested: Callable[[Any], Any]) -> Model:
    """What `model_copy` does, at a third of its cost. Its slots are pydantic's own, so a test compares the two."""
    kind, fields = type(model), vars(model).copy()
    flat, nested = _changing_fields(kind)
    for name in flat:
        fields[name] = fields[name].copy()
    for name in nested:
        fields[name] = copy_nested(fields[name])
    twin, put = object.__new__(kind), object.__setattr__
    extra, private = model.__pydantic_extra__, model.__pydantic_private__
    put(twin, "__dict__", fields)
    put(twin, "__pydantic_fields_set__", model.__pydantic_fields_set__.copy())
    put(twin, "__pydantic_extra__", None if extra is None else deepcopy(extra))
    put(twin, "__pydantic_private__", None if private is None else deepcopy(private))
    return twin


class _Changing(NamedTuple):
    """Names of fields. A `flat` one is a list or a table of things that never change."""

    flat: list[str]
    nested: list[str]


@cache
def _changing_fields(kind: type[BaseModel]) -> _Changing:
    found = _Changing([], [])
    for name, field in kind.model_fields.items():
        declared: Any = field.annotation
        if not _never_changes(declared):
            is_flat = get_origin(declared) in (list, dict) and _never_changes(get_args(declared)[-1])
            (found.flat if is_flat else found.nested).append(name)
    return found


@cache
def _never_changes(declared: Any) -> bool:
    if get_origin(declared) in (Union, UnionType, tuple):
        return all(part is ... or _never_changes(part) for part in get_args(declared))
    is_frozen = getattr(declared, "model_config", {}).get("frozen", False)
    return is_frozen or declared in _PLAIN or get_origin(declared) is Literal
