"""Having this computer run the worker by itself."""

from typing import Annotated

import typer

from pbm.cli.output import Terminal
from pbm.engine.notes import note


def schedule(
    context: typer.Context,
    only_print: Annotated[bool, typer.Option("--print", help="Only show what would be installed.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Stop running the worker for this club.")] = False,
) -> None:
    """Have this computer tick every five minutes.

    It uses systemd, cron, launchd or Task Scheduler, whichever is there. It is safe to repeat.
    """
    from pbm.worker.commands.schedule import command

    terminal: Terminal = context.obj
    if only_print and remove:
        context.fail("Give either --print or --remove.")
    with terminal.refusals():
        if remove:
            terminal.say(command.remove(terminal.home))
        elif only_print:
            texts, warnings = command.preview(terminal.home)
            for place, text in texts.items():
                typer.echo(f"# {place}\n{text}")
            for warning in warnings:
                terminal.say(warning, error=True)
        else:
            terminal.done(*command.install(terminal.home))


def offer_schedule(terminal: Terminal) -> None:
    """The end of `pbm start`. The campaign has started whatever happens here, so the exit status stays 0."""
    from pbm.cli.prompts import can_ask, confirm
    from pbm.club.settings import read_settings
    from pbm.worker.commands.schedule import command

    try:
        with terminal.refusals():
            if can_ask() and command.is_scheduled(terminal.home):
                return
            is_rehearsal = read_settings(terminal.home).imap is None
            if can_ask() and command.has_scheduler() and confirm(terminal, note("ask_schedule"), not is_rehearsal):
                terminal.done(*command.install(terminal.home))
                return
    except (typer.Abort, typer.Exit):
        typer.echo()
    terminal.say(note("hint_schedule"))
