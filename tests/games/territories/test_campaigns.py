"""What must hold in any campaign, however its players and its GM behave."""

from itertools import combinations
from random import Random

import pytest

from pbm.engine.dice import Dice
from pbm.engine.orders import order
from pbm.engine.protocol import GM, Close, Join, Leave, Orders, Proceed, Refusal, Resolve, Withdraw
from pbm.engine.setup import PLAYERS_FILE, Row, Setup
from pbm.engine.simulation import bot_names, simulate
from pbm.engine.text import folded_words
from pbm.games.territories.game import Territories
from pbm.games.territories.turn.corrections import SET_SPEC
from pbm.worker.commands.status import statuses
from pbm.worker.runtime.renderer import Renderer
from pbm.worker.runtime.shared_words import specs_of
from tests.support.demo_audit import audited_demo
from tests.support.harness import Club
from tests.support.leftover_english import english_in

GAME = Territories()
WORTH = {"wilds": 1, "settlement": 2, "mixed": 3, "city": 3, "pit": 4}
ROUNDS = 6


class Auditor:
    """Adds up each round's points from the map alone."""

    def __init__(self):
        self.totals, self.rounds_closed, self.seen = {}, 0, set()

    def look_at(self, step):
        state = step.state
        fighters = [side for battle in state.round.battles for side in battle.players]
        assert len(fighters) == len(set(fighters))
        self.seen |= {battle.kind for battle in state.round.battles}
        for report in (one for one in step.reports if one.to is GM and one.view.get("closed")):
            self.rounds_closed += 1
            self.seen |= {what.kind for trip in report.view["trips"] for what in trip["story"]}
            for row in report.view["standings"]:
                earned = sum(WORTH[state.land.terrain[field]] for field in row["territories"])
                self.totals[row["player"]] = self.totals.get(row["player"], 0) + earned
                assert state.bands[row["player"]].points == self.totals[row["player"]]
            for (one, first), (other, second) in combinations(state.bands.items(), 2):
                friendly = (one in second.allies and other in first.allies) or (first.rover and second.rover)
                assert not first.field or first.field != second.field or friendly


def crowded_start(chance):
    """Paper warbands in one corner of the map, so that they meet at once."""
    fields = chance.sample(["A1", "A2", "A3", "A4", "B1", "B2", "B3", "B4", "C1", "C2"], chance.randint(2, 6))
    cells = [
        {"name": name, "type": "skaven", "gold": "10", "rating": "100", "start": field}
        for name, field in zip(bot_names(len(fields)), fields, strict=True)
    ]
    rules = {"swaps_fight": chance.random() < 0.5, "neutral_guards": chance.random() < 0.15}
    rules["defence"] = chance.choice(["ask", "ask", "standing"])
    return Setup({PLAYERS_FILE: [Row(n, row) for n, row in enumerate(cells)]}, rules, ROUNDS)


def unruly_inputs(state, chance):
    """A phase's worth, some of which will be refused."""
    players = list(state.playing)
    for player in (player for player in players if chance.random() < 0.75):
        if state.phase == "move" and chance.random() < 0.6:
            yield Orders(player, chance.choice([one for one in GAME.options(state, player) if one[0].word != "DEFEND"]))
        else:
            yield from (Orders(player, group) for group in GAME.bot(state, player, chance))
    one, other, field = chance.choice(players), chance.choice(players), chance.choice(["A2", "B2", "C3"])
    yield from chance.choice(
        [
            [Orders(one, [order("ALLY", other)]), Orders(other, [order("ALLY", one)])],
            [Orders(name, [order("BETRAY", *band.allies)]) for name, band in state.playing.items()],
            [Orders(GM, [chance.choice([order("ROVER", field, "Orcs"), order("GUARD", field), order("SPAR", one)])])],
            [Orders(GM, [order(chance.choice(["FORFEIT", "TIE", "ANNUL"]), one)])],
            [
                Join("New"),
                Orders("New", [order("TYPE", "undead")]),
                Orders("New", [order("GOLD", 1), order("RATING", 9)]),
            ],
            [chance.choice([Withdraw(one), Orders(GM, [order("SET", one, "position", field)])])],
            [Leave(one)] if len(players) > 3 and one != "New" else [],
        ]
    )
    yield from (Orders(GM, [order("WINNER", chance.choice(b.players))]) for b in state.round.battles[::2])
    yield chance.choice([Resolve(), Resolve(), Proceed(), Close(GAME.waits(state)[0].id)])


