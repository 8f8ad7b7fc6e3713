"""The shared words that came after the first release. A game written for that release may have them as its own."""

from collections.abc import Iterable

from pbm.engine.orders import OrderSpec

LATER_WORDS = ("MEET", "INFO", "PRICES", "ADMIT")


class PartOfSharedWord(OrderSpec):
    """The game does not take this word for itself: the worker asks it with this order while carrying it out."""


def taken_by(specs: Iterable[OrderSpec]) -> set[str]:
    return {spec.word for spec in specs if spec.word in LATER_WORDS and not isinstance(spec, PartOfSharedWord)}
