"""Orders beside the quotes and signatures that real mail clients write."""

import textwrap

import pytest

from tests.support.harness import GM, THREE_PLAYERS


def outlook(mail):
    head = f"Da: autumn <info@club.example>\nInviato: lunedì 2 marzo 2026 10:00\nA: {mail.to}\nOggetto: {mail.subject}"
    return f"{'_' * 32}\n{head}\n\n{mail.text}"


def interia(mail, width):
    """Wrapped quote lines lose their mark."""
    body = "".join("> " + "\n".join(textwrap.wrap(line, width)) + "\n" for line in mail.text.splitlines())
    head = f'Temat: {mail.subject}\nData: 2026-03-02 10:00\nNadawca: "autumn" &lt;info@club.example>'
    return f"{head}\nAdresat: {mail.to}\n\n{body}"


@pytest.mark.parametrize("top", ["Ciao,", "Ada", "Saluti\nAda"])
def test_an_order_below_an_outlook_quote_survives_a_greeting_above(club, top):
    club.in_italian().start()
    club.ask("Ada", f"{top}\n\n{outlook(club.latest('Ada'))}\nSOSTA")
    assert "Ada" not in club.status()["waiting_for"]


def test_totals_typed_inside_the_quote_count_beside_an_order_above(club):
    club.in_italian().start().battle()
    quote = outlook(club.latest("Ada")).replace("li tolgo io dopo.", "li tolgo io dopo.\nORO 55\nVALORE 120")
    assert "55" in club.ask("Ada", f"VINCITORE Ada\n\n{quote}").text


def test_an_interia_quote_does_not_rewind(club):
    club.in_italian().start().battle()
    club.ask("Ada", "WINNER Ada")
    club.ask("Ben", "DISPUTE")
    club.do("WINNER Ada")
    asked = club.ask(GM, "REWIND 1")
    club.mails_after(GM, f"Ci penso su\n\n{interia(asked, 60)}", to=asked)
    assert club.status()["turn"] == 2


def test_an_interia_quote_enters_no_rolls(club):
    club.start()
    answer = club.ask(GM, f"Nice\n\n{interia(club.latest(GM), 66)}")
    assert answer.subject.startswith("Not accepted"), answer.text


@pytest.mark.parametrize("width", [60, 66, 70])
def test_a_move_above_an_interia_quote_stands(club, width):
    club.in_italian().start().battle().do("WINNER Ada")
    club.tick()
    answer = club.ask("Ada", f"SOSTA\n\n{interia(club.latest('Ada'), width)}")
    assert "Ada" not in club.status()["waiting_for"], answer.text


def test_a_signature_sets_no_rating(club):
    club.in_italian().start().ask("Ada", "SOSTA\n\n-- \nAda Rossi\nBanda: I Lupi\nValore 85")
    assert club.player("Ada")["rating"] == 100


def test_vince_may_sign_his_report(club):
    club.start([{**THREE_PLAYERS[0], "name": "Vince"}, *THREE_PLAYERS[1:]]).battle()
    assert "Not accepted" not in club.ask("Vince", "WINNER Ben\n\nVince").text
