"""Lays a mail's plain text out for its HTML part, so that the two cannot differ in what they say.

Markers in the text give the layout: `== Heading ==`, `- item`, an indent, and `· · ·` before the footer.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["heading", "duties", "list", "paragraph"]

_FOOTER = re.compile(r"^· · ·$", re.MULTILINE)
_HEADING = re.compile(r"== (.+) ==")
_BULLET = "- "


@dataclass(frozen=True)
class Line:
    """`pieces` are runs of text, each with its link or an empty one."""

    pieces: list[tuple[str, str]]
    indented: bool = False


@dataclass(frozen=True)
class Block:
    kind: Kind
    lines: list[Line] = field(default_factory=list)


@dataclass(frozen=True)
class Layout:
    """The `lead` is what comes before the first heading."""

    lead: list[Block]
    body: list[Block]
    footer: list[Block]


def lay_out(text: str, duties: Collection[str], links: Mapping[str, str]) -> Layout:
    """`duties` are the lines to highlight. `links` has the link for each order as the text quotes it."""
    main, *footer = _FOOTER.split(text, maxsplit=1)
    blocks = _blocks(main, duties, links)
    first_heading = next((at for at, block in enumerate(blocks) if block.kind == "heading"), len(blocks))
    return Layout(blocks[:first_heading], blocks[first_heading:], _blocks("".join(footer), (), links))


def _blocks(text: str, duties: Collection[str], links: Mapping[str, str]) -> list[Block]:
    blocks: list[Block] = []
    open_kind = None
    for line in text.splitlines():
        if not line.strip():
            open_kind = None
            continue
        kind, words = _classified(line, duties)
        if kind != open_kind or kind == "heading":
            blocks.append(Block(kind))
        open_kind = kind
        blocks[-1].lines.append(Line(_linked(words, links), indented=line.startswith(" ")))
    return blocks


def _classified(line: str, duties: Collection[str]) -> tuple[Kind, str]:
    if heading := _HEADING.fullmatch(line):
        return "heading", heading[1]
    if line in duties:
        return "duties", line
    if line.startswith(_BULLET):
        return "list", line.removeprefix(_BULLET)
    return "paragraph", line.strip()


def _linked(words: str, links: Mapping[str, str]) -> list[tuple[str, str]]:
    quoted = [quotation for quotation in links if quotation in words]
    pieces = re.split(f"({'|'.join(map(re.escape, quoted))})", words) if quoted else [words]
    return [(piece, links.get(piece, "")) for piece in pieces if piece]
