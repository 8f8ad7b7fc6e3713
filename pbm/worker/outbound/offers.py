"""The orders that a mail's frozen view offers to its reader."""

from collections.abc import Iterator
from typing import Any

from pbm.engine.orders import Order
from pbm.engine.protocol import Option


def options_in(value: Any) -> Iterator[Option]:
    """Wherever they stand in this JSON. A list of orders is one option."""
    if _is_order(value):
        yield (Order.model_validate(value),)
    elif isinstance(value, list) and value and all(map(_is_order, value)):
        yield tuple(map(Order.model_validate, value))
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from options_in(inner)


def _is_order(value: Any) -> bool:
    return isinstance(value, dict) and "word" in value and "kind" not in value