def play_unruly(seed):
    chance, dice, auditor = Random(seed), Dice(lambda turn: f"{seed}/{turn}"), Auditor()
    state = GAME.start(crowded_start(chance), dice).state
    while state.phase != "finished":
        for given in unruly_inputs(state, chance):
            if not isinstance(step := GAME.handle(state, given, dice), Refusal):
                auditor.look_at(step)
                state = step.state
    assert auditor.rounds_closed == ROUNDS
    assert GAME.status(state)["winners"]
    return auditor.seen


@pytest.mark.parametrize("seeds", [range(8), pytest.param(range(500), marks=pytest.mark.slow)], ids=["8", "500"])
def test_enemies_never_share_a_field_nobody_fights_twice_and_points_add_up(seeds):
    seen = set().union(*map(play_unruly, seeds))
    assert {"meeting", "defence", "goes_back", "driven_back"} < seen
    rare = {"guards", "skirmish", "sparring", "driven_aside", "driven_off", "trip_returns", "trip_intercepted"}
    assert len(seeds) < 500 or rare < seen


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 8))])
def test_with_rosters_every_option_is_accepted_and_the_state_survives_storage(seed):
    auditor = Auditor()
    for number, step in enumerate(simulate(GAME, players=4, turns=6, seed=seed)):
        auditor.look_at(step)
        if number % 12 == 0:
            stored = step.state.model_dump(mode="json")
            state = GAME.load(stored, GAME.state_format)
            for player, option in ((name, one) for name in state.playing for one in GAME.options(state, name)):
                outcome = GAME.handle(state, Orders(player, option, confirmed=True), Dice(lambda _: "seed"))
                assert not isinstance(outcome, Refusal), (option, outcome.why)
            assert state.model_dump(mode="json") == stored
    assert auditor.rounds_closed == 6


def test_every_form_of_set_stands_for_a_player_and_for_rovers():
    cells = [{"name": name, "type": "skaven", "gold": "9", "rating": "90"} for name in ("Ada", "Ben")]
    rows = [Row(2, {**row, "start": start}) for row, start in zip(cells, ("A1", "A2"), strict=True)]
    dice = Dice(lambda _: "seed")
    moving = GAME.start(Setup({PLAYERS_FILE: rows}), dice).state
    for given in (Orders(GM, [order("ROVER", "G5", "Orcs")]), Orders("Ada", [order("MOVE", "A2")]), Join("New")):
        moving = GAME.handle(moving, given, dice).state
    fighting = GAME.handle(GAME.handle(moving, Orders("Ben", [order("STAY")]), dice).state, Resolve(), dice).state
    samples = {"neutral": "Orcs", "section": "D1", "amount": "5", "number": "5", "answer": "yes", "type": "undead"}

    def stands(form, state, player):
        values = [slot.only or {**samples, "player": player, "text": "Ambush"}[slot.domain] for slot in form]
        return not isinstance(GAME.handle(state, Orders(GM, [order("SET", *values)]), dice), Refusal)

    occasions = [(moving, "Ada"), (moving, "New"), (fighting, "Ada")]
    refused = [
        text
        for text, form in zip(SET_SPEC.forms, SET_SPEC.slots, strict=True)
        if not sum(stands(form, *occasion) for occasion in occasions)
    ]
    # These two need a roster.
    assert refused == ["player field=price number", "player text"]


@pytest.mark.slow
@pytest.mark.parametrize("language", ["pl", "it", "en"])
def test_the_demo_plays_through_and_no_line_of_its_mail_begins_with_an_order(tmp_path, request, language):
    if language != "pl":
        request.getfixturevalue("html_for_pdf")
    phases = {
        what.values["phase"] for what in audited_demo(tmp_path, "territories", language) if what.kind == "demo_phase"
    }
    assert {"move", "battle", "finished"} <= phases
    assert statuses(tmp_path, "demo")[0][0]["troubles"] == []
    assert language == "en" or english_in(Club(tmp_path), language) == {}
    vocabulary = Renderer(None, GAME, language).wording().vocabulary
    keywords = {text for spec in specs_of(GAME) if spec.open_to(gm=False) for text in vocabulary.spellings(spec.word)}
    lines = {line for mail in Club(tmp_path).all_sent() for line in mail.text.splitlines()}
    assert [line for line in lines if any(folded_words(line)[: len(word)] == word for word in keywords)] == []
