"""ADMIT, additions to a report, past results and BECAUSE, in both Mordheim campaigns."""

import pytest

from tests.games.ludus.table import ROSTER
from tests.support.documents import text_of
from tests.support.harness import GM, MOVE, NAME, THREE_PLAYERS

BAND = {"type": "reiklanders", "gold": 50, "rating": 100, "heroes": 5}
# A4 lies between A3 and A5.
NEIGHBOURS = [{"name": name, **BAND, "start": start} for name, start in (("Ada", "A3"), ("Ben", "A5"), ("Cat", "G6"))]


def late(club, player, text):
    """The moves close, and this one answers the notice an hour later."""
    notice = club.latest(player)
    club.do("RESOLVE")
    club.tick(hours=1)
    return club.ask(player, text, to=notice)


def test_a_late_move_joins_a_battle_and_what_was_reported_meanwhile_is_kept(club):
    club.start([{**row, "camp": 30} for row in THREE_PLAYERS])
    for player in ("Ada", "Ben"):
        club.do(MOVE, player)
    late(club, "Cat", MOVE)
    club.ask("Ada", "WINNER Ada")
    club.ask(GM, "AMMETTI Cat PERCHÉ era in treno")
    assert (club.status()["battles"][0]["players"], club.status()["waiting_for"]) == (
        ["Ada", "Ben", "Cat"],
        ["Ben", "Cat"],
    )
    for player in ("Ada", "Ben", "Cat"):
        assert "let in the late move of Cat" in club.latest(player).text
        assert "era in treno" in club.latest(player).text
    assert "no late move from Cat" in club.attempt("ADMIT Cat")[0]


def test_a_late_move_gets_into_a_turn_that_closed_for_want_of_battles(club):
    club.start()
    club.do(MOVE, "Ada")
    late(club, "Cat", "DESTINATION S\nACTION control")
    club.ask("Ada", "DESTINATION 25\nACTION control")
    gold = club.player("Ada")["gold"]
    club.ask(GM, "ADMIT Cat")
    assert club.player("Cat")["footholds"] == {"1": 1, "S": 1}
    assert (club.status()["turn"], club.status()["waiting_for"], club.player("Ada")["gold"]) == (
        2,
        ["Ben", "Cat"],
        gold,
    )
    assert club.query("SELECT count(*) FROM held WHERE status = 'open'") == [(0,)]


def test_a_late_move_that_makes_a_battle_reopens_the_turn_and_says_which_orders_fell(club):
    club.start()
    club.do(MOVE, "Ada")
    late(club, "Ben", MOVE)
    club.ask("Ada", "DESTINATION 25\nACTION control")
    club.ask(GM, "ADMIT Ben")
    assert (club.status()["turn"], club.status()["battles"][0]["players"]) == (1, ["Ada", "Ben"])
    assert "no longer stand: “DESTINATION 25; ACTION control”" in club.latest("Ada").text


def test_a_move_is_admitted_only_if_it_is_known_and_legal_and_no_battle_has_a_result(club):
    club.start()
    assert "No moves have just closed" in club.attempt("ADMIT Cat")[0]
    club.battle()
    assert "no late move from Cat" in club.attempt("ADMIT Cat")[0]
    assert not club.attempt("ADMIT Cat DESTINATION 17")[1]
    club.do("SET Ben gold 77")
    assert "corrected" not in club.do("ADMIT Cat DESTINATION S; ACTION control")
    assert club.player("Ben")["gold"] == 77
    club.do("WINNER Ada")
    assert club.player("Cat")["footholds"] == {"1": 1, "S": 1}
    assert "already has a result" in club.attempt("ADMIT Ben STAY")[0]


def test_a_late_move_in_the_territories(club):
    club.start(NEIGHBOURS, game="territories")
    club.do("MOVE A4", "Ada")
    late(club, "Ben", "RUCH a4")
    club.ask(GM, "DOPUŚĆ Ben")
    assert [(battle["place"], battle["players"]) for battle in club.status()["battles"]] == [("A4", ["Ada", "Ben"])]


def fight_for_a4(club):
    for player in ("Ada", "Ben"):
        club.do("MOVE A4", player)
    club.do("RESOLVE")


