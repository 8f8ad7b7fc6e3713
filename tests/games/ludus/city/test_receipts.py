"""What a receipt says when part of a mail is refused."""

from tests.support.harness import NAME


def test_a_move_is_echoed_once_when_its_shopping_finds_no_market(club):
    roster = "HERO Hans, Captain: sword\nGROUP The Lads, 3 Warrior: spear"
    club.write(f"campaigns/{NAME}/rosters/Ada.txt", roster)
    club.start([{"name": "Ada", "type": "reiklanders", "camp": 30, "base": 7}])
    receipt = club.ask("Ada", "DESTINATION N\nACTION control\nBUY helmet FOR Hans").text
    assert "Not accepted: “BUY helmet FOR Hans”" in receipt
    assert receipt.count("Your move for turn 1") == 1
    assert club.ask("Ada", "BUY helmet FOR Hans").text.count("Your move for turn 1") == 1
