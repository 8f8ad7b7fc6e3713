"""Mordheim's tables, read from the data files beside this one."""

import tomllib
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict

_DATA = Path(__file__).parent / "data"

Alignment = Literal["good", "evil"]


class Figures(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


Kind = TypeVar("Kind", bound=Figures)


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def read_table(path: Path, kind: type[Kind]) -> dict[str, Kind]:
    return {key: kind.model_validate(row) for key, row in read_toml(path).items()}


class WarbandType(Figures):
    alignment: Alignment
    undead: bool = False


class HiredSword(Figures):
    fee: int
    upkeep: int
    rating: int


class ExplorationTable(Figures):
    shards_from: tuple[int, ...]
    most_dice: int


WARBAND_TYPES = read_table(_DATA / "warband_types.toml", WarbandType)
HIRED_SWORDS = read_table(_DATA / "hired_swords.toml", HiredSword)
EXPLORATION = ExplorationTable.model_validate(read_toml(_DATA / "exploration.toml"))
