"""How a campaign's files differ from what was last read, and which differences look like accidents."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from pbm.club.campaign import CampaignFiles
from pbm.club.campaign_settings import CampaignSettings
from pbm.club.house_rules import HOUSE_RULES_FILE
from pbm.engine.notes import Note, note
from pbm.engine.setup import PLAYERS_FILE
from pbm.store import journal
from pbm.worker.campaign.referee import Referee
from pbm.worker.outbound.map_setting import map_setting

_MOST_NAMED = 10


class Change(NamedTuple):
    what: Note
    is_doubtful: bool = False


def changes_in(referee: Referee, files: CampaignFiles) -> list[Change]:
    """All but those to people."""
    old, new = _last_setup(referee), to_jsonable_python(files.for_the_game)
    # A rewind takes the rules and the length back, but not the other settings.
    settings = referee.settings.model_copy(update={"rules": old["rules"], "turns": old["turns"]})
    found = [*_of_settings(referee, settings, files.settings), *_of_files(old, new)]
    if settings.house_rules != files.settings.house_rules:
        found.append(Change(note("reload_file_changed", file=HOUSE_RULES_FILE)))
    picture = files.settings.map.picture
    if picture == settings.map.picture and _jpeg(map_setting(referee.campaign)["picture"]) != _jpeg(files.picture):
        found.append(Change(note("reload_file_changed", file=picture)))
    return found


def _last_setup(referee: Referee) -> Any:
    entries = reversed(journal.history(referee.campaign))
    last = next(entry for entry, undone in entries if entry.kind in ("start", "reload") and not undone)
    return last.content.get("setup", last.content)


def _jpeg(picture: Mapping[str, Any] | None) -> str:
    return picture["jpeg"] if picture else ""


def _of_settings(referee: Referee, old: CampaignSettings, new: CampaignSettings) -> Iterator[Change]:
    before, after = _by_key(referee, old), _by_key(referee, new)
    for key in after:
        if before.get(key) != after[key]:
            yield Change(note("reload_setting", key=key, old=before.get(key), new=after[key]))
    club, turn, ends_at = referee.club, referee.campaign.turn, new.ends_at(referee.club.zone)
    too_few = new.turns != old.turns and new.turns and new.turns < turn
    if too_few or (new.ends != old.ends and ends_at and ends_at <= club.now):
        yield Change(note("reload_ends_campaign"), is_doubtful=True)


def _by_key(referee: Referee, settings: CampaignSettings) -> dict[str, str | None]:
    """Each setting as campaign.toml would have it, with the defaults filled in."""
    plain = settings.model_dump(mode="json", exclude={"gm", "house_rules"})
    plain["deadlines"] = {**referee.game.deadlines, **plain["deadlines"]}
    plain["rules"] = referee.game.rules.model_validate(settings.rules).model_dump(mode="json")
    for section in [key for key, value in plain.items() if isinstance(value, dict)]:
        plain |= {f"{section}.{key}": value for key, value in plain.pop(section).items()}
    return {key: None if value is None else json.dumps(value, ensure_ascii=False) for key, value in plain.items()}


def _of_files(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Change]:
    before, after = _contents(old), _contents(new)
    for file in sorted((before.keys() | after.keys()) - {PLAYERS_FILE}):
        if file not in after:
            yield Change(note("reload_file_gone", file=file), is_doubtful=True)
        elif file not in before:
            yield Change(note("reload_file_new", file=file))
        elif before[file] != after[file]:
            yield Change(note("reload_file_changed", file=file))
            if file in new["tables"]:
                yield from _of_rows(file, old["tables"][file], new["tables"][file])


def _contents(setup: Mapping[str, Any]) -> dict[str, Any]:
    """What each file says, whatever its row numbers and the form that it was saved in."""
    tables = {name: [_filled(row) for row in rows] for name, rows in setup["tables"].items()}
    return tables | {name: upload["text"] or upload["grids"] for name, upload in setup.get("files", {}).items()}


def _filled(row: Mapping[str, Any]) -> dict[str, str]:
    return {column: cell for column, cell in row["cells"].items() if cell}


def _of_rows(file: str, old: list[Any], new: list[Any]) -> Iterator[Change]:
    known = {frozenset(_filled(row).items()) for row in old}
    if edited := [row["number"] for row in new if frozenset(_filled(row).items()) not in known]:
        rows = [*edited[:_MOST_NAMED], *["…"] * (len(edited) > _MOST_NAMED)]
        yield Change(note("reload_rows_edited", rows=rows))
    if len(new) != len(old):
        yield Change(note("reload_row_count", file=file, old=len(old), new=len(new)), 2 * len(new) <= len(old))
