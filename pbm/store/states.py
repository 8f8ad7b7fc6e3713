"""A campaign's current state, stored in parts so that one order rewrites only what it changed."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from pydantic import BaseModel
from pydantic_core import from_json, to_json

from pbm.engine.copy_on_write import CopyOnWrite
from pbm.store.models import Campaign
from pbm.store.sql import run


@dataclass(frozen=True)
class CachedState:
    """A state, and the parts that stood for it. One that was only read may have been upgraded, and so differ."""

    parts: dict[str, str]
    state: CopyOnWrite
    was_written: bool


class StoredState:
    """Each top-level value is a part, and so is each entry of a table of objects, such as one player's warband.

    `memory` outlives a transaction. It counts only while the stored parts are the same, so a rollback cannot fool it.
    """

    def __init__(self, campaign: Campaign, memory: dict[int, CachedState]) -> None:
        self._id = campaign.id
        self._memory = memory

    @cached_property
    def _parts(self) -> dict[str, str]:
        return dict(run("SELECT path, content FROM state_part WHERE campaign_id = ?", self._id))

    def read(self, load: Callable[[dict[str, Any]], Any]) -> Any:
        if remembered := self._remembered():
            return remembered.state
        state = load(
            {
                key: self._part(key) if entries is None else {entry: self._part(key, entry) for entry in entries}
                for key, entries in self._part().items()
            }
        )
        self._remember(state, was_written=False)
        return state

    def write(self, state: BaseModel) -> None:
        same = self._shared_with_stored(state)
        changed = state.model_dump(mode="json", exclude=same)
        outline: dict[str, list[str] | None] = self._part() if same else {}
        parts: dict[str, str] = {}
        for key, value in changed.items():
            if key in same or (isinstance(value, dict) and all(isinstance(entry, dict) for entry in value.values())):
                outline[key] = list(getattr(state, key) if key in same else value)
                parts |= {_path(key, entry): _json(content) for entry, content in value.items()}
            else:
                outline[key], parts[_path(key)] = None, _json(value)
        for key in same:
            for path in [_path(key)] if outline[key] is None else [_path(key, entry) for entry in outline[key] or ()]:
                parts[path] = parts.get(path) or self._parts[path]
        parts[_path()] = _json(outline)

        for path in self._parts.keys() - parts.keys():
            run("DELETE FROM state_part WHERE campaign_id = ? AND path = ?", self._id, path)
        for path, content in parts.items():
            if self._parts.get(path) != content:
                run("REPLACE INTO state_part (campaign_id, path, content) VALUES (?, ?, ?)", self._id, path, content)
        self._parts = parts
        self._remember(state, was_written=True)

    def _shared_with_stored(self, state: BaseModel) -> dict[str, Any]:
        """The fields, and the entries of tables, that are the very objects last written."""
        remembered = self._remembered()
        if not remembered or not remembered.was_written:
            return {}
        same: dict[str, Any] = {}
        for key, entries in self._part().items():
            old, new = getattr(remembered.state, key), getattr(state, key)
            if new is old:
                same[key] = True
            elif entries and isinstance(new, dict) and all(isinstance(one, BaseModel) for one in new.values()):
                same[key] = {entry for entry in entries if entry in new and new[entry] is old[entry]}
        return {key: shared for key, shared in same.items() if shared}

    def _part(self, *path: str) -> Any:
        return from_json(self._parts[_path(*path)])

    def _remembered(self) -> CachedState | None:
        found = self._memory.get(self._id)
        return found if found and found.parts == self._parts else None

    def _remember(self, state: object, was_written: bool) -> None:
        # Any other game's state might be changed in place.
        if isinstance(state, CopyOnWrite):
            self._memory[self._id] = CachedState(self._parts, state, was_written)


@lru_cache(maxsize=1024)
def _path(*steps: str) -> str:
    return json.dumps(steps)


def _json(content: object) -> str:
    return to_json(content).decode()
