"""RELOAD says what it changes, asks about accidents, and tells a player whose move it breaks."""

import re
from datetime import datetime, timedelta

import pytest

from tests.support.harness import GM, MOVE, NAME, THREE_PLAYERS, address_of, sent_to

PLAYERS = THREE_PLAYERS[:2]
MAP_FILE = f"campaigns/{NAME}/map.csv"
MAP = "id,x,y,neighbours\n30,0,0,N NB\nN,1,0,30 4\n4,2,0,N NB\nNB,1,1,30 4\n"
COUNT_RELOADS = "SELECT count(*) FROM journal WHERE kind = 'reload'"
WITHOUT_BREACH = "id,x,y,neighbours\n30,0,0,N\nN,1,0,30 4\n4,2,0,N\n"


@pytest.fixture
def mapped(club):
    club.write(MAP_FILE, MAP)
    club.prepare(PLAYERS)
    return club.open()


def test_reload_lists_what_changed(mapped):
    assert "Nothing that counts has changed" in mapped.do("RELOAD")
    players = [{**PLAYERS[0], "email": "ada@work.example"}, PLAYERS[1], {"name": "Dan"}]
    mapped.prepare(players, 'turns = 9\n[deadlines]\nmove = "3 days"\n[rules]\nentrances = "any"')
    mapped.write(MAP_FILE, WITHOUT_BREACH)
    answer = " ".join(mapped.do("RELOAD").split())
    for said in (
        "turns changes from – to 9.",
        'deadlines.move changes from "7 days" to "3 days".',
        'rules.entrances changes from "nearest" to "any".',
        "map.csv has changed. Its new or changed rows: 2, 4.",
        "rows in map.csv goes from 4 to 3.",
        "a new name, Dan.",
        "I still know Ada by ada@players.example",
    ):
        assert said in answer
    assert "Nothing that counts has changed" in mapped.do("RELOAD")


def test_a_deleted_map_is_kept_until_the_gm_insists(mapped):
    (mapped.home / MAP_FILE).unlink()
    assert "may be an accident. The file map.csv is gone" in mapped.ask(GM, "RELOAD").text
    assert mapped.query(COUNT_RELOADS) == [(0,)]
    assert "The file map.csv is gone" in mapped.ask(GM, "CONFIRM").text
    assert mapped.query(COUNT_RELOADS) == [(1,)]


@pytest.mark.parametrize(
    ("file", "old", "new", "doubt"),
    [
        ("players.csv", ",Ada,", ",Ada L,", "ada@players.example already has a seat here: Ada"),
        ("campaign.toml", "gm = [", f'gm = ["{address_of("Ben")}", ', "already has a seat here: Ben"),
        ("campaign.toml", "gm@club", "gm@clbu", "loses gm@club.example"),
        ("campaign.toml", "gm = [", "ends = 2025-12-31\ngm = [", "already past the end"),
    ],
)
def test_what_looks_like_an_accident_waits_for_the_gm(club, file, old, new, doubt):
    path = club.start().home / f"campaigns/{NAME}/{file}"
    path.write_text(path.read_text().replace(old, new))
    stored = "SELECT settings, (SELECT count(*) FROM seat) FROM campaign"
    before = club.query(stored)
    answer, stood = club.attempt("RELOAD")
    assert doubt in " ".join(answer.split())
    assert (stood, club.query(stored)) == (False, before)
    club.do("CONFIRM 1")
    assert club.query(stored) != before


@pytest.mark.parametrize(
    ("ada_writes", "is_told"),
    [
        (["DESTINATION NB\nACTION control"], True),
        ([MOVE, "DESTINATION NB", "ACTION explore"], True),
        (["DESTINATION NB", MOVE], False),
        (["DESTINATION NB", "CANCEL"], False),
    ],
)
def test_only_the_owner_of_a_broken_move_hears_of_it(mapped, ada_writes, is_told):
    mapped.do(MOVE, "Ben")
    for text in ada_writes:
        mapped.do(text, "Ada")
    mapped.write(MAP_FILE, WITHOUT_BREACH)
    told = [mail.to for mail in mapped.mails_after(GM, "RELOAD") if "no longer allowed" in mail.text]
    assert told == [address_of("Ada")] * is_told
    assert "Your warband" in mapped.ask("Ada", "STATUS\nFOO 3\nDESTINATION 99").text
    mapped.do("RESOLVE")


def test_a_broken_move_leaves_twelve_hours_to_give_another(mapped):
    mapped.do("DESTINATION NB", "Ada")
    mapped.tick(days=6, hours=23)
    mapped.write(MAP_FILE, WITHOUT_BREACH)
    assert "must be given again" in sent_to("Ben", mapped.mails_after(GM, "RELOAD"))[0].text
    assert datetime.fromisoformat(mapped.status()["deadline"]) == mapped.now + timedelta(hours=12)


def test_a_step_of_the_territory_campaign_is_checked_too(club):
    def write_map(of_a, of_c):
        club.write(MAP_FILE, f"id,x,y,edge,neighbours\nA,0,0,yes,{of_a}\nB,1,0,,A C D\nC,0,1,,{of_c}\nD,1,1,yes,B C")

    write_map("B C", "A B D")
    club.prepare([{**row, "start": start} for row, start in zip(PLAYERS, "AD", strict=True)], game="territories")
    club.open().do("MOVE C", "Ada")
    write_map("B", "B D")
    assert "no longer allowed: “MOVE C”" in sent_to("Ada", club.mails_after(GM, "RELOAD"))[0].text


def test_a_destination_whose_way_is_shut_is_asked_for_again(mapped):
    mapped.do("RESOLVE")
    way = "N" if "(N)" in mapped.do("DESTINATION 4", "Ada") else "NB"
    shut = MAP.replace("4,2,0,N NB", f"4,2,0,{'NB' if way == 'N' else 'N'}")
    mapped.write(MAP_FILE, re.sub(rf"(?m)^({way},.*) 4$", r"\1", shut))
    assert "may no longer work" in sent_to("Ada", mapped.mails_after(GM, "RELOAD"))[0].text


def test_a_roster_file_no_longer_counts_once_the_campaign_runs(club):
    club.start().write(f"campaigns/{NAME}/rosters/Ada.txt", "HERO Nobody, Dragon: sword")
    assert "read the campaign's files again" in club.do("RELOAD")
