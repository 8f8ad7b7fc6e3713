"""What a GM can say in any game."""

import pytest

from tests.support.harness import GM, MOVE, NAME, THREE_PLAYERS, sent_to

DAN = {"name": "Dan", "type": "pirates", "gold": 10, "rating": 80, "camp": 30}
APPLICATION = "JOIN Dan\nTYPE pirates\nGOLD 10\nRATING 80\nCAMP 30"


def digests(club):
    return [mail for mail in club.sent(GM) if mail.subject.startswith("A decision is needed")]


@pytest.mark.parametrize(
    ("line", "due"),
    [
        ("EXTEND 2 days", "2026-03-11T09:00:00Z"),
        ("proroga 1 settimana", "2026-03-16T09:00:00Z"),
        ("PRZEDŁUŻ 15 godzin", "2026-03-10T07:00:00Z"),
        ("DEADLINE 2026-04-05", "2026-04-05T19:00:00Z"),
        ("scadenza 4 marzo alle 18:30", "2026-03-04T17:30:00Z"),
    ],
)
def test_the_gm_moves_a_deadline_and_the_players_hear(club, line, due):
    club.start().ask(GM, line)
    assert club.status()["deadline"] == due
    assert "The GM has moved a deadline" in club.latest("Cat").text


def test_a_deadline_can_move_for_one_battle_with_a_reason(club):
    club.start().battle().ask(GM, "EXTEND Ada 7 days BECAUSE the hall is shut")
    assert club.status()["deadline"] == "2026-03-23T09:00:00Z"
    assert "the hall is shut" in club.latest("Ben").text
    assert not club.attempt("EXTEND Cat 7 days")[1]
    assert not club.attempt("DEADLINE 2026-03-01")[1]


def test_a_pause_stops_deadlines_and_reminders_and_keeps_the_time_left(club):
    club.start().tick(days=1)
    club.do("PAUSE")
    club.tick(days=20)
    club.ask("Ada", MOVE)
    status = club.status()
    assert (status["paused"], status["turn"], status["deadline"]) == (True, 1, None)
    assert not any("Reminder" in mail.subject for mail in club.sent())
    club.do("RESUME")
    assert (club.status()["paused"], club.status()["deadline"]) == (False, "2026-03-29T09:01:00Z")


def test_a_newcomer_waits_for_the_gm_and_then_plays(club):
    answer = club.start().ask("Dan", APPLICATION, subject="Hello")
    assert "is with the GM" in answer.text
    assert (answer.files, list(club.status()["players"])) == ({}, ["Ada", "Ben", "Cat"])
    assert "Dan (dan@players.example) asks to join. Write “APPROVE Dan” or “REFUSE Dan”" in club.latest(GM).text
    club.ask("Dan", "GOLD 15")
    club.ask(GM, "APPROVE Dan")
    assert club.player("Dan")["gold"] == 15
    assert "Dan has joined" in club.latest("Ada").text


def test_a_refused_newcomer_is_told_why(club):
    club.start().ask("Dan", "Iscrizione", subject="Ciao", sender="Dan Neri <dan@players.example>")
    club.ask(GM, "REFUSE Dan Neri BECAUSE we are full")
    assert "non ha accolto" in club.latest("Dan").text
    assert "we are full" in club.latest("Dan").text


@pytest.mark.parametrize(("word", "waiting"), [("APPROVE", ["Ben", "Cat"]), ("REFUSE", ["Ada", "Ben", "Cat"])])
def test_the_gm_settles_a_held_order_without_seeing_it(club, word, waiting):
    club.start().ask("Ada", "DESTINATION NB", subject="no code")
    club.tick(days=1)
    assert "“APPROVE 1” or “REFUSE 1”" in club.latest(GM).text
    club.ask(GM, f"{word} Ada")
    assert club.status()["waiting_for"] == waiting
    assert not any("NB" in mail.text.partition("Hash")[0] for mail in club.sent(GM))


