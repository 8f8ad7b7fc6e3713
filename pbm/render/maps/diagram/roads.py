"""Routes the roads of a diagram, each clear of every card but its own two."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from math import dist

from pbm.render.maps.graphics.geometry import Box, Point, between, cross, heading, moved, outside
from pbm.render.maps.view import Border

Lines = dict[tuple[str, str], list[Point]]

# Twice the radius of the dot that marks the end of a line.
_CLEARANCE = 5
_LANES = (1, 8, 15)
_LONGEST_LEG = 330
_TURN_COST = 10
_SHARED_CORNER_COST = 40
_CROSSING_COST = 150
# Looking for a way round the other lines is slow, and on a board with many detours there is none.
_CAREFUL_DETOURS = 6


def route_roads(cards: Mapping[str, Box], borders: set[Border], page: Box) -> Lines:
    """Each line runs from the edge of one card to the edge of the other."""
    pairs = sorted((min(border), max(border)) for border in borders)
    # Short borders go first, and so get the plainest lines.
    pairs.sort(key=lambda pair: dist(cards[pair[0]].centre, cards[pair[1]].centre))
    kept_clear = {section_id: card.grown(_CLEARANCE) for section_id, card in cards.items()}
    obstacles = {pair: [box for section_id, box in kept_clear.items() if section_id not in pair] for pair in pairs}
    lines: Lines = {}
    for first, second in pairs:
        arcs = _arcs(cards[first].centre, cards[second].centre)
        if arc := next((arc for arc in arcs if _is_clear(arc, obstacles[first, second], page)), None):
            lines[first, second] = arc
    blocked = [pair for pair in pairs if pair not in lines]
    turns_taken: Counter[Point] = Counter()
    for first, second in blocked:
        drawn = [leg for path in lines.values() for leg in pairwise(path)] if len(blocked) <= _CAREFUL_DETOURS else []
        lines[first, second] = _detour(
            (cards[first].centre, cards[second].centre), obstacles[first, second], drawn, turns_taken, page
        )
    return {
        (first, second): outside(outside(path, [cards[first]])[::-1], [cards[second]])[::-1]
        for (first, second), path in lines.items()
    }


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


def _detour(
    ends: tuple[Point, Point],
    cards: Sequence[Box],
    drawn: Sequence[tuple[Point, Point]],
    turns_taken: Counter[Point],
    page: Box,
) -> list[Point]:
    """A* by way of the cards' corners. Lines that round the same corner take different lanes."""
    start, end = ends
    turns = {end: end}
    for card in cards:
        for index, corner in enumerate(card.corners()):
            lane = _LANES[turns_taken[corner] % len(_LANES)]
            turns[page.grown(-7).nearest(card.grown(lane).corners()[index])] = corner
    queue: list[tuple[float, float, bool, list[Point]]] = [(0, 0, True, [start])]
    reached: set[Point] = set()
    while queue:
        estimate, cost, checked, path = heappop(queue)
        here = path[-1]
        if here in reached:
            continue
        # A leg is checked only when its turn comes, as most are never reached.
        if not checked:
            if not any(card.meets(path[-2], here) for card in cards):
                penalty = _CROSSING_COST * sum(cross((path[-2], here), leg) for leg in drawn)
                heappush(queue, (estimate + penalty, cost + penalty, True, path))
            continue
        if here == end:
            turns_taken.update(turns[point] for point in path[1:-1])
            return path
        reached.add(here)
        for point, corner in turns.items():
            if point not in reached and ((span := dist(here, point)) < _LONGEST_LEG or point == end):
                total = cost + span + _TURN_COST + _SHARED_CORNER_COST * turns_taken.get(corner, 0)
                heappush(queue, (total + 1.3 * dist(point, end), total, False, [*path, point]))
    return [start, end]
