"""A Polish player reads and writes Polish: plurals, dates, order words and names."""

import re
import tomllib
from collections import defaultdict

import pytest

from pbm import shipped
from pbm.engine.notes import note
from pbm.engine.registry import load_game
from pbm.engine.text import folded_words
from pbm.worker.runtime.renderer import Renderer
from scripts.translations import merged, template_folders
from tests.support.documents import lines_of
from tests.support.harness import GM, NAME, THREE_PLAYERS, Club
from tests.support.paths import CHECKOUT
from tests.support.translations import ABOUT_ANY_MEMBER, PLAYER, matching

WORD_FOLDERS = [path.parent for path in sorted((CHECKOUT / "mailbox_rules").rglob("words.pl.toml"))]
POLES = [{**player, "language": "pl"} for player in THREE_PLAYERS]
# No Polish sentence has one of these words, and few English ones have none.
ENGLISH = re.compile(r"\b(the|you|your|is|are|has|have|and|of|with|for|in|it|its|turn|gc|gold|warband)\b", re.I)


def wording(game="ludus"):
    return Renderer(None, load_game(game), "pl", "Europe/Warsaw").wording()


def word_file(folder, language):
    return tomllib.loads((folder / f"words.{language}.toml").read_text(encoding="utf-8"))


def english_lines(text):
    return [line for line in text.splitlines() if ENGLISH.search(line)]


@pytest.mark.parametrize(
    ("n", "shards", "hyperboles"),
    [
        (1, "1 odłamek spaczenia", "1 Hiperbola"),
        (2, "2 odłamki spaczenia", "2 Hiperbole"),
        (5, "5 odłamków spaczenia", "5 Hiperbol"),
        (12, "12 odłamków spaczenia", "12 Hiperbol"),
        (22, "22 odłamki spaczenia", "22 Hiperbole"),
    ],
)
def test_plurals_have_three_forms(n, shards, hyperboles):
    assert wording().show(n, "shards") == shards
    assert wording("dream-masters").show(n, "hyperboles") == hyperboles


def test_dates_are_polish_and_in_the_clubs_zone():
    assert wording().show("2026-07-05T19:00:00+00:00", "date") == "niedziela 5 lipca, 21:00"
    assert wording().show("2026-10-14", "day") == "środa 14 października 2026"


@pytest.mark.parametrize("folder", WORD_FOLDERS, ids=lambda folder: folder.name)
def test_no_polish_name_is_also_another_things_name(folder):
    owners = defaultdict(set)
    for path in folder.glob("words.*.toml"):
        for domain, names in word_file(folder, path.suffixes[0][1:]).get("names", {}).items():
            for key, spellings in names.items():
                for text in spellings:
                    owners[domain, folded_words(text)].add(key)
    shared = [
        (domain, text)
        for domain, names in word_file(folder, "pl").get("names", {}).items()
        for spellings in names.values()
        for text in spellings
        if len(owners[domain, folded_words(text)]) > 1
    ]
    assert shared == []


def test_the_sections_and_warband_types_of_ludus_have_polish_names():
    names = {folder.name: word_file(folder, "pl")["names"] for folder in WORD_FOLDERS}
    assert (len(names["ludus"]["section"]), len(names["mordheim"]["type"])) == (46, 37)
    assert wording().show("23", "section") == "Most Środkowy (23)"


@pytest.mark.parametrize(
    "orders",
    [
        "DOKĄD Wyłom Północny\nAKCJA kontrola",
        "dokad wylom polnocny\nakcja kontrola",
        "Cześć!\nWejście: Wyłom Północny\nkontrola\nPozdrawiam",
        "WEJSCIE WYLOM POLNOCNY\nAKCJA KONTROLA",
    ],
)
def test_a_move_is_read_with_and_without_diacritics(club, orders):
    receipt = club.start(POLES).ask("Ada", orders)
    assert "Rozkazy dotarły" in receipt.subject
    assert "Twój ruch w rundzie 1: Przystań Sigmara (30) › Wyłom Północny (NB)." in receipt.text
    assert "Twoja akcja na miejscu: kontrola." in receipt.text


@pytest.mark.parametrize("orders", ["ZŁOTO 55 ZK\nSPACZEŃ 2 odłamki", "zloto 55 zk\nspaczen 2 odlamki"])
def test_totals_are_read_with_their_units(club, orders):
    assert "ma teraz 55 zk, 2 odłamki spaczenia i wartość 100." in club.start(POLES).ask("Ada", orders).text


def test_the_roster_lines_that_the_help_shows_are_read(club):
    lines = re.findall(r"„((?:BOHATER|GRUPA) .*?)”", club.start(POLES).ask("Ada", "POMOC").text)
    assert len(lines) == 2
    # A captain 60, his sword 10 and helmet 10; three warriors at 25, with spears at 10.
    assert "185 zk" in club.ask("Ada", "\n".join(lines)).text


