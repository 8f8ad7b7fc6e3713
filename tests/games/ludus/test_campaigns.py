"""What must hold at every step of any campaign."""

from itertools import accumulate, islice

import pytest

from pbm.engine.dice import Dice
from pbm.engine.protocol import Orders, Refusal
from pbm.engine.simulation import public_status, simulate
from pbm.games.ludus.figures import SHIPPED
from pbm.games.ludus.game import Ludus
from tests.games.ludus.table import worded

GAME = Ludus()


def check_roster(rulebook, band):
    members = band.roster.members
    assert len({member.name.lower() for member in members}) == len(members)
    assert len(band.roster.heroes) <= 6
    assert sum(member.leader for member in members) == bool(band.roster.heroes)
    for member in members:
        assert member.count > 0
        maxima = rulebook.tables.maxima.get(band.roster.fighter(rulebook, member).race, ())
        for (stat, value), most in zip(member.profile.items(), maxima, strict=False):
            most += member.raised_limits.count(stat) + (stat == "Ld" and member.unit in ("flagellant", "ruffian"))
            assert isinstance(value, str) or value <= most


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 12))])
def test_purses_rosters_and_footholds_stay_sound_and_state_survives_storage(seed):
    closing = {}
    for number, step in enumerate(simulate(GAME, players=9, turns=8, seed=seed)):
        state = step.state
        for report in step.reports:
            if report.template == "mail/results.txt":
                accounts = report.view["band"]
                purses = list(accumulate([accounts["opening_gold"], *(entry.amount for entry in accounts["ledger"])]))
                assert purses[0] == closing.get(report.to, purses[0])
                assert purses[-1] == state.bands[report.to].gold
                assert min(purses) >= 0
                closing[report.to] = purses[-1]
        for band in state.bands.values():
            assert band.gold >= 0 and band.shards >= 0
            assert all(count > 0 for count in band.footholds.values())
            if band.roster:
                check_roster(state.rulebook, band)
        hired = [key for band in state.bands.values() for key in band.hirelings]
        assert all(hired.count(key) == 1 for key in hired if state.rulebook.hirelings[key].kind == "persona")
        fighters = [player for battle in state.turn.battles for player in battle.players]
        assert len(fighters) == len(set(fighters))
        if number % 10 == 0:
            stored = state.model_dump(mode="json")
            assert GAME.load(stored, GAME.state_format).model_dump(mode="json") == stored
    assert len(closing) == 9
    assert (state.turn.number, state.phase) == (8, "finished")


@pytest.mark.parametrize("seed", [4, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(5, 9))])
def test_every_option_is_accepted_and_leaves_the_given_state_alone(seed):
    tried = []
    for step in islice(simulate(GAME, players=3, turns=5, seed=seed), 0, None, 4):
        before = step.state.model_dump()
        for player in step.state.bands:
            for option in GAME.options(step.state, player):
                outcome = GAME.handle(step.state, Orders(player, option, confirmed=True), Dice(lambda _: "seed"))
                assert not isinstance(outcome, Refusal), (option, outcome.why)
                tried.append(option[0].word)
        assert step.state.model_dump() == before
    assert len(tried) > 200 and {"DESTINATION", "OUT", "BUY"} <= set(tried)


def test_no_event_repeats_until_all_34_are_spent():
    events = {}
    for step in simulate(GAME, players=1, turns=36, seed=5):
        events |= {report.view["turn"]: report.view["event"]["id"] for report in step.reports if "event" in report.view}
    assert sorted(events[turn] for turn in range(1, 35)) == sorted(SHIPPED.events)
    assert events[35] != events[36]


def test_a_seed_gives_the_same_campaign_again():
    first, again, other = (public_status(GAME, list(simulate(GAME, 4, 3, seed))[-1].state) for seed in (7, 7, 8))
    assert first == again != other


def test_bots_fight_explore_and_shop_and_all_of_it_can_be_worded():
    logs = {}
    for step in simulate(GAME, players=6, turns=6, seed=3):
        for report in step.reports:
            if report.template == "mail/results.txt":
                logs[report.view["turn"], report.to] = report.view["band"]["log"]
    happened = [what for log in logs.values() for what in log]
    assert {"injury_rolled", "xp_gained", "log_explored", "sold", "bought", "recruited"} <= {w.kind for w in happened}
    assert all(worded(what, "en") != worded(what, "it") for what in happened)


def test_a_bot_confirms_a_purchase_that_it_makes_twice_in_a_turn():
    # With this seed, one bot recruits for the same group at two markets of turn 1.
    *_, last = simulate(GAME, players=10, turns=2, seed=3)
    assert GAME.progress(last.state) == (2, "finished")
