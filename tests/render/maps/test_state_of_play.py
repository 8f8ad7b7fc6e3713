from itertools import combinations

import pypdfium2
import pytest
from PIL import ImageChops, ImageStat

from pbm.render.maps import draw_map, emblem_svg, key_svg, load_artwork
from pbm.render.maps.graphics.geometry import Box, encloses, length
from pbm.render.maps.shared_map import region_edges
from pbm.render.pdf import make_pdf
from tests.render.maps.reading import letters, shapes

RED, BLUE, YELLOW, GREEN = "#b2222d", "#1660a8", "#f2d338", "#1c7340"
CROWN, BATTLE, THREAT, GOLD, INK = "#f0c23c", "#a3120d", "#c2150f", "#ffd84a", "#2b2118"
MIDDLE = 575


def counters(svg):
    """Their colours, from west to east. An arrow's head is told from a counter by not being square."""
    found = [
        (box.left, paint)
        for paint in (RED, BLUE, YELLOW, GREEN)
        for box in shapes(svg, fill=paint)
        if abs(box.width - box.height) < 0.3
    ]
    return [paint for _, paint in sorted(found)]


def test_the_controller_comes_first_and_is_crowned_and_the_rest_follow_by_footholds(pair):
    svg = draw_map(pair(tokens={"Ada": 1, "Ben": 3, "Cy": 3}, owner="Cy"), {})
    assert counters(svg) == [YELLOW, BLUE, RED]
    [crown], [controller] = shapes(svg, fill=CROWN), shapes(svg, fill=YELLOW)
    assert crown.centre[0] == pytest.approx(controller.centre[0], abs=0.2)


def test_footholds_are_counted_beside_the_emblem_from_two_upward(pair):
    svg = draw_map(pair(tokens={"Ada": 1, "Ben": 4, "Cy": 0}), {})
    assert counters(svg) == [BLUE, RED]
    assert sorted(letters(svg)) == ["4", "a", "b"]


def test_a_holder_missing_from_the_players_gets_an_unused_emblem(pair):
    assert counters(draw_map(pair(tokens={"Dee": 1}), {})) == [GREEN]


def test_each_sign_appears_only_when_called_for_and_matches_its_key(pair):
    views = {
        "battle": pair(battle=True),
        "control": pair(owner="Ada"),
        "threat": pair(threatened=True),
        "crater": pair(terrain="crater"),
        "reach": {**pair(), "reach": ["b"]},
    }
    for kind, paint in zip(views, (BATTLE, CROWN, THREAT, "#8fce3c", GOLD), strict=True):
        assert [name for name, view in views.items() if paint in draw_map(view, {})] == [kind]
        assert paint in key_svg(kind)


def test_worth_and_guards_are_drawn_where_they_are_given(pair):
    assert "47" in letters(draw_map(pair(worth=47), {}))
    [shield] = shapes(draw_map({**pair(), "highlight": ["b"]}, {}), fill="#ffffff")
    assert shield.left > MIDDLE


@pytest.mark.parametrize(("route", "eastward"), [(["a", "b"], True), (["b", "a"], False)])
def test_a_route_is_an_arrow_that_points_the_way_taken(pair, route, eastward):
    svg = draw_map({**pair(), "routes": {"Ben": route}}, {})
    head, emblem = shapes(svg, fill=BLUE)
    assert (head.left > emblem.right) == (head.left > MIDDLE) == eastward


def test_a_step_taken_by_several_carries_all_their_emblems(pair):
    svg = draw_map({**pair(), "routes": {"Cy": ["a", "b"], "Ada": ["a", "b"]}}, {})
    assert sorted(counters(svg)) == [RED, YELLOW]


def test_a_route_that_crosses_no_border_draws_nothing(pair):
    routes = {"Ada": ["a"], "Ben": ["a", "a"], "Cy": ["a", "nowhere"]}
    assert draw_map({**pair(), "routes": routes}, {}) == draw_map(pair(), {})


def test_with_flags_the_owner_has_a_flag_and_only_a_token_has_a_piece(pair):
    svg = draw_map({**pair(tokens={"Ben": 1}, owner="Ada"), "flags": True}, {})
    [flag], [piece] = shapes(svg, fill=RED), shapes(svg, fill=BLUE)
    assert shapes(svg, fill="#ffffff", stroke=INK)[0].holds(piece.centre)
    assert flag.width < piece.width
    assert CROWN not in svg


def test_a_readers_map_lights_the_ids_within_reach_and_no_others(city, city_artwork):
    view = {"sections": list(city.values()), "reader": "Ada", "home": "30", "reach": ["N", "25", "2"]}
    svg = draw_map(view, {}, [city_artwork])
    assert letters(svg, fill=GOLD) == "N252"
    [home] = shapes(svg, fill=GOLD)
    assert encloses(load_artwork(city_artwork).sections["30"].outline, home.centre)


def test_the_line_round_a_region_leaves_out_its_inner_borders():
    squares = [Box(0, 0, 1, 1).corners(), Box(1, 0, 2, 1).corners(), Box(5, 5, 6, 6).corners()]
    assert sum(map(length, region_edges(squares))) == 6 + 4


def test_twelve_emblems_differ_in_shape_whatever_becomes_of_their_colours():
    """Printed in grey at 14 pixels, as a phone shows them, and then reduced to charge and field."""
    row = "".join(f'<div style="position:absolute;left:{14 * seat}px">{emblem_svg(seat)}</div>' for seat in range(12))
    style = "@page { size: 168px 14px; margin: 0 } body { margin: 0; font-size: 14px } svg { display: block }"
    page = pypdfium2.PdfDocument(make_pdf(f"<style>{style}</style>{row}", []))[0]
    strip = page.render(scale=4 / 3, grayscale=True).to_pil()
    charges = []
    for seat in range(12):
        face = strip.crop((14 * seat + 3, 3, 14 * seat + 11, 11))
        darkest, lightest = face.getextrema()
        assert lightest - darkest > 110
        charges.append(face.point(lambda grey, middle=(darkest + lightest) / 2: 255 * (grey > middle)))
    differences = {
        (one, other): ImageStat.Stat(ImageChops.difference(charges[one], charges[other])).sum[0] / 255
        for one, other in combinations(range(12), 2)
    }
    assert {seats: pixels for seats, pixels in differences.items() if pixels < 12} == {}


def test_further_emblems_differ_too():
    assert len({emblem_svg(index) for index in range(120)}) == 120
