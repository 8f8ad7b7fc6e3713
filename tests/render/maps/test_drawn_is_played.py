"""What is drawn is what is played. The geometry is measured here, without the renderer's own."""

import json
from itertools import combinations, pairwise
from math import ceil, dist

import pytest

from tests.render.maps.boards import Json

Point = tuple[float, float]


@pytest.fixture
def picture(shipped) -> Json:
    loaded: Json = json.loads(shipped.artwork.read_text(encoding="utf-8"))
    return loaded


def ring(art: Json) -> list[Point]:
    return [*art["outline"], art["outline"][0]]


def walk(path: list[Point]) -> list[Point]:
    """Points at most 2 apart along a path."""
    return [
        (x1 + (x2 - x1) * step / steps, y1 + (y2 - y1) * step / steps)
        for (x1, y1), (x2, y2) in pairwise(path)
        for steps in [ceil(dist((x1, y1), (x2, y2)) / 2)]
        for step in range(steps)
    ]


def gap(point: Point, path: list[Point]) -> float:
    gaps = []
    for (x1, y1), (x2, y2) in pairwise(path):
        share = ((point[0] - x1) * (x2 - x1) + (point[1] - y1) * (y2 - y1)) / dist((x1, y1), (x2, y2)) ** 2
        share = min(max(share, 0), 1)
        gaps.append(dist(point, (x1 + share * (x2 - x1), y1 + share * (y2 - y1))))
    return min(gaps)


def near(points: list[Point], path: list[Point], reach: float) -> list[Point]:
    xs, ys = zip(*path, strict=True)
    left, right, top, bottom = min(xs) - reach, max(xs) + reach, min(ys) - reach, max(ys) + reach
    return [(x, y) for x, y in points if left <= x <= right and top <= y <= bottom and gap((x, y), path) <= reach]


def test_sections_touch_or_are_linked_exactly_when_they_are_neighbours(picture: Json, shipped) -> None:
    board = shipped.sections
    rings = {section: ring(art) for section, art in picture["sections"].items()}
    edges = {section: walk(outline) for section, outline in rings.items()}
    drawn = set()
    for one, other in combinations(rings, 2):
        # Sections either share a border that can be seen, or keep well apart.
        if close := near(edges[one], rings[other], 10):
            assert len(near(close, rings[other], 0.1)) >= 12, (one, other)
            drawn.add(frozenset((one, other)))
    for link in picture.get("links", []):
        ends = [link["path"][0], link["path"][-1]]
        drawn.add(frozenset(section for section, outline in rings.items() if near(ends, outline, 1)))
    assert drawn == {frozenset((section, other)) for section in board for other in board[section]["neighbours"]}


def test_a_road_or_bridge_keeps_clear_of_other_sections_and_other_roads(city_artwork) -> None:
    picture = json.loads(city_artwork.read_text(encoding="utf-8"))
    for link in picture["links"]:
        steps = walk(link["path"])
        passed = {section for section, art in picture["sections"].items() if near(steps, ring(art), 6)}
        assert passed == set(link["joins"])
        assert [other for other in picture["links"] if near(steps, other["path"], 8)] == [link]
