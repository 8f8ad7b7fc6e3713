"""The base model of the data files' rows, and the warband types."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict

DATA = Path(__file__).parents[1] / "data"

Alignment = Literal["good", "evil"]


class FrozenModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


Kind = TypeVar("Kind", bound=FrozenModel)


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def read_table(path: Path, kind: type[Kind]) -> dict[str, Kind]:
    return {key: kind.model_validate(row) for key, row in read_toml(path).items()}


class WarbandType(FrozenModel):
    alignment: Alignment
    kin: tuple[str, ...] = ()
    most_models: int = 15
    hires: tuple[str, ...] | None = None
    shuns: tuple[str, ...] = ()
    heir: str = ""
    extra_shards: int = 0
    search_bonus: int = 0


WARBAND_TYPES = read_table(DATA / "warband_types.toml", WarbandType)


@cache
def tags_of(warband_type: str) -> frozenset[str]:
    """All that a type answers to in a table's `only` and `never`."""
    kind = WARBAND_TYPES.get(warband_type)
    return frozenset((warband_type, kind.alignment, *kind.kin) if kind else ())
