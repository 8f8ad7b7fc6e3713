"""The shipped boards, as the renderer takes them."""

import csv
from pathlib import Path
from typing import Any, NamedTuple

import pbm
from pbm.shipped import TEMPLATES

Json = dict[str, Any]


ARTWORK = {"ludus": "mordheim.json", "territories": "ostermark.json"}
SIGNS = {"wilds": "woods", "settlement": "village", "mixed": "outskirts", "city": "town", "pit": "crater"}


class Shipped(NamedTuple):
    game: str
    artwork: Path
    sections: dict[str, Json]


def shipped_map(game: str) -> Shipped:
    """A game's own board, with nobody on it."""
    board = Path(pbm.__file__).parent / "games" / game / "data" / "map.csv"
    sections = {}
    for row in csv.DictReader(board.read_text(encoding="utf-8").splitlines()):
        key = row["id"]
        section = {"id": key, "x": float(row["x"]), "y": float(row["y"]), "neighbours": row["neighbours"].split()}
        if game == "ludus":
            section["kind"] = "camp" if key in {"1", "2", "9", "30"} else "district" if key.isdigit() else "entrance"
        else:
            section |= {"terrain": SIGNS[row["terrain"]], "worth": 3}
        sections[key] = section
    return Shipped(game, TEMPLATES / game / "maps" / ARTWORK[game], sections)
