"""Finds the English in what a club sent to its Italian or Polish readers.

A word is English if pbm's English texts, names or ids have it, and none of its texts or names in that language does.
"""

import csv
import re
import tomllib
from functools import cache
from pathlib import Path

from babel.dates import get_day_names, get_month_names
from babel.messages.pofile import read_po

from pbm import shipped
from pbm.club.fields import LANGUAGES
from tests.support.documents import lines_of, visible

DATA = sorted(Path(shipped.__file__).parent.glob("games/*/data/*"))
COLUMNS = {
    "it": ("italian", "italian_text", "name_it", "line_it", "it"),
    "pl": ("polish", "polish_text", "name_pl", "line_pl", "pl"),
}
EXAMPLE_NAMES = "Corvi Orki NPC"
# Addresses, tags, hashes and file names.
NOT_PROSE = re.compile(r"\S+@\S+|\[\w+ .*?\]|\b[0-9a-f]{64}\b|\S+\.(?:json|csv|toml)\b")


def words(text):
    return set(re.findall(r"[^\W\d_]{2,}", text.lower()))


def _texts(value, wanted, key=""):
    """The strings in a tree of tables and lists whose key is wanted."""
    if isinstance(value, dict):
        return [text for key, inner in value.items() for text in _texts(inner, wanted, key)]
    if isinstance(value, list):
        return [text for inner in value for text in _texts(inner, wanted, key)]
    return [value] if isinstance(value, str) and wanted(key) else []


def _tree(path):
    text = path.read_text(encoding="utf-8-sig")
    return tomllib.loads(text) if path.suffix == ".toml" else list(csv.DictReader(text.splitlines()))


def messages(language, folder=shipped.TEMPLATES):
    """Each English text and its translation, without their placeholders."""
    for path in sorted([*folder.rglob(f"locale/{language}.po"), *folder.rglob(f"locale/{language}/*.po")]):
        with path.open("rb") as file:
            pairs = [(message.id, message.string) for message in read_po(file) if message.id]
        for pair in pairs:
            texts = (text if isinstance(text, str) else " ".join(text) for text in pair)
            yield tuple(re.sub(r"\{.*?\}|\[\[.*?\]\]", " ", text) for text in texts)


def native_names(language):
    """The words of that language's word files and tables. A row with no name in it has a proper name."""
    found = [*get_day_names(locale=language).values(), *get_month_names(locale=language).values()]
    for path in shipped.MAILBOX_RULES.rglob(f"words.{language}.toml"):
        found += _texts(_tree(path), lambda key: True)
    for path in DATA:
        tree = _tree(path)
        found += _texts(tree, lambda key: key in COLUMNS[language])
        if path.suffix == ".csv":
            found += [row["name"] for row in tree if row.get(COLUMNS[language][0]) == ""]
        elif path.stem in ("words", "skills"):
            found += [spellings[LANGUAGES.index(language)] for spellings in tree[path.stem].values()]
    return words(" ".join(found))


@cache
def english_only(language):
    english, native = map(" ".join, zip(*messages(language), strict=True))
    files = [path.read_text(encoding="utf-8") for path in (*DATA, *shipped.MAILBOX_RULES.rglob("words.en.toml"))]
    return words(" ".join([english, *files])) - words(native) - native_names(language) - words(EXAMPLE_NAMES)


def english_in(club, language):
    """Each English word in the club's mails and PDFs, with a line that has it."""
    mails = club.sent()
    pdfs = {content for mail in mails for name, content in mail.files.items() if name.endswith(".pdf")}
    texts = [*(f"{mail.subject}\n{mail.text}\n{visible(mail.html)}" for mail in mails), *map(lines_of, pdfs)]
    players = [row for path in club.home.glob("campaigns/*/players.csv") for row in _tree(path)]
    suspects = english_only(language) - words(" ".join(row.get("warband", "") for row in players))
    lines = dict.fromkeys(line.strip() for text in texts for line in text.splitlines())
    return {word: line for line in lines for word in words(NOT_PROSE.sub(" ", line)) & suspects}
