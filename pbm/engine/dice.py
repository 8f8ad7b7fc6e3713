"""Dice that players can check: each face follows from a committed seed and the roll's label."""

import hashlib
import hmac
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self, TypeVar

from pbm.engine.text import folded_words

Item = TypeVar("Item")


@dataclass(frozen=True)
class Roll:
    turn: int
    label: str
    sides: int
    faces: tuple[int, ...]
    physical: bool = False


@dataclass(frozen=True)
class PhysicalRoll:
    """Real dice that the GM entered. `key` is the label up to its last part, such as `base-effect/Ada`."""

    key: str
    faces: tuple[int, ...]


@dataclass(frozen=True)
class RollSpec:
    """A roll that the GM may enter. `count` is None where it varies; `reading` is how a table reads the dice.

    Its labels are the name, then the player if it is `per_player`, then `label_part` of a model's or a card's name
    if it has a `subject`, and last a part that tells one such roll from another in the turn.
    """

    name: str
    count: int | None
    per_player: bool = True
    reading: Literal["sum", "digits", "faces"] = "sum"
    sides: int = 6
    subject: bool = False

    def faces_from(self, numbers: Sequence[int]) -> tuple[int, ...] | None:
        """The faces to record, or None if these dice cannot show that. A sum entered whole stays one number."""
        if self.reading == "digits" and len(numbers) == 1:
            numbers = [int(digit) for digit in str(numbers[0])]
        if self.reading == "sum" and len(numbers) == 1:
            fits = (self.count or 1) <= numbers[0] <= (self.count or numbers[0]) * self.sides
        else:
            fits = self.count in (None, len(numbers)) and all(1 <= face <= self.sides for face in numbers)
        return tuple(numbers) if fits else None


def label_part(name: str) -> str:
    return "-".join(folded_words(name))


def commitment(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def face(seed: str, label: str, die: int, sides: int) -> int:
    """The face of a roll's `die`-th die, counted from 1."""
    message = f"{label}#{die}"
    unbiased = 2**256 - 2**256 % sides
    while (number := int.from_bytes(hmac.digest(seed.encode(), message.encode(), "sha256"))) >= unbiased:
        message += "+"
    return number % sides + 1


class Dice:
    """Gives a roll already recorded, else a physical one that waits, else one from the turn's seed."""

    def __init__(
        self,
        seed_for: Callable[[int], str],
        turn: int = 0,
        recorded: Iterable[Roll] = (),
        physical: Iterable[PhysicalRoll] = (),
    ) -> None:
        self._seed_for = seed_for
        self._turn = turn
        self._earlier = recorded
        self.physical = list(physical)
        self.rolled: list[Roll] = []
        self.misfits: list[PhysicalRoll] = []

    @classmethod
    def stand_in(cls) -> Self:
        """Dice for trying something out, which give no real roll away."""
        return cls(lambda _: "rehearsal")

    @cached_property
    def _recorded(self) -> dict[tuple[int, str], Roll]:
        # Most inputs roll nothing.
        return {(roll.turn, roll.label): roll for roll in self._earlier}

    def open_turn(self, turn: int) -> None:
        self._turn = turn

    def faces(self, label: str, count: int, sides: int = 6) -> tuple[int, ...]:
        return self._roll(label, count, sides, summed=False)

    def total(self, label: str, count: int = 1, sides: int = 6, entered_as: str = "") -> int:
        """`entered_as` is a narrower key than the label's, whose physical roll is taken first."""
        return sum(self._roll(label, count, sides, summed=True, entered_as=entered_as))

    def d66(self, label: str) -> int:
        tens, units = self.faces(label, 2)
        return tens * 10 + units

    def pick(self, label: str, items: Sequence[Item]) -> Item:
        """A physical die that shows more than there are items counts round again."""
        return items[0] if len(items) == 1 else items[(self.total(label, sides=len(items)) - 1) % len(items)]

    def _roll(self, label: str, count: int, sides: int, summed: bool, entered_as: str = "") -> tuple[int, ...]:
        earlier = self._recorded.get((self._turn, label))
        if earlier and (earlier.sides != sides or len(earlier.faces) not in ({count, 1} if summed else {count})):
            # After a rewind the same occasion may call for other dice.
            label += f"~{count}d{sides}"
        if (self._turn, label) not in self._recorded:
            entered = self._take_physical((entered_as, label.rpartition("/")[0]), count, sides, summed)
            faces = entered or tuple(face(self._seed_for(self._turn), label, n + 1, sides) for n in range(count))
            roll = Roll(self._turn, label, sides, faces, physical=bool(entered))
            self._recorded[self._turn, label] = roll
            self.rolled.append(roll)
        return self._recorded[self._turn, label].faces

    def _take_physical(self, keys: Sequence[str], count: int, sides: int, summed: bool) -> tuple[int, ...]:
        entered = next((roll for key in keys for roll in self.physical if roll.key == key), None)
        if entered is None:
            return ()
        self.physical.remove(entered)
        if summed and count > 1 and len(entered.faces) == 1:
            fits = count <= entered.faces[0] <= count * sides
        else:
            fits = len(entered.faces) == count
        if not fits:
            self.misfits.append(entered)
            return ()
        return entered.faces
