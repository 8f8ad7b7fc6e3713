import pytest

from pbm.engine.lazy_list import LazyList


def test_only_what_is_read_is_worked_out():
    letters = iter("abcd")
    assert LazyList(letters)[1] == "b"
    assert list(letters) == ["c", "d"]


def test_it_reads_as_a_list_does():
    letters = LazyList(iter("abc"))
    assert (letters[1], letters[0], letters[-1], letters[1:], len(letters)) == ("b", "a", "c", ["b", "c"], 3)
    assert letters == list(letters) == ["a", "b", "c"] == LazyList(iter("abc"))
    assert not LazyList(iter(""))
    with pytest.raises(IndexError):
        letters[3]
