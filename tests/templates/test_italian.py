"""An Italian player reads places with their articles, and one word for one thing."""

import csv
import tomllib

import pytest

from pbm import shipped
from pbm.engine.notes import note
from pbm.engine.registry import load_game
from pbm.worker.runtime.renderer import Renderer
from tests.support.paths import CHECKOUT
from tests.support.translations import ABOUT_ANY_MEMBER, matching


def wording(game="ludus", names=None, home=None):
    return Renderer(home, load_game(game), "it").wording(names)


@pytest.mark.parametrize(
    ("value", "spec", "shown"),
    [
        ("30", "section@in", "al Rifugio di Sigmar (30)"),
        ("25", "section@in", "sul Lungo Stir (25)"),
        ("19", "section@In", "Nel Quartiere dei Nani (19)"),
        ("NB", "section@di", "dello Squarcio Nord (NB)"),
        ("21", "section@Da", "Dall'Università (21)"),
        ("8", "section@in", "alla Rosa Nera (8)"),
        ("13", "section@di", "dell'Aringa (13)"),
        ("32", "section@il", "i Giardini Memoriali (32)"),
        ("11", "section@per", "per la Grande Biblioteca (11)"),
        (["N", "NB"], "section/or@da", "dalla Porta Nord (N) o dallo Squarcio Nord (NB)"),
        ("smith", "place@In", "Dal Fabbro"),
        ("ogre-bodyguard", "hireling@a", "all'Ogre Guardia del Corpo"),
        ("I Ragazzi", "@di", "dei Ragazzi"),
        ("Ilaria", "@a", "a Ilaria"),
        ("Torre", "@il", "Torre"),
        ("Cacciatore di Bestie", "@a", "al Cacciatore di Bestie"),
        ("Strega", "@Il", "La Strega"),
    ],
)
def test_a_preposition_is_joined_to_the_names_article(value, spec, shown):
    assert wording().show(value, spec) == shown


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Altdorf", "nella zona Altdorf (B3)"),
        ("B3", "nella zona B3"),
        ("Ponte Rotto", "sul Ponte Rotto (B3)"),
        ("Gli Orti", "agli Orti (B3)"),
        ("L’Oca Grassa", "all'Oca Grassa (B3)"),
        ("Lago Nero", "nella zona Lago Nero (B3)"),
    ],
)
def test_a_place_of_a_clubs_own_map_gets_no_guessed_article(name, shown):
    assert wording("territories", {"section": {"B3": [name]}}).show("B3", "section@in") == shown


def test_a_club_adds_the_nouns_of_its_map(tmp_path):
    (tmp_path / "templates/locale").mkdir(parents=True)
    (tmp_path / "templates/locale/nouns.toml").write_text('[it.nouns]\nsul = ["Lago"]', encoding="utf-8")
    own = wording("territories", {"section": {"B3": ["Lago Nero"], "B4": []}}, tmp_path)
    assert own.show(["B3", "B4"], "section@in") == "sul Lago Nero (B3) e alle Concerie (B4)"


@pytest.mark.parametrize(("game", "domain"), [("ludus", "section"), ("ludus", "place"), ("territories", "section")])
def test_every_shipped_place_has_its_article(game, domain):
    keys = tomllib.loads((shipped.MAILBOX_RULES / game / "words.it.toml").read_text(encoding="utf-8"))["names"][domain]
    shown = wording(game).show(list(keys), f"{domain}/comma@il")
    assert "zona" not in shown
    assert "località" not in shown


def test_a_and_e_take_a_d_before_the_same_vowel():
    italian = wording()
    assert italian.show(["Ada", "Elena"]) == "Ada ed Elena"
    assert italian.show(["Elena", "Ada"]) == "Elena e Ada"
    assert italian.show("Aldo", "@a") == "ad Aldo"
    assert italian.show("Aldo", "@da") == "da Aldo"
    assert italian.say(note("scenario_not_yours", player="Ada")) == "La scelta dello scenario spetta ad Ada."


def test_a_field_of_the_map_is_a_territorio():
    assert matching("it", r"(?i)\bcamp[oi]\b", "territories") == []


def test_every_hired_sword_has_an_article():
    with (CHECKOUT / "pbm/games/mordheim/data/hirelings.csv").open(encoding="utf-8") as file:
        names = [row["italian"].split("|")[0] for row in csv.DictReader(file) if row["italian"]]
    bare = [name for name in names if wording().show(name, "@il") == name]
    assert bare == ["Johann il Coltello", "Maximilian il Pazzo", "Ulli e Marquand"]


def test_no_place_or_hireling_stands_in_a_sentence_without_its_article():
    """Only a label, or a list after a colon, has the bare name."""
    bare = r"\{\w+:(?:section|place|hireling)(?:/\w+)?\}"
    assert matching("it", rf"\w {bare}|{bare} \w") == []


def test_no_preposition_stands_before_a_groups_own_article():
    assert matching("it", r"\b(?:[Aa]|[Dd]a|[Dd]i) \{name\}", "mordheim") == []


def test_no_verb_agrees_with_a_name_that_may_be_a_groups():
    assert matching("it", r"\{name(?::@Il)?\} \w", phrases=ABOUT_ANY_MEMBER) == []


def test_no_battle_is_between_its_players_since_only_one_may_be_left():
    assert matching("it", r"(?i)(?:scontro|battaglia).* [tf]ra \{players\}") == []


def test_one_word_is_used_for_a_breach_and_for_a_piece_of_wyrdstone():
    for folder in ("ludus", "mordheim", "territories"):
        assert matching("it", r"(?i)\bbrecc|framment", folder) == []


def test_a_players_mails_join_prepositions_to_places(club):
    club.configure('language = "it"')
    assert "Vive gratis al Rifugio di Sigmar (30)." in club.start().ask("Ada", "STATO").text
    for player in ("Ada", "Ben"):
        club.do("DESTINATION NB\nACTION control", player)
    club.do("RESOLVE")
    club.tick()
    assert "combatti allo Squarcio Nord (NB)" in club.latest("Ada").subject
