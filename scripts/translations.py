"""Update the gettext catalogues from the phrase files and templates: `make translations`.

Each template folder has one catalogue for each language, `locale/LANG.po`. Files in `locale/LANG/` are merged
into it and removed.
"""

import re
import sys
import tomllib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import write_po
from jinja2 import Environment
from jinja2.ext import extract_from_ast

from pbm import shipped
from pbm.render.catalogue import PLURAL_FORMS, catalogue_files, is_translated, read_catalogue

TRANSLATED_LANGUAGES = list(PLURAL_FORMS)
_TEMPLATE_SUFFIXES = (".txt", ".html", ".j2")
# Babel's own header has dates, which would change the file on every run.
_HEADER = """\
# Edit the translations only. `make translations` writes the rest.
msgid ""
msgstr ""
"Language: {0.locale}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: {0.plural_forms}\\n"

"""


def template_folders(root: Path) -> list[Path]:
    """The shared folder, then the games' folders: those with phrases of their own."""
    return [root, *sorted(path.parent for path in root.glob("*/phrases"))]


def extract(folder: Path) -> Catalog:
    """A folder's English messages, each with the phrase ids and templates that use it."""
    messages = Catalog()
    for english, source in (*_phrases(folder), *_marked_texts(folder), *_earlier_texts(folder)):
        if re.search("[A-Za-z“]", re.sub(r"\{.*?\}", "", "".join(english))):
            messages.add(english, auto_comments=[source])
    return messages


def _phrases(folder: Path) -> Iterator[tuple[str | tuple[str, ...], str]]:
    for path in sorted(folder.glob("phrases/*.toml")):
        for phrase_id, phrase in tomllib.loads(path.read_text(encoding="utf-8")).items():
            yield phrase if isinstance(phrase, str) else tuple(phrase), phrase_id


def _marked_texts(folder: Path) -> Iterator[tuple[str, str]]:
    games = set(template_folders(folder)[1:])
    for path in sorted(folder.rglob("*")):
        if path.suffix in _TEMPLATE_SUFFIXES and games.isdisjoint(path.parents):
            template = Environment().parse(path.read_text(encoding="utf-8"), filename=str(path))
            for _line, _function, texts in extract_from_ast(template, ["_"], babel_style=False):
                if isinstance(texts, tuple) and texts[0]:
                    yield texts[0], path.relative_to(folder).as_posix()


def _earlier_texts(folder: Path) -> Iterator[tuple[str | tuple[str, ...], str]]:
    for path in folder.glob("locale/earlier.toml"):
        for text in tomllib.loads(path.read_text(encoding="utf-8"))["texts"]:
            yield text if isinstance(text, str) else tuple(text), path.name


def merged(folder: Path, language: str) -> Catalog:
    """A folder's catalogue files as one. Where two translate a message, the one that pbm uses is kept."""
    catalog = Catalog(language)
    catalog.mime_headers = [("Plural-Forms", PLURAL_FORMS[language])]
    for path in reversed(catalogue_files(folder, language)):
        for message in filter(lambda message: message.id, read_catalogue(path, language)):
            kept = catalog.get(message.id)
            if kept is None or (is_translated(message) and not is_translated(kept)):
                catalog.delete(message.id)
                catalog[message.id] = message
            elif is_translated(message) and message.string != kept.string:
                print(f"{path}: {message.string!r} is not used, as {message.id!r} is already {kept.string!r}")
    return catalog


def updated(root: Path, language: str) -> dict[Path, Catalog]:
    """Each catalogue as it should be, by its path."""
    catalogs = {folder: merged(folder, language) for folder in template_folders(root)}
    known = {old.id: old for catalog in reversed(catalogs.values()) for old in catalog if is_translated(old)}
    for folder, catalog in catalogs.items():
        messages = extract(folder)
        for message in messages:
            # A message that moves to another folder takes its translation along.
            if message.id in known and catalog.get(message.id) is None:
                catalog[message.id] = known[message.id].clone()
        catalog.update(messages)
        for message in catalog:
            message.flags &= {"fuzzy"}
            message.auto_comments = [", ".join(messages[message.id].auto_comments)] if message.id else []
    return {folder / "locale" / f"{language}.po": catalog for folder, catalog in catalogs.items()}


def po_text(catalog: Catalog) -> str:
    body = BytesIO()
    write_po(body, catalog, width=0, omit_header=True, ignore_obsolete=True)
    return (_HEADER.format(catalog) + body.getvalue().decode()).rstrip() + "\n"


def main(root: Path = shipped.TEMPLATES) -> None:
    for language in TRANSLATED_LANGUAGES:
        catalogs = updated(root, language)
        for path, catalog in catalogs.items():
            path.parent.mkdir(exist_ok=True)
            path.write_text(po_text(catalog), encoding="utf-8", newline="\n")
            for message in catalog:
                if message.id and not is_translated(message):
                    print(f"{path}: {'fuzzy' if message.fuzzy else 'untranslated'}: {message.id!r}")
        for extras in (path.with_suffix("") for path in catalogs):
            for extra in list(extras.glob("*.po")):
                extra.unlink()
            if extras.is_dir() and not any(extras.iterdir()):
                extras.rmdir()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
