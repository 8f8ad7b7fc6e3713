"""Dream Masters as its players meet it: through the worker, by mail."""

import re
from functools import partial

import pytest

from pbm.club.words import load_vocabulary
from pbm.engine import dice
from pbm.engine.dice_file import DiceFile
from pbm.engine.parsing.line_parser import Grammar, LineParser
from pbm.engine.parsing.order_text import parse_orders
from pbm.engine.registry import load_game
from pbm.engine.simulation import simulate
from pbm.worker.commands.status import statuses
from pbm.worker.runtime.shared_words import specs_of
from tests.support.demo_audit import audited_demo
from tests.support.echoes import orders_in_echoes
from tests.support.harness import GM, HASHES, NAME, Club
from tests.support.leftover_english import english_in

GAME = load_game("dream-masters")
PLAYERS = [{"name": "Ann", "writer": "Kafka"}, {"name": "Bo", "writer": "Dante"}, {"name": "Cy", "writer": "Poe"}]


def grammar(speaker):
    names = {**GAME.names(next(simulate(GAME, 2, None, 1)).state), "player": {"Ann": [], "Bo": []}}
    return Grammar.of(specs_of(GAME), load_vocabulary(None, GAME).with_names(names), speaker)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Attacco Bo con la volontà e prendo la gemma", "ATTACK Bo vol; TAKE fragment"),
        ("Ciao!\nesploro e poi pesco un'iperbole\nPoi esploro", "EXPLORE; DRAW hyperbole; EXPLORE"),
        ("attacco Kafka\ncon mana\nnon sfido la Nemesi", "ATTACK kafka; STAT man; CHALLENGE no"),
        ("Se mi attaccano, gioco Metamorfosi", "ATTACKED H3"),
        ("gioco l'erpice su Bo", "PLAY H6 Bo"),
        ("Atakuję Bo wolą, biorę gęsie pióro", "ATTACK Bo vol; TAKE M1"),
        ("jesli hiperbola zagrywam nigdy wiecej\neksploruje", "PROVOKED H13; EXPLORE"),
        ("I'll attack Bo with will\nthen draw a card\nTake care!", "ATTACK Bo vol; DRAW hyperbole"),
        ("play h2 if attacked\nchallenge the Nemesis", "PLAY H2 attacked; CHALLENGE nemesis"),
    ],
)
def test_orders_are_read_as_players_write_them(text, expected):
    reading = parse_orders(text, grammar("Ann"))
    assert ("; ".join(map(str, reading.orders)), reading.problems) == (expected, [])


def test_the_opening_mail_names_every_seat_and_only_its_readers_card(club):
    opening = club.start(PLAYERS, game="dream-masters").latest("Cy").text
    assert re.findall(r"(\w+) dreams as", opening) == ["Ann", "Bo", "Cy"]
    assert re.findall(r"Seen by (\w+) alone", opening) == ["Cy"]


def test_a_notice_has_the_odds_the_hand_and_the_table_and_bystanders_get_no_mail(club):
    club.start(PLAYERS, game="dream-masters").do("SET nemesis Lucifer")
    club.tick()
    mails_to_cy = len(club.sent("Cy"))
    club.ask("Ann", "DRAW")
    notice = club.latest("Bo")
    assert "Ann draws a Hyperbole." in notice.text
    # Will 3 against Kafka's Spirit 2 wins 62 of the 100 pairs of dice.
    assert "With “ATTACK Ann VOL”: 62% to win." in notice.text
    assert "You hold Beatrice's Smile [H9]" in notice.text
    assert "Ann: 5 soul, 0 fragments, 2 Hyperboles" in notice.text
    assert list(notice.files) == ["table.pdf"]
    assert len(club.sent("Cy")) == mails_to_cy


def test_a_reply_to_an_old_mail_queues_a_turn_unless_its_deadline_was_missed(club):
    club.start(PLAYERS, game="dream-masters")
    club.ask("Cy", "DRAW")
    club.ask("Ann", "DRAW")
    club.ask("Bo", "DRAW")
    assert club.status()["turn"] == 2
    assert "I have queued “DRAW”" in club.ask("Bo", "draw\n\nBo", to=club.sent("Bo")[0]).text

    assert "are withdrawn" in club.ask("Bo", "CANCEL", to=club.sent("Bo")[0]).text
    club.ask("Bo", "DRAW")

    notice = club.latest("Ann")
    club.tick(days=3)
    assert "Your mail is late" in club.ask("Ann", "ATTACK Bo", to=notice).text
    club.ask("Cy", "DRAW")
    assert club.status()["waiting_for"] == ["Ann"]


