from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest

from pbm.render.maps import draw_map, load_artwork
from pbm.render.maps.geometry import Box, encloses
from pbm.render.maps.lettering import text_width, wrap_evenly

Json = dict[str, Any]

PLAYERS = [f"Player {number}" for number in range(12)]


def labels(svg: str) -> dict[str, ElementTree.Element]:
    groups = ElementTree.fromstring(svg).iterfind(".//*[@data-section]")
    return {group.attrib["data-section"]: group for group in groups}


def words(label: ElementTree.Element) -> list[str]:
    return [text.text or "" for text in label.iterfind(".//{*}text")]


def inked(label: ElementTree.Element) -> list[Box]:
    """The boxes round each line of text and each counter."""
    boxes = []
    for text in label.iterfind("{*}text"):
        x, y, size = (float(text.attrib[name]) for name in ("x", "y", "font-size"))
        half = text_width(text.text or "", size, bold="font-weight" in text.attrib) / 2
        boxes.append(Box(x - half, y - 0.72 * size, x + half, y + 0.2 * size))
    for counter in label.iterfind("{*}circle"):
        x, y, radius = (float(counter.attrib[name]) for name in ("cx", "cy", "r"))
        boxes.append(Box.around((x, y), 2 * radius, 2 * radius))
    return boxes


@pytest.mark.parametrize(
    "name", ["Giardini memoriali di Steinhardt", "Dzielnica Czerwonych Latarni", "Count Steinhardt's Palace"]
)
def test_a_long_name_and_a_battle_fit_whole_in_every_section_of_the_city(
    city: dict[str, Json], city_artwork: Path, name: str
) -> None:
    for section in city.values():
        if section["kind"] == "camp":
            section["tokens"] = dict.fromkeys(PLAYERS, 1)
        else:
            section.update(tokens=dict(zip(PLAYERS, (3, 2, 1), strict=False)), owner=PLAYERS[0], battle=True)
    svg = draw_map({"sections": list(city.values()), "players": PLAYERS}, dict.fromkeys(city, name), [city_artwork])
    plots = load_artwork(city_artwork).sections
    assert set(labels(svg)) == set(city)
    for section_id, label in labels(svg).items():
        assert name in " ".join(words(label))
        assert len(label.findall("{*}circle")) == len(city[section_id]["tokens"])
        # 6.5 pt, with the map 245 mm wide.
        assert min(float(text.attrib["font-size"]) for text in label.iterfind("{*}text")) >= 9.36
        assert all(encloses(plots[section_id].outline, corner) for box in inked(label) for corner in box.corners())
        for one, other in combinations(inked(label), 2):
            assert (
                one.right <= other.left or other.right <= one.left or one.bottom <= other.top or other.bottom <= one.top
            )


def test_a_name_too_long_for_its_section_ends_in_an_ellipsis(pair: Callable[..., Json]) -> None:
    _, name = words(labels(draw_map(pair(), {"a": "W" * 80}))["a"])
    assert name.startswith("WWWW")
    assert name.endswith("W…")


def test_no_counter_is_left_out_of_an_overcrowded_section(pair: Callable[..., Json]) -> None:
    crowd = [f"Player {number}" for number in range(200)]
    label = labels(draw_map({**pair(tokens=dict.fromkeys(crowd, 1)), "players": crowd}, {}))["a"]
    assert "200" in words(label)
    assert len(label.findall(".//{*}circle")) + len(label.findall(".//{*}polygon")) == 200


def test_markup_and_control_characters_in_a_name_do_no_harm(pair: Callable[..., Json]) -> None:
    assert words(labels(draw_map(pair(), {"a": '<b>&"x\x00y'}))["a"]) == ["a", '<b>&"x y']


def test_a_section_named_after_its_id_shows_it_once(pair: Callable[..., Json]) -> None:
    assert words(labels(draw_map(pair(), {"a": "a"}))["a"]) == ["a"]


def test_a_name_is_broken_into_even_lines() -> None:
    assert wrap_evenly("Accampamento Fossa Nera", 10, 100) == ["Accampamento", "Fossa Nera"]
    assert wrap_evenly("Południowo-Zachodni", 10, 70) == ["Południowo-", "Zachodni"]
