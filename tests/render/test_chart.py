"""The chart of points, read back from its SVG."""

import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from pbm.render.chart import draw_chart
from pbm.render.maps.graphics.emblems import colour

SVG = "{http://www.w3.org/2000/svg}"


def chart(*turns):
    """Each turn is a dict of points by player. Emblems go by the last one's order."""
    rows = [
        [{"player": name, "index": n, "points": points} for n, (name, points) in enumerate(t.items())] for t in turns
    ]
    return ElementTree.fromstring(draw_chart([{"turn": n, "standings": row} for n, row in enumerate(rows, 1)]))


def corners(path):
    return [tuple(map(float, pair)) for pair in re.findall(r"(-?[\d.]+) (-?[\d.]+)", path.get("d"))]


def line_of(drawing, seat):
    return corners(drawing.find(f".//{SVG}path[@stroke='{colour(seat)}']"))


def letters(drawing):
    for text in drawing.iter(f"{SVG}text"):
        yield from zip(text.text, map(float, text.get("x").split()), map(float, text.get("y").split()), strict=True)


def test_height_is_in_proportion_to_points_and_width_to_turns():
    (x1, y1), (x2, y2), (x3, y3) = line_of(chart({"Ada": 100}, {"Ada": 110}, {"Ada": 140}), 0)
    assert x3 - x2 == pytest.approx(x2 - x1, abs=0.2)
    assert y1 - y3 == pytest.approx(4 * (y1 - y2), abs=0.5)
    assert y3 < y1


def test_a_newcomer_starts_late_and_one_who_left_is_not_drawn():
    drawing = chart({"Zed": 5, "Ada": 1}, {"Ada": 2, "Ben": 0}, {"Ada": 3, "Ben": 4})
    ada, ben = line_of(drawing, 0), line_of(drawing, 1)
    assert [x for x, _ in ben] == [x for x, _ in ada[1:]]
    assert len(ada) == 3
    assert "Z" not in [letter for letter, _, _ in letters(drawing)]


@pytest.mark.parametrize("turns", [1, 2, 200])
@pytest.mark.parametrize("points", [0, -3, 250])
def test_twelve_who_are_level_have_a_row_each_within_the_picture(points, turns):
    names = [initial + "w" * 39 for initial in "ABCDEFGHIJKL"]
    drawing = chart(*[dict.fromkeys(names, points)] * turns)
    _, _, width, height = map(float, drawing.get("viewBox").split())
    rows = sorted(y for letter, _, y in letters(drawing) if letter.isupper())
    assert len(rows) == 12
    assert all(below - above >= 12 for above, below in pairwise(rows))
    assert all(0 <= x < width and 6 < y <= height for _, x, y in letters(drawing))
    if turns > 1:
        assert len({line_of(drawing, seat)[-1] for seat in range(12)}) == 12


def test_a_single_turn_is_bars_in_proportion():
    drawing = chart({"Ada": 120, "Ben": 30})
    bars = [next(p for p in drawing.iter(f"{SVG}path") if p.get("fill") == colour(seat)) for seat in (0, 1)]
    ada, ben = (max(x for x, _ in corners(bar)) - min(x for x, _ in corners(bar)) for bar in bars)
    assert ada == pytest.approx(4 * ben, abs=0.5)
