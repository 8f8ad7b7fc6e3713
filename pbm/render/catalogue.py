"""Phrases by id, in English, and the gettext catalogues that translate them and the templates."""

import re
import tomllib
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from gettext import c2py
from io import BytesIO
from pathlib import Path
from typing import Any

from babel.messages import Catalog, Message
from babel.messages.pofile import read_po

Phrase = str | list[str]
# A message's translation for a count.
Translation = Callable[[int], str]

# Not Babel's own, which give Italian a third form, for millions, and so take a message of two for unfinished.
PLURAL_FORMS = {
    "it": "nplurals=2; plural=(n != 1);",
    "pl": "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);",
}
_TERM = re.compile(r"<(\w+)>")


class Catalogue:
    """`folders` are template folders, the overriding one first. A phrase of two forms is singular and plural."""

    def __init__(self, folders: Sequence[Path], language: str) -> None:
        self.phrases: dict[str, Phrase] = {}
        self._translations: dict[str, Translation] = {}
        self._terms: dict[str, str] = {}
        self.nouns: dict[str, str] = {}
        self.generic_nouns: dict[str, str] = {}
        for folder in reversed(folders):
            for path in sorted(folder.glob("phrases/*.toml")):
                self.phrases |= _read_toml(path, path.stat().st_mtime_ns)
            for path in folder.glob("locale/terms.toml"):
                self._terms |= _read_toml(path, path.stat().st_mtime_ns).get(language, {})
            for path in folder.glob("locale/nouns.toml"):
                own = _read_toml(path, path.stat().st_mtime_ns).get(language, {})
                self.nouns |= {noun.lower(): word for word, nouns in own.get("nouns", {}).items() for noun in nouns}
                self.generic_nouns |= own.get("generic", {})
            for path in catalogue_files(folder, language):
                self._translations |= read_translations(path, path.stat().st_mtime_ns, language)

    def translate(self, english: Phrase, n: int = 1) -> str:
        """A word marked as `<turn>` is replaced by the game's own term for it."""
        return _TERM.sub(lambda found: self._terms.get(found[1], found[1]), self._translated(english, n))

    def _translated(self, english: Phrase, n: int) -> str:
        if isinstance(english, str):
            return self._translations[english](1) if english in self._translations else english
        return self._translations[english[0]](n) if english[0] in self._translations else english[n != 1]


@lru_cache(maxsize=256)
def _read_toml(path: Path, changed_at: int) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


def catalogue_files(folder: Path, language: str) -> list[Path]:
    """A later file overrides an earlier one."""
    return [*sorted(folder.glob(f"locale/{language}/*.po")), *folder.glob(f"locale/{language}.po")]


def read_catalogue(path: Path, language: str | None) -> Catalog:
    """A file with no header has the plurals of its `language`."""
    header = f'msgid ""\nmsgstr "Plural-Forms: {PLURAL_FORMS[language]}"\n\n' if language in PLURAL_FORMS else ""
    return read_po(BytesIO(header.encode() + path.read_bytes().removeprefix(BOM_UTF8)))


def is_translated(message: Message) -> bool:
    forms = _forms(message)
    return bool(message.id and forms and all(forms) and not message.fuzzy)


@lru_cache(maxsize=256)
def read_translations(path: Path, changed_at: int, language: str | None = None) -> dict[str, Translation]:
    catalog = read_catalogue(path, language)
    rule = c2py(catalog.plural_expr)
    return {
        message.id if isinstance(message.id, str) else message.id[0]: partial(_form, _forms(message), rule)
        for message in filter(is_translated, catalog)
    }


def _forms(message: Message) -> Sequence[str]:
    return [message.string] if isinstance(message.string, str) else message.string or []


def _form(forms: Sequence[str], rule: Callable[[int], int], n: int) -> str:
    return forms[min(rule(n), len(forms) - 1)]
