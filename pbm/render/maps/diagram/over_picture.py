"""Draws a board over the club's own picture: a small card at each section's place, and a road for each border."""

import base64
from collections.abc import Mapping
from functools import lru_cache
from io import BytesIO
from math import dist

from pydantic import BaseModel, ConfigDict

from pbm.render.maps.diagram.cards import label_cards
from pbm.render.maps.diagram.draw import draw_cards
from pbm.render.maps.diagram.spacing import page_for, place_cards, pushed_apart
from pbm.render.maps.graphics import svg
from pbm.render.maps.graphics.geometry import Box, Point
from pbm.render.maps.graphics.svg import Shape, Style
from pbm.render.maps.shared_map import SharedMap
from pbm.render.maps.view import MapView

# A card's width and height, and the gap between two cards, from the largest to the smallest.
_CARD_SIZES = ((112, 76, 20), (96, 64, 16), (84, 56, 14), (76, 48, 12))
# The picture is faded, so that roads and cards show on a dark or busy one.
_FADE = 0.2
# For a small map, which shares its mail with the full one.
_COARSER, _COARSER_QUALITY = 0.6, 50


class Picture(BaseModel):
    """`jpeg` is in base64, and may be smaller than the `size` in which `places` gives each section's id, x and y."""

    model_config = ConfigDict(frozen=True)

    jpeg: str
    size: Point
    places: frozenset[tuple[str, float, float]]

    def depicts(self, view: MapView) -> bool:
        return self.places == {(section.id, section.x, section.y) for section in view.sections}


def draw_over_picture(view: MapView, names: Mapping[str, str], picture: Picture) -> SharedMap:
    page = page_for(len(view.sections))
    scale = min(page.width / picture.size[0], page.height / picture.size[1])
    area = Box.around(page.centre, picture.size[0] * scale, picture.size[1] * scale)
    spots = [(area.left + section.x * scale, area.top + section.y * scale) for section in view.sections]
    cards, labels = label_cards(view, names, _card_boxes(spots, page), page, shrink_to_fit=True)
    displaced = [(spot, card) for spot, card in zip(spots, cards.values(), strict=True) if not card.holds(spot)]
    pins = [shape for spot, card in displaced for shape in _pin(spot, card.centre)]
    shared = draw_cards(view, cards, labels, page)
    source = f"data:image/jpeg;base64,{picture.jpeg if view.scenery else _coarser(picture.jpeg)}"
    image = svg.element("image", href=source, x=area.left, y=area.top, width=area.width, height=area.height)
    margins = svg.layer([Shape(Style(svg.PARCHMENT), svg.polygon(page.corners()))])
    fade = svg.layer([Shape(Style(svg.PAPER, opacity=_FADE), svg.polygon(area.corners())), *pins])
    return shared._replace(ground=[margins + image, fade + "".join(shared.ground)])


@lru_cache(maxsize=1)
def _coarser(jpeg: str) -> str:
    from PIL import Image

    picture, saved = Image.open(BytesIO(base64.b64decode(jpeg))), BytesIO()
    side = max(picture.size) * _COARSER
    picture.thumbnail((side, side))
    picture.save(saved, "JPEG", quality=_COARSER_QUALITY, optimize=True)
    return base64.b64encode(saved.getvalue()).decode()


def _card_boxes(spots: list[Point], page: Box) -> list[Box]:
    """The largest that leave every card close to its place."""
    for width, height, gap in _CARD_SIZES:
        bounds = Box.around(page.centre, page.width - width - 16, page.height - height - 16)
        centres = pushed_apart([bounds.nearest(spot) for spot in spots], bounds, (width + gap, height + gap))
        is_last = (width, height, gap) == _CARD_SIZES[-1]
        if centres and (is_last or max(map(dist, map(bounds.nearest, spots), centres)) < height / 2):
            return [Box.around(centre, width, height) for centre in centres]
    return place_cards(spots, page)


def _pin(spot: Point, card: Point) -> list[Shape]:
    """A dotted line from a card that had to move to its true place."""
    line = svg.line([spot, card])
    return [
        Shape(Style(stroke=svg.INK, width=1.4, dashes="2 2"), line),
        Shape(Style(svg.INK, svg.PAPER, level=1), svg.circle(spot, 3.4)),
    ]
