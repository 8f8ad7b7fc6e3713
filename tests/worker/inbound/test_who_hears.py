"""A mail with no orders reaches the person that it is for, and a sealed move reaches nobody."""

import pytest

from tests.support.harness import GM, MOVE, address_of
from tests.support.links import links, tap


def readers(mails):
    return sorted(mail.to.partition("@")[0] for mail in mails)


def test_what_may_be_a_move_goes_to_nobody_unless_its_writer_taps_the_button(club):
    mails = club.start().mails_after("Ada", "Blorp and zonk: Ben was at the north gate last week")
    assert readers(mails) == ["ada"]
    assert len(mails[0].text.split()) < 130
    (offer,) = (lines for lines in links(mails[0]) if lines.startswith("TELL"))
    tap(club, mails[0], offer)
    assert "Blorp and zonk" in club.latest(GM).text


def test_a_card_game_order_that_cannot_be_read_does_not_reach_a_gm_who_plays(club):
    club.start([{"name": "Ada", "email": address_of(GM)}, {"name": "Bob"}], game="dream-masters")
    assert readers(club.mails_after("Bob", "Atak A2")) == ["bob"]


def test_a_question_for_the_gm_is_passed_on_whole_and_the_gm_answers_by_replying(club):
    mails = club.start().mails_after("Ada", "May I bring unpainted figures?\nThey are nearly done.")
    assert readers(mails) == ["ada", "gm"]
    assert "May I bring unpainted figures? They are nearly done." in club.latest(GM).text
    assert club.latest("Ada").text.startswith("I have passed your message on to the GM.")
    assert not club.latest("Ada").subject.startswith("Not accepted")
    club.mails_after(GM, "Of course you may, nobody minds.")
    assert "The GM writes to you: “Of course you may, nobody minds.”" in club.latest("Ada").text


def test_the_gm_writes_to_a_player(club):
    club.in_italian().start().ask(GM, "MESSAGGIO Ada: ricordati i dadi")
    assert "«ricordati i dadi»" in club.latest("Ada").text


def test_a_reply_to_a_message_reaches_its_writer_who_stays_anonymous(club):
    club.start(settings='messages = "anonymous"').ask("Ada", "ANONYMOUS Ben: watch your back")
    mails = club.mails_after("Ben", "Is the north gate safe, then?")
    assert readers(mails) == ["ada", "ben"]
    assert "Ben writes to you: “Is the north gate safe, then?”" in club.latest("Ada").text
    assert "Ada" not in club.latest("Ben").text


def test_a_reply_to_the_battle_mail_reaches_the_opponent_unless_it_is_for_the_gm(club):
    battle = club.start().battle().latest("Ada")
    assert readers(club.mails_after("Ada", "Ben, does Friday suit you?", to=battle)) == ["ada", "ben"]
    assert "Ben, does Friday suit you?" in club.latest("Ben").text
    assert readers(club.mails_after("Ada", "GM, is the big table free?", to=battle)) == ["ada", "gm"]


def test_with_messages_off_it_goes_to_the_gm(club):
    club.start(settings='messages = "off"').battle()
    assert readers(club.mails_after("Ada", "Ben, does Friday suit you?")) == ["ada", "gm"]


def test_a_question_that_pbm_can_answer_is_answered_by_pbm_alone(club):
    club.start()
    mails = club.mails_after("Ada", "When is the deadline?")
    assert (readers(mails), "Monday 9 March" in mails[0].text) == (["ada"], True)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("how much does it cost to cross the bridge?", "2d6 gc from each other warband that crosses"),
        ("cosa dà la biblioteca?", "Great Library (11)"),
        ("Hi, what's the pedlar event?", "may buy d3 of each of these"),
        ("jak działają przyczółki?", "foothold"),
        ("come funziona il commercio?", "The trade action is"),
        ("co robi mgła", "5d6"),
    ],
)
def test_a_question_about_a_far_place_an_event_or_a_rule_gets_the_answer_of_info(club, question, answer):
    (mail,) = club.start().mails_after("Ada", question)
    assert answer in mail.text
    assert len(mail.text.split()) < 170


@pytest.mark.parametrize("question", ["what is the plan?", "quanto costa la tessera?", "co słychać?"])
def test_any_other_question_goes_to_the_gm(club, question):
    assert readers(club.start().mails_after("Ada", question)) == ["ada", "gm"]


