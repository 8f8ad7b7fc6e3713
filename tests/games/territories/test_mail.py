"""The campaign as its players meet it: by mail, from a phone."""

import pytest

from tests.support.harness import GM, NAME

PLAYERS = [
    {"name": "Ada", "type": "skaven", "gold": 0, "rating": 90, "start": "B5", "language": "pl"},
    {"name": "Ben", "type": "undead", "gold": 0, "rating": 90, "start": "C5"},
]


@pytest.fixture
def campaign(club):
    return club.start(PLAYERS, game="territories")


def test_polish_orders_are_read_with_or_without_diacritics_and_among_chat(campaign):
    lines = ["Idę na Rynek", "ide na nabrzeze\nAtakuję was wszystkich!", "POSTOJ", "Cześć!\nruch: b6\nobrona B5"]
    meant = ["› Rynek (C6)", "› Nabrzeże (C5)", "postój na polu", "› Droga Pątników (B6)"]
    for text, echo in zip(lines, meant, strict=True):
        assert echo in campaign.ask("Ada", text).text
    assert "w tej kolejności: Brama Północna (B5)" in campaign.latest("Ada").text


def test_a_slip_in_the_defence_does_not_lose_the_move(campaign):
    receipt = campaign.ask("Ada", "RUCH B6\nOBRONA Z99").text
    assert "Nie przyjęto" in receipt
    assert receipt.count("Twój ruch w rundzie 1") == receipt.count("zapytam, czy chcesz go bronić") == 1
    campaign.do("RESOLVE")
    assert campaign.player("Ada")["field"] == "B6"


def test_standing_orders_move_and_defend_for_a_silent_player(campaign):
    campaign.do("SET C6 owner Ada")
    campaign.ask("Ada", "STAŁE ROZKAZY\nPOSTÓJ\nOBRONA wszystko")
    campaign.ask("Ben", "STAY")
    campaign.do("RESOLVE")
    campaign.ask("Ben", "MOVE Market Square")
    campaign.do("RESOLVE")
    campaign.do("RESOLVE")
    assert [battle["players"] for battle in campaign.status()["battles"]] == [["Ada", "Ben"]]


def test_a_newcomer_joins_by_mail_and_plays_from_the_next_round(campaign):
    campaign.post("Cat", "JOIN Cat\nTYPE kislevites\nGOLD 15\nRATING 88", subject="JOIN autumn")
    campaign.tick()
    campaign.ask(GM, "APPROVE Cat")
    assert campaign.player("Cat")["field"] is None
    campaign.do("RESOLVE")
    assert campaign.tick() == []
    assert "your warband enters the campaign" in campaign.latest("Cat").text
    assert campaign.status()["waiting_for"] == ["Ada", "Ben", "Cat"]


def test_agreeing_to_a_report_that_has_changed_needs_a_confirmation(campaign):
    campaign.do("MOVE C6", "Ada")
    campaign.do("MOVE C6", "Ben")
    campaign.do("RESOLVE")
    campaign.do("TIE", "Ada")
    campaign.do("WINNER Ada", "Ada")
    campaign.ask("Ben", "AGREE")
    assert campaign.status()["battles"]
    assert "won by Ada" in campaign.ask("Ben", "CONFIRM").text
    assert campaign.status()["battles"] == []


def test_a_defence_inside_a_sentence_is_queried_and_not_passed_over(campaign):
    answer = campaign.ask("Ada", "POSTÓJ\nJeśli Ben zaatakuje to obrona B5").text
    assert "postój na polu" in answer
    assert "Rozumiem to tak: „OBRONA B5”" in answer


def test_a_polish_roster_shops_in_polish_and_hears_of_its_purse_last(club):
    roster = "BOHATER Olaf, Wampir: miecz\nGRUPA Zgraja, 3 Upiornych Wilków"
    club.write(f"campaigns/{NAME}/rosters/Ada.txt", roster)
    club.start([{"name": "Ada", "type": "undead", "gold": 50, "language": "pl"}], game="territories")
    club.do("RESOLVE")
    club.do("SET Ada gold 50")
    receipt = club.ask("Ada", "kup line z hakiem dla Olafa\nWYNAJMIJ czarnoksieznik").text
    said = ["Nowy nabytek za 5 zk: Lina z hakiem (Olaf)", "Posiłki za 30 zk", "W sakiewce masz 15 zk"]
    assert sorted(said, key=receipt.index) == said


