"""Every phrase that the code names exists, and every message is translated with its placeholders intact."""

import re
import tomllib
from pathlib import Path

import pytest

from pbm import shipped
from pbm.engine.registry import game_names, load_game
from pbm.render.catalogue import Catalogue, is_translated
from pbm.worker.runtime.open_club import template_folders
from pbm.worker.runtime.shared_words import specs_of
from scripts import translations
from scripts.translations import extract

SOURCE = Path(shipped.__file__).parent
GAMES = [load_game(name) for name in game_names()]
FOLDERS = list(dict.fromkeys(folder for game in GAMES for folder in template_folders(None, game)))


def placeholders(text):
    """A translation may add a preposition to one, as in `{place:section@in}`."""
    return sorted(re.findall(r"\{.*?\}|\[\[.*?\]\]", re.sub(r":?@\w+\}", "}", text)))


@pytest.mark.parametrize("language", translations.TRANSLATED_LANGUAGES)
@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_every_message_is_translated_with_its_placeholders(folder, language):
    catalogue = {message.id: message for message in translations.merged(folder, language) if is_translated(message)}
    wanted = [message.id for message in extract(folder) if message.id]
    assert len(wanted) > 100
    assert [english for english in wanted if english not in catalogue] == []
    for english in wanted:
        forms = catalogue[english].string
        # Polish has two plurals.
        pairs = zip((*english, english[1]), forms, strict=False) if isinstance(english, tuple) else [(english, forms)]
        for source, translated in pairs:
            assert placeholders(translated) == placeholders(source), source


@pytest.mark.parametrize("language", translations.TRANSLATED_LANGUAGES)
def test_the_catalogues_are_as_make_translations_writes_them(language):
    catalogues = translations.updated(shipped.TEMPLATES, language)
    assert {path.parents[1] for path in catalogues} == set(FOLDERS)
    stale = [path for path, new in catalogues.items() if path.read_text(encoding="utf-8") != translations.po_text(new)]
    assert [*stale, *shipped.TEMPLATES.rglob(f"locale/{language}/*.po")] == [], "run `make translations`"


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
    about_files = tomllib.loads((shipped.TEMPLATES / "phrases/files.toml").read_text(encoding="utf-8"))
    shared = [extract(folder) for folder in (shipped.TEMPLATES, shipped.TEMPLATES / "mordheim")]
    texts = [
        str(message.id)
        for messages in shared
        for message in messages
        if any(source not in about_files and not source.startswith("files/") for source in message.auto_comments)
    ]
    assert [text for text in texts if unmarked.search(text)] == []


@pytest.mark.parametrize("file", ["locale/pl.po", "locale/pl/mail.po"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_clubs_bare_catalogue_is_read_and_leaves_polish_its_three_forms(tmp_path, encoding, file):
    (tmp_path / file).parent.mkdir(parents=True)
    days = 'msgid "{n} day"\nmsgid_plural "{n} days"\nmsgstr[0] "doba"\nmsgstr[1] "doby"\nmsgstr[2] "dób"\n'
    (tmp_path / file).write_text(f'msgid "News"\nmsgstr "Goniec"\n\n{days}', encoding=encoding)
    catalogue = Catalogue([tmp_path, shipped.TEMPLATES], "pl")
    assert catalogue.translate("News") == "Goniec"
    assert [catalogue.translate(catalogue.phrases["span_days"], n) for n in (1, 2, 5)] == ["doba", "doby", "dób"]
    assert catalogue.translate(catalogue.phrases["span_hours"], 5) == "{n} godzin"


@pytest.mark.parametrize("header", ["", 'msgid ""\nmsgstr "Language: it\\n"\n\n'])
def test_a_clubs_bare_catalogue_needs_only_two_forms_in_italian(tmp_path, header):
    (tmp_path / "locale").mkdir()
    days = 'msgid "{n} day"\nmsgid_plural "{n} days"\nmsgstr[0] "giornata"\nmsgstr[1] "giornate"\n'
    (tmp_path / "locale/it.po").write_text(header + days, encoding="utf-8")
    catalogue = Catalogue([tmp_path, shipped.TEMPLATES], "it")
    assert [catalogue.translate(catalogue.phrases["span_days"], n) for n in (1, 2)] == ["giornata", "giornate"]
