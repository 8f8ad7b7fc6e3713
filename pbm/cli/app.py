"""The `pbm` command. Each command imports what it needs when it runs, so that cron's tick starts quickly."""

import io
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from pbm.cli import keeping, playing, setting_up, tools
from pbm.cli.output import Terminal

app = typer.Typer(
    help="A play-by-mail referee for tabletop campaigns. To see it play, run: pbm demo",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for command in (
    tools.demo,
    setting_up.init,
    setting_up.new,
    setting_up.check,
    setting_up.start,
    playing.tick,
    playing.run,
    playing.do,
    playing.status,
    tools.explain,
    tools.simulate,
    tools.verify,
    keeping.backup,
    keeping.restore,
    keeping.export,
):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"pbm {version('pbm')}")
        raise typer.Exit


@app.callback()
def choose_club(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(help="The club folder. Default: $PBM_HOME, else this folder.")] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Log each mail that is read or sent.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.ERROR)
    logging.getLogger("pbm").setLevel(logging.INFO if verbose else logging.WARNING)
    context.obj = Terminal((home or Path(os.environ.get("PBM_HOME", "."))).expanduser().absolute(), home)


def main() -> None:
    # Cron's locale may have no accents.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="pbm")
    except Exception as error:
        if logging.getLogger("pbm").isEnabledFor(logging.INFO):
            raise
        sys.exit(f"pbm failed with {type(error).__name__}. This is a fault in pbm; run it with -v for the details.")
