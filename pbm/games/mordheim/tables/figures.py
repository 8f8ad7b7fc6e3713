"""The base model of the data files' rows, and how they are read."""

import tomllib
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
