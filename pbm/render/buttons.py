"""A player's legal orders as rows of buttons, short enough for a phone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pbm.engine.protocol import Option
from pbm.render.mail_lines import flat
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
        hint = _hint(option, wording)
        # Bare words share a row only with their neighbours, as the others have nothing to do with them.
        near = rows if title else rows[-1:]
        row = next((row for row in near if (row.title, row.hint) == (title, hint)), None)
        if row is None:
            rows.append(row := Row(title, hint, []))
        row.buttons.append(Button(label, link(option)))
    return rows


def start_of(option: Option, starts: Sequence[str]) -> str | None:
    """The longest of these that the option begins with."""
    whole = _flat(option)
    return max((start for start in starts if f"{whole} ".startswith(f"{start} ")), key=len, default=None)


def choice_row(title: str, options: Sequence[Option], starts: Sequence[str], wording: Wording, link: Linker) -> Row:
    """The title stands for the start of its orders, so a button shows what follows, or else all."""

    def label(option: Option) -> str:
        if _flat(option) in starts:
            return " · ".join(map(wording.spell, option))
        word, values = wording.describe(option[-1])
        return values or word

    labels_by_hint = {_hint(option, wording): label(option) for option in options}
    hints = [f"{name}: {hint}" if len(labels_by_hint) > 1 else hint for hint, name in labels_by_hint.items() if hint]
    return Row(title, " ".join(hints), [Button(label(option), link(option)) for option in options])


def _flat(option: Option) -> str:
    return flat((one.word, one.values) for one in option)


def _hint(option: Option, wording: Wording) -> str:
    return wording.say_if_known(f"tap_{option[-1].word.lower()}")


def _title_and_label(option: Option, wording: Wording) -> tuple[str, str]:
    *before, (word, values) = map(wording.describe, option)
    earlier = [" ".join(described).strip() for described in before]
    if not values:
        return "", " · ".join([*earlier, word])
    # Under "DESTINATION North Gate", the word ACTION would only wrap the line.
    return " · ".join(earlier if before and before[-1][1] else [*earlier, word]), values