def test_a_condition_in_free_words_holds_the_turn_back_and_is_not_lost(club):
    club.start(PLAYERS, game="dream-masters")
    answer = club.ask("Ann", "Se Bo mi attacca gioco metamorfosi\nesploro").text
    assert "I understood this: “IF ATTACKED PLAY H3; EXPLORE”" in answer
    assert club.status()["waiting_for"] == ["Ann"]


def test_the_gm_at_the_keyboard_sees_no_hand(club):
    club.start(PLAYERS, game="dream-masters")
    answer = club.do("IF ATTACKED PLAY H3\nDRAW\nSTATUS", "Ann")
    assert "Ann draws a Hyperbole" in answer
    assert "Metamorphosis" not in answer and "Imperial Message" not in answer
    club.tick()
    assert "Seen by Ann alone: An Imperial Message" in club.latest("Ann").text


def test_other_cards_in_one_hand_change_no_mail_file_or_status_of_the_others(tmp_path, html_for_pdf, monkeypatch):
    honest = dice.face

    def face(cards_of_cy, seed, label, die, sides):
        return cards_of_cy if label.startswith("hyperbole/Cy") else honest("fixed", label, die, sides)

    def play(cards_of_cy, condition):
        monkeypatch.setattr(dice, "face", partial(face, cards_of_cy))
        club = Club(tmp_path / str(cards_of_cy)).start(PLAYERS, game="dream-masters")
        assert "Sealed" in club.ask("Cy", f"{condition}\nDRAW\nEXPLORE").text
        club.ask("Bo", "EXPLORE\nATTACK Cy")
        club.ask("Ann", "ATTACK Cy\nEXPLORE\nSTATUS")
        while club.status()["turn"] < 3:
            club.do("RESOLVE")
        club.tick()
        mails = [mail for who in ("Ann", "Bo", GM) for mail in club.sent(who)]
        outputs = (path for path in club.home.glob("outputs/*/*/*") if path.name != HASHES)
        return (
            [(mail.text, mail.files) for mail in mails],
            {path.relative_to(club.home): path.read_bytes() for path in outputs},
            statuses(club.home, NAME),
        )

    first, second = play(1, "IF HYPERBOLE PLAY Nevermore"), play(4, "IF CHALLENGE PLAY The Gold-Bug")
    assert first == second
    assert first[2][0][0]["turn"] == 3
    assert not any(path.name == "dice.json" for path in first[1])


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "it", "pl"])
def test_the_demo_plays_to_a_winner_and_none_of_its_mails_reads_as_orders(tmp_path, language, request):
    if language != "en":
        request.getfixturevalue("html_for_pdf")
    progress = [what.kind for what in audited_demo(tmp_path, "dream-masters", language)]
    assert {"demo_mistake", "demo_reminded", "demo_winners"} <= set(progress)
    club = Club(tmp_path)
    assert len(club.status("demo")["winners"]) == 1
    assert language == "en" or english_in(club, language) == {}
    assert list(club.latest(GM).files) == ["chronicle.pdf", "dice.json"]
    (published,) = tmp_path.glob("outputs/demo/*/dice.json")
    assert DiceFile.model_validate_json(published.read_bytes()).mismatches() == []
    assert orders_in_echoes(club, club.sent()[:12] + club.sent()[-12:], [30, 72]) == []
    lines = {line for mail in club.sent() for line in mail.text.splitlines()}
    for reader in (grammar("Ann"), grammar(None)):
        assert [line for line in lines if any(LineParser(reader, line).keywords_at(0))] == []


def test_a_button_names_its_card_in_the_readers_language(club):
    club.start([{"name": "Ann", "writer": "Kafka", "language": "it"}, {"name": "Bo"}], game="dream-masters")
    club.do("SET Ann hand H3")
    page = club.ask("Ann", "STATO").html
    assert (">Metamorfosi (H3)<" in page, "Metamorphosis" in page) == (True, False)


def test_a_card_is_suggested_in_the_readers_language(club):
    club.start([{**PLAYERS[0], "language": "pl"}, *PLAYERS[1:]], game="dream-masters")
    answer = club.ask("Ann", "PLAY umorzyc sprawe").text
    assert "Umorzenie sprawy (H1)" in answer
    assert "Case Dismissed" not in answer
