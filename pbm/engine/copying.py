"""Deep copies that share what is frozen. With `copy.deepcopy`, copying would take most of the rules' time."""

from collections.abc import Callable
from copy import deepcopy
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel

Value = TypeVar("Value")
Model = TypeVar("Model", bound=BaseModel)


def copied(value: Value) -> Value:
    copy: Value = _copier(type(value))(value)  # type: ignore[arg-type]
    return copy


def copied_model(model: Model, copy_field: Callable[[Any], Any] = copied) -> Model:
    flat, nested = _mutable_fields(type(model))
    update = {name: getattr(model, name).copy() for name in flat}
    for name in nested:
        update[name] = copy_field(getattr(model, name))
    return model.model_copy(update=update)


def nested_fields(kind: type[BaseModel]) -> list[str]:
    """Those that `copied_model` gives to `copy_field`."""
    return _mutable_fields(kind)[1]


@cache
def _copier(kind: type) -> Callable[[Any], Any]:
    if _is_immutable(kind):
        return lambda value: value
    if kind in (list, tuple):
        return lambda values: kind(map(copied, values))
    if kind is dict:
        return lambda table: {key: copied(value) for key, value in table.items()}
    return copied_model if issubclass(kind, BaseModel) else deepcopy


@cache
def _mutable_fields(kind: type[BaseModel]) -> tuple[list[str], list[str]]:
    """The lists and dicts of immutable values, and then the other mutable fields."""
    flat: list[str] = []
    nested: list[str] = []
    for name, field in kind.model_fields.items():
        declared = field.annotation
        if not _is_immutable(declared):
            is_flat = get_origin(declared) in (list, dict) and _is_immutable(get_args(declared)[-1])
            (flat if is_flat else nested).append(name)
    return flat, nested


def _is_immutable(declared: Any) -> bool:
    if get_origin(declared) in (Union, UnionType, tuple):
        return all(part is ... or _is_immutable(part) for part in get_args(declared))
    is_frozen = getattr(declared, "model_config", {}).get("frozen", False)
    return is_frozen or declared in (str, int, bool, float, type(None)) or get_origin(declared) is Literal
