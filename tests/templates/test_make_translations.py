"""`make translations`, on a small folder of templates."""

import pytest

from pbm.render.catalogue import Catalogue
from scripts import translations

LATE = "Your orders came too late."
PHRASES = f'late = "{LATE}"\ndays = ["{{n}} day", "{{n}} days"]\nbare = "{{text}}"\n'
POLISH = f"""
# Said kindly.
msgid "{LATE}"
msgstr "Za późno."

msgid "{{n}} day"
msgid_plural "{{n}} days"
msgstr[0] "doba"
msgstr[1] "doby"
msgstr[2] "dób"
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def run(root, folder=""):
    translations.main(root)
    return (root / folder / "locale/pl.po").read_text(encoding="utf-8")


@pytest.fixture
def root(tmp_path):
    write(tmp_path / "phrases/basics.toml", PHRASES)
    write(tmp_path / "locale/pl.po", POLISH)
    return tmp_path


def test_a_new_text_in_any_subfolder_is_added_empty_to_its_own_catalogue_and_listed(root, capsys):
    write(root / "site/parts/menu.html", '{{ _("Welcome, {name}", name="Ada") }}')
    write(root / "chess/phrases/moves.toml", 'mate = "Checkmate"')
    write(root / "chess/site/board.html", '{{ _("Board") }}')
    shared = run(root)
    assert '#. site/parts/menu.html\nmsgid "Welcome, {name}"\nmsgstr ""\n' in shared
    assert "pl.po: untranslated: 'Welcome, {name}'" in capsys.readouterr().out
    assert [text for text in ("Board", "Checkmate", "{text}") if text in shared] == []
    assert run(root, "chess").endswith(
        '#. mate\nmsgid "Checkmate"\nmsgstr ""\n\n#. site/board.html\nmsgid "Board"\nmsgstr ""\n'
    )


def test_translations_plurals_and_a_translators_comment_are_kept(root):
    assert f'# Said kindly.\n#. late\nmsgid "{LATE}"\nmsgstr "Za późno."' in run(root)
    catalogue = Catalogue([root], "pl")
    assert [catalogue.translate(["{n} day", "{n} days"], n) for n in (1, 22, 5)] == ["doba", "doby", "dób"]


def test_a_reworded_text_keeps_its_translation_as_fuzzy_and_a_removed_one_goes(root, capsys):
    write(root / "phrases/basics.toml", 'late = "Your orders came in too late."')
    text = run(root)
    assert '#, fuzzy\nmsgid "Your orders came in too late."\nmsgstr "Za późno."' in text
    assert "doba" not in text
    assert "pl.po: fuzzy: 'Your orders came in too late.'" in capsys.readouterr().out
    assert run(root) == text


def test_an_extra_file_is_merged_and_removed_and_changes_no_translation(root, capsys):
    write(root / "mail/news.txt", '{{ _("News") }}')
    run(root)
    write(root / "locale/pl/news.po", f'msgid "News"\nmsgstr "Wieści"\n\nmsgid "{LATE}"\nmsgstr "Po czasie."\n')
    text = run(root)
    assert 'msgid "News"\nmsgstr "Wieści"' in text
    assert 'msgstr "Za późno."' in text
    assert "'Po czasie.' is not used" in capsys.readouterr().out
    assert not (root / "locale/pl").exists()


def test_a_phrase_moved_to_a_game_takes_its_translation_along(root):
    write(root / "phrases/basics.toml", "")
    write(root / "chess/phrases/basics.toml", PHRASES)
    assert f'#. late\nmsgid "{LATE}"\nmsgstr "Za późno."' in run(root, "chess")
    assert LATE not in run(root)
