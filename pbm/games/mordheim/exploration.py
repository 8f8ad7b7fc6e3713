"""Reading the exploration dice."""

from collections import Counter
from collections.abc import Sequence

from pbm.games.mordheim.figures import EXPLORATION


def shards_found(faces: Sequence[int]) -> int:
    return sum(sum(faces) >= lowest for lowest in EXPLORATION.shards_from)


def location_found(faces: Sequence[int]) -> str:
    """The largest set of like faces, the higher on a tie, written out as "44"; "" where all differ."""
    count, face = max(((count, face) for face, count in Counter(faces).items()), default=(0, 0))
    return str(face) * count if count > 1 else ""
