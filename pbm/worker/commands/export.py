"""`pbm export`: a campaign's history as JSON and as a workbook. What is still secret stays out."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import View
from pbm.render.sheets import make_workbook
from pbm.render.wording import Wording
from pbm.store import journal
from pbm.store.models import Journal, Snapshot
from pbm.worker.campaign.referee import Referee, campaign_named
from pbm.worker.runtime.open_club import OUTPUTS, open_readonly
from pbm.worker.runtime.renderer import Renderer

EXPORT_FORMAT = 1
_TABLES = ("standings", "orders", "rolls", "interventions")


def export(home: Path, name: str) -> list[Path]:
    with open_readonly(home) as club:
        referee = Referee(club, campaign_named(name))
        renderer = Renderer(None, referee.game, referee.campaign.language, club.settings.timezone)
        wording = renderer.wording(referee.game.names(referee.state))
        tables = _tables(referee, wording)
    history = {"format": EXPORT_FORMAT, "campaign": name, "game": referee.game.name, **tables}
    folder = home / OUTPUTS / name
    folder.mkdir(parents=True, exist_ok=True)
    # An order is written as `str` gives it: in English, with ids.
    text = json.dumps(history, indent=1, ensure_ascii=False, default=str)
    (folder / "history.json").write_text(text, encoding="utf-8")
    sheets = {wording.say(note(f"sheet_{table}")): _sheet(rows, wording) for table, rows in tables.items()}
    (folder / "history.xlsx").write_bytes(make_workbook(sheets))
    return [folder / "history.json", folder / "history.xlsx"]


def _tables(referee: Referee, wording: Wording) -> dict[str, list[View]]:
    campaign, game = referee.campaign, referee.game
    hides_all = game.hides_dice and not referee.finished
    sealed_turn = campaign.turn if any(wait.sealed for wait in referee.waits) else None
    tables: dict[str, list[View]] = {table: [] for table in _TABLES}
    for entry, undone in journal.history(campaign):
        content, common = entry.content, _common(entry, undone)
        is_secret = hides_all or (entry.turn == sealed_turn and not undone) or (undone and not _was_closed(entry))
        if entry.kind == journal.ORDERS and content["speaker"] and not is_secret:
            orders = [Order.model_validate(one) for one in content["orders"]]
            tables["orders"].append({**common, "player": content["speaker"], "orders": orders})
        elif entry.kind == journal.ROLL and not hides_all:
            tables["rolls"].append({**common, **{key: content[key] for key in ("label", "sides", "faces", "physical")}})
        elif entry.kind == journal.INTERVENTION:
            tables["interventions"].append({**common, "what": wording.say(content)})

    snapshots = Snapshot.select().where(Snapshot.campaign == campaign, ~Snapshot.undone).order_by(Snapshot.id)
    for state in [*(game.load(one.state, one.state_format) for one in snapshots.iterator()), referee.state]:
        turn, phase = game.progress(state)
        for player, fields in game.status(state)["players"].items():
            tables["standings"].append({"turn": turn, "phase": phase, "player": player, **fields})
    return tables


def _was_closed(entry: Journal) -> bool:
    """Whether the phase of an order that a rewind undid had closed, and so revealed it."""
    later = Snapshot.campaign == entry.campaign_id, Snapshot.turn == entry.turn, Snapshot.journal_end >= entry.id
    return Snapshot.select().where(*later).exists()


def _common(entry: Journal, undone: bool) -> View:
    return {"turn": entry.turn, "at": entry.at.strftime("%Y-%m-%dT%H:%M:%SZ"), "undone": undone}


def _sheet(rows: list[View], wording: Wording) -> list[list[object]]:
    """A plug-in game's column keeps its key, unless the game has a phrase for it."""
    columns = list(dict.fromkeys(key for row in rows for key in row))
    headings: list[object] = [wording.say_if_known(f"column_{column}") or column for column in columns]
    return [headings, *([_cell(column, row.get(column), wording) for column in columns] for row in rows)]


def _cell(column: str, value: Any, wording: Wording) -> object:
    match column, value:
        case "at", str():
            # A spreadsheet's times have no zone.
            return datetime.fromisoformat(value).astimezone(wording.zone).replace(tzinfo=None)
        case "phase", str():
            return wording.name("phase", value)
        case "label", str():
            return wording.show(value, "dice")
        case _, dict():
            return "; ".join(f"{key}: {count}" for key, count in value.items())
        case _, list():
            return "; ".join(wording.spell(item) if isinstance(item, Order) else str(item) for item in value)
    return value
