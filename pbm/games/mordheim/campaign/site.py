"""The web site of a Mordheim campaign. Views are cut down to named keys, so that nothing reaches it by chance."""

from collections.abc import Iterable, Mapping, Sequence

from pbm.engine.protocol import View
from pbm.engine.site import Site
from pbm.games.mordheim.campaign.past_results import corrected_results
from pbm.games.mordheim.campaign.state import Campaign
from pbm.games.mordheim.roster_io.roster_views import public_roster
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.warband import Warband

STORY = ("standings", "trips", "battles")
_ROW = ("player", "index", "name", "type", "place", "points", "rating")


def turn_view(story: View, board: View, held: str, **more: object) -> View:
    """`story` has the standings and, once the moves have locked, the turn's trips and battles.

    `held` is the key under which a row of the standings lists its places.
    """
    return {
        "board": board,
        "standings": [_only(row, _ROW) | {"held": row[held]} for row in story["standings"]],
        "trips": [_only(trip, ("player", "story")) for trip in story.get("trips", ())],
        "battles": [_only(battle, ("place", "players", "result")) for battle in story.get("battles", ())],
        **more,
    }


def site_of(state: Campaign, now: View, turns: Mapping[int, View], winners: Sequence[str]) -> Site:
    rulebook, bands, corrected = state.rulebook, state.players, corrected_results(state)
    for turn, view in turns.items():
        for battle in view["battles"]:
            battle["result"] = corrected.get(f"{turn}/{battle['place']}", battle["result"])
    race = [
        {"turn": turn, "standings": [_only(row, ("player", "index", "points")) for row in view["standings"]]}
        for turn, view in turns.items()
    ]
    told = {max(turns, default=0) + 1: now, **turns}
    battles = [battle | {"turn": turn} for turn in sorted(told) for battle in told[turn]["battles"]]
    players = {row["player"]: _warband(rulebook, bands[row["player"]], row, battles) for row in now["standings"]}
    return Site(now | {"race": race, "winners": winners}, turns, players)


def _warband(rulebook: Rulebook, band: Warband, row: View, battles: Sequence[View]) -> View:
    return row | {
        "roster": public_roster(rulebook, band.roster) if band.roster else None,
        "dead": band.dead,
        "battles": [battle for battle in battles if row["player"] in battle["players"]],
    }


def _only(view: View, keys: Iterable[str]) -> View:
    return {key: view[key] for key in keys if key in view}
