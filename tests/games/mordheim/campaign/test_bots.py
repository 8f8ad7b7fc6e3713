"""Bots play each of the 37 warbands for ten turns, in both campaigns."""

import pytest

from pbm.engine.setup import PLAYERS_FILE
from pbm.engine.simulation import simulate
from pbm.games.ludus.city.modifiers import house_modifiers
from pbm.games.ludus.game import Ludus
from pbm.games.mordheim.campaign.bot import sample_roster
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.rulebook import SHIPPED_TYPES
from pbm.games.mordheim.warband.limits import all_breaches
from pbm.games.territories.game import Territories
from tests.games.mordheim.warbands import BOOK, STARTING

TYPES = list(SHIPPED_TYPES)
# An injury or a death leaves these standing, through nobody's choice.
MISHAPS = ("injury_bars_item", "unit_needs_escort", "too_many_shooters", "too_many_models")


def playing(base, kinds):
    class Game(base):
        def sample_files(self, players, chance, for_bots):
            files = dict(super().sample_files(players, chance, for_bots))
            for row, kind in zip(files[PLAYERS_FILE], kinds, strict=True):
                row |= {"type": kind, "gold": "", "rating": "", "heroes": ""} | ({"camp": "2"} if base is Ludus else {})
                modifiers = house_modifiers(BOOK, kind) if base is Ludus else Modifiers()
                sample = sample_roster(BOOK, kind, modifiers, 475, chance, ["Wolves", "Crows", "Embers"])
                files[f"rosters/{row['name']}.txt"] = sample if base is Ludus else STARTING[kind]
            return files

    return Game()


@pytest.mark.slow
@pytest.mark.parametrize("base", [Ludus, Territories])
@pytest.mark.parametrize("first", range(5))
def test_no_roster_becomes_illegal_and_no_question_is_left_open(base, first, seed=1):
    kinds, learnt, turn = TYPES[first::5], set(), 0
    game = playing(base, kinds)
    for step in simulate(game, len(kinds), 10, seed):
        state = step.state
        if turn == (turn := game.progress(state)[0]) and game.progress(state)[1] != "finished":
            continue
        for band in state.players.values():
            modifiers = house_modifiers(BOOK, band.type) if base is Ludus else Modifiers()
            found = all_breaches(BOOK, band.roster, modifiers, band.roster.members)
            assert [one.what for one in found if one.what.kind not in MISHAPS] == [], band.type
            learnt |= {skill for member in band.roster.members for skill in member.skills}
    assert game.progress(state) == (10, "finished") and len(learnt) > 3
    assert [band.choices for band in state.players.values() if band.choices] == []
