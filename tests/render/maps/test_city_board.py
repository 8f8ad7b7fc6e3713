"""The shipped Ludus board, as a graph."""

from typing import Any

City = dict[str, dict[str, Any]]

ENTRANCES = {"N", "E", "S", "W", "NB", "SWB"}
CAMPS = {"1", "2", "9", "30"}


def reachable(city: City, start: str, closed: set[str]) -> set[str]:
    found = [start]
    for section in found:
        found += [other for other in city[section]["neighbours"] if other not in found and other not in closed]
    return set(found)


def test_there_are_forty_numbered_sections_and_six_entrances(city: City) -> None:
    assert set(city) == {str(number) for number in range(1, 41)} | ENTRANCES


def test_every_border_runs_both_ways(city: City) -> None:
    borders = {(section, other) for section in city for other in city[section]["neighbours"]}
    assert borders == {(other, section) for section, other in borders if other != section}


def test_every_district_is_reached_without_leaving_the_walls(city: City) -> None:
    assert reachable(city, "17", CAMPS | ENTRANCES) == set(city) - CAMPS - ENTRANCES


def test_camps_neighbour_only_their_entrances_and_the_next_camps_round_the_ring(city: City) -> None:
    assert {camp: set(city[camp]["neighbours"]) for camp in CAMPS} == {
        "30": {"N", "NB", "9", "2"},
        "2": {"E", "30", "1"},
        "1": {"S", "SWB", "2", "9"},
        "9": {"W", "1", "30"},
    }


def test_an_entrance_opens_on_two_or_three_districts_and_no_other_entrance(city: City) -> None:
    for entrance in ENTRANCES:
        inside = set(city[entrance]["neighbours"]) - CAMPS
        assert len(inside) in (2, 3)
        assert not inside & ENTRANCES


def test_the_river_is_crossed_only_by_the_middle_bridge_the_island_and_two_lesser_bridges(city: City) -> None:
    west = {"3", "6", "7", "10", "13", "14", "15", "16", "19", "20", "26", "28", "31", "32", "33", "36"}
    east = set(city) - west - CAMPS - ENTRANCES - {"23", "38"}
    assert {(a, b) for a in west for b in city[a]["neighbours"] if b in east} == {("13", "25"), ("33", "35")}
    assert set(city["23"]["neighbours"]) == {"7", "28", "31", "10", "18", "29"}
    assert set(city["38"]["neighbours"]) == {"6", "8"}