@pytest.mark.parametrize("typed", ["TYP krasnoludy", "TYPE dwarfs"])
def test_plain_dwarfs_are_not_taken_for_chaos_dwarfs(club, typed):
    club.start([{"name": "Ada"}], game="territories")
    assert "Dwarf Treasure Hunters" in club.do(typed, "Ada")


def test_the_call_for_a_roster_asks_for_all_that_a_roster_needs(club):
    club.start([{"name": "Ada"}, {"name": "Ben"}], game="territories")
    about_rosters = club.latest("Ada").text.partition("If you keep it on paper")[0]
    assert "“TYPE Reikland" in about_rosters


@pytest.mark.parametrize("orders", ["STAY\nYIELD", "YIELD\nSTAY"])
@pytest.mark.parametrize("earlier", ["STATUS", "DEFEND all"])
def test_a_receipt_tells_only_of_the_move_and_the_defence_that_stand(campaign, earlier, orders):
    campaign.ask("Ben", earlier)
    receipt = campaign.ask("Ben", orders).text
    assert receipt.count("defend") == receipt.count("will defend no neighbouring field") == 1
    assert receipt.count("round 1") == 1


def fight_with_a_roster(club, rounds):
    club.write(f"campaigns/{NAME}/rosters/Ada.txt", "HERO Hans, Captain: sword\nGROUP Lads, 3 Warrior: club")
    ada = {"name": "Ada", "type": "reiklanders", "gold": 100, "start": "B5"}
    club.start([ada, PLAYERS[1]], f"turns = {rounds}", game="territories")
    club.do("MOVE C6", "Ada")
    club.do("MOVE C6", "Ben")
    club.do("RESOLVE")
    club.do("WINNER Ada", "Ada")
    club.do("AGREE", "Ben")
    club.tick()


@pytest.mark.parametrize("rounds", [1, 2])
def test_a_round_that_closes_in_the_tick_of_a_report_is_told_once(club, rounds):
    fight_with_a_roster(club, rounds)
    club.post("Ada", "OUT nobody")
    club.post("Ben", "UNCHANGED")
    club.tick()
    text = club.latest("Ada").text
    assert "This round brought you" in text
    assert text.lower().count("your warband in round 1") == 1
    assert text.count("To trade") == rounds - 1


@pytest.mark.parametrize(("rounds", "is_offered"), [(1, False), (2, True)])
def test_the_market_is_offered_after_a_battle_unless_it_was_the_last(club, rounds, is_offered):
    fight_with_a_roster(club, rounds)
    text = club.ask("Ada", "OUT nobody").text
    assert "your warband in round 1" in text.lower()
    assert ("To trade" in text, "BUY" in text, "next moves" in text.lower()) == (is_offered,) * 3


def test_only_a_player_is_told_how_to_ask_for_prices(campaign):
    assert "your warband can buy and hire" in campaign.ask("Ben", "HELP").text
    assert "your warband can buy and hire" not in campaign.ask(GM, "HELP").text


@pytest.mark.parametrize("move", ["STAY", "NO SEARCH"])
def test_a_move_beside_a_confirmed_defence_is_not_called_missing(campaign, move):
    assert "no move yet" in campaign.ask("Ben", "If Ada attacks then DEFEND C5").text
    receipt = campaign.ask("Ben", f"CONFIRM\n{move}").text
    assert "the first of these that it can: Quayside (C5)" in receipt
    assert "remain on Quayside (C5)" in receipt
    assert "no move yet" not in receipt


def test_a_defence_speaks_of_other_fields_only_after_naming_some(campaign):
    receipt = campaign.ask("Ben", "DEFEND all").text
    assert "If fields of yours next to your warband are invaded, it will defend the most valuable." in receipt
    assert "any other" not in receipt