def test_a_polish_players_mails_hold_no_english_and_no_line_begins_with_an_order_word(club):
    club.start(POLES)
    assert "Twój termin: poniedziałek 9 marca, 10:00." in club.latest("Ada").text
    club.ask("Ada", "POMOC\nSTATUS")
    assert "Nie przyjęto: „DOKĄD 99”" in club.ask("Ada", "DOKĄD 99").text
    club.ask("Ada", "DOKĄD N\nAKCJA kontrola")
    club.ask("Ben", "DOKĄD N\nAKCJA kontrola")
    club.ask(GM, "RESOLVE")
    club.ask("Ada", "ZWYCIĘZCA Ada\nBEZ ZMIAN")
    club.ask("Ben", "ZGODA\nBEZ ZMIAN")
    assert "Wyniki rundy 1" in club.latest("Ada").subject
    text = "\n".join(f"{mail.subject}\n{mail.text}" for mail in club.sent("Ada"))
    assert english_lines(text) == []
    files = [
        word_file(folder, "pl") for folder in WORD_FOLDERS if folder.name in ("mailbox_rules", "ludus", "mordheim")
    ]
    words = {folded_words(spelling) for file in files for spellings in file["words"].values() for spelling in spellings}
    assert [line for line in text.splitlines() for word in words if folded_words(line)[: len(word)] == word] == []


@pytest.mark.slow
def test_a_polish_players_pdfs_hold_no_english(tmp_path, quiet_dice):
    files = Club(tmp_path).start(POLES[:2]).latest("Ada").files
    text = "\n".join(lines_of(content) for name, content in files.items() if name.endswith(".pdf"))
    assert "Przystań Sigmara" in text
    assert "Przyczółki" in text
    assert "W twoim zasięgu" in text
    assert english_lines(text) == []


def test_the_words_that_pbm_once_printed_are_still_read(club):
    text = club.start(POLES).ask("Ada", "DRUŻYNA Kruki\nRANKING 120").text
    assert "Twoja banda nazywa się „Kruki”" in text
    assert "wartość 120" in text


def test_one_word_is_used_for_a_warband_its_rating_and_a_round():
    """A “tura” is a turn on the table, as in Ludus's events, or one player's in the card game."""
    for path in template_folders(shipped.TEMPLATES):
        text = " ".join(str(message.string) for message in merged(path, "pl"))
        assert re.findall(r"(?i)drużyn\w*|ranking\w*", text) == [], path
        if path.name not in ("ludus", "dream-masters"):
            assert re.findall(r"(?i)\btur(?:a|y|ę|ą|ze|ach)?\b", text) == [], path


def test_a_mission_is_read_in_the_players_language_or_else_in_the_first_given(club):
    club.write(f"campaigns/{NAME}/mission.toml", 'title.it = "Il Cuore"\ntitle.pl = "Serce"\ntext.it = "Vincete."')
    welcome = club.start(POLES).latest("Ada").text
    assert "Misja: Serce" in welcome
    assert "Vincete." in welcome


def test_a_players_name_is_only_used_where_polish_has_the_nominative():
    """Neither propped up, as in “gracza Bartek”, nor bare after a preposition. An order's example is in capitals."""
    assert matching("pl", rf"(?i)\bgracz(?:a|owi|em|u)? (?:{PLAYER}|\{{name\}})") == []
    assert matching("pl", rf"\b(?:dla|do|od|u|z|o|na|za|przez|przeciw|przeciwko) {PLAYER}") == []


def test_no_verb_has_a_players_gender():
    assert matching("pl", rf"{PLAYER} (?:nie )?(?!przysyła)\w+[aeiyęąó]ła?\b") == []
    assert matching("pl", r"\w[aeiyęąó]ł(?:[ea]ś|byś|abyś)\b") == []


def test_no_verb_agrees_with_a_name_that_may_be_a_groups():
    assert matching("pl", r"\{name\} \w|^\w+ to \{name\}", phrases=ABOUT_ANY_MEMBER) == []


def test_a_place_is_not_called_a_lokacja():
    assert matching("pl", "(?i)lokacj") == []


def test_a_writers_characteristics_are_polish_and_the_old_letters_are_still_read():
    assert matching("pl", r"\b(?:VOL|SPI|MEM)\b") == []
    polish = wording("dream-masters")
    assert polish.show(["man", "vol", "spi", "mem"], "stat") == "MAN, WOL, DUC i PAM"
    assert polish.say(note("boost", change="+1", stat="mem")) == "+1 do Pamięci"
    assert [polish.vocabulary.index("stat")[folded_words(typed)] for typed in ("WOL", "VOL", "duch")] == [
        "vol",
        "vol",
        "spi",
    ]


def test_one_word_is_used_for_a_fallen_writer():
    assert matching("pl", r"(?i)poleg|\bpad(?:a|asz|n\w+)\b|poza walką", "dream-masters") == []
    assert wording("dream-masters").say(note("fell", player="Ola")).startswith("Ola nie ma już punktów duszy, upada")
