"""A Ludus season as a club plays it, by mail alone, and how many mails it costs the GM."""

from datetime import datetime

import pytest

from tests.games.ludus.table import ROSTER
from tests.support.harness import GM, NAME

SEAT = {"type": "reiklanders", "gold": 200, "camp": 30, "base": 6}
PLAYERS = [
    *({"name": name, **SEAT} for name in ("Ada", "Ben")),
    *({"name": name, **SEAT, "rating": 104, "heroes": 5} for name in ("Cat", "Dan")),
]
SETTINGS = 'turns = 6\n[deadlines]\ntotals = "10 days"\nearly = false\n[rules]\nentrances = "any"'


class Season:
    def __init__(self, club):
        self.club, self.gm_mails = club, []
        for player in ("Ada", "Ben"):
            club.write(f"campaigns/{NAME}/rosters/{player}.txt", ROSTER)
        club.start(PLAYERS, SETTINGS)

    def gm(self, text):
        self.gm_mails.append(self.club.status()["turn"])
        return self.write(GM, text)

    def write(self, who, text):
        receipt = self.club.ask(who, text)
        assert "Not accepted" not in receipt.text, receipt.text
        return receipt

    def to_the_deadline(self):
        self.club.now = datetime.fromisoformat(self.club.status()["deadline"])
        assert self.club.tick() == []

    def move(self, **gates):
        for player, gate in gates.items():
            self.write(player, f"DESTINATION {gate}")
        self.to_the_deadline()

    def days(self, count):
        """Returns what each reader got meanwhile."""
        before = len(self.club.all_sent())
        for _ in range(count):
            assert self.club.tick(days=1) == []
        mails = self.club.all_sent()[before:]
        return lambda who: [mail.text for mail in mails if mail.to.startswith(who.lower())]

    def finish_turn(self, turn):
        """Those with a roster take the defaults and leave the market."""
        for _ in range(6):
            for player in self.club.status()["waiting_for"] if self.club.status()["phase"] == "resolution" else ():
                self.club.ask(player, "DONE" if player in ("Ada", "Ben") else "UNCHANGED")
        assert self.club.status()["turn"] == turn + 1

    def footholds(self, section):
        return [self.club.player(row["name"])["footholds"].get(section, 0) for row in PLAYERS]


@pytest.mark.slow
def test_a_season_of_mishaps_costs_the_gm_one_mail_a_turn(club):
    season = Season(club)
    write = season.write

    # Turn 1. Cat's move is an hour late.
    notice = club.latest("Cat")
    season.move(Ada="N", Ben="N", Dan="S")
    club.wait(hours=1)
    assert "I have told the GM" in club.ask("Cat", "DESTINATION S", to=notice).text
    assert "“ADMIT Cat”" in club.latest(GM).text
    season.gm("ADMIT Cat")
    assert all("let in the late move of Cat" in club.latest(row["name"]).text for row in PLAYERS)
    assert [battle["players"] for battle in club.status()["battles"]] == [["Ada", "Ben"], ["Cat", "Dan"]]

    # Ada and Ben fix a date and a scenario. Cat and Dan need a reminder, and then run out of time.
    write("Ada", "MEET wednesday 21:00")
    write("Ben", "MEET friday 21:00")
    write("Ada", "AGREE")
    write(club.status()["battles"][0]["chooser"], "SCENARIO 3")
    assert [club.status()["battles"][0][key] for key in ("date", "scenario")] == ["2026-03-13T20:00:00Z", 3]
    heard = season.days(6)
    assert ["Please send the result" in text for text in heard("Ben")] == [True]
    assert ["no agreed date" in text for text in heard("Dan")] == [True]
    write("Cat", "UNFINISHED")
    write("Dan", "AGREE")

    # Ada rolled at the table. Ben forgets his casualties, and is asked before anything is rolled.
    write("Ada", "WINNER Ada\nOUT Otto\nKILLS Hans 2\nINJURY Otto 45\nEXPLORATION 1 2 3")
    assert "Enemies were put out by Hans (2)" in club.latest("Ben").text
    assert "Kills reported by Ada: 2" in write("Ben", "AGREE\nOUT nobody").text
    assert club.player("Ada")["shards"] == 0
    write("Ben", "OUT all Eyes\nINJURY Eyes 5 6\nEXPLORATION 1 2 4")
    assert (club.player("Ada")["shards"], club.player("Ben")["shards"]) == (2, 2)
    season.finish_turn(1)
    assert (season.footholds("N"), season.footholds("S")) == ([1, 0, 0, 0], [0, 0, 0, 0])

    # Turn 2. Cat's finger slips. Ben loses, and sends nothing.
    season.move(Ada="W", Ben="W", Cat="S", Dan="S")
    assert "from 104 to 1150" in write("Cat", "HO VINTO\nVALORE 1150").text
    write("Cat", "VALORE 115")
    write("Dan", "AGREE\nUNCHANGED")
    write("Ada", "WINNER Ada\nOUT nobody\nKILLS Hans 3")
    heard = season.days(15)
    assert any("my second request" in text for text in heard("Ben"))
    assert "the casualties of Ben" in club.latest(GM).text
    season.gm("APPROVE Ben")
    assert "one model for each kill" in club.latest("Ben").text
    season.finish_turn(2)
    assert club.player("Cat")["rating"] == 115

    # Turn 3. Cat and Dan never play. The GM is reminded until he acts, and the others hear why nothing happens.
    season.move(Cat="E", Dan="E", Ada="N", Ben="W")
    heard = season.days(21)
    assert sum("the overdue battle at" in text for text in heard(GM)) == 3
    assert sum("waiting for the battle at East Gate (E) (Cat and Dan)" in text for text in heard("Ada")) == 3
    season.gm("WINNER Dan BECAUSE Cat never answered")
    assert "Cat never answered" in club.latest("Dan").text
    season.finish_turn(3)

    # Turn 4. A dispute. Those who are given ten days for their totals have them.
    season.move(Ada="N", Ben="N", Cat="S", Dan="S")
    write("Cat", "WINNER Cat")
    write("Dan", "DISPUTE it was a draw")
    season.gm("TIE Cat")
    write("Ada", "UNFINISHED")
    write("Ben", "AGREE")
    season.days(9)
    assert (club.status()["turn"], club.status()["waiting_for"]) == (4, ["Cat", "Dan"])
    season.finish_turn(4)

    # Turn 5. A casualty and a find turn up after the rolls.
    season.move(Ada="E", Cat="E", Ben="W", Dan="S")
    write("Cat", "WINNER Cat\nUNCHANGED")
    write("Ada", "AGREE\nOUT nobody")
    shards = club.player("Ada")["shards"]
    season.gm("PER Ada: FC Uwe\nPER Ada: BOTTINO 1 malapietra")
    assert "Went out of action: Uwe" in club.latest("Ada").text
    assert club.player("Ada")["shards"] == shards + 1
    season.finish_turn(5)

    # Turn 6 is the last, and the first battle of all turns out to have been Ben's.
    for row in PLAYERS:
        assert any("Turn 6 is the campaign's last." in mail.text for mail in club.sent(row["name"])[-2:])
    season.gm("WINNER Ben TURN 1")
    assert season.footholds("N") == [0, 1, 0, 0]
    season.to_the_deadline()

    assert (club.status()["phase"], club.status()["troubles"]) == ("finished", [])
    assert season.gm_mails == [1, 2, 3, 4, 5, 6]
