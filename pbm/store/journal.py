"""The append-only record of a campaign's inputs and rolls, and its seeds."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any

from pbm.engine.dice import Roll
from pbm.engine.dice_file import DiceFile
from pbm.store.models import Campaign, Journal, Seed
from pbm.store.sql import run

JOURNAL_FORMAT = 1
ROLL = "roll"
REWIND = "rewind"
ORDERS = "orders"
INTERVENTION = "intervention"


def record(campaign: Campaign, turn: int, at: datetime, kind: str, content: Any) -> None:
    Journal.add(campaign=campaign, turn=turn, at=at, format=JOURNAL_FORMAT, kind=kind, content=content)


def entries(campaign: Campaign, turn: int, kind: str) -> list[Any]:
    found = Journal.where("campaign_id = ? AND turn = ? AND kind = ? ORDER BY id", campaign.id, turn, kind)
    return [entry.content for entry in found]


def standing_entries(campaign: Campaign, turn: int, kind: str) -> list[Any]:
    """Without those that a rewind has undone."""
    rewinds = Journal.where("campaign_id = ? AND kind = ?", campaign.id, REWIND)
    undone = [range(entry.content["back_to"] + 1, entry.id) for entry in rewinds]
    found = Journal.where("campaign_id = ? AND turn = ? AND kind = ? ORDER BY id", campaign.id, turn, kind)
    return [entry.content for entry in found if not any(entry.id in span for span in undone)]


def last_id(campaign: Campaign) -> int:
    return int(run("SELECT max(id) FROM journal WHERE campaign_id = ?", campaign.id).fetchone()[0] or 0)


def history(campaign: Campaign) -> list[tuple[Journal, bool]]:
    """Every entry, and whether a rewind has undone it. Rolls stay as they fell."""
    found = list(Journal.select().where(Journal.campaign == campaign).order_by(Journal.id))
    rewinds = [range(entry.content["back_to"] + 1, entry.id) for entry in found if entry.kind == REWIND]
    return [(entry, entry.kind not in (ROLL, REWIND) and any(entry.id in ids for ids in rewinds)) for entry in found]


def record_roll(campaign: Campaign, at: datetime, roll: Roll) -> None:
    record(campaign, roll.turn, at, ROLL, {**asdict(roll), "seed": _current_seed(campaign, roll.turn).id})


def rolls(campaign: Campaign, turn: int) -> list[Roll]:
    return [_roll(content) for content in entries(campaign, turn, ROLL)]


def dice_file(campaign: Campaign, turns: Sequence[int]) -> DiceFile:
    secrets_by_id = {row.id: row.secret for row in Seed.select().where(Seed.campaign == campaign, Seed.turn.in_(turns))}
    recorded = [content for turn in turns for content in entries(campaign, turn, ROLL)]
    return DiceFile.of([(secrets_by_id[content["seed"]], _roll(content)) for content in recorded])


def seed(campaign: Campaign, turn: int) -> str:
    """A turn's secret seed, made when it is first asked for."""
    return _current_seed(campaign, turn).secret


def renew_seeds(campaign: Campaign, from_turn: int) -> None:
    """Nothing is rolled from a seed that may be out. The old ones stay, for the rolls that they gave."""
    for turn in {row.turn for row in Seed.select().where(Seed.campaign == campaign, Seed.turn >= from_turn)}:
        _new_seed(campaign, turn)


def _current_seed(campaign: Campaign, turn: int) -> Seed:
    found = Seed.where("campaign_id = ? AND turn = ? ORDER BY id DESC LIMIT 1", campaign.id, turn)
    return found[0] if found else _new_seed(campaign, turn)


def _new_seed(campaign: Campaign, turn: int) -> Seed:
    return Seed.create(campaign=campaign, turn=turn, secret=secrets.token_hex(32))


def _roll(content: Any) -> Roll:
    return Roll(content["turn"], content["label"], content["sides"], tuple(content["faces"]), content["physical"])
