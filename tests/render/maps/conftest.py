from collections.abc import Callable
from pathlib import Path

import pytest

from tests.render.maps.boards import ARTWORK, Json, Shipped, shipped_map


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
