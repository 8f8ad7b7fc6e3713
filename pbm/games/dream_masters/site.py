"""The game's web site. It never has a hand or a secret line of the chronicle, even after the end."""

from itertools import groupby

from pbm.engine.notes import Note
from pbm.engine.site import Site
from pbm.games.dream_masters import views
from pbm.games.dream_masters.state import State


def public_site(state: State) -> Site:
    table, race = views.table(state), views.race(state)
    stories: dict[int, list[list[Note]]] = {}
    public = (entry for entry in state.chronicle if not entry.secret_of)
    for (number, _), entries in groupby(public, lambda entry: (entry.round, entry.turn)):
        stories.setdefault(number, []).append([entry.what for entry in entries])
    # A game that an early version stored has no tallies of its first rounds.
    tallies = {one["turn"]: sorted(one["standings"], key=lambda row: -row["points"]) for one in race}
    rounds = {n: {"standings": tallies.get(n, []), "story": stories.get(n, [])} for n in range(1, state.round + 1)}
    now = rounds[state.round] | {"story": []} if state.ending else rounds.pop(state.round)
    overview = table | now | {"race": race, "winners": state.winners}
    return Site(overview, rounds, {seat["player"]: seat for seat in table["seats"]})
