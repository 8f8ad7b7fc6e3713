"""What a turn leaves on the map."""

from pydantic import BaseModel

from pbm.engine.protocol import PlayerId


class Tracks(BaseModel, frozen=True):
    """The ways that warbands took in that `turn`, and the places where they fought. All of it is public."""

    turn: int = 0
    routes: dict[PlayerId, list[str]] = {}
    retreats: dict[PlayerId, list[str]] = {}
    battles: list[str] = []
