"""Reads the picture that a board is drawn on."""

from math import dist
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from pbm.render.maps.geometry import Point, sides
from pbm.render.maps.view import Border, MapView


class ArtworkError(ValueError):
    """An artwork file is missing or malformed."""


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Plot(_Strict):
    at: Point
    outline: Annotated[list[Point], Field(min_length=3)]
    fill: str | None = None
    houses: bool = False


class Link(_Strict):
    kind: Literal["road", "bridge"]
    joins: tuple[str, str]
    path: Annotated[list[Point], Field(min_length=2)]


class Scenery(_Strict):
    what: str = ""
    d: str
    fill: str = "none"
    opacity: float | None = None
    stroke: str | None = None
    width: float = 1
    dashes: str | None = None


class Artwork(_Strict):
    about: str = ""
    size: Point
    sections: dict[str, Plot]
    links: list[Link] = []
    below: list[Scenery] = []
    above: list[Scenery] = []

    @model_validator(mode="after")
    def _links_join_sections(self) -> Self:
        if unknown := {end for link in self.links for end in link.joins} - set(self.sections):
            raise ValueError(f"a link joins {min(unknown)}, which is not a section")
        return self

    def shared_sides(self) -> dict[Border, list[tuple[Point, Point]]]:
        first_user: dict[frozenset[Point], str] = {}
        shared: dict[Border, list[tuple[Point, Point]]] = {}
        for section_id, plot in self.sections.items():
            for side in sides(plot.outline):
                other = first_user.setdefault(frozenset(side), section_id)
                if other != section_id:
                    shared.setdefault(frozenset((other, section_id)), []).append(side)
        return shared

    def borders(self) -> set[Border]:
        return set(self.shared_sides()) | {frozenset(link.joins) for link in self.links}

    def depicts(self, view: MapView) -> bool:
        return (
            {section.id for section in view.sections} == set(self.sections)
            and all(dist((section.x, section.y), self.sections[section.id].at) < 1e-6 for section in view.sections)
            and view.borders() == self.borders()
        )


def load_artwork(path: Path) -> Artwork:
    """Reads a JSON file of this form. A point is `[x, y]`, from the top left corner.

        {"size": [1000, 700],
         "sections": {"a": {"at": [1, 1], "outline": [[50, 50], [150, 50], [150, 140], [50, 140]], "houses": true}},
         "links": [{"kind": "road", "joins": ["a", "b"], "path": [[150, 90], [300, 120]]}],
         "below": [{"what": "lake", "d": "M160 200H280V260Z", "fill": "#c3d6da", "stroke": "#33281e", "width": 1}],
         "above": []}

    size      Width and height. Lettering is sized for a width of about 1000.
    sections  By id. `at` repeats the section's x and y from the board, on whatever scale that uses. `outline` lists
              its corners; about 90 by 90 holds a long name and several counters. Optional: `fill`, a colour, and
              `houses`, to line its edge with roofs.
    links     A "road" or "bridge" between sections that do not touch. `path` runs from the edge of the first section
              in `joins` to the edge of the second.
    below     Scenery under the links and sections, in drawing order. `d` is SVG path data. Optional: `fill` and its
              `opacity`, `stroke` and its `width` and `dashes` (an SVG dash array), and `what`, a note for editors.
    above     Scenery over the sections, under the routes and labels.
    about     An optional note for editors.

    Borders are not listed: two sections are neighbours when both outlines have the same two corners in a row, or a
    link joins them. So move a shared corner in every outline that has it. The artwork is used only for a board with
    exactly these ids, positions and borders.
    """
    try:
        return Artwork.model_validate_json(path.read_bytes())
    except OSError as error:
        raise ArtworkError(f"{path}: {error.strerror}") from error
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise ArtworkError(": ".join(filter(None, (str(path), place, fault["msg"])))) from error
