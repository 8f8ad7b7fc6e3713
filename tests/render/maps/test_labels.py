from itertools import combinations

import pytest

from pbm.engine.registry import load_game
from pbm.render.maps import draw_map, load_artwork
from pbm.render.maps.diagram.draw import draw_diagram
from pbm.render.maps.diagram.over_picture import Picture, draw_over_picture
from pbm.render.maps.graphics.geometry import Box, encloses
from pbm.render.maps.graphics.svg import Text, extent
from pbm.render.maps.graphics.text_layout import text_width, wrap_evenly
from pbm.render.maps.illustrated import draw_illustrated
from pbm.render.maps.view import MapView
from pbm.worker.runtime.renderer import Renderer
from tests.render.maps.reading import letters, shapes

PLAYERS = [f"Player {number}" for number in range(12)]
COUNTER_LEVEL = 30


def crowded(shipped):
    """A battle in every section, and all twelve warbands in every camp."""
    for section in shipped.sections.values():
        if shipped.game == "territories":
            section.update(tokens=dict.fromkeys(PLAYERS[:2], 1), owner=PLAYERS[2], battle=True)
        elif section["kind"] == "camp":
            section["tokens"] = dict.fromkeys(PLAYERS, 1)
        else:
            section.update(tokens=dict(zip(PLAYERS, (3, 2, 1, 1), strict=False)), owner=PLAYERS[0], battle=True)
    return MapView(sections=list(shipped.sections.values()), players=PLAYERS, flags=shipped.game == "territories")


def inked(item):
    if not isinstance(item, Text):
        return extent(item.d)
    (x, y), half = item.at, text_width(item.text, item.size, bold=item.bold) / 2 - 0.01
    return Box(x - half, y - 0.72 * item.size, x + half, y + 0.2 * item.size)


def check_labels(drawn, view, names):
    for section in view.sections:
        items = drawn.labels[section.id].items
        words = [item for item in items if isinstance(item, Text)]
        counters = [item for item in items if item not in words and item.style.level == COUNTER_LEVEL]
        assert names[section.id] in " ".join(item.text for item in words).replace("- ", "-")
        assert section.id in [item.text for item in words]
        assert len(counters) == len(section.tokens) + bool(view.flags and section.owner)
        # 6.6 pt on A4.
        assert min(item.size for item in words) >= 9.5
        boxes = [inked(item) for item in (*words, *counters)]
        assert all(encloses(drawn.outlines[section.id], corner) for box in boxes for corner in box.corners())
        assert all(one.gap(other) >= 0 for one, other in combinations(boxes, 2)), section.id


def names_in(language, shipped):
    wording = Renderer(None, load_game(shipped.game), language).wording()
    return {key: wording.name("section", key) for key in shipped.sections}


@pytest.mark.parametrize("language", ["en", "it", "pl"])
def test_every_name_stands_whole_and_clear_inside_its_section_however_crowded(shipped, language):
    view, names = crowded(shipped), names_in(language, shipped)
    check_labels(draw_illustrated(view, names, load_artwork(shipped.artwork)), view, names)


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "it", "pl"])
def test_every_name_stands_whole_on_a_diagram_and_over_a_picture_too(shipped, language):
    for section in list(shipped.sections.values())[::3]:
        section.update(owner=PLAYERS[0], tokens=dict.fromkeys(PLAYERS[:2], 1), battle=True)
    view = MapView(sections=list(shipped.sections.values()), players=PLAYERS, flags=shipped.game == "territories")
    names = names_in(language, shipped)
    span = Box.bounding([(section.x, section.y) for section in view.sections])
    picture = Picture(jpeg="", size=(span.right * 1.08, span.bottom * 1.08), places=frozenset())
    for drawn in (draw_diagram(view, names), draw_over_picture(view, names, picture)):
        check_labels(drawn, view, names)
        cards = map(Box.bounding, drawn.outlines.values())
        assert all(one.gap(other) >= 0 for one, other in combinations(cards, 2))


def test_a_name_too_long_for_its_section_ends_in_an_ellipsis(pair):
    assert "WWWW…" in letters(draw_map(pair(), {"a": "W" * 80}))


def test_no_counter_is_left_out_of_an_overcrowded_section(pair):
    crowd = [f"Player {number}" for number in range(200)]
    svg = draw_map({**pair(tokens=dict.fromkeys(crowd, 1)), "players": crowd}, {})
    assert len(shapes(svg, stroke_width="0.9")) == 200


def test_markup_and_control_characters_in_a_name_do_no_harm(pair):
    assert '<b>&"xy' in letters(draw_map(pair(), {"a": '<b>&"x\x00y'}))


def test_a_section_named_after_its_id_shows_it_once(pair):
    assert letters(draw_map(pair(), {"a": "a"})) == "ab"


def test_a_name_is_broken_into_even_lines():
    assert wrap_evenly("Accampamento Fossa Nera", 10, 100) == ["Accampamento", "Fossa Nera"]
    assert wrap_evenly("Południowo-Zachodni", 10, 70) == ["Południowo-", "Zachodni"]
