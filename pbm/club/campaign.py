"""A campaign's folder: campaign.toml, players.csv and the game's other tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pbm.club.campaign_settings import CampaignSettings, Deadlines
from pbm.club.house_rules import read_house_rules
from pbm.club.map_picture import read_map_picture
from pbm.club.rule_names import with_ids
from pbm.club.settings import ClubSettings
from pbm.club.sheets import find_sheet, read_upload
from pbm.club.tables import read_table, with_added_names
from pbm.club.text_files import read_bytes
from pbm.club.toml_files import TomlFile, unknown_setting
from pbm.club.words import load_vocabulary
from pbm.engine.board import MAP_FILE
from pbm.engine.notes import CommandError, Fault, Note, note
from pbm.engine.protocol import Game
from pbm.engine.registry import game_names, load_game
from pbm.engine.setup import PLAYERS_FILE, Column, Row, Setup, Upload
from pbm.engine.text import folded_words
from pbm.mailboxes import mailbox_of

CAMPAIGNS = "campaigns"
CAMPAIGN_FILE = "campaign.toml"
PERSON_COLUMNS = (
    Column("name", required=True),
    Column("email", "address", required=True),
    Column("language", "language"),
)
_LONGEST_NAME = 40
_MOST_WORDS = 6


@dataclass(frozen=True)
class CampaignFiles:
    settings: CampaignSettings
    setup: Setup
    picture: dict[str, Any] | None = None

    @property
    def with_sample_addresses(self) -> list[str | Note]:
        """The people who have only `.example` addresses."""
        people: list[tuple[str | Note, list[str]]] = [(row["name"], row["email"].split()) for row in self.setup.players]
        people.append((note("the_gm"), self.settings.gm))
        return [who for who, addresses in people if all(address.endswith(".example") for address in addresses)]

    @property
    def for_the_game(self) -> Setup:
        """The setup without mail addresses, which would otherwise stay in the journal for ever."""
        players = [Row(row.number, {k: v for k, v in row.cells.items() if k != "email"}) for row in self.setup.players]
        return replace(self.setup, tables={**self.setup.tables, PLAYERS_FILE: players})


def campaign_folder(home: Path, name: str) -> Path:
    """The name goes into subjects and paths, so it is kept plain."""
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise CommandError(note("campaign_name_wrong", name=name))
    return home / CAMPAIGNS / name


def is_player_name(name: str) -> bool:
    return len(name) <= _LONGEST_NAME and 0 < len(folded_words(name)) <= _MOST_WORDS


def campaign_names(home: Path) -> list[str]:
    return sorted(path.name for path in (home / CAMPAIGNS).glob("[!.]*") if path.is_dir())


def read_campaign(home: Path, name: str, club: ClubSettings, started: bool = False) -> CampaignFiles:
    """Raises CommandError with as many faults as can be found at once."""
    folder, label = campaign_folder(home, name), f"{CAMPAIGNS}/{name}"
    if not folder.is_dir():
        if near := get_close_matches(name, campaign_names(home), n=1, cutoff=0.8):
            raise CommandError(note("campaign_misspelt", name=name, near=near[0]))
        raise CommandError(note("no_campaign_folder", name=name))
    file = TomlFile(folder / CAMPAIGN_FILE, f"{label}/{CAMPAIGN_FILE}")
    settings = file.validated(CampaignSettings)
    if settings.house_rules:
        known = [key for key in CampaignSettings.model_fields if key != "house_rules"]
        raise CommandError(file.fault("house_rules", note("setting_unknown", key="house_rules", known=known)))
    if settings.game not in game_names():
        raise CommandError(file.fault("game", note("setting_choice", key="game", choices=game_names())))
    game = load_game(settings.game)
    faults = _settings_faults(file, settings, game, club)

    vocabulary, language = load_vocabulary(home, game), settings.language or club.language
    tables, labels = {}, {}
    # A table that adds names is read before those that may use them.
    for table, columns in sorted(game.tables.items(), key=lambda one: not any(c.adds_names for c in one[1])):
        try:
            if path := find_sheet(folder, table, label):
                labels[table] = f"{label}/{path.name}"
                wanted = (*PERSON_COLUMNS, *columns) if table == PLAYERS_FILE else columns
                tables[table] = read_table(path, labels[table], wanted, vocabulary, language)
                vocabulary = with_added_names(vocabulary, columns, tables[table])
            elif table == PLAYERS_FILE:
                faults.append(Fault(file=f"{label}/{table}", what=note("file_missing")))
        except CommandError as refused:
            faults += refused.reasons
    players = {folded_words(row["name"]) for row in tables.get(PLAYERS_FILE, ())}
    settings = settings.model_copy(update={"rules": with_ids(settings.rules, game.rules, vocabulary, players)})
    setup = Setup(tables, settings.rules, settings.turns, _uploads(folder, label, game, language), started=started)
    if PLAYERS_FILE in tables and tables.keys() == labels.keys():
        found = [*_people_faults(setup.players, club), *game.check(setup)]
        faults += [
            fault.model_copy(update={"file": labels.get(fault.file, f"{label}/{fault.file}")}) for fault in found
        ]
    if faults:
        raise CommandError(*faults)
    settings = settings.model_copy(update={"house_rules": read_house_rules(folder, label, language)})
    if not (file_name := settings.map.picture):
        return CampaignFiles(settings, setup)
    rows, table_label = tables.get(MAP_FILE, []), labels.get(MAP_FILE, "")
    picture = read_map_picture(folder / file_name, f"{label}/{file_name}", rows, table_label)
    return CampaignFiles(settings, setup, picture)


def _uploads(folder: Path, label: str, game: Game[Any], language: str) -> dict[str, Upload]:
    """The files that the game reads by itself, such as rosters, by their path in the folder."""
    files = {}
    for path in sorted(path for pattern in game.file_patterns for path in folder.glob(pattern)):
        # Editors and spreadsheets leave hidden lock and backup files beside the real ones.
        if path.is_file() and not path.name.startswith((".", "~")):
            inside = path.relative_to(folder).as_posix()
            files[inside] = read_upload(read_bytes(path, f"{label}/{inside}"), inside, language)
    return files


def _settings_faults(
    file: TomlFile, settings: CampaignSettings, game: Game[Any], club: ClubSettings
) -> list[Note | Fault]:
    faults: list[Note | Fault] = [
        file.fault(key, unknown_setting(f"deadlines.{key}", [*game.deadlines, *Deadlines.model_fields]))
        for key in settings.deadlines.named
        if key not in game.deadlines
    ]
    if mailbox_of(club.address) in map(mailbox_of, settings.gm):
        faults.append(file.fault("gm", note("address_is_the_clubs", address=club.address)))
    try:
        file.validated(game.rules, settings.rules, section=("rules",))
    except CommandError as refused:
        faults += refused.reasons
    return faults


def _people_faults(players: Sequence[Row], club: ClubSettings) -> list[Fault]:
    faults = []
    first_row: dict[tuple[str, ...], int] = {}
    for row in players:
        found = []
        name = folded_words(row["name"])
        if not is_player_name(row["name"]):
            found.append(note("player_name_wrong", most=_LONGEST_NAME))
        elif first_row.setdefault(name, row.number) != row.number:
            found.append(note("player_name_twice", name=row["name"], other_row=first_row[name]))
        if mailbox_of(club.address) in map(mailbox_of, row["email"].split()):
            found.append(note("address_is_the_clubs", address=club.address))
        faults += [Fault(file=PLAYERS_FILE, row=row.number, what=what) for what in found]
    return faults
