"""Moves that are written as directions, on the shipped map of hexagons."""

import pytest


@pytest.fixture
def started(club):
    paper = {"type": "reiklanders", "gold": 0, "rating": 100}
    players = [{"name": "Ada", "start": "C3", **paper}, {"name": "Ben", "start": "G1", **paper}]
    club.prepare(players, "", "territories")
    club.open()
    return club


def test_each_spelling_of_a_direction_names_its_field(started):
    lines = {
        "MOVE north-east": "B3",
        "move northeast": "B3",
        "MOVE SW": "D2",
        "MOVE west": "C2",
        "Vado a nord-ovest": "B2",
        "MOSSA sudest": "D3",
        "idę na południowy wschód": "D3",
        "RUCH polnocny zachod": "B2",
        "MOVE east YIELD": "C4",
        "MOVE West Gate": "C4",
    }
    for line, field in lines.items():
        answer, stood = started.attempt(line, "Ada")
        assert stood, answer
        assert f"({field})" in answer.partition("Your move")[2], line


def test_north_is_taken_only_where_it_has_one_meaning(started):
    answer, stood = started.attempt("MOVE north", "Ada")
    assert not stood
    assert "MOVE B2" in answer
    assert "MOVE B3" in answer
    answer, stood = started.attempt("MOVE north", "Ben")
    assert stood
    assert "(F1)" in answer


def test_a_direction_off_the_map_is_refused_with_the_neighbours(started):
    answer, stood = started.attempt("MOVE south-west", "Ben")
    assert not stood
    assert "No field lies straight in that direction (south-west)" in answer
    assert "MOVE G2" in answer
