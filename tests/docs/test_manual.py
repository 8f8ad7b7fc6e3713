"""The manual names what pbm has, and spells it as pbm reads it."""

import re
import tomllib
from collections import Counter

import pytest
import typer.main

from pbm import shipped
from pbm.cli.app import app
from pbm.club.campaign_settings import CampaignSettings, Deadlines
from pbm.club.settings import ClubSettings
from pbm.club.words import load_vocabulary
from pbm.engine.registry import game_names, load_game
from pbm.engine.text import folded_words
from pbm.worker.inbound.order_rules import RULES
from pbm.worker.runtime.shared_words import specs_of
from tests.support.paths import CHECKOUT

DOCS = CHECKOUT / "docs"
PAGES = {path.name: path.read_text(encoding="utf-8") for path in sorted(DOCS.glob("*.md"))}
README = (CHECKOUT / "README.md").read_text(encoding="utf-8")
TRANSLATED = [name for name in PAGES if name.count(".") == 2]
CAPITALS = re.compile(r"\b[A-ZÀ-ÞĄĆĘŁŃŚŹŻ']{2,}(?: [A-ZÀ-ÞĄĆĘŁŃŚŹŻ']+\b)*\b")


def spellings(language):
    """Each order word of any game by the ways to write it in this language."""
    found = {}
    for path in shipped.MAILBOX_RULES.rglob(f"words.{language}.toml"):
        for word, texts in tomllib.loads(path.read_text(encoding="utf-8"))["words"].items():
            for text in texts:
                found.setdefault(folded_words(text), set()).add(word)
    return found


def words_in(text, known):
    """The order words that each run of capitals may begin with."""
    runs = map(folded_words, CAPITALS.findall(text))
    return [next((known[run[:n]] for n in range(len(run), 0, -1) if run[:n] in known), {run}) for run in runs]


def anchors(page):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall("^#+ (.*)", page, re.M)}


@pytest.mark.parametrize("name", TRANSLATED)
def test_a_translation_has_the_originals_examples_in_its_own_order_words(name):
    stem, language, _ = name.split(".")
    original, translation = (re.findall(r"```text\n(.*?)```", PAGES[one], re.S) for one in (f"{stem}.md", name))
    wanted, found = words_in("".join(original), spellings("en")), words_in("".join(translation), spellings(language))
    assert len(found) > 15
    assert [(one, other) for one, other in zip(wanted, found, strict=True) if not one & other] == []
    in_prose = words_in("\n".join(re.findall(r"`([^`\n]+)`", PAGES[name])), spellings(language))
    assert [run for words in in_prose for run in words if not isinstance(run, str)] == []
    assert PAGES[name].count("\n## ") == PAGES[f"{stem}.md"].count("\n## ")


def test_the_tables_give_each_order_words_real_translations():
    known = [spellings(language) for language in ("en", "it", "pl")]
    tables = re.findall(r"^\| English \| Italian \| Polish \|.*\n.*\n((?:\|.*\n)+)", "\n".join(PAGES.values()), re.M)
    rows = [row.split("|")[1:4] for table in tables for row in table.splitlines()]
    assert len(rows) > 60
    every_word = set().union(*known[0].values())
    for row in rows:
        english, *others = (words_in(cell, words) for cell, words in zip(row, known, strict=True))
        # FROM, TO and FOR are parts of an order's text.
        for meant in [words for words in english if words <= every_word and words != {"FOR"}]:
            assert all(any(meant & words for words in found) for found in others), row


@pytest.mark.parametrize("game", [load_game(name) for name in game_names()], ids=game_names())
def test_a_games_pages_have_all_its_words_deadlines_and_switches(game):
    own = PAGES[f"{game.name}.md"]
    text = " ".join(CAPITALS.findall(own + PAGES["reference.md"] + PAGES["rosters.md"] + PAGES["battles.md"]))
    vocabulary = load_vocabulary(None, game)
    assert [spec.word for spec in specs_of(game) if vocabulary.keyword(spec.word, "en") not in text] == []
    assert [key for key in (*game.deadlines, *game.rules.model_fields) if f"`{key}" not in own] == []


@pytest.mark.parametrize("game", [load_game(name) for name in game_names()], ids=game_names())
def test_the_reference_lists_each_order_word_as_it_is_typed(game):
    vocabulary = load_vocabulary(None, game)
    listed = CAPITALS.findall(PAGES["reference.md"])
    assert [spec.word for spec in specs_of(game) if vocabulary.keyword(spec.word, "en") not in listed] == []


def test_the_reference_has_every_command_option_and_setting():
    text = PAGES["reference.md"]
    for name, command in typer.main.get_command(app).commands.items():
        (usage,) = re.findall(rf"^\|[^|]*`({name}\b[^`]*)`[^|]*\|", text.partition("## The club")[0], re.M)
        assert set(re.findall(r"--[\w-]+", usage)) == {o for one in command.params for o in one.opts if "--" in o}
    keys = [*ClubSettings.model_fields, *CampaignSettings.model_fields, *Deadlines.model_fields]
    assert [key for key in keys if not re.search(rf"[`\[ ]{key}[\]`]", text)] == []


def test_every_link_leads_somewhere():
    broken = []
    for name, page in {**PAGES, "../README.md": README}.items():
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page):
            path = (DOCS / name).parent / target if target else DOCS / name
            if not path.exists() or (anchor and anchor not in anchors(path.read_text(encoding="utf-8"))):
                broken.append((name, target, anchor))
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert [name for name in PAGES if f"(docs/{name})" not in README] == []


def test_the_architecture_names_files_that_exist():
    named = set(re.findall(r"`((?:\w+/)+\w+\.py)`", PAGES["architecture.md"]))
    assert len(named) > 20
    assert [path for path in named if not any(CHECKOUT.glob(f"pbm/**/{path}")) and not (CHECKOUT / path).exists()] == []


def test_no_package_has_more_than_twenty_modules():
    sizes = Counter(path.parent for path in CHECKOUT.glob("pbm/**/*.py") if path.name != "__init__.py")
    assert len(sizes) > 20
    assert [package for package, modules in sizes.items() if modules > 20] == []


def test_the_reference_has_every_order_rule_in_its_place():
    listed = re.findall(r"^\| `([a-z-]+)` \| `(hold|refuse)` \|", PAGES["reference.md"], re.M)
    assert listed == [(rule.name, rule.outcome) for rule in RULES]
