"""The public page of a closed turn. Views are cut down to named keys, so that nothing reaches it by chance."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from pbm.engine.protocol import PICTURE, Document, PlayerId, View
from pbm.games.mordheim.campaign.state import Campaign
from pbm.games.mordheim.publications.headlines import headlines

_STORY = ("standings", "trips", "battles", "weather", "event")
_ROW = ("player", "index", "name", "type", "place", "points", "rating")
_RANKS = {"hero": 0, "hireling": 1, "group": 2}


def gazette(state: Campaign, story: View, owners: Mapping[str, PlayerId], **board: object) -> Document:
    """`story` has the keys in _STORY, and the winners. `board` is what the game's template draws its map from."""
    record, standings = state.record, story["standings"]
    before = record.opening.points if record.opening else {}
    news: View = {
        "takes": _takes(state, owners),
        "dead": _dead(state),
        "out": {
            player: report.models_fallen
            for player, report in record.casualties.items()
            if report.filed and player in record.sequenced
        },
        "letters": [
            {"player": player, **one.model_dump()} for player, one in record.letters.items() if player in state.players
        ],
        "gains": {row["player"]: row["points"] - before[row["player"]] for row in standings if row["player"] in before},
        "is_last": bool(story["winners"]),
    }
    news["headlines"] = headlines(record, standings, story["winners"], news)
    view = {"turn": record.number, **public_story(story), **board, "news": news}
    return Document("gazette", "pdf/gazette.html", view, record.number, shared=True)


def with_picture(document: Document) -> list[Document]:
    return [document, replace(document, template=PICTURE, view={})]


def recalled(*from_map: str) -> dict[str, Sequence[str]]:
    """What gives back each past turn's page. A turn that an earlier version played had no gazette, so has no `news`."""
    return {"report": _STORY, "map": from_map, "gazette?": ("news",)}


def public_story(story: View) -> View:
    """Until the moves lock, a turn has no trips or battles."""
    return {
        "standings": [only(row, _ROW) for row in story["standings"]],
        "trips": [only(trip, ("player", "story")) for trip in story.get("trips", ())],
        "battles": [only(battle, ("place", "players", "result")) for battle in story.get("battles", ())],
        "weather": story.get("weather"),
        "event": story.get("event"),
    }


def only(view: View, keys: Iterable[str]) -> View:
    return {key: view[key] for key in keys if key in view}


def _takes(state: Campaign, owners: Mapping[str, PlayerId]) -> Sequence[View]:
    """The places that changed hands, by who has them and who had them. Either may be nobody. Conquests come first."""
    if not state.record.opening:
        return []
    seated = set(state.seating)
    before = {place: owner for place, owner in state.record.opening.owners.items() if owner in seated}
    changes: dict[tuple[PlayerId | None, PlayerId | None], list[str]] = {}
    for place in {**owners, **before}:
        if owners.get(place) != before.get(place):
            changes.setdefault((owners.get(place), before.get(place)), []).append(place)
    takes = [{"player": player, "loser": loser, "places": places} for (player, loser), places in changes.items()]
    return sorted(takes, key=lambda take: (not take["player"], not take["loser"]))


def _dead(state: Campaign) -> list[View]:
    """Heroes first, and the most experienced of them at the top. A group's dead are counted together."""
    found: dict[tuple[PlayerId, str, str], View] = {}
    for player, band in state.players.items():
        for death in (death for death in band.dead if death.turn == state.record.number):
            shown = {"player": player, "name": death.name, "unit": death.unit, "role": death.role, "xp": death.xp}
            found.setdefault((player, death.role, death.name), shown | {"count": 0})["count"] += death.count
    return sorted(found.values(), key=lambda death: (_RANKS[death["role"]], -death["xp"]))
