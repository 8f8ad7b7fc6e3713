"""The installed games."""

from functools import cache
from importlib.metadata import entry_points
from typing import Any

from pbm.engine.protocol import Game

GROUP = "pbm.games"


@cache
def game_names() -> tuple[str, ...]:
    return tuple(sorted(entry_points(group=GROUP).names))


def default_game() -> str:
    return min(entry_points(group="pbm.demo").names)


@cache
def load_game(name: str) -> Game[Any]:
    game: Game[Any] = entry_points(group=GROUP)[name].load()()
    return game
