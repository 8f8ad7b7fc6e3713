"""The web site of a Mordheim campaign."""

from collections.abc import Mapping, Sequence

from pbm.engine.protocol import View
from pbm.engine.site import Site
from pbm.games.mordheim.campaign.past_results import corrected_results
from pbm.games.mordheim.campaign.state import Campaign
from pbm.games.mordheim.publications.gazette import only, public_story
from pbm.games.mordheim.roster_io.roster_views import public_roster
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.warband import Warband


def turn_view(story: View, board: View, held: str, **more: object) -> View:
    """`story` has the standings and, once the moves have locked, the turn's trips and battles.

    `held` is the key under which a row of the standings lists its places.
    """
    view = public_story(story)
    for shown, row in zip(view["standings"], story["standings"], strict=True):
        shown["held"] = row[held]
    return {**view, "board": board, "news": story.get("news"), **more}


def site_of(state: Campaign, now: View, turns: Mapping[int, View], winners: Sequence[str]) -> Site:
    rulebook, bands, corrected = state.rulebook, state.players, corrected_results(state)
    for turn, view in turns.items():
        own = {key: result for key, result in corrected.items() if key.startswith(f"{turn}/")}
        view |= {"turn": turn, "corrected": own}
        for battle in view["battles"]:
            battle["result"] = own.get(f"{turn}/{battle['place']}", battle["result"])
    race = [
        {"turn": turn, "standings": [only(row, ("player", "index", "points")) for row in view["standings"]]}
        for turn, view in turns.items()
    ]
    told = {max(turns, default=0) + 1: now, **turns}
    battles = [battle | {"turn": turn} for turn in sorted(told) for battle in told[turn]["battles"]]
    players = {row["player"]: _warband(rulebook, bands[row["player"]], row, battles) for row in now["standings"]}
    latest = only(turns[max(turns)], ("turn", "news", "corrected")) if turns else None
    return Site(now | {"race": race, "winners": winners, "latest": latest}, turns, players)


def _warband(rulebook: Rulebook, band: Warband, row: View, battles: Sequence[View]) -> View:
    return row | {
        "roster": public_roster(rulebook, band.roster) if band.roster else None,
        "dead": band.dead,
        "battles": [battle for battle in battles if row["player"] in battle["players"]],
    }
