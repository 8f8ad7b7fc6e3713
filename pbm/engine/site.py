"""What a game puts on its campaign's web site."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Recall = Callable[[Mapping[str, Sequence[str]]], Sequence[dict[str, Any]]]
"""Takes what `Document.recalls` does, and gives the `past` of the turns that have ended."""


@dataclass(frozen=True)
class Site:
    """Views that anybody may see: for `site/index.html`, and for each `site/turn.html` and `site/player.html`."""

    overview: dict[str, Any]
    turns: Mapping[int, dict[str, Any]]
    players: Mapping[str, dict[str, Any]]
