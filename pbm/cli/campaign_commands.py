"""The commands of a running campaign."""

import logging
from typing import Annotated

import typer

from pbm.cli.output import Terminal, print_fitted, print_json
from pbm.cli.parameters import AsJson, CampaignName, campaign_argument
from pbm.engine.notes import CommandError, note

log = logging.getLogger(__name__)


def tick(
    context: typer.Context,
    accept_clock: Annotated[
        bool, typer.Option("--accept-clock", help="Go on although the clock is behind the last tick.")
    ] = False,
) -> None:
    """Make one pass of the worker.

    It reads the inbox, closes deadlines, reminds and sends, and is silent when all is well.
    """
    _tick(context.obj, accept_clock)


def run(
    context: typer.Context,
    every: Annotated[int, typer.Option(min=1, metavar="SECONDS", help="The longest time between ticks.")] = 120,
) -> None:
    """Tick when mail comes, and on a schedule, until Ctrl-C.

    SIGTERM stops it too. A tick that is under way is finished first.
    """
    from pbm.club.settings import read_settings
    from pbm.worker.tick.scheduler import keep_ticking

    terminal: Terminal = context.obj
    with terminal.refusals():
        read_settings(terminal.home)

    def tick_and_go_on() -> bool:
        try:
            return _tick(terminal)
        except typer.Exit:
            return True

    terminal.say(note("running", n=every))
    keep_ticking(terminal.home, every, tick_and_go_on)


def do(
    context: typer.Context,
    name: CampaignName,
    text: Annotated[str, typer.Argument(metavar="TEXT", help='Order lines, such as "WINNER Ada".')],
    player: Annotated[
        str | None, typer.Option("--as", metavar="PLAYER", help="Give the orders for this player, who gets a copy.")
    ] = None,
) -> None:
    """Give orders as the GM, or for a player.

    It prints the answer. Mail leaves on the next tick.
    """
    from pbm.worker.commands.do import do

    terminal: Terminal = context.obj
    with terminal.refusals():
        answer, stood = do(terminal.home, name, text, player)
    typer.echo(answer, nl=False)
    raise typer.Exit(0 if stood else 1)


def status(
    context: typer.Context,
    name: Annotated[str | None, campaign_argument("One campaign. Default: all.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show where things stand. Never shows a sealed order."""
    from pbm.worker.commands.status import statuses

    terminal: Terminal = context.obj
    with terminal.refusals():
        found = statuses(terminal.home, name)
    if as_json:
        print_json(found[0][0] if name else [status for status, _ in found])
    elif found:
        print_fitted("\n".join(text for _, text in found))
    else:
        terminal.say(note("no_campaigns"))


def _tick(terminal: Terminal, accept_clock: bool = False) -> bool:
    """Returns False if another process had the club."""
    from pbm.worker.runtime.open_club import Busy
    from pbm.worker.tick.run import tick

    terminal.is_log = True
    with terminal.refusals():
        try:
            faults = tick(terminal.home, accept_clock=accept_clock, with_pool=True)
        except Busy:
            log.info("another tick is at work")
            return False
        if faults:
            raise CommandError(*{fault.model_dump_json(): fault for fault in faults}.values())
    return True