def test_a_removed_players_move_does_not_run(club):
    club.start().ask("Ada", MOVE)
    club.ask("Ben", MOVE)
    club.ask(GM, "REMOVE Ada")
    club.ask(GM, "CONFIRM")
    club.ask(GM, "RESOLVE")
    assert club.player("Ben")["footholds"]["N"] == 1


def test_a_replacement_takes_the_seat_with_a_code_of_their_own(club):
    notice = club.start().latest("Ada")
    club.ask(GM, "REPLACE Ada ada.neri@players.example <mailto:ada.neri@players.example>")
    newcomer = "ada.neri@players.example"
    assert "from now on you play as Ada" in club.latest(newcomer).text
    club.post("Ada", "GOLD 1", to=notice)
    club.ask(newcomer, "GOLD +5", sender=newcomer)
    assert club.player("Ada")["gold"] == 25


def test_a_new_address_and_a_new_code_put_the_old_ones_out_of_use(club):
    notice = club.start().latest("Ben")
    club.ask(GM, "ADDRESS Ada ada@work.example\nREISSUE Ben")
    club.ask("ada@work.example", MOVE, sender="ada@work.example")
    assert "did not have your code" in club.ask("Ben", MOVE, to=notice).text
    assert club.status()["waiting_for"] == ["Ben", "Cat"]
    assert not club.attempt("ADDRESS Ada info@club.example")[1]


def test_a_phoned_in_order_gives_the_player_a_copy_and_the_gm_no_secret(club):
    club.start().ask("Ada", "DESTINATION NB\nACTION control")
    answer = club.ask(GM, "per Ada: azione esplorazione")
    assert "Entered for Ada, who gets the receipt: “ACTION explore”" in answer.text
    assert "North Breach" not in answer.text
    assert all(part in club.latest("Ada").text for part in ("North Breach", "explore", "The GM entered this"))


def test_an_announcement_reaches_everybody(club):
    club.start().ask(GM, "ANNOUNCE: no games on Friday,\nthe hall is shut.")
    assert all("no games on Friday, the hall is shut." in club.latest(name).text for name in ("Ada", "Ben", "Cat"))


def test_reload_reads_new_settings_gms_and_players_or_changes_nothing(club):
    club.start().prepare(settings="truns = 1")
    assert "Did you mean turns?" in club.ask(GM, "RELOAD").text
    club.prepare([*THREE_PLAYERS, DAN], "turns = 1")
    path = club.home / f"campaigns/{NAME}/campaign.toml"
    path.write_text(path.read_text().replace("gm = [", 'gm = ["deputy@club.example", '))
    club.ask(GM, "RELOAD")
    club.ask("deputy@club.example", "RESOLVE", sender="deputy@club.example")
    assert club.status()["phase"] == "finished"
    assert "you are in the campaign" in club.sent("Dan")[0].text


def test_end_warns_nobody_of_a_last_turn(club):
    assert "campaign's last" not in club.start().do("END")


def test_end_finishes_at_once_and_finish_after_the_turn(club):
    club.start().battle().ask(GM, "END")
    assert club.status()["phase"] == "resolution"
    club.ask(GM, "CONFIRM")
    assert (club.status()["phase"], club.status()["winners"]) == ("finished", ["Cat"])
    club.start(name="spring").do("FINISH", name="spring")
    club.tick(days=7)
    assert club.status("spring")["phase"] == "finished"


def test_one_digest_a_day_and_only_for_something_new(club):
    club.start().battle().ask("Ada", "WINNER Ada")
    club.ask("Ben", "WINNER Ben")
    club.ask("Dan", "JOIN", subject="Hello")
    club.tick(hours=23)
    assert len(digests(club)) == 1
    club.tick(hours=1)
    club.tick(days=2)
    assert len(digests(club)) == 2
    assert all(line in digests(club)[1].text for line in ("“WINNER Ben”", "“APPROVE Dan”"))


