"""Chooses between a drawn picture of the board and a plain diagram of it."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pbm.render.maps.artwork import ArtworkError, load_artwork
from pbm.render.maps.illustrated import draw_illustrated
from pbm.render.maps.plain import draw_plain
from pbm.render.maps.view import MapView

log = logging.getLogger(__name__)


def draw_map(view: Mapping[str, Any], names: Mapping[str, str], artwork: Sequence[Path] = ()) -> str:
    """One `<svg>` element, on the first artwork that depicts this very board, or else as a diagram.

    `view` has the fields of `MapView`; `names` gives section names by id.
    """
    board = MapView.model_validate(view)
    for path in artwork:
        try:
            picture = load_artwork(path)
        except ArtworkError as error:
            # A slip in a decorative file must not keep a turn's map from the players.
            log.warning("%s", error)
            continue
        if picture.depicts(board):
            return draw_illustrated(board, names, picture)
    return draw_plain(board, names)
