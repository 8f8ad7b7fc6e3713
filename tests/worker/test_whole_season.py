"""A season by mail alone: nobody touches the keyboard but to start, back up and restore."""

from pbm.worker.runtime.backups import back_up
from tests.support.harness import GM

SETTINGS = 'turns = 4\n[deadlines]\nmove = "sunday 21:00"\nholidays = [[2026-03-14, 2026-03-16]]'


def test_a_season_with_everything_that_goes_wrong_in_one(club, tmp_path):
    def field(name, player):
        return club.player(player)[name]

    def to_the_deadline():
        club.now = club.now.fromisoformat(club.status()["deadline"])
        assert club.tick() == []

    # Turn 1: a battle is disputed, and the GM rules.
    club.start(settings=SETTINGS)
    for player, gate in (("Ada", "N"), ("Ben", "N"), ("Cat", "S")):
        club.ask(player, f"entrata {gate}\nazione controllo")
    to_the_deadline()
    club.ask("Ada", "Ho vinto\noro 45")
    club.ask("Ben", "CONTESTO: era un pareggio\ninvariato")
    assert "era un pareggio" in club.latest(GM).text
    club.wait(days=6)
    club.ask(GM, "WINNER Ada")
    assert (field("gold", "Ada"), field("footholds", "Ada")) == (45, {"30": 1, "N": 1})

    # Turn 2: the club's holiday moves the deadline, Cat is away, and Dan asks to join.
    assert club.status()["deadline"] == "2026-03-22T20:00:00Z"
    club.ask("Cat", "AWAY 30/4\nSTANDING DESTINATION S; ACTION control")
    club.ask("Dan", "JOIN Dan\nTYPE pirates\nGOLD 20\nRATING 80\nCAMP 9", subject="May I play?")
    club.ask("Ada", "DESTINATION 25\nACTION control")
    club.ask("Ben", "DESTINATION 21\nACTION control")
    to_the_deadline()
    assert (field("gold", "Ada"), field("gold", "Ben"), field("footholds", "Cat")["S"]) == (50, 25, 2)

    # Turn 3: the toll was wrong, because the battle was a draw after all. The GM goes back and corrects.
    club.ask(GM, "REWIND 2")
    club.ask(GM, "REWIND 2 CONFIRM BECAUSE the photos show a draw")
    assert "the photos show a draw" in club.latest("Ben").text
    club.ask(GM, "SET Ada footholds N 0 BECAUSE it was a draw\nRESOLVE")
    assert (club.status()["turn"], field("gold", "Ada"), field("gold", "Ben")) == (3, 45, 30)

    # Dan is admitted, and Eva takes Ben's seat.
    club.ask(GM, "APPROVE Dan\nREPLACE Ben eva@players.example")
    back_up(club.home, tmp_path / "club.zip")
    club.ask("Eva", "DESTINATION 21\nACTION control")

    # The disk dies.
    club.wait(days=1)
    club.restore(tmp_path / "club.zip")
    club.ask(GM, "REPLAY all")
    club.ask(GM, "RESUME")
    to_the_deadline()
    assert field("footholds", "Ben") == {"30": 1, "21": 2}

    # Turn 4 is the last.
    club.ask("Dan", "DESTINATION W\nACTION control")
    to_the_deadline()
    status = club.status()
    assert {name: player["points"] for name, player in status["players"].items()} == {
        "Ada": 110,
        "Ben": 100,
        "Cat": 130,
        "Dan": 90,
    }
    assert (status["phase"], status["troubles"]) == ("finished", [])
    assert all("First place: Cat" in club.latest(reader).text for reader in ("Ada", "Eva", "Cat", "Dan", GM))
