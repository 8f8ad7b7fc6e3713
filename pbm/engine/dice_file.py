"""The published record of a turn's dice, and its check."""

from collections.abc import Sequence
from dataclasses import asdict

from pydantic import BaseModel, Field

from pbm.engine.dice import Roll, commitment, face
from pbm.engine.notes import Note, note


class PublishedSeed(BaseModel):
    commitment: str
    seed: str


class PublishedRoll(BaseModel):
    label: str
    sides: int = Field(ge=1)
    faces: list[int] = Field(min_length=1)
    physical: bool
    seed: int


class DiceFile(BaseModel):
    seeds: list[PublishedSeed]
    rolls: list[PublishedRoll]

    @classmethod
    def of(cls, rolls: Sequence[tuple[str, Roll]]) -> "DiceFile":
        """From each roll with the seed that it came from."""
        seeds = list(dict.fromkeys(seed for seed, _ in rolls))
        return cls(
            seeds=[PublishedSeed(commitment=commitment(seed), seed=seed) for seed in seeds],
            rolls=[PublishedRoll(**asdict(roll), seed=seeds.index(seed)) for seed, roll in rolls],
        )

    def mismatches(self) -> list[Note]:
        found = [
            note("seed_mismatch", commitment=entry.commitment)
            for entry in self.seeds
            if commitment(entry.seed) != entry.commitment
        ]
        return found + [note("roll_mismatch", label=roll.label) for roll in self.rolls if not self._follows(roll)]

    def _follows(self, roll: PublishedRoll) -> bool:
        if not 0 <= roll.seed < len(self.seeds):
            return False
        seed = self.seeds[roll.seed].seed
        return roll.physical or all(
            shown == face(seed, roll.label, die, roll.sides) for die, shown in enumerate(roll.faces, 1)
        )
