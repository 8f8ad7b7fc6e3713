import csv
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pytest

import pbm
from pbm.shipped import TEMPLATES

Json = dict[str, Any]

ARTWORK = {"ludus": "mordheim.json", "territories": "ostermark.json"}
SIGNS = {"wilds": "woods", "settlement": "village", "mixed": "outskirts", "city": "town", "pit": "crater"}


class Shipped(NamedTuple):
    game: str
    artwork: Path
    sections: dict[str, Json]


def shipped_map(game: str) -> Shipped:
    """A game's own board, with nobody on it."""
    board = Path(pbm.__file__).parent / "games" / game / "data" / "map.csv"
    sections = {}
    for row in csv.DictReader(board.read_text(encoding="utf-8").splitlines()):
        key = row["id"]
        section = {"id": key, "x": float(row["x"]), "y": float(row["y"]), "neighbours": row["neighbours"].split()}
        if game == "ludus":
            section["kind"] = "camp" if key in {"1", "2", "9", "30"} else "district" if key.isdigit() else "entrance"
        else:
            section |= {"terrain": SIGNS[row["terrain"]], "worth": 3}
        sections[key] = section
    return Shipped(game, TEMPLATES / game / "maps" / ARTWORK[game], sections)


@pytest.fixture(params=ARTWORK)
def shipped(request: pytest.FixtureRequest) -> Shipped:
    return shipped_map(request.param)


@pytest.fixture
def city_artwork() -> Path:
    return shipped_map("ludus").artwork


@pytest.fixture
def city() -> dict[str, Json]:
    return shipped_map("ludus").sections


@pytest.fixture
def pair() -> Callable[..., Json]:
    """Makes a view of two neighbours, "a" to the west of "b". Keywords are the state of "a"."""

    def view(**state: object) -> Json:
        west = {"id": "a", "x": 0, "y": 0, "neighbours": ["b"], **state}
        return {"sections": [west, {"id": "b", "x": 1, "y": 0, "neighbours": ["a"]}], "players": ["Ada", "Ben", "Cy"]}

    return view
