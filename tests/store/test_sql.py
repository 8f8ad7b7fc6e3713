"""The plain SQL of `Table` reads and writes what peewee's own queries do."""

import pytest
from peewee import DoesNotExist

from pbm.store.database import opened
from pbm.store.models import Campaign, Seat
from tests.support.harness import START

FIELDS = {
    "name": "jesień",
    "game": "ludus",
    "language": "pl",
    "settings": {"turns": [1, None]},
    "state_format": 1,
    "started_at": START,
    "turn_opened_at": START,
}
DEFAULTS = {"id": 1, "turn": 0, "physical_rolls": [], "paused_at": None, "locked": False}


@pytest.fixture(autouse=True)
def database(tmp_path):
    with opened(tmp_path / "pbm.sqlite"):
        yield


def by_peewee():
    return Campaign.select().get()


def by_sql():
    return Campaign.get_by_id(1)


@pytest.mark.parametrize("read", [by_peewee, by_sql])
@pytest.mark.parametrize("insert", [Campaign.create, Campaign.add])
def test_a_row_comes_back_as_it_was_saved(insert, read):
    insert(**FIELDS)
    row = read()
    assert {name: getattr(row, name) for name in FIELDS | DEFAULTS} == FIELDS | DEFAULTS
    assert row.locked is False
    assert not row.is_dirty()


@pytest.mark.parametrize("read", [by_peewee, by_sql])
def test_saving_writes_only_the_fields_that_were_set_since_the_last_save(read):
    Campaign.create(**FIELDS)
    first, second = read(), read()
    first.turn, first.settings = 2, {**first.settings, "ends": None}
    first.save()
    second.turn, second.phase = 3, "move"
    second.save()
    first.locked, first.step = True, 9
    first.save(only=["locked"])
    row = by_peewee()
    assert (row.turn, row.phase, row.locked, row.step) == (3, "move", True, 0)
    assert row.settings == {"turns": [1, None], "ends": None}
    first.save()
    assert by_peewee().step == 9


def test_a_foreign_key_is_saved_and_followed():
    Seat.create(campaign=Campaign.create(**FIELDS), addresses=[], language="pl", code="X")
    (seat,) = Seat.where("code = ?", "X")
    assert (seat.campaign_id, seat.campaign.name) == (1, "jesień")
    assert seat.campaign is seat.campaign
    with pytest.raises(DoesNotExist):
        Seat.get_by_id(2)


@pytest.mark.parametrize("read", [by_peewee, by_sql])
def test_a_field_that_is_assigned_the_object_it_holds_is_saved_each_time(read):
    Campaign.add(**FIELDS)
    row = read()
    for roll in (1, 2):
        row.physical_rolls += [roll]
        assert row.save() == 1
        assert not row.is_dirty()
    assert by_peewee().physical_rolls == [1, 2]


def test_a_foreign_key_is_changed_by_its_row_or_its_id():
    first, second = (Campaign.create(**FIELDS | {"name": name}) for name in ("one", "two"))
    seat = Seat.get_by_id(Seat.add(campaign=first, addresses=[], language="pl", code="X"))
    seat.campaign = second
    seat.save()
    assert Seat.select().get().campaign_id == 2
    seat.campaign_id = 1
    seat.save()
    assert Seat.select().get().campaign_id == 1


def test_a_field_that_was_not_read_is_not_overwritten():
    Campaign.add(**FIELDS, physical_rolls=[6])
    (row,) = Campaign.where("id = 1", without="physical_rolls")
    assert row.physical_rolls == []
    row.turn = 2
    row.save()
    assert (by_peewee().turn, by_peewee().physical_rolls) == (2, [6])
