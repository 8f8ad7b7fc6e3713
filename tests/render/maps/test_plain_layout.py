"""A board with no artwork."""

from itertools import combinations, pairwise
from math import dist
from random import Random
from xml.etree import ElementTree

import pytest

from pbm.render.maps import draw_map
from pbm.render.maps.diagram.roads import route_roads
from pbm.render.maps.diagram.spacing import page_for, place_cards
from pbm.render.maps.graphics.geometry import Box, Point, between

PAGE = Box(0, 0, 1150, 700)


def scattered(count: int) -> list[Point]:
    dice = Random(count)
    return [(dice.random(), dice.random()) for _ in range(count)]


BOARDS: dict[str, list[Point]] = {
    "five in a row": [(x, 0) for x in range(5)],
    "a hundred in a column": [(0, y) for y in range(100)],
    "a diagonal": [(step, -step) for step in range(9)],
    "two on one point": [(0, 0), (0, 0), (4, 1), (2, 5), (6, 6)],
    "all on one point": [(3, 3)] * 12,
    "one far from the rest": [*scattered(20), (1e6, 1e6)],
    "a grid": [(x, y) for x in range(10) for y in range(10)],
    "forty scattered": scattered(40),
    "a hundred scattered": scattered(100),
}


def apart(one: Box, other: Box) -> float:
    return max(other.left - one.right, one.left - other.right, other.top - one.bottom, one.top - other.bottom)


@pytest.mark.parametrize("board", BOARDS)
def test_cards_stay_on_the_page_with_room_for_lines_between_them(board: str) -> None:
    cards = place_cards(BOARDS[board], PAGE)
    assert len(cards) == len(BOARDS[board])
    assert all(PAGE.holds(corner) for card in cards for corner in card.corners())
    assert min(apart(one, other) for one, other in combinations(cards, 2)) >= 14


@pytest.mark.parametrize("board", BOARDS)
def test_a_border_ends_on_its_own_two_cards_and_keeps_clear_of_the_rest(board: str) -> None:
    positions = BOARDS[board]
    cards = {str(number): card for number, card in enumerate(place_cards(positions, PAGE))}
    borders = {frozenset(("0", str(len(positions) - 1)))}
    for number, position in enumerate(positions):
        nearest = sorted(set(range(len(positions))) - {number}, key=lambda other: dist(position, positions[other]))
        borders |= {frozenset((str(number), str(other))) for other in nearest[:3]}
    lines = route_roads(cards, borders, PAGE)
    assert set(map(frozenset, lines)) == borders
    for (first, second), path in lines.items():
        assert apart(cards[first], Box(*path[0], *path[0])) == pytest.approx(0, abs=0.01)
        assert apart(cards[second], Box(*path[-1], *path[-1])) == pytest.approx(0, abs=0.01)
        points = [between(*leg, step / 30) for leg in pairwise(path) for step in range(30)]
        passed = [card.grown(4) for name, card in cards.items() if name not in (first, second)]
        nearby = [card for card in passed if apart(card, Box.bounding(path)) <= 0]
        assert not any(card.holds(point) for card in nearby for point in points)
        assert all(map(PAGE.holds, path))


def test_north_stays_north_and_west_stays_west() -> None:
    north, west, middle, east, south = (c.centre for c in place_cards([(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)], PAGE))
    assert middle == (575, 350)
    assert west[0] < north[0] == south[0] < east[0]
    assert north[1] < west[1] == east[1] < south[1]


@pytest.mark.parametrize("scale", [1e-6, 1e9])
def test_the_scale_of_the_coordinates_does_not_matter(scale: float) -> None:
    positions = BOARDS["two on one point"]
    rescaled = place_cards([((x - 50) * scale, y * scale) for x, y in positions], PAGE)
    assert rescaled == [pytest.approx(card) for card in place_cards(positions, PAGE)]


def test_a_line_too_long_for_the_page_is_folded_in_order() -> None:
    cards = place_cards(BOARDS["a hundred in a column"], PAGE)
    assert max(dist(one.centre, other.centre) for one, other in pairwise(cards)) < 116


@pytest.mark.parametrize("count", [111, 133, 160])
def test_the_page_grows_for_more_sections_than_it_holds(count: int) -> None:
    cards = place_cards([(step, 0) for step in range(count)], page_for(count))
    assert len(set(cards)) == count


@pytest.mark.parametrize("count", [0, 1])
def test_a_board_with_no_borders_is_still_a_picture(count: int) -> None:
    svg = ElementTree.fromstring(draw_map({"sections": [{"id": "a", "x": 0, "y": 0}][:count]}, {}))
    assert "".join(svg.itertext()) == "a" * count
