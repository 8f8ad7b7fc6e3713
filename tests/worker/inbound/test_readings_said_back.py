"""A reading is said back in its writer's language, with its dates in words."""

import pytest

from pbm.club.timing import duration_in, parse_duration
from tests.support.harness import GM
from tests.support.links import links
from tests.support.situations import bring_about


@pytest.mark.parametrize(
    ("situation", "language", "text", "said"),
    [
        ("ludus-report", "it", "ho vinto io, tutti salvi, ho trovato una malapietra", "BOTTINO 1 pezzo di malapietra"),
        ("ludus-report", "it", "ho perso, tutti gli Arcieri fuori combattimento", "FC tutti Arcieri"),
        ("ludus-report", "pl", "wygrałam, bez strat", "WYŁĄCZENI Z AKCJI nikt"),
        ("ludus-market", "it", "vorrei aggiungere un altro uomo agli Arcieri", "RECLUTA 1 PER Arcieri"),
        ("ludus-market", "it", "vorrei assoldare l'ogre", "ARRUOLA Ogre Guardia del Corpo"),
        ("ludus-market", "it", "prendo due scudi", "COMPRA 2 × scudo"),
        ("ludus-market", "it", "per Gigi preferisco il combattimento", "SCELGO Gigi AC"),
        ("ludus-market", "pl", "chcę sprzedać dwa kamienie", "SPRZEDAJ 2 odłamki spaczenia"),
        ("ludus-roster", "it", "Capitano Hans - spada, elmo", "EROE Hans, Capitano Mercenario: Spada, Elmo"),
        ("ludus-gm", "pl", "daj wszystkim jeszcze dwa dni", "PRZEDŁUŻ 2 dni"),
        ("ludus-gm", "en", "give everyone another day", "EXTEND 1 day"),
    ],
)
def test_a_reading_is_in_its_writers_language_and_its_button_is_understood(club, situation, language, text, said):
    who = bring_about(club, situation, language)
    proposal = club.ask(who, text)
    assert f"{said}”" in proposal.text.replace("»", "”")
    button = next(line for line in links(proposal) if line.endswith(said))
    club.mails_after(who, button.replace("; ", "\n"))
    assert ("open",) not in club.query("SELECT status FROM held")


def test_a_group_with_no_name_is_called_after_its_unit_in_its_owners_language(club):
    who = bring_about(club, "ludus-roster", "it")
    club.ask(who, "Capitano Hans con spada\n3 guerrieri con ascia")
    receipt = club.ask(who, "sì").text
    assert "Guerriero" in receipt
    assert "Warrior" not in receipt


@pytest.mark.parametrize("language", ["en", "it", "pl"])
@pytest.mark.parametrize("unit", ["minutes", "hours", "days", "weeks"])
def test_a_length_of_time_reads_back_the_same_in_every_language(language, unit):
    for text in (f"{count} {unit}" for count in (1, 2, 5, 12, 22)):
        assert parse_duration(duration_in(language, text)) == parse_duration(text)


@pytest.mark.parametrize(
    ("who", "text", "said"),
    [
        (GM, "give everyone two more days", "The deadline moves to Wednesday 11 March, 10:00."),
        (GM, "move the deadline to 12 March", "The deadline moves to Thursday 12 March, 21:00."),
        ("Ada", "I'm on holiday until 15 March", "You are away until the end of Sunday 15 March 2026."),
    ],
)
def test_a_date_is_said_in_words(club, who, text, said):
    assert said in club.start().ask(who, text).text


def test_a_date_for_a_battle_is_said_in_words(club):
    who = bring_about(club, "ludus-report", "it")
    assert "venerdì 6 marzo, 21:00" in club.ask(who, "a Marco propongo venerdì alle 21").text


def test_a_reading_of_a_turn_promises_no_result(club):
    who = bring_about(club, "dream-masters-turn", "en")
    proposal = club.ask(who, "I think I'll go exploring").text
    assert "Your orders are “EXPLORE”, and they take effect at once." in proposal


def test_words_in_place_of_a_name_or_a_number_are_not_called_a_bad_number(club):
    assert "I do not know “whatever came” here" in club.start().attempt("APPROVE whatever came")[0]


@pytest.mark.parametrize("situation", ["ludus-roster", "territories-report", "dream-masters-turn"])
def test_the_list_of_orders_allows_plain_sentences(club, situation):
    who = bring_about(club, situation, "en")
    assert "Write in your own words" in club.ask(who, "HELP").text
