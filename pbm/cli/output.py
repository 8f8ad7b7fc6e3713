"""What the commands print, in the club's language."""

import json
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from pbm.engine.notes import CommandError, Fault, Note, note

if TYPE_CHECKING:
    from pbm.render.wording import Wording
    from pbm.worker.commands.check import CheckResult

LOG_TIME = "%Y-%m-%d %H:%M:%S"


@dataclass
class Terminal:
    """`named_home` is the folder given with --home, if any. With `is_log`, faults carry their time.

    What all games can say is said in the terms of `game`, or else of the main one.
    """

    home: Path
    named_home: Path | None
    language: str = ""
    game: str = ""
    is_log: bool = False
    _wordings: dict[str, list["Wording"]] = field(default_factory=dict)

    def words(self, what: Note | Fault) -> str:
        """A note may be any game's, and the command line does not know which."""
        if self.language not in self._wordings:
            self._wordings[self.language] = self._load_wordings()
        *others, last = self._wordings[self.language]
        for wording in others:
            # The phrase that a game lacks may be one inside the note.
            with suppress(KeyError):
                return wording.say(what)
        return last.say(what)

    def say(self, what: Note | Fault, error: bool = False) -> None:
        stamp = f"{time.strftime(LOG_TIME)} " if self.is_log else ""
        typer.echo(stamp + self.words(what), err=error)

    def done(self, what: Note, warnings: Iterable[Note]) -> None:
        self.say(what)
        for warning in warnings:
            self.say(warning, error=True)

    def report(self, findings: Iterable["CheckResult"]) -> list[Note | Fault]:
        """Prints each finding as it comes, and returns their faults."""
        faults: list[Note | Fault] = []
        for finding in findings:
            self.say(note("check_failed" if finding.faults else "check_passed", what=finding.subject))
            for remark in (*finding.faults, *finding.warnings):
                typer.echo(f"    {self.words(remark)}")
            faults += finding.faults
        return faults

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """Turns an error into plain messages and exit status 1."""
        try:
            try:
                yield
            except BrokenPipeError:
                raise
            except OSError as error:
                raise CommandError(note("system_failed", detail=str(error))) from error
        except CommandError as refused:
            for reason in refused.reasons:
                self.say(reason, error=True)
            raise typer.Exit(1) from None
        except (BrokenPipeError, typer.Exit, typer.Abort, typer.BadParameter):
            raise
        except Exception as error:
            self._report_crash(error)
            raise typer.Exit(1) from None

    def _report_crash(self, error: Exception) -> None:
        from pbm.worker.runtime.error_log import ERROR_LOG, log_error

        log_error(self.home, error)
        self.say(note("command_crashed", error=type(error).__name__, file=str(self.home / ERROR_LOG)), error=True)

    def _load_wordings(self) -> list["Wording"]:
        from pbm.club.settings import locale_of
        from pbm.engine.registry import default_game, game_names, load_game
        from pbm.worker.runtime.renderer import Renderer

        language, zone = locale_of(self.home)
        first = self.game or default_game()
        games = [load_game(name) for name in sorted(game_names(), key=lambda name: name != first)]
        renderers = [Renderer(None, game, self.language or language, zone) for game in games]
        # A phrase that all games share may name the phases, places and orders of any of them.
        for renderer, game in product(renderers, games):
            renderer.borrow_words(game)
        return [renderer.wording() for renderer in renderers]


def print_fitted(text: str) -> None:
    from pbm.cli.layout import fitted

    # A file or a pipe has no width, and its lines are left whole.
    typer.echo(fitted(text, shutil.get_terminal_size((10_000, 0)).columns), nl=False)


def print_json(content: Any) -> None:
    typer.echo(json.dumps(content, ensure_ascii=False))