def win_with_a_roster(club, game):
    club.write(f"campaigns/{NAME}/rosters/Ada.txt", ROSTER)
    ada, *others = THREE_PLAYERS if game == "ludus" else NEIGHBOURS
    club.start([{**ada, "rating": "", "heroes": ""}, *others], game=game)
    club.battle() if game == "ludus" else fight_for_a4(club)
    club.do("WINNER Ada\nOUT nobody\nEXPLORATION 1 2 3 4", "Ada")
    club.do("AGREE", "Ben")


@pytest.mark.parametrize("game", ["ludus", "territories"])
def test_the_gm_adds_a_casualty_a_kill_and_a_find_after_the_rolls(club, game):
    win_with_a_roster(club, game)
    before = club.player("Ada")
    assert "Only the GM can correct it" in club.ask("Ada", "OUT Otto").text

    # Otto dies: 5 points and his 9 of experience. Hans gains one.
    club.ask(GM, "FOR Ada: OUT Otto\nINJURY Otto 12\nKILLS Hans\nLOOT 2 shards")
    after = club.player("Ada")
    assert (after["rating"] - before["rating"], after["shards"] - before["shards"]) == (-13, 2)
    assert "added to the report of Ada" in club.latest("Ben").text

    club.do("RESOLVE")
    club.do("FOR Ada: LOOT 1 shard")
    assert (club.status()["turn"], club.player("Ada")["shards"]) == (2, after["shards"] + 1)


@pytest.mark.slow
def test_a_past_result_moves_its_footholds_and_the_chronicle_and_nothing_else(club):
    club.start(settings="turns = 2").do("SET Ben footholds N 1")
    club.battle().do("WINNER Ada")
    club.do(MOVE, "Ada")
    club.do("RESOLVE")
    gold = [club.player(name)["gold"] for name in ("Ada", "Ben")]

    def footholds():
        return [club.player(name)["footholds"].get("N", 0) for name in ("Ada", "Ben")]

    assert footholds() == [2, 0]
    # Ada keeps the one that she took in turn 2. Ben gets back the one that he lost, and wins another.
    said = club.do("VINCITORE Ben TURNO 1")
    assert (footholds(), club.status()["winners"]) == ([1, 2], ["Cat"])
    assert "All else stands" in said
    assert [club.player(name)["gold"] for name in ("Ada", "Ben")] == gold
    chronicle = club.ask(GM, "MAP").files["chronicle.pdf"]
    assert "Won by Ben. The GM corrected this result later" in " ".join(text_of(chronicle).split())

    club.do("TIE Ada TURN 1")
    assert footholds() == [1, 1]
    assert "That is the result that I have" in club.attempt("TIE Ben TURN 1")[0]
    assert "Ada was in no battle in turn 2" in club.attempt("WINNER Ada TURN 2")[0]
    assert "Ada was in no battle in turn 9" in club.attempt("WINNER Ada TURN 9")[0]


def test_a_past_result_hands_over_a_field_with_its_points(club):
    club.start(NEIGHBOURS, game="territories")
    fight_for_a4(club)
    club.do("WINNER Ada")
    club.do("RESOLVE")
    # Each of these fields is wilds, and worth a point a round.
    assert [club.player(name)["scores"] for name in ("Ada", "Ben")] == [[2, 2], [1, 1]]
    assert "now belongs to Ben" in club.do("ZWYCIĘZCA Ben RUNDA 1")
    assert [club.player(name)["scores"] for name in ("Ada", "Ben")] == [[1, 1], [2, 2]]
    assert [club.player(name)["territories"] for name in ("Ada", "Ben")] == [["A3"], ["A4", "A5"]]


def test_a_field_that_has_changed_hands_since_keeps_its_owner(club):
    club.start(NEIGHBOURS, game="territories")
    fight_for_a4(club)
    club.do("WINNER Ada")
    club.do("SET A4 owner Cat\nRESOLVE")
    assert "keeps its present owner" in club.do("WINNER Ben TURN 1")
    assert [club.player(name)["scores"] for name in ("Ada", "Ben")] == [[1, 1], [2, 1]]
    assert "A4" in club.player("Cat")["territories"]


