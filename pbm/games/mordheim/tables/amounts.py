"""Amounts that the tables give in dice, such as 2D6x5 or D3+1."""

from collections.abc import Sequence

from pbm.games.mordheim.tables.schemas import DICE


def _parts(text: str) -> tuple[int, int, int, int]:
    found = DICE.fullmatch(text.upper())
    assert found, "amounts are checked when their table is read"
    dice, sides, factor, more = found.groups()
    return int(dice or 1) if sides else 0, int(sides or 6), int(factor or 1), int(more or 0)


def dice_in(text: str) -> int:
    return _parts(text)[0]


def amount_from(text: str, faces: Sequence[int]) -> int:
    """A D3 is a d6 halved and rounded up, so that physical dice serve for both."""
    _, sides, factor, more = _parts(text)
    return sum(face if sides == 6 else (face + 1) // 2 for face in faces) * factor + more


def most_of(text: str) -> int:
    return amount_from(text, [6] * dice_in(text))


def least_of(text: str) -> int:
    return amount_from(text, [1] * dice_in(text))
