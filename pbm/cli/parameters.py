"""The arguments and options that several commands take, and what the shell offers for them when Tab is pressed."""

import os
from pathlib import Path
from typing import Annotated

import typer


def club_folder(named: Path | str | None) -> Path:
    return Path(named or os.environ.get("PBM_HOME", ".")).expanduser().absolute()


def _campaigns(context: typer.Context) -> list[str]:
    from pbm.club.campaign import campaign_names

    return campaign_names(club_folder(context.find_root().params.get("home")))


def _games() -> list[str]:
    from pbm.engine.registry import game_names

    return list(game_names())


def _languages() -> list[str]:
    from pbm.club.fields import LANGUAGES

    return list(LANGUAGES)


def _providers() -> list[str]:
    from pbm.club.providers import providers

    return [*providers(), "none"]


def campaign_argument(help: str, metavar: str = "[NAME]") -> typer.models.ArgumentInfo:
    argument: typer.models.ArgumentInfo = typer.Argument(metavar=metavar, autocompletion=_campaigns, help=help)
    return argument


def game_option(help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option("--game", metavar="GAME", autocompletion=_games, help=help)
    return option


CampaignName = Annotated[str, campaign_argument("The campaign: its folder's name under campaigns/.", "NAME")]
Language = Annotated[str, typer.Option(metavar="CODE", autocompletion=_languages, help="en, it or pl.")]
Provider = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        autocompletion=_providers,
        help="Such as gmail or libero; none for a rehearsal. Default: found from the address.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
