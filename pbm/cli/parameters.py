"""What the shell offers when Tab is pressed."""

import os
from pathlib import Path

import typer


def club_folder(named: Path | str | None) -> Path:
    return Path(named or os.environ.get("PBM_HOME", ".")).expanduser().absolute()


def campaigns(context: typer.Context) -> list[str]:
    from pbm.club.campaign import campaign_names

    return campaign_names(club_folder(context.find_root().params.get("home")))


def games() -> list[str]:
    from pbm.engine.registry import game_names

    return list(game_names())


def languages() -> list[str]:
    from pbm.club.fields import LANGUAGES

    return list(LANGUAGES)


def providers() -> list[str]:
    from pbm.club.settings import PROVIDERS

    return list(PROVIDERS)
