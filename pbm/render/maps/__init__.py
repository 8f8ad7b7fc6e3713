"""Maps as inline SVG, from a game's view of its board."""

from pbm.render.maps.artwork import ArtworkError, load_artwork
from pbm.render.maps.diagram.over_picture import Picture
from pbm.render.maps.drawing import draw_linked_map, draw_map, unplayed
from pbm.render.maps.graphics.emblems import emblem_svg
from pbm.render.maps.legend import key_svg, warband_key_svg

__all__ = [
    "ArtworkError",
    "Picture",
    "draw_linked_map",
    "draw_map",
    "emblem_svg",
    "key_svg",
    "load_artwork",
    "unplayed",
    "warband_key_svg",
]
