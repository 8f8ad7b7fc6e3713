"""Commands that write pages to open in a browser."""

import typer

from pbm.cli.output import Terminal
from pbm.cli.parameters import CampaignName
from pbm.engine.notes import note


def site(context: typer.Context, name: CampaignName) -> None:
    """Write a campaign's public web site.

    Its pages hold no secret, and work from a disk or any web host. From then on the worker keeps them up to date.
    """
    from pbm.worker.commands.site import publish_site

    terminal: Terminal = context.obj
    with terminal.refusals():
        page = publish_site(terminal.home, name)
        terminal.say(note("site_written", page=str(page), folder=str(page.parent)))


def map(context: typer.Context, name: CampaignName) -> None:
    """Write a page in which to draw the club's own map.

    Open it in a browser, place the sections on your picture, join them, and save map.csv.
    """
    from pbm.worker.commands.map_editor import write_map_editor

    terminal: Terminal = context.obj
    with terminal.refusals():
        terminal.say(note("map_editor_written", page=str(write_map_editor(terminal.home, name))))
