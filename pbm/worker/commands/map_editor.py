"""`pbm map`: one page in which the GM draws the campaign's map."""

from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from pbm.club.campaign import CAMPAIGN_FILE, CAMPAIGNS, campaign_folder, read_campaign
from pbm.club.campaign_settings import CampaignSettings
from pbm.club.settings import read_settings
from pbm.club.sheets import find_sheet
from pbm.club.tables import read_table
from pbm.club.toml_files import TomlFile
from pbm.club.words import load_vocabulary
from pbm.engine.board import MAP_FILE
from pbm.engine.notes import CommandError, note
from pbm.engine.setup import Column
from pbm.engine.simulation import bot_names
from pbm.worker.commands.scaffold import game_named
from pbm.worker.runtime.open_club import OUTPUTS
from pbm.worker.runtime.renderer import Renderer
from pbm.worker.site.write import files_in


def write_map_editor(home: Path, name: str) -> Path:
    """Faults in the campaign's files do not stop it, unless the settings or the map cannot be read at all."""
    club, folder, label = read_settings(home), campaign_folder(home, name), f"{CAMPAIGNS}/{name}"
    if not folder.is_dir():
        read_campaign(home, name, club)  # Refuses, and suggests the nearest name.
    settings = TomlFile(folder / CAMPAIGN_FILE, f"{label}/{CAMPAIGN_FILE}").validated(CampaignSettings)
    game, language = game_named(settings.game), settings.language or club.language
    if MAP_FILE not in game.tables:
        raise CommandError(note("game_has_no_map", name=name))
    vocabulary = load_vocabulary(home, game)

    def read(table: str, columns: Sequence[Column]) -> list[dict[str, str]]:
        path = find_sheet(folder, table, label)
        rows = read_table(path, f"{label}/{path.name}", columns, vocabulary, language) if path else []
        return [dict(row.cells) for row in rows]

    # A map that was saved half done has sections with no neighbours.
    columns = [replace(column, required=column.required and not column.many) for column in game.tables[MAP_FILE]]
    own = read(MAP_FILE, columns)
    others = {}
    for table in game.tables.keys() - {MAP_FILE}:
        with suppress(CommandError):
            others[table] = read(table, game.tables[table])
    renderer = Renderer(home, game, language, club.timezone)
    picture = folder / settings.map.picture if settings.map.picture else None
    context = {
        "campaign": name,
        "folder": label,
        "rows": own or game.sample_files(bot_names(game.demo_players), Random(1), False).get(MAP_FILE, []),
        "is_own": bool(own),
        "columns": [
            {
                "name": column.name,
                "domain": column.kind,
                "choices": list(dict.fromkeys(vocabulary.index(column.kind).values())),
            }
            for column in columns
        ],
        "tables": others,
        "picture_file": {"name": picture.name, "base64": _base64(picture)} if picture and picture.is_file() else None,
        "modules": {path.stem: _base64(path) for path in files_in(renderer.folders, "site/editor/*.js").values()},
    }
    path = home / OUTPUTS / name / "map-editor.html"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(renderer.page("site/editor/page.html", context).encode())
    return path


def _base64(path: Path) -> str:
    return b64encode(path.read_bytes()).decode()
