"""Labels the cards of a diagram. One that is too small for its label grows into the free space beside it."""

from collections.abc import Iterable, Mapping, Sequence

from pbm.render.maps import signs
from pbm.render.maps.graphics.geometry import Box
from pbm.render.maps.labels import Label, fit_label
from pbm.render.maps.view import MapView, Section

_SIDES = (("top", -4), ("bottom", 4), ("left", -4), ("right", 4))
_MOST_STEPS = 6
# Between two cards, a road must still be seen.
_CARD_GAP = 13
# The controller's band lies along the edge.
_RIM = 3
_PADDING = 7


def label_cards(
    view: MapView, names: Mapping[str, str], boxes: Sequence[Box], page: Box, *, shrink_to_fit: bool = False
) -> tuple[dict[str, Box], dict[str, Label]]:
    """With `shrink_to_fit`, cards take no more room than their labels need."""
    cards = {section.id: box for section, box in zip(view.sections, boxes, strict=True)}

    def fitted(section: Section) -> Label:
        room = signs.card_outline(section.kind, cards[section.id].grown(-_RIM))
        label = fit_label(view, section, names.get(section.id, ""), room)
        if shrink_to_fit and not label.tightness:
            used = Box.bounding([corner for row in label.rows for corner in row.corners()]).grown(_PADDING)
            cards[section.id] = Box.bounding([cards[section.id].nearest(corner) for corner in used.corners()])
        return label

    labels = {section.id: fitted(section) for section in view.sections}
    for _ in range(_MOST_STEPS):
        # A name that is cut gets the free space first.
        for section in sorted(view.sections, key=lambda section: -labels[section.id].tightness):
            others = (card for key, card in cards.items() if key != section.id)
            if (
                labels[section.id].tightness
                and (wider := _enlarged(cards[section.id], others, page)) != cards[section.id]
            ):
                cards[section.id] = wider
                labels[section.id] = fitted(section)
    return cards, labels


def _enlarged(card: Box, others: Iterable[Box], page: Box) -> Box:
    gaps = {other: min(_CARD_GAP, card.gap(other)) for other in others}
    for side, step in _SIDES:
        wider = card._replace(**{side: getattr(card, side) + step})
        on_page = page.grown(-9).holds(wider.corners()[0 if step < 0 else 2])
        if on_page and all(wider.gap(other) >= gap for other, gap in gaps.items()):
            card = wider
    return card
