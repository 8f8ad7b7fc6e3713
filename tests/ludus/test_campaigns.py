"""What must hold at every step of any campaign."""

from itertools import islice

import pytest

from pbm.engine.dice import Dice
from pbm.engine.protocol import Orders, Refusal
from pbm.engine.simulation import public_status, simulate
from pbm.games.ludus.figures import EVENTS
from pbm.games.ludus.game import Ludus
from pbm.games.mordheim.figures import WARBAND_TYPES

GAME = Ludus()


def test_the_rulebook_has_37_warbands_22_of_them_good_and_34_events():
    assert len(WARBAND_TYPES) == 37
    assert sum(kind.alignment == "good" for kind in WARBAND_TYPES.values()) == 22
    assert len(EVENTS) == 34


@pytest.mark.parametrize("seed", [1, 2, pytest.param(3, marks=pytest.mark.slow)])
def test_purses_and_footholds_stay_sound_and_state_survives_storage(seed):
    for step in simulate(GAME, players=9, turns=8, seed=seed):
        state = step.state
        for band in state.bands.values():
            assert band.gold >= 0
            assert all(count > 0 for count in band.footholds.values())
        fighters = [player for battle in state.turn.battles for player in battle.players]
        assert len(fighters) == len(set(fighters))
        stored = state.model_dump(mode="json")
        assert GAME.load(stored, GAME.state_format).model_dump(mode="json") == stored
    assert (state.turn.number, state.phase) == (8, "finished")


def test_every_option_is_accepted_and_leaves_the_given_state_alone():
    tried = 0
    for step in islice(simulate(GAME, players=5, turns=5, seed=4), 0, None, 5):
        before = step.state.model_dump()
        for player in step.state.bands:
            for option in GAME.options(step.state, player):
                outcome = GAME.handle(step.state, Orders(player, option, confirmed=True), Dice(lambda _: "seed"))
                assert not isinstance(outcome, Refusal), (option, outcome.why)
                tried += 1
        assert step.state.model_dump() == before
    assert tried > 200


def test_no_event_repeats_until_all_34_are_spent():
    events = {}
    for step in simulate(GAME, players=1, turns=36, seed=5):
        events |= {report.view["turn"]: report.view["event"]["id"] for report in step.reports if "event" in report.view}
    assert sorted(events[turn] for turn in range(1, 35)) == sorted(EVENTS)
    assert events[35] != events[36]


def test_a_seed_gives_the_same_campaign_again():
    first, again, other = (public_status(GAME, list(simulate(GAME, 4, 3, seed))[-1].state) for seed in (7, 7, 8))
    assert first == again != other
