"""`pbm init` and `pbm new`: the files that a GM starts from."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

from pydantic import ValidationError
from tzlocal import get_localzone_name

from pbm.club.campaign import CAMPAIGN_FILE, PERSON_COLUMNS, campaign_folder
from pbm.club.settings import PROVIDERS, SETTINGS_FILE, ClubSettings, read_settings
from pbm.engine.notes import Refused, note
from pbm.engine.protocol import Game
from pbm.engine.registry import game_names, load_game
from pbm.engine.setup import PLAYERS_FILE
from pbm.engine.simulation import bot_names
from pbm.worker.speech import Voice

SAMPLE_GM = "gm@club.example"
_WRONG = {"address": "setting_address", "timezone": "setting_zone", "language": "setting_language"}


def game_named(name: str) -> Game[Any]:
    if name not in game_names():
        raise Refused(note("setting_choice", key="--game", choices=game_names()))
    return load_game(name)


def local_zone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (KeyError, ValueError, OSError):
        return "UTC"


def write_club(home: Path, address: str, language: str, timezone: str, provider: str = "") -> None:
    if (home / SETTINGS_FILE).exists():
        raise Refused(note("file_exists", file=str(home / SETTINGS_FILE)))
    if provider and provider not in PROVIDERS:
        raise Refused(note("setting_choice", key="provider", choices=list(PROVIDERS)))
    try:
        settings = ClubSettings.model_validate({"address": address, "language": language, "timezone": timezone})
    except ValidationError as error:
        wrong = [(str(found["loc"][0]), found["input"]) for found in error.errors()]
        raise Refused(*(note(_WRONG[key], key=key, value=value) for key, value in wrong)) from None
    context = {"settings": settings, "provider": provider, "providers": list(PROVIDERS)}
    home.mkdir(parents=True, exist_ok=True)
    text = Voice(None, None, settings.language).page("files/pbm.toml.j2", context)
    (home / SETTINGS_FILE).write_text(text, encoding="utf-8")


def write_campaign(
    home: Path, name: str, game_name: str, players: int = 3, turns: int = 12, for_bots: bool = False
) -> Path:
    """The players are samples to write over. Any other table is an example, used only once it is renamed."""
    settings, game = read_settings(home), game_named(game_name)
    folder = campaign_folder(home, name)
    if folder.exists():
        raise Refused(note("file_exists", file=str(folder)))
    context = {"game": game.name, "gm": SAMPLE_GM, "turns": turns, "ends_itself": game.ends_itself}
    text = Voice(None, game, settings.language).page("files/campaign.toml.j2", context)
    folder.mkdir(parents=True)
    (folder / CAMPAIGN_FILE).write_text(text, encoding="utf-8")
    for table, rows in game.sample_files(bot_names(players), Random(1), for_bots).items():
        if isinstance(rows, str):
            (folder / table).parent.mkdir(exist_ok=True)
            (folder / table).write_text(rows, encoding="utf-8")
            continue
        columns = [column.name for column in game.tables[table]]
        if table == PLAYERS_FILE:
            people = [{**row, "email": f"{row['name'].lower()}@players.example"} for row in rows]
            _write_table(folder / table, [*(column.name for column in PERSON_COLUMNS), *columns], people)
        else:
            _write_table((folder / table).with_suffix(".example.csv"), columns, rows)
    return folder


def _write_table(path: Path, columns: Sequence[str], rows: Sequence[Mapping[str, str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
