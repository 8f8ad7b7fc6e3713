"""Finds a line for each border of a diagram that keeps clear of every card but its own two."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from math import dist

from pbm.render.maps.geometry import Box, Point, between, heading, moved, outside
from pbm.render.maps.view import Border

_CLEARANCE = 3
_LANES = (7, 4, 10)
_REACH = 330


def wire(cards: Mapping[str, Box], borders: set[Border], page: Box) -> dict[tuple[str, str], list[Point]]:
    """Each line runs from the edge of one card to the edge of the other."""
    pairs = sorted((min(border), max(border)) for border in borders)
    # Short borders go first, and so get the plainest lines.
    pairs.sort(key=lambda pair: dist(cards[pair[0]].centre, cards[pair[1]].centre))
    kept_clear = {section_id: card.grown(_CLEARANCE) for section_id, card in cards.items()}
    turns_taken: Counter[Point] = Counter()
    lines = {}
    for first, second in pairs:
        start, end = cards[first].centre, cards[second].centre
        others = [box for section_id, box in kept_clear.items() if section_id not in (first, second)]
        path = next((arc for arc in _arcs(start, end) if _is_clear(arc, others, page)), None)
        path = path or _detour(start, end, others, turns_taken)
        lines[first, second] = outside(outside(path, [cards[first]])[::-1], [cards[second]])[::-1]
    return lines


def _arcs(start: Point, end: Point) -> Iterator[list[Point]]:
    """The straight line, then ever deeper bows to either side."""
    yield [start, end]
    direction = heading(start, end)
    for share in (0.06, 0.12, 0.18, 0.25, 0.33):
        for depth in (share * dist(start, end), -share * dist(start, end)):
            steps = (step / 14 for step in range(15))
            yield [moved(between(start, end, t), direction, right=4 * depth * t * (1 - t)) for t in steps]


def _is_clear(path: Sequence[Point], cards: Sequence[Box], page: Box) -> bool:
    left, top, right, bottom = Box.bounding(path)
    near = [
        card for card in cards if card.right > left and card.left < right and card.bottom > top and card.top < bottom
    ]
    return all(map(page.grown(-4).holds, path)) and not any(
        card.meets(start, end) for card in near for start, end in pairwise(path)
    )


def _detour(start: Point, end: Point, cards: Sequence[Box], turns_taken: Counter[Point]) -> list[Point]:
    """A* by way of the cards' corners. Lines that round the same corner take different lanes."""
    turns = {end: end}
    for card in cards:
        for index, corner in enumerate(card.corners()):
            lane = _LANES[turns_taken[corner] % len(_LANES)]
            turns[card.grown(lane - _CLEARANCE / 2).corners()[index]] = corner
    queue: list[tuple[float, float, list[Point]]] = [(0, 0, [start])]
    reached: set[Point] = set()
    while queue:
        _, cost, path = heappop(queue)
        here = path[-1]
        # Sight lines are checked only when a step is taken, since most never are.
        if here in reached or (len(path) > 1 and any(card.meets(path[-2], here) for card in cards)):
            continue
        if here == end:
            turns_taken.update(turns[point] for point in path[1:-1])
            return path
        reached.add(here)
        for point, corner in turns.items():
            if point not in reached and ((span := dist(here, point)) < _REACH or point == end):
                total = cost + span + 10 + 40 * turns_taken[corner]
                heappush(queue, (total + 1.5 * dist(point, end), total, [*path, point]))
    return [start, end]
