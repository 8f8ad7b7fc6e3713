"""Text dealt into columns."""

import pytest

from pbm.render.columns import in_columns


def items(*texts):
    return "".join(f'<div class="story-item"><p>{text}</p></div>' for text in texts)


def test_items_keep_their_order_and_the_columns_are_level():
    cells, height = in_columns(items(*"abcdef"), 3, width=20)
    assert cells == [items(*"ab"), items(*"cd"), items(*"ef")]
    # Two lines of 1.2 em, each with a gap of 0.5.
    assert height == pytest.approx(3.4)


def test_a_long_item_stays_whole_and_a_spare_column_is_empty():
    assert in_columns(items("word " * 100, "a"), 3, width=20).cells == [items("word " * 100), items("a"), ""]


@pytest.mark.parametrize("text", ["drum " * 60, "m" * 240])
def test_capitals_take_more_room(text):
    assert in_columns(items(text.upper()), 1, 20).height > in_columns(items(text), 1, 20).height > 5
