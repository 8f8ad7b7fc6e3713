import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest

from pbm.render.maps import draw_map, emblem_svg, key_svg
from pbm.shipped import TEMPLATES

Json = dict[str, Any]
Pair = Callable[..., Json]

RED, BLUE, YELLOW = "#b2222d", "#1660a8", "#f2d338"
CROWN, BATTLE, HIGHLIGHT = "#f0c23c", "#8f1410", "#0d4f3c"


def counters(svg: str) -> list[str]:
    return [circle.attrib["fill"] for circle in ElementTree.fromstring(svg).iterfind(".//{*}circle")]


def test_the_controller_comes_first_and_is_crowned_and_the_rest_follow_by_footholds(pair: Pair) -> None:
    svg = draw_map(pair(tokens={"Ada": 1, "Ben": 3, "Cy": 3}, owner="Cy"), {})
    assert counters(svg) == [YELLOW, BLUE, RED]
    assert svg.count(CROWN) == 1


def test_footholds_are_counted_beside_the_emblem_from_two_upward(pair: Pair) -> None:
    svg = draw_map(pair(tokens={"Ada": 1, "Ben": 4, "Cy": 0}), {})
    assert counters(svg) == [BLUE, RED]
    assert re.findall(r">([^<]+)</text>", svg) == ["a", "4", "b"]


def test_a_holder_missing_from_the_players_gets_an_unused_emblem(pair: Pair) -> None:
    assert counters(draw_map(pair(tokens={"Dee": 1}), {})) == counters(emblem_svg(3))


def test_each_sign_appears_only_when_called_for_and_matches_its_key(pair: Pair) -> None:
    views = {"battle": pair(battle=True), "control": pair(owner="Ada"), "highlight": {**pair(), "highlight": ["b"]}}
    for kind, paint in {"battle": BATTLE, "control": CROWN, "highlight": HIGHLIGHT}.items():
        assert [name for name, view in views.items() if paint in draw_map(view, {})] == [kind]
        assert paint in key_svg(kind)


@pytest.mark.parametrize(("route", "eastward"), [(["a", "b"], True), (["b", "a"], False)])
def test_a_route_is_an_arrow_that_points_the_way_taken(pair: Pair, route: list[str], eastward: bool) -> None:
    svg = draw_map({**pair(), "routes": {"Ben": route}}, {})
    [head] = ElementTree.fromstring(svg).findall(f".//{{*}}path[@fill='{BLUE}']")
    tip, barb = (float(x) for x in re.findall(r"([\d.]+),", head.attrib["d"])[:2])
    assert (tip > barb) == (tip > 500) == eastward
    assert counters(svg) == [BLUE]


def test_a_step_taken_by_several_carries_all_their_emblems(pair: Pair) -> None:
    assert counters(draw_map({**pair(), "routes": {"Cy": ["a", "b"], "Ada": ["a", "b"]}}, {})) == [RED, YELLOW]


def test_a_route_that_crosses_no_border_draws_nothing(pair: Pair) -> None:
    routes = {"Ada": ["a"], "Ben": ["a", "a"], "Cy": ["a", "nowhere"]}
    assert draw_map({**pair(), "routes": routes}, {}) == draw_map(pair(), {})


def test_emblems_differ_without_their_colours() -> None:
    assert len({re.sub(r"#\w{6}", "", emblem_svg(index)) for index in range(120)}) == 120


def test_the_six_keys_are_different_wordless_pictures() -> None:
    keys = {key_svg(kind) for kind in ("battle", "route", "control", "highlight", "camp", "entrance")}
    assert len(keys) == 6
    assert {"".join(ElementTree.fromstring(key).itertext()) for key in keys} == {""}


def test_the_city_prints_on_one_small_a4_page(city: dict[str, Json], city_artwork: Path) -> None:
    from weasyprint import HTML
    from weasyprint.text.fonts import FontConfiguration

    players = [f"Player {number}" for number in range(12)]
    for number, section in enumerate(city.values()):
        section.update(owner=players[number % 12], tokens={players[number % 12]: 2, players[(number + 1) % 12]: 1})
    view = {"sections": list(city.values()), "players": players, "routes": {players[0]: ["30", "N", "25", "13"]}}
    svg = draw_map(view, dict.fromkeys(city, "Quartiere dei Mercanti"), [city_artwork])
    font = (TEMPLATES / "fonts" / "Cardo-Regular.ttf").as_uri()
    style = f"@font-face {{font-family: Cardo; src: url({font})}} @page {{size: A4 landscape; margin: 12mm}}"
    page = HTML(string=f'<style>{style}</style><div style="width: 245mm">{svg}</div>')
    document = page.render(font_config=FontConfiguration())
    assert len(document.pages) == 1
    assert 40_000 < len(document.write_pdf()) < 150_000


def test_with_flags_the_owner_has_a_flag_and_only_a_token_has_a_piece(pair: Pair) -> None:
    svg = draw_map({**pair(tokens={"Ben": 1}, owner="Ada"), "flags": True}, {})
    assert counters(svg) == [RED, "#ffffff", BLUE]
    assert CROWN not in svg


def test_terrain_worth_and_threat_are_drawn_only_where_they_are_given(pair: Pair) -> None:
    marked = draw_map(pair(terrain="crater", worth=47, threatened=True), {})
    for sign in ("#8fce3c", ">47<", "#c2150f"):
        assert sign in marked
        assert sign not in draw_map(pair(), {})
