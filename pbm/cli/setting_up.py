"""From an empty folder to a started campaign."""

import sys
from typing import Annotated

import typer

from pbm.cli.output import Terminal
from pbm.engine.notes import note

Name = Annotated[str, typer.Argument(help="The campaign, as its folder under campaigns/ is named.")]


def init(
    context: typer.Context,
    address: Annotated[str, typer.Option(help="The club's mail address.")] = "",
    language: Annotated[str, typer.Option(help="en, it or pl.")] = "",
    timezone: Annotated[str, typer.Option(help="Such as Europe/Rome. Default: this machine's.")] = "",
    provider: Annotated[str, typer.Option(help="gmail, microsoft365, aruba, wp or onet.")] = "",
) -> None:
    """Write a commented pbm.toml. On a terminal, ask for what the options leave out."""
    from pbm.club.settings import PROVIDERS, SETTINGS_FILE
    from pbm.worker.scaffolding import local_zone, write_club

    terminal: Terminal = context.obj
    asks = sys.stdin.isatty() and not (terminal.home / SETTINGS_FILE).exists()

    def ask(question: str, default: str, **values: object) -> str:
        return str(typer.prompt(terminal.words(note(question, **values)), default)).strip() if asks else default

    language = language or (typer.prompt("Language / lingua / język (en, it, pl)", "en") if asks else "en")
    terminal.language = language.lower() if language.lower() in ("it", "pl") else "en"
    with terminal.refusals():
        write_club(
            terminal.home,
            address or ask("ask_address", "info@club.example"),
            language,
            timezone or ask("ask_timezone", local_zone()),
            (provider or ask("ask_provider", "", choices=list(PROVIDERS))).lower(),
        )
    terminal.say(note("club_written", file=str(terminal.home / SETTINGS_FILE)))


def new(context: typer.Context, name: Name, game: Annotated[str, typer.Option(help="The game to play.")]) -> None:
    """Write campaigns/NAME/ for you to edit."""
    from pbm.worker.scaffolding import write_campaign

    terminal: Terminal = context.obj
    with terminal.refusals():
        terminal.say(note("campaign_written", name=name, folder=str(write_campaign(terminal.home, name, game))))


def check(context: typer.Context) -> None:
    """Check every file, the mail logins and the PDF libraries, and say how to mend each fault."""
    from pbm.worker.checking import check

    terminal: Terminal = context.obj
    sound = True
    with terminal.refusals():
        for finding in check(terminal.home):
            terminal.say(note("check_failed" if finding.faults else "check_passed", what=finding.subject))
            for fault in finding.faults:
                typer.echo(f"    {terminal.words(fault)}")
                sound = False
    raise typer.Exit(0 if sound else 1)


def start(context: typer.Context, name: Name) -> None:
    """Read a campaign's files, open it, and queue the first notices."""
    from pbm.worker.starting import start

    terminal: Terminal = context.obj
    with terminal.refusals():
        terminal.say(start(terminal.home, name))
