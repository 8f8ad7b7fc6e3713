"""Reads a map's vector artwork from its JSON file."""

from collections.abc import Collection
from functools import cached_property
from math import dist
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from pbm.render.maps.graphics.geometry import Point, sides
from pbm.render.maps.graphics.symbols import COVERS, SYMBOLS
from pbm.render.maps.view import Border, MapView


class ArtworkError(ValueError):
    """An artwork file is missing or malformed."""


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


def _one_of(names: Collection[str]) -> AfterValidator:
    def known(name: str) -> str:
        if name not in names:
            raise ValueError(f"{name} is not one of: {', '.join(names)}")
        return name

    return AfterValidator(known)


SymbolName = Annotated[str, _one_of(SYMBOLS)]


class SectionArt(_Strict):
    at: Point
    outline: Annotated[list[Point], Field(min_length=3)]
    fill: str | None = None
    cover: Annotated[str, _one_of(COVERS)] | None = None
    houses: bool = False
    landmark: SymbolName | None = None
    terrain: str = ""

    @model_validator(mode="after")
    def _houses_are_a_cover(self) -> Self:
        """A club's copy of older artwork says `"houses": true`."""
        self.cover = self.cover or ("houses" if self.houses else None)
        return self


class Link(_Strict):
    kind: Literal["road", "bridge"]
    joins: tuple[str, str]
    path: Annotated[list[Point], Field(min_length=2)]


class Scenery(_Strict):
    what: str = ""
    d: str = ""
    fill: str = "none"
    opacity: float | None = None
    stroke: str | None = None
    width: float = 1
    dashes: str | None = None
    stamps: dict[SymbolName, list[Point]] = {}
    bold: bool = False


class Artwork(_Strict):
    about: str = ""
    size: Point
    sections: dict[str, SectionArt]
    links: list[Link] = []
    below: list[Scenery] = []
    above: list[Scenery] = []

    def __hash__(self) -> int:
        """Enough for a key of the drawings' cache: equality tells the rest."""
        return hash((self.about, self.size))

    @model_validator(mode="after")
    def _links_join_sections(self) -> Self:
        if unknown := {end for link in self.links for end in link.joins} - set(self.sections):
            raise ValueError(f"a link joins {min(unknown)}, which is not a section")
        return self

    @cached_property
    def shared_sides(self) -> dict[Border, list[tuple[Point, Point]]]:
        first_user: dict[frozenset[Point], str] = {}
        shared: dict[Border, list[tuple[Point, Point]]] = {}
        for section_id, art in self.sections.items():
            for side in sides(art.outline):
                other = first_user.setdefault(frozenset(side), section_id)
                if other != section_id:
                    shared.setdefault(frozenset((other, section_id)), []).append(side)
        return shared

    def borders(self) -> set[Border]:
        return set(self.shared_sides) | {frozenset(link.joins) for link in self.links}

    def depicts(self, view: MapView) -> bool:
        return (
            {section.id for section in view.sections} == set(self.sections)
            and all(dist((section.x, section.y), self.sections[section.id].at) < 1e-6 for section in view.sections)
            and view.borders() == self.borders()
        )


def load_artwork(path: Path) -> Artwork:
    """Reads a JSON file of the form that docs/maps.md describes."""
    try:
        return Artwork.model_validate_json(path.read_bytes())
    except OSError as error:
        raise ArtworkError(f"{path}: {error.strerror}") from error
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise ArtworkError(": ".join(filter(None, (str(path), place, fault["msg"])))) from error
