"""Gives every section of a diagram a card of its own, as near its given position as there is room."""

from collections.abc import Sequence
from itertools import combinations
from math import ceil, dist, sqrt

from pbm.render.maps.graphics.geometry import Box, Point

_WIDTH = 1150
_MOST_STRETCH = 2
# Columns and rows that the page could hold, from the largest cards to the smallest.
_GRIDS = ((5, 5), (6, 6), (7, 6), (8, 7), (9, 8), (10, 9), (11, 10))
_CARD_SHARE = (0.8, 0.74)


def page_for(count: int) -> Box:
    """The page grows, and so prints smaller, only when the smallest cards would not all fit."""
    growth = ceil(sqrt(count / 110) * 10) / 10 + 0.1 if count > 110 else 1
    return Box(0, 0, _WIDTH * growth, 700 * growth)


def place_cards(positions: Sequence[Point], page: Box) -> list[Box]:
    if not positions:
        return []
    area = page.grown(-6)
    growth = page.width / _WIDTH
    # Spare places let the cards keep the board's shape.
    columns, rows = next((grid for grid in _GRIDS if grid[0] * grid[1] >= len(positions) * 1.55), _GRIDS[-1])
    columns, rows = int(columns * growth), int(rows * growth)
    pitch = area.width / columns, area.height / rows
    bounds = Box.around(area.centre, area.width - pitch[0], area.height - pitch[1])
    centres = _scaled(positions, bounds)
    if _in_a_line(centres) and _crowded(centres, pitch):
        centres = _snaked(centres, bounds, columns)
    else:
        centres = pushed_apart(centres, bounds, pitch) or _snapped(centres, bounds, columns, rows)
    return [Box.around(centre, pitch[0] * _CARD_SHARE[0], pitch[1] * _CARD_SHARE[1]) for centre in centres]


def _scaled(positions: Sequence[Point], bounds: Box) -> list[Point]:
    extent = Box.bounding(positions)
    shares = extent.width / bounds.width, extent.height / bounds.height
    shrink_x, shrink_y = (max(share, max(shares) / _MOST_STRETCH) or 1 for share in shares)
    (from_x, from_y), (to_x, to_y) = extent.centre, bounds.centre
    return [(to_x + (x - from_x) / shrink_x, to_y + (y - from_y) / shrink_y) for x, y in positions]


def _crowded(centres: Sequence[Point], pitch: Point) -> bool:
    return any(
        abs(x1 - x2) < pitch[0] * 0.94 and abs(y1 - y2) < pitch[1] * 0.94
        for (x1, y1), (x2, y2) in combinations(centres, 2)
    )


def _in_a_line(centres: Sequence[Point]) -> bool:
    (x1, y1), (x2, y2) = min(centres), max(centres)
    span = dist((x1, y1), (x2, y2))
    return all(abs((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)) <= span for x, y in centres)


def _snaked(centres: Sequence[Point], bounds: Box, columns: int) -> list[Point]:
    """Folds a line that is too long for the page to and fro, so that it stays in order."""
    rows = ceil(len(centres) / columns)
    columns = ceil(len(centres) / rows)
    slots = _slots(bounds, columns, rows)
    snake = [
        slot for row in range(rows) for slot in slots[row * columns : (row + 1) * columns][:: -1 if row % 2 else 1]
    ]
    order = sorted(range(len(centres)), key=centres.__getitem__)
    return [slot for _, slot in sorted(zip(order, snake, strict=False))]


def pushed_apart(centres: Sequence[Point], bounds: Box, pitch: Point) -> list[Point] | None:
    """None if there is no room for them all."""
    spots = [list(centre) for centre in centres]
    for _ in range(60):
        result = [(x, y) for x, y in spots]
        if not _crowded(result, pitch):
            return result
        for first, second in combinations(spots, 2):
            across = 1 - abs(first[0] - second[0]) / pitch[0]
            if across > 0 and (down := 1 - abs(first[1] - second[1]) / pitch[1]) > 0:
                axis = 0 if across <= down else 1
                push = min(across, down) * pitch[axis] * (0.5 if first[axis] <= second[axis] else -0.5)
                first[axis] -= push
                second[axis] += push
        for spot in spots:
            spot[:] = bounds.nearest((spot[0], spot[1]))
    return None


def _snapped(centres: Sequence[Point], bounds: Box, columns: int, rows: int) -> list[Point]:
    """Puts the cards on a grid, then swaps any two if that brings them nearer to their positions in all."""
    slots = _slots(bounds, columns, rows)
    costs = [[dist(centre, slot) ** 2 for slot in slots] for centre in centres]
    costs += [[0.0] * len(slots)] * (len(slots) - len(centres))
    held = list(range(len(slots)))
    improved = True
    while improved:
        improved = False
        for one, other in combinations(range(len(slots)), 2):
            here, there = held[one], held[other]
            if costs[one][there] + costs[other][here] < costs[one][here] + costs[other][there] - 1e-6:
                held[one], held[other] = there, here
                improved = True
    return [slots[slot] for slot in held[: len(centres)]]


def _slots(bounds: Box, columns: int, rows: int) -> list[Point]:
    def spread(start: float, span: float, count: int) -> list[float]:
        return [start + span * (step / (count - 1) if count > 1 else 0.5) for step in range(count)]

    return [(x, y) for y in spread(bounds.top, bounds.height, rows) for x in spread(bounds.left, bounds.width, columns)]
