"""Chooses how to draw a board: on the club's picture, on artwork that depicts it, or as a diagram."""

import logging
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from pbm.render.maps.artwork import Artwork, ArtworkError, load_artwork
from pbm.render.maps.diagram.draw import draw_diagram
from pbm.render.maps.diagram.over_picture import Picture, draw_pictured
from pbm.render.maps.graphics import svg
from pbm.render.maps.illustrated import draw_illustrated
from pbm.render.maps.shared_map import CommonMap, for_reader
from pbm.render.maps.view import MapView

log = logging.getLogger(__name__)


def draw_map(view: Mapping[str, Any], names: Mapping[str, str], artwork: Sequence[Path | Picture] = ()) -> str:
    """One `<svg>` element, on the first artwork that depicts this very board, or else as a diagram.

    `view` has the fields of `MapView`; `names` gives section names by id.
    """
    board = MapView.model_validate(view)
    public = board.model_dump_json(exclude={"reader", "home", "reach"})
    return for_reader(*_common_map(public, tuple(names.items()), _backdrop(board, artwork)), board)


def unplayed(view: Mapping[str, Any]) -> dict[str, Any]:
    """The same board with nobody on it."""
    board = MapView.model_validate(view)
    return {
        "sections": [each.model_dump(exclude={"owner", "tokens", "battle", "threatened"}) for each in board.sections]
    }


def _backdrop(board: MapView, artwork: Sequence[Path | Picture]) -> Artwork | Picture | None:
    for source in artwork:
        try:
            backdrop = load_artwork(source) if isinstance(source, Path) else source
        except ArtworkError as error:
            # A slip in a decorative file must not keep a turn's map from the players.
            log.warning("%s", error)
            continue
        if backdrop.depicts(board):
            return backdrop
    return None


@lru_cache(maxsize=6)
def _common_map(
    public: str, names: tuple[tuple[str, str], ...], backdrop: Artwork | Picture | None
) -> tuple[CommonMap, str]:
    view = MapView.model_validate_json(public)
    match backdrop:
        case Artwork():
            common = draw_illustrated(view, dict(names), backdrop)
        case Picture():
            common = draw_pictured(view, dict(names), backdrop)
        case None:
            common = draw_diagram(view, dict(names))
    return common, svg.layer(mark for label in common.labels.values() for mark in label.marks)
