"""`pbm init` and `pbm new`: the files that a GM starts from."""

import csv
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from pydantic import ValidationError

from pbm.club.campaign import CAMPAIGN_FILE, PERSON_COLUMNS, campaign_folder
from pbm.club.house_rules import HOUSE_RULES_FILE
from pbm.club.providers import provider_by_address, providers
from pbm.club.settings import SETTINGS_FILE, ClubSettings, password_in, read_settings
from pbm.engine.board import MAP_FILE
from pbm.engine.notes import CommandError, note
from pbm.engine.protocol import Game
from pbm.engine.registry import game_names, load_game
from pbm.engine.setup import PLAYERS_FILE
from pbm.engine.simulation import bot_names
from pbm.store.database import OWNER_ONLY
from pbm.worker.runtime.renderer import Renderer

SAMPLE_CLUB = "info@club.example"
SAMPLE_GM = "gm@club.example"
PASSWORD_FILE = "password.txt"
_WRONG = {"address": "setting_address", "timezone": "setting_zone", "language": "setting_language"}


@dataclass(frozen=True)
class People:
    gm: str
    players: Mapping[str, str]
    """Addresses by name."""


def game_named(name: str) -> Game[Any]:
    if name not in game_names():
        raise CommandError(note("setting_choice", key="--game", choices=game_names()))
    return load_game(name)


def write_club(
    home: Path,
    address: str,
    language: str,
    timezone: str,
    provider: str = "",
    servers: Mapping[str, Mapping[str, object]] | None = None,
    login: Mapping[str, str] | None = None,
) -> None:
    """`servers` has [imap] and [smtp], or what differs from the `provider`'s. `login` has the keys that they share."""
    if provider and provider not in providers():
        raise CommandError(note("setting_choice", key="provider", choices=list(providers())))
    try:
        settings = ClubSettings.model_validate({"address": address, "language": language, "timezone": timezone})
    except ValidationError as error:
        wrong = [(str(found["loc"][0]), found["input"]) for found in error.errors()]
        raise CommandError(*(note(_WRONG[key], key=key, value=value) for key, value in wrong)) from None
    tables = _tables(settings.address, provider, servers or {}, login or {})
    context = {"settings": settings, "provider": provider, "tables": tables}
    home.mkdir(parents=True, exist_ok=True)
    text = Renderer(None, None, settings.language).page("files/pbm.toml.j2", context)
    (home / SETTINGS_FILE).write_text(text, encoding="utf-8")


def kept_password(home: Path) -> str:
    return password_in(home / PASSWORD_FILE, PASSWORD_FILE) if (home / PASSWORD_FILE).exists() else ""


def keep_password(home: Path, password: str) -> None:
    """In a new file, so that it is never open to others, whatever the old one allowed."""
    path = home / PASSWORD_FILE
    path.unlink(missing_ok=True)
    path.touch(OWNER_ONLY, exist_ok=False)
    path.write_text(f"{password}\n", encoding="utf-8")


def new_campaign_folder(home: Path, name: str) -> Path:
    if (folder := campaign_folder(home, name)).exists():
        raise CommandError(note("file_exists", file=str(folder)))
    return folder


def write_campaign(
    home: Path,
    name: str,
    game_name: str,
    players: int = 3,
    turns: int = 12,
    for_bots: bool = False,
    people: People | None = None,
) -> Path:
    """Without `people`, there are samples to write over. Any other table is an example, unused until renamed."""
    settings, game = read_settings(home), game_named(game_name)
    folder = new_campaign_folder(home, name)
    gm = people.gm if people else SAMPLE_GM
    context = {"game": game.name, "gm": gm, "turns": turns, "ends_itself": game.ends_itself}
    context["has_map"] = MAP_FILE in game.tables
    text = Renderer(None, game, settings.language).page("files/campaign.toml.j2", context)
    folder.mkdir(parents=True)
    (folder / CAMPAIGN_FILE).write_text(text, encoding="utf-8")
    example = Renderer(None, game, settings.language).page("files/house-rules.txt.j2", {})
    (folder / HOUSE_RULES_FILE).with_suffix(".example.txt").write_text(example, encoding="utf-8")
    for table, rows in game.sample_files(bot_names(players), Random(1), for_bots).items():
        if isinstance(rows, str):
            (folder / table).parent.mkdir(exist_ok=True)
            (folder / table).write_text(rows, encoding="utf-8")
            continue
        columns = [column.name for column in game.tables[table]]
        if table == PLAYERS_FILE:
            samples = [{**row, "email": f"{row['name'].lower()}@players.example"} for row in rows]
            seated = [{"name": one, "email": email} for one, email in people.players.items()] if people else samples
            _write_table(folder / table, [*(column.name for column in PERSON_COLUMNS), *columns], seated)
        else:
            _write_table((folder / table).with_suffix(".example.csv"), columns, rows)
    return folder


def _tables(
    address: str, provider: str, servers: Mapping[str, Mapping[str, object]], login: Mapping[str, str]
) -> dict[str, list[str]]:
    """The lines under [imap] and [smtp]."""
    shared = {**login, **({} if "token_command" in login else {"password_file": PASSWORD_FILE})}
    tables = {kind: {**keys, **shared} for kind, keys in servers.items()}
    if provider:
        # [smtp] takes its login from [imap], so it needs only what differs.
        smtp = {**servers.get("smtp", {}), **({"ca_file": login["ca_file"]} if "ca_file" in login else {})}
        short = providers()[provider].get("short_user", []) if provider_by_address(address) == provider else []
        if short:
            shared["user"] = address.partition("@")[0]
            smtp |= {} if "smtp" in short else {"user": address}
        tables = {"imap": {**shared}, **({"smtp": smtp} if smtp else {})}
    # JSON writes strings and numbers as TOML does.
    return {
        kind: [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items()]
        for kind, keys in tables.items()
    }


def _write_table(path: Path, columns: Sequence[str], rows: Sequence[Mapping[str, str]]) -> None:
    # Without a byte order mark, Excel garbles accents.
    encoding = "utf-8" if all(cell.isascii() for row in rows for cell in row.values()) else "utf-8-sig"
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
