"""A map as a graph of places with positions."""

import heapq
from collections.abc import Callable, Iterable, Sequence
from typing import Self

from pydantic import BaseModel, ConfigDict

from pbm.engine.notes import Fault, note
from pbm.engine.setup import Column, Row

MAP_FILE = "map.csv"


def map_columns(id_kind: str) -> tuple[Column, ...]:
    return (
        Column("id", id_kind, required=True),
        Column("x", "coordinate", required=True),
        Column("y", "coordinate", required=True),
        Column("neighbours", id_kind, required=True, many=True),
        Column("name"),
    )


class Place(BaseModel):
    model_config = ConfigDict(frozen=True)

    x: float
    y: float
    neighbours: tuple[str, ...]
    name: str = ""


class Board(BaseModel):
    model_config = ConfigDict(frozen=True)

    places: dict[str, Place]

    @classmethod
    def from_rows(cls, rows: Sequence[Row]) -> Self:
        """A border that either side lists holds both ways."""
        listed = {row["id"]: row["neighbours"].split() for row in rows}
        return cls(
            places={
                row["id"]: Place(
                    x=float(row["x"]),
                    y=float(row["y"]),
                    name=row["name"],
                    neighbours=tuple(
                        other for other in listed if other in listed[row["id"]] or row["id"] in listed[other]
                    ),
                )
                for row in rows
            }
        )

    def __contains__(self, place: str) -> bool:
        return place in self.places

    def neighbours(self, place: str) -> tuple[str, ...]:
        return self.places[place].neighbours

    def cheapest_paths(self, starts: Iterable[str], crossing: Callable[[str], int | None]) -> dict[str, list[str]]:
        """The cheapest, then shortest, path to each place. `crossing` prices a place, or bars it with None."""
        best: dict[str, list[str]] = {}
        frontier = sorted((0, 1, [start]) for start in starts)
        while frontier:
            cost, length, path = heapq.heappop(frontier)
            if path[-1] in best:
                continue
            best[path[-1]] = path
            if (price := crossing(path[-1])) is not None:
                for neighbour in self.neighbours(path[-1]):
                    if neighbour not in best:
                        heapq.heappush(frontier, (cost + price, length + 1, [*path, neighbour]))
        return best


def border_faults(rows: Sequence[Row], may_be_one_way: Callable[[str, str], bool]) -> list[Fault]:
    """Repeated ids, unknown neighbours and borders that only one side lists."""
    listed = {row["id"]: row["neighbours"].split() for row in rows}
    faults = []
    seen = set()
    for row in rows:
        place = row["id"]
        found = [note("map_repeated_id", place=place)] if place in seen else []
        seen.add(place)
        for other in row["neighbours"].split():
            if other == place:
                found.append(note("map_own_neighbour", place=place))
            elif other not in listed:
                found.append(note("map_unknown_neighbour", place=place, other=other))
            elif place not in listed[other] and not may_be_one_way(place, other):
                found.append(note("map_one_way", place=place, other=other))
        faults += [Fault(file=MAP_FILE, row=row.number, what=what) for what in found]
    return faults
