"""What the commands print, in the club's language."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from pbm.engine.notes import Fault, Note, Refused, note

if TYPE_CHECKING:
    from pbm.render.wording import Wording


@dataclass
class Terminal:
    """`named_home` is the folder given with --home, if any."""

    home: Path
    named_home: Path | None
    language: str = ""

    def words(self, what: Note | Fault) -> str:
        """A note may be any game's, and the command line does not know which."""
        kind = what.what.kind if isinstance(what, Fault) else what.kind
        return next(wording for wording in self._wordings if wording.knows(kind)).say(what)

    def say(self, what: Note | Fault, error: bool = False) -> None:
        typer.echo(self.words(what), err=error)

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """Turns a refusal into plain messages and exit status 1."""
        try:
            try:
                yield
            except BrokenPipeError:
                raise
            except OSError as error:
                raise Refused(note("system_failed", detail=str(error))) from error
        except Refused as refused:
            for reason in refused.reasons:
                self.say(reason, error=True)
            raise typer.Exit(1) from None

    @cached_property
    def _wordings(self) -> list["Wording"]:
        from pbm.club.settings import locale_of
        from pbm.engine.registry import game_names, load_game
        from pbm.worker.speech import Voice

        language, zone = locale_of(self.home)
        games = [load_game(name) for name in game_names()]
        voices = [Voice(None, game, self.language or language, zone) for game in games]
        # A phrase that all games share may name the phases, places and orders of any of them.
        for voice, game in product(voices, games):
            voice.borrow_words(game)
        return [voice.wording() for voice in voices]


def print_json(content: Any) -> None:
    typer.echo(json.dumps(content, ensure_ascii=False))
