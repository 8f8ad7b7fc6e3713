import json
from collections.abc import Callable
from pathlib import Path

import pytest

from pbm.render.maps import ArtworkError, draw_map, load_artwork
from tests.render.maps.boards import Json

TWO_FIELDS: Json = {
    "size": [300, 100],
    "sections": {
        "a": {"at": [0, 0], "outline": [[0, 0], [150, 0], [150, 100], [0, 100]]},
        "b": {"at": [1, 0], "outline": [[150, 0], [300, 0], [300, 100], [150, 100]]},
    },
}
ON_ARTWORK = 'viewBox="0 0 300 100"'


@pytest.fixture
def fields(tmp_path: Path) -> Path:
    path = tmp_path / "fields.json"
    path.write_text(json.dumps(TWO_FIELDS))
    return path


def test_the_shipped_board_is_drawn_on_the_shipped_artwork(shipped) -> None:
    view = {"sections": list(shipped.sections.values())}
    assert draw_map(view, {}, [shipped.artwork]) != draw_map(view, {})


@pytest.mark.parametrize(("played", "ground"), [("woods", "#e4dfd2"), ("village", "#ecdfa4")])
def test_the_drawn_terrain_gives_way_to_another_in_the_clubs_table(pair, tmp_path: Path, played, ground) -> None:
    peaks = {**TWO_FIELDS["sections"]["a"], "terrain": "woods", "cover": "mountains"}
    (tmp_path / "ours.json").write_text(json.dumps({**TWO_FIELDS, "sections": {**TWO_FIELDS["sections"], "a": peaks}}))
    assert ground in draw_map(pair(terrain=played), {}, [tmp_path / "ours.json"])


def test_artwork_of_another_board_is_passed_over(pair: Callable[..., Json], city_artwork: Path, fields: Path) -> None:
    assert ON_ARTWORK in draw_map(pair(), {}, [city_artwork, fields])


@pytest.mark.parametrize(
    "sections",
    [
        pytest.param([("a", 0, ["b"]), ("b", 2, ["a"])], id="a section moved"),
        pytest.param([("a", 0, []), ("b", 1, [])], id="a border closed"),
        pytest.param([("a", 0, [])], id="a section left out"),
        pytest.param([("a", 0, ["b"]), ("b", 1, ["a"]), ("c", 2, [])], id="a section added"),
    ],
)
def test_a_changed_board_is_drawn_plain(sections: list[tuple[str, int, list[str]]], fields: Path) -> None:
    view = {"sections": [{"id": name, "x": x, "y": 0, "neighbours": others} for name, x, others in sections]}
    assert draw_map(view, {}, [fields]) == draw_map(view, {})


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("{", "Invalid JSON"),
        ('{"size": [1, 1], "sections": {"a": {"at": [0, 0], "outline": []}}}', "sections.a.outline"),
        (
            json.dumps({**TWO_FIELDS, "links": [{"kind": "road", "joins": ["a", "z"], "path": [[0, 0], [1, 1]]}]}),
            "joins z",
        ),
    ],
)
def test_faulty_artwork_is_named_with_its_fault(tmp_path: Path, text: str, fault: str) -> None:
    (tmp_path / "ours.json").write_text(text)
    with pytest.raises(ArtworkError, match=f"ours.json.*{fault}"):
        load_artwork(tmp_path / "ours.json")


def test_unreadable_artwork_is_logged_and_the_map_still_drawn(
    pair: Callable[..., Json], tmp_path: Path, fields: Path, caplog: pytest.LogCaptureFixture
) -> None:
    assert ON_ARTWORK in draw_map(pair(), {}, [tmp_path / "gone.json", fields])
    assert "gone.json" in caplog.text
