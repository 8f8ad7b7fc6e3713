"""From an empty folder to a started campaign."""

from typing import Annotated

import typer

from pbm.cli.output import Terminal
from pbm.cli.parameters import CampaignName, Language, Provider, campaign_argument, game_option
from pbm.engine.notes import CommandError, note


def init(
    context: typer.Context,
    address: Annotated[str, typer.Option("--address", metavar="ADDRESS", help="The club's mail address.")] = "",
    language: Language = "",
    timezone: Annotated[str, typer.Option(metavar="ZONE", help="Such as Europe/Rome. Default: this machine's.")] = "",
    provider: Provider = "",
) -> None:
    """Set up a club folder and its mailbox.

    It knows most providers by the address. On a terminal it asks for what the options leave out, looks up the
    provider of a club's own domain, and offers to try the login and to send a test mail.
    In a script, or with all four options, it only writes a commented pbm.toml and contacts no server.
    """
    from pbm.cli.init_prompts import set_up_club, write_unasked
    from pbm.cli.prompts import can_ask
    from pbm.club.settings import SETTINGS_FILE

    terminal: Terminal = context.obj
    file = terminal.home / SETTINGS_FILE
    given = {"language": language, "address": address, "timezone": timezone, "provider": provider}
    terminal.language = language.lower() if language.lower() in ("it", "pl") else ""
    with terminal.refusals():
        if file.exists():
            raise CommandError(note("club_exists", file=str(file)))
        if can_ask() and not all(given.values()):
            set_up_club(terminal, given)
        else:
            write_unasked(terminal, given)
    terminal.say(note("club_written", file=str(file)))


def new(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A short name, with no spaces. Players see it.")],
    game: Annotated[str, game_option("The game to play. `pbm new NAME` lists them.")] = "",
) -> None:
    """Write a new campaign's files.

    It asks for the game, the GM and the players. With --game it asks nothing, and writes samples for you to edit.
    The files go in campaigns/NAME/.
    """
    from pbm.cli.new_prompts import set_up_campaign
    from pbm.cli.prompts import can_ask
    from pbm.engine.registry import game_names
    from pbm.worker.commands.scaffold import write_campaign

    terminal: Terminal = context.obj
    if not game and not can_ask():
        context.fail(f"Missing option '--game'. Choose from: {', '.join(game_names())}.")
    with terminal.refusals():
        if game:
            terminal.say(note("campaign_written", name=name, folder=str(write_campaign(terminal.home, name, game))))
        else:
            set_up_campaign(terminal, name)


def check(context: typer.Context) -> None:
    """Check files, mail logins and PDF libraries.

    It says how to mend each fault, and sends no mail.
    """
    from pbm.worker.commands.check import check

    terminal: Terminal = context.obj
    with terminal.refusals():
        faults = terminal.report(check(terminal.home))
    raise typer.Exit(1 if faults else 0)


def start(context: typer.Context, name: CampaignName) -> None:
    """Open a campaign from its files.

    The first notices leave on the next tick. On a terminal it offers to schedule the worker.
    """
    from pbm.cli.schedule_command import offer_schedule
    from pbm.worker.commands.start import start

    terminal: Terminal = context.obj
    with terminal.refusals():
        started, warnings = start(terminal.home, name)
    terminal.done(started, warnings)
    offer_schedule(terminal)
    terminal.say(note("hint_site", name=name))


def guide(
    context: typer.Context,
    name: Annotated[str, campaign_argument("Default: the only campaign.")] = "",
    language: Language = "",
) -> None:
    """Print a campaign's guide for players, as a PDF.

    It is made from the campaign's deadlines, rules and order words, in its language unless you name another.
    Players also get it with their first mail.
    """
    from pbm.worker.commands.guide import print_guide

    terminal: Terminal = context.obj
    with terminal.refusals():
        terminal.say(note("exported", files=[str(print_guide(terminal.home, name, language))]))
