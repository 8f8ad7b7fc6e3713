"""Giving a player's orders, or getting their chat, tells the GM nothing that is sealed."""

from tests.support.harness import GM, THREE_PLAYERS, sent_to


def test_do_as_prints_no_sealed_move_where_a_gm_plays(club):
    club.start([*THREE_PLAYERS[:2], {**THREE_PLAYERS[2], "email": "gm@club.example"}]).do("DESTINATION NB", "Ada")
    assert not any("› North Breach" in club.attempt(line, "Ada")[0] for line in ("STATUS", "FOO"))


def test_do_as_prints_no_move_that_came_by_mail(club):
    club.start().ask("Ada", "DESTINATION NB\nACTION control")
    club.ask("Ben", "DESTINATION NB", subject="no code")
    answers = [club.attempt(line, "Ada") for line in ("STATUS", "hello", "ACTION trade", "ACTION explore")]
    answers.append(club.attempt("CONFIRM 1", "Ben"))
    assert [stood for _, stood in answers] == [True, False, False, True, True]
    assert not any("North Breach" in text for text, _ in answers)
    club.tick()
    assert all(part in club.latest("Ada").text for part in ("› North Breach", "Your action there: explore"))


def test_do_as_names_no_hidden_card_in_answer_to_a_wrong_line(club):
    club.start([{"name": "Ann", "writer": "Kafka"}, {"name": "Bo"}], game="dream-masters")
    assert not any("H3" in club.attempt(line, "Ann")[0] for line in ("PLAY xyz", "IF ATTACKED PLAY xyz"))
    club.tick()
    assert "“PLAY H3”" in club.sent("Ann")[1].text


def test_a_refused_for_tells_the_gm_no_destination(club):
    club.start().ask("Ada", "DESTINATION NB\nACTION control")
    assert "North Breach" not in club.ask(GM, "FOR Ada ACTION trade").text


def test_a_move_without_keywords_is_not_passed_to_a_gm_who_plays(club):
    club.start([*THREE_PLAYERS[:2], {**THREE_PLAYERS[2], "email": "gm@club.example"}])
    assert not any("North Gate" in mail.text for mail in sent_to(GM, club.mails_after("Ben", "North Gate, control")))
