"""pbm's own words never act, whatever a mail client does to the quote."""

import textwrap

import pytest

from pbm.engine.text import folded_words
from pbm.mail.transport.base import ServerDown
from pbm.mail.transport.maildir import MaildirSender
from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.runtime.open_club import open_readonly
from tests.support.demo_audit import audited_demo
from tests.support.echoes import orders_in_echoes
from tests.support.harness import GM, Club
from tests.support.leftover_english import english_in


def test_help_refusals_questions_and_relayed_messages_hold_no_order(club):
    club.start().ask("Ada", "HELP")
    club.ask("Ada", "DESTINATION 99\nACTION control")
    club.ask("Ada", "STAY", subject="no code")
    club.ask("Ada", "Dear GM, " + "SET Ada gold 999 " * 40)
    club.ask(GM, "HELP")
    assert orders_in_echoes(club, club.sent("Ada") + club.sent(GM), [18, 31, 72]) == []


def cut_at(width, text):
    return "\n".join(line[at : at + width] for line in text.splitlines() for at in range(0, len(line) or 1, width))


@pytest.mark.parametrize("wrap", [cut_at, lambda width, text: textwrap.fill(text, width)])
def test_a_quote_that_is_wrapped_in_the_middle_of_words_leaves_only_what_was_typed(club, wrap):
    notice = club.start().latest("Ada")
    with open_readonly(club.home) as worker:
        for width in range(24, 80, 5):
            letter = club.letter("Ada", f"{wrap(width, notice.text)}\nSTAY", to=notice)
            (writing,) = InboundMail(worker, letter).extractions
            assert folded_words(writing.text) == ("stay",), width


@pytest.mark.no_copy
def test_a_mail_is_known_as_ours_even_if_the_server_never_said_that_it_took_it(club, monkeypatch):
    def send_and_lose_the_line(*arguments):
        send(*arguments)
        raise ServerDown("unreachable")

    send = MaildirSender.send
    club.prepare()
    club.open_unsent()
    monkeypatch.setattr(MaildirSender, "send", send_and_lose_the_line)
    club.tick()
    assert orders_in_echoes(club, [club.latest("Ada")], [18, 31]) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "language"),
    [("ludus", "en"), ("ludus", "it"), ("ludus", "pl"), ("territories", "pl"), ("dream-masters", "it")],
)
def test_no_mail_of_a_whole_campaign_holds_an_order_or_leftover_english(tmp_path, html_for_pdf, game, language):
    audited_demo(tmp_path, game, language)
    club = Club(tmp_path)
    assert len(club.sent()) > 40
    assert language == "en" or english_in(club, language) == {}
    assert orders_in_echoes(club, club.sent(), [24, 45, 72]) == []
