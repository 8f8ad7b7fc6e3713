"""The `pbm` command. Each command imports what it needs when it runs, so that cron's tick starts quickly."""

import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from pbm.cli import backup_commands, campaign_commands, schedule_command, setup_commands, tool_commands, web_commands
from pbm.cli.output import LOG_TIME, Terminal
from pbm.cli.parameters import club_folder

_FIRST_STEPS = ("init", "new autumn", "check", "start autumn", "schedule")
_EXAMPLES: dict[Callable[..., None], tuple[str, ...]] = {
    tool_commands.demo: ("demo", "--home trial demo --language it"),
    setup_commands.init: ("init", "init --address info@club.example --language it --timezone Europe/Rome"),
    setup_commands.new: ("new autumn", "new autumn --game GAME"),
    setup_commands.check: ("check",),
    setup_commands.start: ("start autumn",),
    setup_commands.guide: ("guide", "guide autumn --language pl"),
    web_commands.site: ("site autumn",),
    web_commands.map: ("map autumn",),
    campaign_commands.tick: ("tick", "-v tick", "--home ~/club tick"),
    campaign_commands.run: ("run", "-v run --every 60"),
    schedule_command.schedule: ("schedule", "schedule --print", "schedule --remove"),
    campaign_commands.do: ('do autumn "EXTEND 2 days"', "do autumn HELP", "do autumn STATUS --as Ada"),
    campaign_commands.status: ("status", "status autumn --json"),
    tool_commands.explain: ("explain reply.eml",),
    tool_commands.simulate: ("simulate --game GAME --players 6 --turns 4 --seed 1",),
    tool_commands.verify: ("verify dice.json",),
    backup_commands.backup: ("backup club.zip",),
    backup_commands.restore: ("--home new-club restore club.zip",),
    backup_commands.export: ("export autumn",),
}


def _listed(title: str, lines: tuple[str, ...]) -> str:
    # A paragraph that opens with \b is not rewrapped.
    return "\n  pbm ".join([f"\b\n{title}", *lines])


app = typer.Typer(
    help="A play-by-mail referee for tabletop campaigns. To see it play, run: pbm demo",
    epilog=_listed("From an empty folder to a running campaign:", _FIRST_STEPS)
    + "\n\nEach command has examples, as in: pbm do --help",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command, examples in _EXAMPLES.items():
    app.command(epilog=_listed("Examples:", examples))(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"pbm {version('pbm')}")
        raise typer.Exit


@app.callback()
def choose_club(
    context: typer.Context,
    home: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The club folder. Default: $PBM_HOME, else this folder.")
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Log each mail and deadline.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt=LOG_TIME, level=logging.ERROR)
    logging.getLogger("pbm").setLevel(logging.INFO if verbose else logging.WARNING)
    context.obj = Terminal(club_folder(home), home)


def main() -> None:
    # Cron's locale may have no accents, and Windows writes to a file in a code page that lacks Polish.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    # Imports and PDFs make objects by the million, and few are garbage yet at Python's default of a look every 700.
    gc.set_threshold(200_000)
    # Python then skips its slow passes over them as it ends.
    atexit.register(gc.freeze)
    # NumPy's threads would only wait for one another on the small matrices of the sentence reader.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(prog_name="pbm")
    except Exception as error:
        # Commands report their own errors. This one may have come from the very templates that word them.
        if logging.getLogger("pbm").isEnabledFor(logging.INFO):
            raise
        if isinstance(error, OSError) and error.strerror:
            sys.exit(f"The system refused: {error}")
        sys.exit(f"pbm failed with {type(error).__name__}. This is a fault in pbm; run it with -v for the details.")
