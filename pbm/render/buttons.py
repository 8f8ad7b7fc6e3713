"""A player's legal orders as rows of buttons, short enough for a phone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pbm.engine.protocol import Option
from pbm.render.wording import Wording

Linker = Callable[[Option], str]


@dataclass(frozen=True)
class Button:
    label: str
    link: str


@dataclass(frozen=True)
class Row:
    title: str
    buttons: list[Button]


def button_rows(options: Sequence[Option], wording: Wording, link: Linker) -> list[Row]:
    """A button shows only its option's last values. All that comes before them is said once, as the row's title."""
    rows: dict[str, list[Button]] = {}
    for option in options:
        *before, (word, values) = map(wording.describe, option)
        common = " · ".join([*(" ".join(described).strip() for described in before), word])
        title, label = (common, values) if values else ("", common)
        rows.setdefault(title, []).append(Button(label, link(option)))
    return [Row(title, buttons) for title, buttons in rows.items()]
