import pytest
from pydantic import BaseModel

from pbm.engine.copy_on_write import CopyOnWrite, those
from pbm.engine.copying import copied
from pbm.engine.registry import game_names, load_game
from pbm.engine.simulation import simulate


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
    "those, all": lambda table: dict(those(table, lambda purse: purse.coins).items())["Ada"],
    "those, some": lambda table: dict(those(table, lambda purse: 1 in purse.coins).items())["Ada"],
    "copied": lambda table: copied(table)["Ada"],
}


@pytest.mark.parametrize("way", WAYS_TO_AN_ENTRY)
def test_no_way_into_a_draft_reaches_the_original(way):
    town = Town(purses={"Ada": Purse(coins=[1]), "Ben": Purse(coins=[2])})
    WAYS_TO_AN_ENTRY[way](town.draft().purses).coins.append(5)
    assert town.model_dump() == {"purses": {"Ada": {"coins": [1]}, "Ben": {"coins": [2]}}}


def test_a_settled_draft_keeps_its_changes_and_shares_the_rest():
    town = Town(purses={"Ada": Purse(coins=[1]), "Ben": Purse(coins=[2])})
    draft = town.draft()
    draft.purses["Ada"].coins.append(5)
    draft.purses["Ada"].coins.append(6)
    draft.settle()
    assert draft.model_dump() == {"purses": {"Ada": {"coins": [1, 5, 6]}, "Ben": {"coins": [2]}}}
    assert draft.purses["Ben"] is town.purses["Ben"]


def test_a_glance_shows_a_draft_as_it_stands_and_copies_nothing():
    town = Town(purses={"Ada": Purse(coins=[1]), "Ben": Purse(coins=[2])})
    draft = town.draft()
    draft.purses["Ada"].coins.append(5)
    seen = draft.glanced()
    assert seen.purses["Ada"].coins == [1, 5]
    assert seen.purses["Ben"] is town.purses["Ben"]


@pytest.mark.parametrize("name", game_names())
def test_no_step_changes_an_earlier_state(name):
    game = load_game(name)
    seen = [(step.state, step.state.model_dump_json()) for step in simulate(game, game.demo_players, 3, seed=4)]
    assert len(seen) > 20
    for state, as_it_was in seen:
        assert state.model_dump_json() == as_it_was
