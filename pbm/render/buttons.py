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
    hint: str
    buttons: list[Button]


def button_rows(options: Sequence[Option], wording: Wording, link: Linker) -> list[Row]:
    """A button shows only its option's last values. All that comes before them is said once, as the row's title.

    The phrase `tap_WORD`, where there is one, says what a tap does.
    """
    rows: list[Row] = []
    for option in options:
        title, label = _title_and_label(option, wording)
        hint = wording.say_if_known(f"tap_{option[-1].word.lower()}")
        # Bare words share a row only with their neighbours, as the others have nothing to do with them.
        near = rows if title else rows[-1:]
        row = next((row for row in near if (row.title, row.hint) == (title, hint)), None)
        if row is None:
            rows.append(row := Row(title, hint, []))
        row.buttons.append(Button(label, link(option)))
    return rows


def _title_and_label(option: Option, wording: Wording) -> tuple[str, str]:
    *before, (word, values) = map(wording.describe, option)
    earlier = [" ".join(described).strip() for described in before]
    if not values:
        return "", " · ".join([*earlier, word])
    # Under "DESTINATION North Gate", the word ACTION would only wrap the line.
    return " · ".join(earlier if before and before[-1][1] else [*earlier, word]), values
