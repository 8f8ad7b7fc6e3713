import pytest
from pydantic import BaseModel

from pbm.engine.copy_on_write import CopyOnWrite, LazyCopy, attribute_values, having
from pbm.engine.copying import copied


class Purse(BaseModel):
    coins: list[int] = []


class Town(CopyOnWrite):
    purses: dict[str, Purse]


WAYS_TO_AN_ENTRY = {
    "index": lambda table: table["Ada"],
    "get": lambda table: table.get("Ada"),
    "setdefault": lambda table: table.setdefault("Ada", Purse()),
    "pop": lambda table: table.pop("Ada"),
    "popitem": lambda table: dict([table.popitem(), table.popitem()])["Ada"],
    "values": lambda table: next(iter(table.values())),
    "items": lambda table: next(iter(table.items()))[1],
    "unpacking": lambda table: {**table}["Ada"],
    "dict": lambda table: dict(table)["Ada"],
    "having": lambda table: dict(having(table, "coins").items())["Ada"],
    "copy of a copy": lambda table: LazyCopy(table)["Ada"],
    "copied": lambda table: copied(table)["Ada"],
}


@pytest.mark.parametrize("way", WAYS_TO_AN_ENTRY)
def test_no_way_into_a_working_copy_reaches_the_original(way):
    town = Town(purses={"Ada": Purse(coins=[1]), "Ben": Purse(coins=[2])})
    WAYS_TO_AN_ENTRY[way](town.working_copy().purses).coins.append(5)
    assert town.model_dump() == {"purses": {"Ada": {"coins": [1]}, "Ben": {"coins": [2]}}}


def test_a_finished_working_copy_keeps_its_changes_and_shares_the_rest():
    town = Town(purses={"Ada": Purse(coins=[1]), "Ben": Purse(coins=[2])})
    copy = town.working_copy()
    copy.purses["Ada"].coins.append(5)
    copy.purses["Ada"].coins.append(6)
    copy.finish()
    assert copy.model_dump() == {"purses": {"Ada": {"coins": [1, 5, 6]}, "Ben": {"coins": [2]}}}
    assert copy.purses["Ben"] is town.purses["Ben"]


def test_a_search_sees_the_changes_so_far_and_copies_no_entry():
    town = Town(purses={"Ada": Purse(coins=[1]), "Ben": Purse(coins=[2])})
    copy = town.working_copy()
    copy.purses["Ada"].coins.clear()
    assert list(having(copy.purses, "coins")) == ["Ben"]
    assert list(having(copy.purses, "coins", among=["Ada", "Nobody"])) == []
    assert list(having(town.purses, "coins", among=["Ben", "Ada"])) == ["Ben", "Ada"]
    attribute_values(copy.purses, "coins")["Ben"].append(5)
    assert attribute_values(copy.purses, "coins") == {"Ada": [], "Ben": [2]}
    copy.finish()
    assert copy.purses["Ben"] is town.purses["Ben"]
