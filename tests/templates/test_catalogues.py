"""Every phrase that the code names exists, and every message is translated with its placeholders intact."""

import re
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from pbm import shipped
from pbm.engine.registry import game_names, load_game
from pbm.render.catalogue import Catalogue
from pbm.worker.runtime.open_club import template_folders
from pbm.worker.runtime.shared_words import specs_of
from tests.support.catalogues import english_messages

SOURCE = Path(shipped.__file__).parent
GAMES = [load_game(name) for name in game_names()]
FOLDERS = list(dict.fromkeys(folder for game in GAMES for folder in template_folders(None, game)))


def placeholders(text):
    return sorted(re.findall(r"\{.*?\}|\[\[.*?\]\]", text))


def translations(path):
    with path.open("rb") as file:
        return {message.id: message.string for message in read_po(file) if message.id}


@pytest.mark.parametrize("language", ["it", "pl"])
@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_catalogue_has_every_message_and_no_other(folder, language):
    catalogues = {path.stem: translations(path) for path in folder.glob(f"locale/{language}/*.po")}
    wanted = english_messages(folder)
    assert {name: set(found) for name, found in catalogues.items()} == {name: set(wanted[name]) for name in wanted}
    merged = {}
    for english, forms in (entry for catalogue in catalogues.values() for entry in catalogue.items()):
        assert merged.setdefault(english, forms) == forms, "only one translation of a message can be used"
        # Polish has two plurals.
        pairs = zip((*english, english[1]), forms, strict=False) if isinstance(english, tuple) else [(english, forms)]
        for source, translated in pairs:
            assert translated
            assert placeholders(translated) == placeholders(source), source


def code_of(game):
    """All but the other games' packages. A family of games has a package named like its folder of templates."""
    own = {folder.name.replace("-", "_") for folder in (game.templates, *game.common_templates)}
    return [
        path for path in SOURCE.rglob("*.py") if "games" not in path.relative_to(SOURCE).parts or own & {*path.parts}
    ]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_every_note_in_the_code_has_a_phrase(game):
    phrases = set(Catalogue(template_folders(None, game), "en").phrases)
    named = {
        kind
        for path in code_of(game)
        for call in re.findall(r'\bnote\(\s*("\w+"(?: if .*? else "\w+")?)', path.read_text(encoding="utf-8"))
        for kind in re.findall(r'(?:^|else )"(\w+)"', call)
    }
    assert len(named) > 100
    assert named - phrases == set()


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_every_order_word_has_a_usage(game):
    phrases = Catalogue(template_folders(None, game), "en").phrases
    assert [spec.word for spec in specs_of(game) if f"usage_{spec.word.lower()}" not in phrases] == []


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_no_phrase_gives_an_example_of_another_games_order(game):
    phrases = Catalogue(template_folders(None, game), "en").phrases
    shown = {word for text in phrases.values() for word in re.findall(r"\[\[([A-Z]+)", str(text))}
    assert shown - {spec.word for spec in specs_of(game)} == set()


@pytest.mark.parametrize(
    ("game", "language", "words"),
    [
        ("ludus", "en", "Turn {turn} is"),
        ("territories", "en", "Round {turn} is"),
        ("territories", "it", "Il round {turn} è"),
        ("dream-masters", "it", "Il giro {turn} è"),
    ],
)
def test_a_shared_phrase_calls_a_turn_what_the_game_does(game, language, words):
    catalogue = Catalogue(template_folders(None, load_game(game)), language)
    assert catalogue.translate(catalogue.phrases["last_turn"]).startswith(words)


def test_no_shared_text_says_turn_unmarked():
    unmarked = re.compile(r"(?<![{<])\b[Tt]urns?\b(?! (?:on|up|that into) ?)")
    shared = [english_messages(folder) for folder in (shipped.TEMPLATES, shipped.TEMPLATES / "mordheim")]
    texts = [str(text) for found in shared for name in found.keys() - {"files"} for text in found[name]]
    assert [text for text in texts if unmarked.search(text)] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_clubs_bare_catalogue_is_read_and_leaves_polish_its_three_forms(tmp_path, encoding):
    (tmp_path / "locale").mkdir()
    days = 'msgid "{n} day"\nmsgid_plural "{n} days"\nmsgstr[0] "doba"\nmsgstr[1] "doby"\nmsgstr[2] "dób"\n'
    (tmp_path / "locale/pl.po").write_text(f'msgid "News"\nmsgstr "Goniec"\n\n{days}', encoding=encoding)
    catalogue = Catalogue([tmp_path, shipped.TEMPLATES], "pl")
    assert catalogue.translate("News") == "Goniec"
    assert [catalogue.translate(catalogue.phrases["span_days"], n) for n in (1, 2, 5)] == ["doba", "doby", "dób"]
    assert catalogue.translate(catalogue.phrases["span_hours"], 5) == "{n} godzin"
