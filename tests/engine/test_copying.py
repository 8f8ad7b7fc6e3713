from typing import Any

from pydantic import BaseModel

from pbm.engine.copying import copied


class Coin(BaseModel, frozen=True):
    worth: int


class Purse(BaseModel):
    coins: list[Coin] = []


class Hoard(BaseModel):
    name: str = ""
    spare: Purse | None = None
    pair: tuple[Purse, ...] = ()
    tally: dict[str, int] = {}
    rows: dict[str, list[int]] = {}
    anything: dict[str, Any] = {}


def hoard():
    return Hoard(
        spare=Purse(coins=[Coin(worth=1)]), pair=(Purse(),), tally={"a": 1}, rows={"a": [1]}, anything={"a": [{1}]}
    )


def test_no_change_to_a_copy_reaches_the_original():
    original = hoard()
    duplicate = copied(original)
    duplicate.name = "other"
    duplicate.spare.coins.clear()
    duplicate.pair[0].coins.append(Coin(worth=2))
    duplicate.tally["a"] = 2
    duplicate.rows["a"].append(2)
    duplicate.anything["a"][0].add(2)
    assert original == hoard()
    assert "name" not in original.model_fields_set


def test_a_copy_shares_what_is_frozen():
    original = hoard()
    assert copied(original).spare.coins[0] is original.spare.coins[0]
