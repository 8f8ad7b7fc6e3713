"""Chat is never taken for an order, nor an order for chat."""

import pytest

from tests.support.harness import GM, MOVE, sent_to


def stands(club, who="Ada"):
    return club.ask(who, "STATUS").text


def test_an_order_inside_a_sentence_is_asked_about_and_on_its_own_line_is_taken(club):
    club.start().ask("Ada", "STAY")
    asked = club.ask("Ada", "Here is my new move: DESTINATION N, ACTION control").text
    assert ("DESTINATION N; ACTION control" in asked, "› North Gate" in stands(club)) == (True, False)
    club.mails_after("Ada", f"Here is my new move:\n{MOVE}")
    assert "› North Gate" in stands(club)


def test_a_move_under_a_message_is_not_relayed(club):
    club.in_italian().start()
    sent = club.mails_after("Ada", "Messaggio a Ben: ci vediamo venerdì\nDestinazione N\nAzione controllo")
    assert not any("Destinazione N" in mail.text for mail in sent_to("Ben", sent))


def test_wrapped_chat_does_not_replace_a_move(club):
    club.start().ask("Ada", MOVE)
    club.mails_after("Ada", "Is the club open on Friday? My cousin is visiting and needs somewhere to\nstay.\n\nAda")
    assert "› North Gate" in stands(club)


def test_wrapped_chat_does_not_report_a_tie(club):
    club.in_italian().start().battle()
    chat = "Giochiamo venerdì. Con la banda che mi ritrovo firmerei subito per un\npareggio."
    club.mails_after("Ada", chat)
    assert not club.attempt("AGREE", "Ben")[1]
    club.do("TIE", "Ada")
    assert club.attempt("AGREE", "Ben")[1]


def test_wrapped_chat_does_not_pause(club):
    club.in_italian().start()
    club.mails_after(GM, "Ciao, a Pasqua siamo quasi tutti via e mi chiedevo se non convenga una\npausa.")
    assert not club.status()["paused"]


def test_a_total_with_the_number_first_is_proposed_with_the_other_totals(club):
    text = club.in_italian().start().battle().ask("Ada", "VINCITORE Ada\nOro 50\n2 malapietre\nValore 120").text
    assert "Ho capito così: «ORO 50; MALAPIETRA 2; VALORE 120»" in text


@pytest.mark.parametrize(
    ("who", "subject", "text"),
    [
        ("Ada", "Bilancio", "Buongiorno,\nvi giro il riepilogo.\n\nENTRATE: 420 euro\nCASSA: 1.250 euro\n\nAda"),
        ("Ada", "Quote 2026", "Ciao a tutti,\nCassa: 350\nSaluti"),
        ("Ada", "Verbale", "VERBALE ASSEMBLEA\nPresenti: Ada, Ben\nASSENTE: Cat\nSi approva il bilancio."),
        (GM, "Affitto sede", "Buongiorno,\nin allegato la fattura.\nSCADENZA: 31/03/2026\nGrazie"),
        (GM, "Chiavi", "PER FAVORE chiudete la porta quando uscite."),
    ],
)
def test_club_business_is_not_answered(club, who, subject, text):
    assert not club.in_italian().start().mails_after(who, text, subject=subject)


def test_enrolling_in_a_painting_class_is_not_a_join(club):
    text = "Buongiorno, vorrei iscrivere mio figlio al corso di pittura del sabato. Quanto costa?"
    assert not club.in_italian().start().mails_after("x", text, sender="mamma@else.example", subject="Iscrizione")


def test_a_fresh_mail_with_a_plain_order_is_not_dropped(club):
    text = "Ciao Marco,\nscusa il ritardo, ecco la mia mossa.\n\nsosta\n\nA presto\nAda"
    assert club.in_italian().start().mails_after("Ada", text, subject="Mossa turno 1")


def test_chat_does_not_bring_down_a_whole_move(club):
    club.in_italian().start().ask("Ada", "DESTINAZIONE N\nAZIONE controllo\n\nMossa azzardata, ciao")
    assert "Ada" not in club.status()["waiting_for"]


def test_no_is_not_a_filler(club):
    assert "there: explore" not in club.start().ask("Ada", "DESTINATION N\nACTION no exploration").text
