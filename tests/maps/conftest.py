import csv
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import pbm
from pbm.shipped import TEMPLATES

Json = dict[str, Any]


@pytest.fixture
def city_artwork() -> Path:
    return TEMPLATES / "ludus" / "maps" / "mordheim.json"


@pytest.fixture
def city() -> dict[str, Json]:
    """The sections of the shipped Ludus map, by id, with nobody on them."""
    board = Path(pbm.__file__).parent / "games" / "ludus" / "data" / "map.csv"
    return {
        row["id"]: {
            "id": row["id"],
            "x": float(row["x"]),
            "y": float(row["y"]),
            "neighbours": row["neighbours"].split(),
            "kind": "camp" if row["id"] in {"1", "2", "9", "30"} else "district" if row["id"].isdigit() else "entrance",
        }
        for row in csv.DictReader(board.read_text(encoding="utf-8").splitlines())
    }


@pytest.fixture
def pair() -> Callable[..., Json]:
    """Makes a view of two neighbours, "a" to the west of "b". Keywords are the state of "a"."""

    def view(**state: object) -> Json:
        west = {"id": "a", "x": 0, "y": 0, "neighbours": ["b"], **state}
        return {"sections": [west, {"id": "b", "x": 1, "y": 0, "neighbours": ["a"]}], "players": ["Ada", "Ben", "Cy"]}

    return view
