"""A list that is worked out only as far as it is read."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

Item = TypeVar("Item")


class LazyList(Sequence[Item]):
    """Whatever `items` reads must never change."""

    def __init__(self, items: Iterator[Item]) -> None:
        self._rest = items
        self._known: list[Item] = []

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, int) and at >= 0:
            self._known += islice(self._rest, max(0, at + 1 - len(self._known)))
            return self._known[at]
        return self._whole()[at]

    def __len__(self) -> int:
        return len(self._whole())

    def __eq__(self, other: object) -> bool:
        return self._whole() == other

    def __repr__(self) -> str:
        return repr(self._whole())

    def _whole(self) -> list[Item]:
        self._known += self._rest
        return self._known
