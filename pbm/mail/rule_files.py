"""Finding and checking the TOML files in `mailbox_rules/`."""

import tomllib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pbm.decoding import decode_text

Built = TypeVar("Built")


class RulesError(Exception):
    def __init__(self, file: Path, detail: str) -> None:
        super().__init__(f"{file}: {detail}")
        self.file = file
        self.detail = detail


@dataclass(frozen=True)
class Table:
    """A table of a rules file, which can say where a fault in it lies."""

    file: Path
    place: str
    values: Mapping[str, object]

    def fault(self, detail: str) -> RulesError:
        return RulesError(self.file, f"{self.place}: {detail}" if self.place else detail)

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                raise self.fault(f"unknown key {key!r}; expected one of {', '.join(keys)}")

    def texts(self, key: str) -> tuple[str, ...]:
        value = self.values.get(key, [])
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) and item.strip() for item in items):
            raise self.fault(f"{key} must be a list of texts in quotes, none of them empty")
        return tuple(map(str, items))

    def inner(self, place: str, value: object) -> "Table":
        if not isinstance(value, dict):
            raise self.fault(f"{place} must be a table")
        return Table(self.file, f"{self.place}, {place}" if self.place else place, value)


def load_rules(name: str, folders: Sequence[Path], build: Callable[[Table], Built]) -> Built:
    """What `build` makes of the file in the first folder that has it."""
    for file in (folder / name for folder in folders):
        try:
            return build(Table(file, "", tomllib.loads(decode_text(file.read_bytes()))))
        except (FileNotFoundError, NotADirectoryError):
            continue
        except (OSError, tomllib.TOMLDecodeError) as error:
            raise RulesError(file, str(error)) from error
    raise RulesError(Path(name), "not found in any rules folder")
