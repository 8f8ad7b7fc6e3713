"""Chooses how to draw a board: on the club's picture, on artwork that matches it, or as a diagram."""

import logging
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from pbm.render.maps.artwork import Artwork, ArtworkError, load_artwork
from pbm.render.maps.diagram.draw import draw_diagram
from pbm.render.maps.diagram.over_picture import Picture, draw_over_picture
from pbm.render.maps.graphics import svg
from pbm.render.maps.illustrated import draw_illustrated
from pbm.render.maps.shared_map import SharedMap, for_reader, with_links
from pbm.render.maps.view import MapView

log = logging.getLogger(__name__)


def draw_map(view: Mapping[str, Any], names: Mapping[str, str], artwork: Sequence[Path | Picture] = ()) -> str:
    """One `<svg>` element, on the first artwork that matches the board exactly, or else as a diagram.

    `view` has the fields of `MapView`; `names` gives section names by id.
    """
    board = MapView.model_validate(view)
    return for_reader(*_public_map(board, names, artwork), board)


def draw_linked_map(view: Mapping[str, Any], names: Mapping[str, str], artwork: Sequence[Path | Picture] = ()) -> str:
    """The same map for a web page: each section is a link to `#section-ID`."""
    return with_links(*_public_map(MapView.model_validate(view), names, artwork), names)


def _public_map(board: MapView, names: Mapping[str, str], artwork: Sequence[Path | Picture]) -> tuple[SharedMap, str]:
    public = board.model_dump_json(exclude={"reader", "home", "reach"})
    return _shared_map(public, tuple(names.items()), _background(board, artwork))


def unplayed(view: Mapping[str, Any]) -> dict[str, Any]:
    """The same board with nobody on it."""
    board = MapView.model_validate(view)
    return {
        "sections": [each.model_dump(exclude={"owner", "tokens", "battle", "threatened"}) for each in board.sections]
    }


def _background(board: MapView, artwork: Sequence[Path | Picture]) -> Artwork | Picture | None:
    for source in artwork:
        try:
            background = load_artwork(source) if isinstance(source, Path) else source
        except ArtworkError as error:
            # An error in the artwork must not stop the players from getting a map.
            log.warning("%s", error)
            continue
        if background.depicts(board):
            return background
    return None


@lru_cache(maxsize=6)
def _shared_map(
    public: str, names: tuple[tuple[str, str], ...], background: Artwork | Picture | None
) -> tuple[SharedMap, str]:
    view = MapView.model_validate_json(public)
    match background:
        case Artwork():
            shared = draw_illustrated(view, dict(names), background)
        case Picture():
            shared = draw_over_picture(view, dict(names), background)
        case None:
            shared = draw_diagram(view, dict(names))
    return shared, svg.layer(item for label in shared.labels.values() for item in label.items)
