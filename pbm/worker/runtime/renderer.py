"""Renders templates and phrases for one game and language."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from pydantic_core import to_jsonable_python

from pbm.club.words import load_vocabulary
from pbm.engine.protocol import Game, Names
from pbm.render.catalogue import Catalogue
from pbm.render.mail_lines import Line
from pbm.render.pages import render_mail, render_page
from pbm.render.wording import Wording
from pbm.worker.runtime.open_club import template_folders
from pbm.worker.runtime.shared_words import specs_of


class Renderer:
    """With no `home`, only the shipped files are used."""

    def __init__(self, home: Path | None, game: Game[Any] | None, language: str, zone: str = "UTC") -> None:
        self.folders = template_folders(home, game)
        self._vocabulary = load_vocabulary(home, game)
        self._catalogue = Catalogue(self.folders, language)
        self._language = language
        self._zone = ZoneInfo(zone)
        self._specs = specs_of(game)

    def borrow_words(self, game: Game[Any]) -> None:
        self._vocabulary = self._vocabulary.backed_by(load_vocabulary(None, game))
        self._specs = [*self._specs, *game.orders]

    def has_phrase(self, kind: str) -> bool:
        return kind in self._catalogue.phrases

    def wording(self, names: Names | None = None) -> Wording:
        vocabulary = self._vocabulary.with_names(names or {})
        return Wording(self._language, self._zone, self._catalogue, vocabulary, self._specs)

    def wording_for(self, context: Mapping[str, Any]) -> Wording:
        """The wording that a template with this context gets."""
        return self.wording(context.get("names"))

    def page(self, template: str, context: Mapping[str, Any]) -> str:
        plain = to_jsonable_python(context)
        return render_page(self.folders, self.wording_for(plain), template, plain)

    def mail(self, template: str, context: Mapping[str, Any]) -> tuple[str, list[Line]]:
        plain = to_jsonable_python(context)
        return render_mail(self.folders, self.wording_for(plain), template, plain)
