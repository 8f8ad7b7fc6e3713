"""Who is taken to be asking for a seat, and when they are answered."""

import pytest

from tests.support.harness import GM, sent_to

PAOLO = "p.neri@else.example"


def applicants(club):
    return club.query(
        "SELECT player, name FROM seat JOIN campaign ON campaign.id = campaign_id WHERE status = 'applicant'"
    )


@pytest.mark.parametrize(
    ("subject", "text", "name"),
    [
        ("Ciao", "Iscrizione Paolo", "Paolo"),
        ("Ciao", "Buongiorno,\niscrizione Paolo\ngrazie", "Paolo"),
        ("Iscrizione Paolo", "", "Paolo"),
        ("Ciao", "Iscrizione Paolo\nBanda Denti Marci\nTipo skaven", "Paolo"),
        ("autumn", "Join Paolo\nI played last year, with the dwarfs.", "Paolo"),
    ],
)
def test_join_counts_in_any_capitals(club, subject, text, name):
    club.start().post("x", text, sender=PAOLO, subject=subject)
    club.tick()
    assert (applicants(club), len(club.sent(PAOLO))) == ([(name, "autumn")], 1)


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Torneo", "Iscrizione Torneo Primavera\nLe quote si pagano in sede entro venerdì."),
        ("Autumn sale", "Join us\nDice are half price."),
        ("Autumn sale", "Dice are half price."),
        ("Chess night", "Can I join?"),
    ],
)
def test_other_mail_is_no_request(club, subject, text):
    assert club.start().mails_after("x", text, sender=PAOLO, subject=subject) == []
    assert club.query("SELECT count(*) FROM incoming") == [(0,)]


@pytest.mark.parametrize("text", ["Hello, can I join? I have a dwarf warband.", "Salve, posso partecipare anch'io?"])
def test_a_plain_request_reaches_the_gm_and_gets_a_short_answer(club, text):
    sent = club.start().mails_after("x", text, sender=f"Paolo Neri <{PAOLO}>", subject="The autumn campaign")
    assert any(text in mail.text for mail in sent_to(GM, sent))
    assert len(club.latest(PAOLO).text.split()) < 60
    assert applicants(club) == [("Paolo Neri", "autumn")]


def test_a_join_from_before_the_start_is_answered_and_other_early_mail_is_not_stored(club):
    club.post("x", "JOIN Paolo", sender=PAOLO, subject="Hello")
    club.post("Ada", "JOIN Ada\nSTAY", subject="my move")
    club.tick(days=10)
    club.start().tick()
    assert (len(club.sent(PAOLO)), club.query("SELECT count(*) FROM incoming")) == (1, [(1,)])


def test_a_join_for_the_next_campaign_waits_for_its_start(club):
    club.start().prepare(name="spring")
    assert club.mails_after("x", "JOIN Paolo", sender=PAOLO, subject="spring") == []
    club.open("spring")
    assert (applicants(club), len(club.sent(PAOLO))) == ([("Paolo", "spring")], 1)


def test_a_join_in_small_letters_is_not_called_unreadable_nor_passed_on_as_chat(club):
    sent = club.in_italian().start().mails_after("x", "Iscrizione Paolo\nGrazie!", sender=PAOLO, subject="ciao")
    assert "Non ho preso" not in club.latest(PAOLO).text
    assert ["APPROVA Paolo" in mail.text for mail in sent_to(GM, sent)] == [True]


def test_what_a_newcomer_writes_beside_his_join_reaches_the_gm(club):
    sent = club.start().mails_after("x", "JOIN Paolo\nMay I borrow some figures?", sender=PAOLO, subject="hello")
    assert any("“May I borrow some figures?”" in mail.text for mail in sent_to(GM, sent))


def test_a_plain_request_comes_with_its_decision_and_a_plain_yes_answers_it(club):
    sent = club.start().mails_after("x", "Can I join?", sender=f"Paolo <{PAOLO}>", subject="autumn")
    (request,) = sent_to(GM, sent)
    assert "“Can I join?”" in request.text
    assert "Due from Ada, Ben and Cat by" in request.text
    assert "I understood this: “APPROVE Paolo”" in club.ask(GM, "yes").text