def test_a_player_silent_for_three_turns_is_flagged(club):
    club.start()
    flagged = []
    for _ in range(3):
        club.ask("Ada", "STAY")
        club.tick(days=7, hours=1)
        flagged.append("Ben has been silent for 3 turns. You can write “REMOVE Ben”" in club.latest(GM).text)
    assert flagged == [False, False, True]
    assert "Ada has been silent" not in club.latest(GM).text


def test_a_preview_changes_nothing_and_is_announced(club):
    club.start().ask("Ada", MOVE)
    club.ask("Ben", "STANDING DESTINATION N")
    before = club.status()
    assert "Battle at North Gate (N): Ada and Ben" in club.ask(GM, "PREVIEW").text
    assert club.status() == before
    assert "The GM has previewed turn 1" in club.latest("Cat").text
    assert "Your move" in club.ask("Ada", "STAY").text


@pytest.fixture
def gm_plays(club):
    """The GM is also Ada, and has a deputy."""
    club.prepare()
    club.write(f"campaigns/{NAME}/campaign.toml", 'game = "ludus"\ngm = ["ada@players.example", "gm@club.example"]')
    club.open()
    club.as_gm = lambda text: club.ask("Ada", text, to=[m for m in club.sent("Ada") if code in m.subject][-1])
    code = club.latest("Ada").subject.partition("#")[2]
    return club


def test_a_gm_who_plays_and_previews_cannot_change_their_order(gm_plays):
    club = gm_plays
    notice = club.sent("Ada")[0]
    club.ask("Ada", MOVE, to=notice)
    club.as_gm("PREVIEW")
    assert "The GM plays as Ada, whose own order" in club.latest("Ben").text
    for text in ("STAY", "CANCEL"):
        assert not club.attempt(text, "Ada")[1]
    club.do("RESOLVE\nREWIND 1 CONFIRM\nREOPEN")
    assert "your own order is locked" in club.ask("Ada", "STAY", to=notice).text


def test_a_deputy_decides_a_playing_gms_battle_and_everybody_sees_each_intervention(gm_plays):
    club = gm_plays.battle()
    for line in ("WINNER Ada", "ANNUL Ben", "RESOLVE"):
        assert "another GM must decide" in club.as_gm(line).text
    club.as_gm("SET Cat gold 1 BECAUSE he cheated\nADDRESS Ben ben@players.example ben@work.example")
    club.ask(GM, "WINNER Ben")
    results = club.latest("Cat").text
    assert "The GM wrote “SET Cat gold 1 BECAUSE he cheated”" in results
    assert "“ADDRESS Ben”" in results
    assert "ben@" not in results


def test_replace_before_the_notice_leaves_does_not_stop_the_clock(club):
    club.start().do("RESOLVE")
    club.do("REPLACE Ada dan@players.example")
    for days in (0, 6, 6, 6):
        club.tick(days=days)
    assert club.status()["turn"] > 2


def test_extend_is_not_undone_by_the_early_close(club):
    club.start()
    for who in ("Ada", "Ben", "Cat"):
        club.ask(who, "STAY")
    club.ask(GM, "EXTEND 3 days")
    club.tick(hours=13)
    assert club.status()["turn"] == 1


def test_a_deadline_next_year_shows_its_year(club):
    answer, stood = club.start().attempt("DEADLINE 1 March")
    assert stood
    assert "1 March 2027" in answer


def test_an_hour_is_not_a_year(club):
    club.in_italian().start().do("SCADENZA 15 marzo alle 20")
    assert club.status()["deadline"] == "2026-03-15T19:00:00Z"


def test_a_newcomer_is_not_asked_again_for_everything(club):
    club.start()
    details = "JOIN Dan\nTYPE pirates\nGOLD 30\nRATING 100\nHEROES 5\nCAMP 30"
    club.mails_after("Dan", details, subject="hi")
    assert not any("Reply with these" in mail.text for mail in sent_to("Dan", club.mails_after(GM, "APPROVE Dan")))
