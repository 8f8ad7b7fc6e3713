"""Maps as inline SVG, from a game's view of its board."""

from pbm.render.maps.artwork import ArtworkError, load_artwork
from pbm.render.maps.drawing import draw_map, unplayed
from pbm.render.maps.emblems import emblem_svg
from pbm.render.maps.keys import key_svg
from pbm.render.maps.pictured import Picture

__all__ = ["ArtworkError", "Picture", "draw_map", "emblem_svg", "key_svg", "load_artwork", "unplayed"]