def test_a_question_that_only_has_an_items_name_in_it_can_still_be_passed_on(club):
    assert not any(lines.startswith("TELL") for lines in links(club.start().ask("Ada", "what does a club cost?")))
    answer = club.ask("Ada", "what time does the club open?")
    tap(club, answer, next(lines for lines in links(answer) if lines.startswith("TELL")))
    assert "what time does the club open?" in club.latest(GM).text


def test_a_message_is_not_called_refused_because_a_reading_is_open(club):
    club.start().ask("Ada", "we take the north gate")
    answer = club.ask("Ada", "Can I use my old pirate models as proxies?")
    assert answer.subject.startswith("Message passed on")
    assert "CONFIRM 1" in links(answer)


def test_a_date_in_a_sentence_reaches_the_opponent_before_it_is_confirmed(club):
    club.start().battle().ask("Ada", "Ben, does Friday suit you?")
    assert readers(club.mails_after("Ben", "Not Friday, how about Saturday at 18:00?")) == ["ada", "ben"]
    assert "how about Saturday at 18:00?" in club.latest("Ada").text
    assert "MEET 2026-03-07 18:00" in club.latest("Ben").text


def test_what_the_gm_writes_beside_an_order_reaches_the_player_whom_he_answers(club):
    club.start().ask("Ada", "My cat was ill, could you look at my purse when you have a moment?")
    club.ask(GM, "All mended, and my best to the cat\nSET Ada gold 25")
    assert any("my best to the cat" in mail.text for mail in club.sent("Ada"))
    assert club.player("Ada")["gold"] == 25


def test_chat_beside_a_sealed_move_does_not_reach_the_rival_whom_it_answers(club):
    club.start().ask("Ben", "TELL Ada: shall we keep out of each other's way?")
    assert readers(club.mails_after("Ada", f"Fine, you will not see me coming\n{MOVE}")) == ["ada"]


def test_chat_beside_an_order_waits_for_the_gms_next_mail(club):
    mails = club.start().mails_after("Ada", f"Sorry, my cat was ill all week\n{MOVE}")
    assert readers(mails) == ["ada"]
    assert "The rest of your mail goes to the GM." in mails[0].text
    assert "my cat was ill" in club.ask(GM, "STATUS").text


def test_a_message_past_the_limit_is_not_cut_and_its_writer_is_told(club):
    mails = club.start().mails_after("Ada", "blah " * 1200)
    assert readers(mails) == ["ada"]
    assert "I have not passed your message on: it is longer than 4000 characters" in mails[0].text


def test_a_yes_to_nothing_goes_to_nobody(club):
    club.start()
    for who, yes in (("Ada", "tak"), ("Ada", "Sì!"), ("Ada", "ok"), ("Ben", "yes please\nBen"), (GM, "tak")):
        assert club.mails_after(who, yes) == []


def test_a_yes_to_the_wrong_mail_says_what_still_waits(club):
    notice = club.start().latest("Ada")
    club.ask("Ada", "we take the north gate")
    mails = club.mails_after("Ada", "tak", to=notice)
    assert readers(mails) == ["ada"]
    assert "CONFIRM 1" in links(mails[0])


def test_an_ok_to_a_persons_question_reaches_that_person_and_thanks_do_not(club):
    club.start().ask(GM, "TELL Ada: can you bring the ruins?")
    question = club.latest("Ada")
    assert club.mails_after("Ada", "thanks", to=question) == []
    for yes in ("ok", "tak"):
        assert readers(club.mails_after("Ada", yes, to=question)) == ["ada", "gm"]
        assert f"“{yes}”" in club.latest(GM).text
    club.ask(GM, "TELL Ada: the ruins are in the cupboard")
    assert club.mails_after("Ada", "ok, thanks") == []


def test_pbm_says_whose_move_is_missing_and_whom_a_player_fights(club):
    club.start().do(MOVE, "Ben")
    (answer,) = club.mails_after("Ada", "who hasn't moved yet?")
    assert "Of the other players, I am waiting for Cat." in answer.text
    (answer,) = club.battle().mails_after("Ada", "who am I fighting?")
    assert "The battle at North Gate (N) is between Ada and Ben." in answer.text
