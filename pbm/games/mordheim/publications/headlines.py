"""What a gazette cries first."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId, View
from pbm.games.mordheim.campaign.state import TurnRecord

_MOST = 3
# How many wordings a topic has, where that is more than one. They come round turn by turn.
WORDINGS = {"death": 2, "victory": 3, "draw": 2, "seized": 2, "taken": 2, "lead_kept": 2, "quiet": 2}

_Topic = tuple[str, dict[str, Any]]


def headlines(
    record: TurnRecord[Any], standings: Sequence[View], winners: Sequence[PlayerId], news: View
) -> list[Note]:
    """The weightiest first. No two are about one place, and a topic that comes again has another wording."""
    found: list[Note] = []
    places: set[str] = set()
    used: Counter[str] = Counter()
    for topic, values in _topics(record, standings, winners, news):
        wordings = WORDINGS.get(topic, 1)
        if values.get("place") in places or used[topic] == wordings:
            continue
        found.append(note(f"crier_{topic}_{(record.number + used[topic]) % wordings + 1}", **values))
        if len(found) == _MOST:
            break
        places |= {values["place"]} if "place" in values else set()
        used[topic] += 1
    return found


def _topics(
    record: TurnRecord[Any], standings: Sequence[View], winners: Sequence[PlayerId], news: View
) -> Iterator[_Topic]:
    first = _with_most({row["player"]: row["points"] for row in standings})
    led = _with_most(record.opening.points if record.opening else {})
    has_leader = len(first) == 1 and bool(led) and not winners
    if winners:
        yield "champion", {"players": list(winners), "n": len(winners)}
    if has_leader and first != led:
        yield "lead_taken", {"player": first[0]}
    for death in news["dead"][:1]:
        if death["role"] == "hero":
            yield "death", {"name": death["name"], "player": death["player"]}
    results = [(battle, battle.result) for battle in record.battles if battle.result and battle.result.was_fought]
    for battle, result in sorted(results, key=lambda pair: pair[1].kind != "won"):
        yield "victory" if result.winner else "draw", {"place": battle.place, "player": result.winner}
    for take in news["takes"]:
        if take["player"]:
            topic = "seized" if take["loser"] else "taken"
            yield topic, {"player": take["player"], "loser": take["loser"], "place": take["places"][0]}
    if has_leader and first == led:
        yield "lead_kept", {"player": first[0]}
    for battle in record.battles:
        if battle.default_result.kind == "annulled":
            yield "annulled", {"place": battle.place}
    if not record.battles:
        yield "quiet", {}


def _with_most(points: Mapping[PlayerId, int]) -> list[PlayerId]:
    most = max(points.values(), default=0)
    return [player for player, own in points.items() if own == most]
