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
    """What options have in common is said once, as a row's title: their first order, or else its word."""
    rows: dict[str, list[Button]] = {}
    for option in options:
        first, *rest = option
        word, values = wording.describe(first)
        if rest:
            title = f"{word} {values}".strip()
            label = ", ".join(values or word for word, values in map(wording.describe, rest))
        else:
            title, label = (word, values) if values else ("", word)
        rows.setdefault(title, []).append(Button(label, link(option)))
    return [Row(title, buttons) for title, buttons in rows.items()]
