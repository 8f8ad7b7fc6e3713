"""A mail's lines in blocks, with their links and buttons, for the template of its HTML part."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from pbm.engine.protocol import Option
from pbm.render.buttons import Linker, Row, button_rows, choice_row, start_of
from pbm.render.mail_lines import Kind, Line
from pbm.render.wording import Wording


@dataclass(frozen=True)
class LinkedLine:
    """`pieces` are runs of text, each with its link or an empty one. `row` has a choice's buttons."""

    pieces: list[tuple[str, str]]
    source: Line
    row: Row | None = None

    @property
    def indented(self) -> bool:
        return self.source.kind == "detail"


@dataclass(frozen=True)
class Block:
    kind: Kind
    lines: list[LinkedLine] = field(default_factory=list)


@dataclass(frozen=True)
class Layout:
    """The buttons that no choice has taken, `other_rows`, stand between the `lead` and the `body`."""

    lead: list[Block]
    other_rows: list[Row]
    body: list[Block]
    footer: list[Block]

    @property
    def all_rows(self) -> list[Row]:
        chosen = [line.row for block in (*self.lead, *self.body) for line in block.lines if line.row]
        return [*chosen, *self.other_rows]


def lay_out(
    lines: Sequence[Line], options: Sequence[Option], links: Mapping[str, str], wording: Wording, link: Linker
) -> Layout:
    """`options` get buttons. `links` has the link for each order as a line may quote it."""
    starts = [start for line in lines for start in line.starts]
    start_by_option = [(option, start_of(option, starts)) for option in options]

    def linked(line: Line) -> LinkedLine:
        own = [option for option, start in start_by_option if start in line.starts]
        row = choice_row(line.caption or line.words, own, starts, wording, link) if own else None
        words = line.words if line.kind == "choice" else line.caption or line.words
        return LinkedLine(_pieces(words, line.stress, links), line, row)

    blocks = _blocks(lines, linked)
    kinds = [block.kind for block in blocks]
    end = kinds.index("footer") if "footer" in kinds else len(blocks)
    cut = next((kinds.index(kind) for kind in ("buttons", "heading") if kind in kinds[:end]), end)
    other_rows = button_rows([option for option, start in start_by_option if start is None], wording, link)
    picture = [] if "map" in kinds else [Block("map")]
    return Layout(blocks[:cut], other_rows, [*picture, *blocks[cut:end]], blocks[end + 1 :])


def _blocks(lines: Sequence[Line], linked: Callable[[Line], LinkedLine]) -> list[Block]:
    blocks: list[Block] = []
    open_kind = None
    for line in lines:
        kind = "paragraph" if line.kind == "detail" else line.kind
        if kind != "blank" and (kind != open_kind or kind == "heading"):
            blocks.append(Block(kind))
        if line.words:
            blocks[-1].lines.append(linked(line))
        open_kind = kind
    return blocks


def _pieces(words: str, stress: str, links: Mapping[str, str]) -> list[tuple[str, str]]:
    apart = [part for part in (*links, stress) if part and part in words]
    pieces = re.split(f"({'|'.join(map(re.escape, apart))})", words) if apart else [words]
    return [(piece, links.get(piece, "")) for piece in pieces if piece]
