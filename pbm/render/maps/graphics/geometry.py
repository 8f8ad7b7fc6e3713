"""Plane geometry for boxes, outlines and paths. y grows southward."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import dist, hypot
from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> "Box":
        x, y = centre
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def bounding(cls, points: Sequence[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def corners(self) -> list[Point]:
        return [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def shifted(self, by: Point) -> "Box":
        return Box(self.left + by[0], self.top + by[1], self.right + by[0], self.bottom + by[1])

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def gap(self, other: "Box") -> float:
        """The width of the gap between the two; negative if they overlap."""
        return max(other.left - self.right, self.left - other.right, other.top - self.bottom, self.top - other.bottom)

    def nearest(self, point: Point) -> Point:
        return min(max(point[0], self.left), self.right), min(max(point[1], self.top), self.bottom)

    def meets(self, start: Point, end: Point) -> bool:
        """Whether the segment enters the box."""
        (x1, y1), (x2, y2) = start, end
        left, top, right, bottom = self
        if (x1 <= left >= x2) or (x1 >= right <= x2) or (y1 <= top >= y2) or (y1 >= bottom <= y2):
            return False
        turns = [(x2 - x1) * (y - y1) - (y2 - y1) * (x - x1) for x, y in self.corners()]
        return min(turns) < 0 < max(turns)


def closed(outline: Sequence[Point]) -> list[Point]:
    return [*outline, outline[0]]


def sides(outline: Sequence[Point]) -> Iterator[tuple[Point, Point]]:
    return pairwise(closed(outline))


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def heading(start: Point, end: Point) -> Point:
    """The unit vector from start to end."""
    span = dist(start, end)
    return ((end[0] - start[0]) / span, (end[1] - start[1]) / span) if span else (1, 0)


def moved(point: Point, direction: Point, ahead: float = 0, right: float = 0) -> Point:
    dx, dy = direction
    return point[0] + dx * ahead - dy * right, point[1] + dy * ahead + dx * right


def cross(first: tuple[Point, Point], second: tuple[Point, Point]) -> bool:
    """Whether two segments pass through each other."""

    def parts(line: tuple[Point, Point], ends: tuple[Point, Point]) -> bool:
        ((x1, y1), (x2, y2)), ((x3, y3), (x4, y4)) = line, ends
        return ((x2 - x1) * (y3 - y1) - (y2 - y1) * (x3 - x1)) * ((x2 - x1) * (y4 - y1) - (y2 - y1) * (x4 - x1)) < 0

    return parts(first, second) and parts(second, first)


def length(path: Sequence[Point]) -> float:
    return sum(dist(start, end) for start, end in pairwise(path))


def along(path: Sequence[Point], distance: float) -> tuple[Point, Point]:
    """The point that far along a path, and the heading there."""
    for start, end in pairwise(path):
        span = dist(start, end)
        if distance < span:
            return between(start, end, distance / span), heading(start, end)
        distance -= span
    return path[-1], heading(path[-2], path[-1])


def outside(path: Sequence[Point], boxes: Sequence[Box]) -> list[Point]:
    """What remains of a path once it has left these boxes for the last time."""
    for index in reversed(range(len(path) - 1)):
        start, end = path[index], path[index + 1]
        crossed = [box for box in boxes if box.meets(start, end)]
        if crossed:
            share = max(_exit_share(box, start, end) for box in crossed)
            return [between(start, end, share), *path[index + 1 :]]
    return list(path)


def _exit_share(box: Box, start: Point, end: Point) -> float:
    dx, dy = end[0] - start[0], end[1] - start[1]
    across = ((box.right if dx > 0 else box.left) - start[0]) / dx if dx else 1
    down = ((box.bottom if dy > 0 else box.top) - start[1]) / dy if dy else 1
    return min(across, down, 1)


def span_at(outline: Sequence[Point], y: float) -> tuple[float, float]:
    """The left and right ends of the widest stretch inside an outline at this height."""
    xs = sorted(x1 + (x2 - x1) * (y - y1) / (y2 - y1) for (x1, y1), (x2, y2) in sides(outline) if (y1 > y) != (y2 > y))
    return max(zip(xs[::2], xs[1::2], strict=True), key=lambda span: span[1] - span[0], default=(0, 0))


def encloses(outline: Sequence[Point], point: Point) -> bool:
    left, right = span_at(outline, point[1])
    return left < point[0] < right


def inset(outline: Sequence[Point], depth: float) -> list[Point]:
    """The outline, moved inward."""
    # A side shorter than the depth would turn inside out.
    corners = [start for start, end in sides(outline) if dist(start, end) > depth * 1.2]
    if len(corners) < 3:
        return list(outline)
    inward = depth if sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in sides(corners)) > 0 else -depth
    result = []
    for index, corner in enumerate(corners):
        arriving, leaving = heading(corners[index - 1], corner), heading(corner, corners[(index + 1) % len(corners)])
        tangent = arriving[0] + leaving[0], arriving[1] + leaving[1]
        mitre = 2 / max(hypot(*tangent), 0.7)
        result.append(moved(corner, heading((0, 0), tangent), right=inward * mitre))
    return result
