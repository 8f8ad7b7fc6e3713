"""A campaign's current state, stored in parts so that one order rewrites only what it changed."""

import json
from typing import Any

from pbm.store.models import Campaign, StatePart


class StoredState:
    """Each top-level value is a part, and so is each entry of a table of objects, such as one player's warband."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        rows = StatePart.select(StatePart.path, StatePart.content).where(StatePart.campaign == campaign)
        self._parts = {row.path: row.content for row in rows}

    def read(self) -> dict[str, Any]:
        def part(*path: str) -> Any:
            return json.loads(self._parts[json.dumps(path)])

        return {
            key: part(key) if entries is None else {entry: part(key, entry) for entry in entries}
            for key, entries in part().items()
        }

    def write(self, state: dict[str, Any]) -> None:
        parts = {json.dumps(path): json.dumps(content) for path, content in _split(state).items()}
        mine = StatePart.campaign == self._campaign
        for path in self._parts.keys() - parts.keys():
            StatePart.delete().where(mine, StatePart.path == path).execute()
        for path, content in parts.items():
            if self._parts.get(path) != content:
                StatePart.replace(campaign=self._campaign, path=path, content=content).execute()
        self._parts = parts


def _split(state: dict[str, Any]) -> dict[tuple[str, ...], Any]:
    outline: dict[str, list[str] | None] = {}
    parts: dict[tuple[str, ...], Any] = {(): outline}
    for key, value in state.items():
        if isinstance(value, dict) and all(isinstance(entry, dict) for entry in value.values()):
            outline[key] = list(value)
            parts |= {(key, entry): content for entry, content in value.items()}
        else:
            outline[key] = None
            parts[key,] = value
    return parts
