"""Nothing reaches a reader past the catalogues and the word files. The demos' tests check whole campaigns too."""

import csv
import re
import tomllib

import pytest
from jinja2 import Environment, nodes

from pbm import shipped
from pbm.engine.orders import order
from pbm.engine.registry import load_game
from pbm.worker.runtime.renderer import Renderer
from tests.support.documents import visible
from tests.support.harness import GM, THREE_PLAYERS
from tests.support.leftover_english import DATA, english_in, messages, native_names, words

PAGES = sorted(path for path in shipped.TEMPLATES.rglob("*") if path.suffix in (".txt", ".html"))
WORD_FOLDERS = sorted(path.parent for path in shipped.MAILBOX_RULES.rglob("words.en.toml"))
# These are written alike in all three languages.
NOT_ENGLISH = {"MAN", "VOL", "SPI", "MEM", "NPC", "Dream", "Masters", "Mordheim"}
# "Chaos on the Streets" is a title, and Italian says "mail" too.
LOANS = {"chaos", "the", "mail"}


def printed_as_it_stands(node):
    """A template's literal text, in order. A value that is looked up or translated leaves a space."""
    if isinstance(node, nodes.TemplateData):
        return node.data
    if isinstance(node, nodes.Const):
        return f" {node.value} " if isinstance(node.value, str) else " "
    if isinstance(node, nodes.CondExpr):
        return " ".join(printed_as_it_stands(branch) for branch in (node.expr1, node.expr2) if branch)
    if isinstance(node, nodes.Output | nodes.Concat | nodes.Or):
        return "".join(map(printed_as_it_stands, node.iter_child_nodes()))
    return " "


def unmarked_words(source):
    # pdf/base.html puts this block inside a style element.
    source = re.sub(r"{% block style %}.*?{% endblock %}", "", source, flags=re.DOTALL)
    text = "".join(map(printed_as_it_stands, Environment().parse(source).find_all(nodes.Output)))
    alt_texts = re.findall(r'\b(?:alt|title)="(.*?)"', text)
    return set(re.findall(r"[A-Za-z]{2,}", " ".join(map(visible, [text, *alt_texts])))) - NOT_ENGLISH


def test_unmarked_words_are_found():
    source = '<p class="{{ "odd" if n }}">Gold {{ _("Rating") }} {{ "won" if won else name("a", "lost") }}</p>'
    assert unmarked_words(source) == {"Gold", "won"}
    blocks = "{% block style %}html { font-size: 9pt; }{% endblock %}{% block title %}Gold{% endblock %}"
    assert unmarked_words(blocks) == {"Gold"}


def test_no_template_has_words_that_are_not_marked_for_translation():
    pages = [path for path in PAGES if path.parent.name != "fonts"]
    found = {str(path): unmarked_words(path.read_text(encoding="utf-8")) for path in pages}
    assert len(found) > 50
    assert {path: unmarked for path, unmarked in found.items() if unmarked} == {}


def entries(folder, language):
    file = tomllib.loads((folder / f"words.{language}.toml").read_text(encoding="utf-8"))
    tables = {"word": file.get("words", {}), **file.get("names", {})}
    return {(domain, key) for domain, table in tables.items() for key, spellings in table.items() if spellings}


@pytest.mark.parametrize("language", ["it", "pl"])
@pytest.mark.parametrize("folder", WORD_FOLDERS, ids=lambda folder: folder.name)
def test_every_english_order_word_and_name_has_its_like(folder, language):
    assert sorted(entries(folder, "en") - entries(folder, language)) == []


@pytest.mark.parametrize("language", ["it", "pl"])
def test_no_translation_keeps_the_english_name_of_gear_or_a_hireling(language):
    tables = [path for path in DATA if path.name in ("items.csv", "hirelings.csv")]
    rows = [row for path in tables for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines())]
    names = words(" ".join(row["name"] for row in rows)) - native_names(language)
    pairs = [pair for game in ("ludus", "mordheim") for pair in messages(language, shipped.TEMPLATES / game)]
    kept = {word for english, native in pairs for word in words(english) & words(native) & names}
    assert kept - LOANS == set()


def test_english_that_reaches_an_italian_reader_is_found(club):
    club.configure('language = "it"')
    club.start(THREE_PLAYERS[:2]).ask(GM, "AIUTO")
    assert english_in(club, "it") == {}
    club.write("templates/phrases/own.toml", 'wait_noted = "Deadline kept."')
    club.ask("Ada", "ATTESA")
    assert "deadline" in english_in(club, "it")


@pytest.mark.parametrize(
    ("game", "label", "shown"),
    [
        ("ludus", "base-effect/Ada/1", "effetto-base Ada 1"),
        ("ludus", "lots/2/claimant-17/Ada+Ben", "spareggio 2 rivendicazione-17 Ada+Ben"),
        ("ludus", "base/Ada/eviction", "base Ada sfratto"),
        ("territories", "lots/stay-B4-2", "sorteggio chi resta-B4-2"),
        ("dream-masters", "deal/nemesis/1", "distribuzione Nemesi 1"),
    ],
)
def test_a_rolls_label_is_shown_in_the_readers_words(game, label, shown):
    assert Renderer(None, load_game(game), "it").wording().show(label, "dice") == shown


@pytest.mark.parametrize(("value", "spelt"), [("B3", "RUCH B3"), ("east", "RUCH wschód")])
def test_an_example_is_spelt_by_the_form_that_has_its_name(value, spelt):
    assert Renderer(None, load_game("territories"), "pl").wording().spell(order("MOVE", value)) == spelt