@pytest.mark.parametrize("line", ["WINNER Ada", "SET Ada gold 3", "APPROVE Ada"])
def test_a_reason_reaches_the_player_once(club, line):
    club.start()
    club.do(ROSTER, "Ada") if line.startswith("APPROVE") else club.battle()
    club.tick()
    before = len(club.sent("Ada"))
    club.ask(GM, f"{line} BECAUSE I was there")
    news = club.sent("Ada")[before].text.partition("== Your warband")[0]
    assert news.count("I was there") == 1


@pytest.mark.parametrize(("game", "players"), [("ludus", THREE_PLAYERS), ("territories", NEIGHBOURS)])
def test_the_last_turn_is_announced_when_it_opens(club, game, players):
    club.start(players, "turns = 2", game)
    assert "the campaign's last" not in club.latest("Ada").text
    club.do("RESOLVE")
    club.tick()
    assert "2 is the campaign's last." in club.latest("Ada").text


@pytest.mark.parametrize(("game", "players"), [("ludus", THREE_PLAYERS), ("territories", NEIGHBOURS)])
def test_a_total_that_cannot_be_right_is_queried_and_then_shown_to_the_gm(club, game, players):
    club.start(players, game=game)
    assert "rating: from 100 to 1150" in club.ask("Ada", "VALORE 1150").text
    assert club.player("Ada")["rating"] == 100
    club.ask("Ada", "CONFIRM")
    club.do("RESOLVE")
    club.tick()
    assert "“SET Ada rating 100”" in club.latest(GM).text
    assert "Nothing needs a decision" not in club.latest(GM).text


def test_in_the_territories_the_players_choose_a_scenario_and_declare_it_unfinished(club):
    club.start(NEIGHBOURS, game="territories")
    fight_for_a4(club)
    assert "suit this battle" in club.attempt("SCENARIO Occupy", "Ada")[0]
    for typed, scenario in (("SCENARIUSZ Starcie", "Skirmish"), ("scenario 4", "Breakthrough")):
        club.ask("Ada", typed)
        assert club.status()["battles"][0]["scenario"] == scenario
    assert "The scenario chosen: Breakthrough" in text_of(club.latest("Ben").files["battle-A4.pdf"])
    club.do("GRAMY w piątek o 18", "Ada")
    club.do("ZGODA", "Ben")
    assert club.status()["battles"][0]["date"] == "2026-03-06T17:00:00Z"
    club.do("NIEDOKOŃCZONA", "Ada")
    club.do("ZGODA", "Ben")
    assert (club.status()["turn"], club.player("Ada")["field"], club.player("Ben")["field"]) == (2, "A3", "A5")


def test_in_the_territories_kills_are_checked_against_casualties(club):
    for player in ("Ada", "Ben"):
        club.write(f"campaigns/{NAME}/rosters/{player}.txt", ROSTER)
    club.start([{**row, "rating": "", "heroes": ""} for row in NEIGHBOURS[:2]], game="territories")
    fight_for_a4(club)
    club.do("WINNER Ada\nOUT nobody\nKILLS Hans 3", "Ada")
    assert "Kills reported by Ada: 3" in club.ask("Ben", "ZGODA\nWYŁĄCZENI Otto").text
    club.tick(days=2)
    assert (club.player("Ada")["rating"], club.status()["turn"]) == (68, 1)
    club.ask(GM, "APPROVE Ada")
    assert club.status()["turn"] == 2


@pytest.mark.parametrize("game", ["ludus", "territories"])
@pytest.mark.parametrize("lines", ["OUT 1 The Lads", "KILLS Hans", "LOOT 2 shards", "BUY helmet"])
def test_what_the_gm_enters_twice_counts_twice_only_when_confirmed(club, game, lines):
    win_with_a_roster(club, game)
    assert "a second time" not in club.ask(GM, f"FOR Ada: {lines}").text
    before = club.player("Ada")
    (question,) = club.mails_after(GM, f"FOR Ada: {lines}")
    assert "would count a second time" in question.text
    assert club.player("Ada") == before
    assert any("ada@" in mail.to for mail in club.mails_after(GM, "CONFIRM"))


def test_a_move_that_the_gm_enters_again_is_not_queried(club):
    club.start()
    for move in (MOVE, "STAY", MOVE, MOVE):
        assert "a second time" not in club.ask(GM, f"FOR Ada: {move}").text
