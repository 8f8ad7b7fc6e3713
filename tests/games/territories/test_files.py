"""A campaign's own map and tables, and what can be wrong with them."""

import pytest

from pbm.engine.notes import CommandError
from tests.support.harness import NAME


@pytest.mark.parametrize(
    ("start", "settings", "files", "kind"),
    [
        ("z9", "", {}, "land_lacks_field"),
        ("A1", "", {}, "land_start_shared"),
        ("", '[rules]\nbarred_alliances = [["xyzzy", "Ben"]]', {}, "land_pairing_unknown"),
        ("", "", {"points.csv": "field,points\nq7,2"}, "land_lacks_field"),
        ("", "", {"scenarios.csv": "name,where\nAmbush,"}, "land_row_is_nowhere"),
        ("", "", {"map.csv": "id,x,y,neighbours\na1,0,0,a2\na2,0,1,a1"}, "land_rim_too_short"),
        ("", "", {"map.csv": "id,x,y,neighbours,edge\na1,0,0,a2,yes\na2,0,0,a1,tak"}, "land_same_spot"),
        ("", "", {"map.csv": "id,x,y,neighbours,edge\na1,0,0,b,x\nb,0,1,a1,x\nc,1,1,d,\nd,2,1,c,"}, "land_cut_off"),
    ],
)
def test_a_fault_in_the_files_is_named(grid_club, start, settings, files, kind):
    for name, text in files.items():
        grid_club.write(f"campaigns/{NAME}/{name}", text)
    with pytest.raises(CommandError) as refused:
        grid_club.start([{"name": "Ada", "start": "a1"}, {"name": "Ben", "start": start}], settings, "territories")
    assert [fault.what.kind for fault in refused.value.reasons] == [kind]


def test_a_clubs_own_map_borrows_no_name_from_the_shipped_one(club):
    club.write(f"campaigns/{NAME}/map.csv", "id,x,y,neighbours,edge\nA1,0,0,A2,yes\nA2,1,0,A1,yes")
    club.start([{"name": "Ada", "type": "skaven", "gold": 0, "rating": 90, "start": "a1"}], game="territories")
    assert "from A1 to A2" in club.do("MOVE a2", "Ada")


def test_a_scenario_is_tied_to_a_field_by_a_name_of_two_words(club):
    club.write(f"campaigns/{NAME}/map.csv", "id,x,y,neighbours,edge,name\nA1,0,0,A2,yes,Old Mill\nA2,1,0,A1,yes,")
    club.write(f"campaigns/{NAME}/scenarios.csv", "name,where,fields\nFord,wilds,\nMillrace,,Old Mill")
    band = {"type": "skaven", "gold": 0, "rating": 90}
    club.start([{"name": "Ada", "start": "A1", **band}, {"name": "Ben", "start": "A2", **band}], game="territories")
    club.do("STAY", "Ada")
    club.do("MOVE A1", "Ben")
    club.do("RESOLVE")
    assert club.status()["battles"][0]["scenario"] == "Millrace"
