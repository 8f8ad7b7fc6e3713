"""What a game is given to open a campaign, and how it describes the files that it wants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

PLAYERS_FILE = "players.csv"


@dataclass(frozen=True)
class Column:
    """`kind` is text, number, coordinate, or a domain of names. A cell of `many` values separates them by spaces.

    Where a column `adds_names`, a cell that is no name in its domain stays as typed, with | between spellings, and
    the other tables may use it. A row's first such cell gives the id, by `label_part`.
    """

    name: str
    kind: str = "text"
    required: bool = False
    many: bool = False
    adds_names: bool = False


@dataclass(frozen=True)
class Row:
    """A table's row, with its number in the file. Cells are already checked and canonical; an absent one is ""."""

    number: int
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def whole(self, column: str) -> int | None:
        return int(self[column]) if self[column] else None


Grid = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Upload:
    """A file that a person made: its `text` unless it is a workbook, and each way to read it as numbered rows."""

    name: str
    text: str = ""
    grids: Sequence[Grid] = ()


@dataclass(frozen=True)
class Setup:
    """`tables` holds the rows of each table by name; only players.csv is always there. `files` are the others.

    Once the campaign has `started`, files that count only at its start need no checking.
    """

    tables: Mapping[str, Sequence[Row]]
    rules: Mapping[str, Any] = field(default_factory=dict)
    turns: int | None = None
    files: Mapping[str, Upload] = field(default_factory=dict)
    started: bool = False

    @property
    def players(self) -> Sequence[Row]:
        return self.tables[PLAYERS_FILE]
