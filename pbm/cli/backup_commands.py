"""Keeping a club safe, and taking its history elsewhere."""

from pathlib import Path
from typing import Annotated

import typer

from pbm.cli.output import Terminal
from pbm.cli.parameters import CampaignName
from pbm.engine.notes import note

Archive = Annotated[Path, typer.Argument(metavar="FILE", help="The archive, a zip file.")]


def backup(context: typer.Context, file: Archive) -> None:
    """Write the whole club to one archive. It holds no password, and is safe while the worker runs."""
    from pbm.worker.runtime.backups import back_up

    terminal: Terminal = context.obj
    with terminal.refusals():
        back_up(terminal.home, file.absolute())
    terminal.say(note("backup_written", file=str(file)))


def restore(context: typer.Context, file: Archive) -> None:
    """Fill an empty folder from an archive. Its campaigns start paused."""
    from pbm.worker.runtime.backups import restore

    terminal: Terminal = context.obj
    with terminal.refusals():
        paused = restore(terminal.home, file)
    terminal.say(note("club_restored", folder=str(terminal.home), paused=paused or None))


def export(context: typer.Context, name: CampaignName) -> None:
    """Write out a campaign's history. It goes under outputs/NAME/, as JSON and as a spreadsheet."""
    from pbm.worker.commands.export import export

    terminal: Terminal = context.obj
    with terminal.refusals():
        terminal.say(note("exported", files=[str(path) for path in export(terminal.home, name)]))
