"""A warband's story: what it tells of a known turn, and that in any campaign it tells only what happened."""

import re
from collections import Counter
from functools import cache
from statistics import median

import pytest
from pydantic_core import to_jsonable_python

from pbm.engine.notes import note
from pbm.engine.registry import load_game
from pbm.engine.simulation import simulate
from pbm.games.ludus.views.story import CityStoryBuilder
from pbm.games.mordheim.story.builder import StoryBuilder
from pbm.games.storytelling import PhraseVariants
from pbm.render.catalogue import Catalogue
from pbm.worker.runtime.open_club import template_folders
from pbm.worker.runtime.renderer import Renderer
from tests.games.ludus.table import ON_PAPER, Table

GAMES = ["ludus", "territories"]
# The sign of the gold that each topic tells of.
INCOME = {"base_pays": "gold", "bout_won": "amount", "searches": "amount", "sells": "gold", "sells_gear": "gold"}
OUTLAY = ("base_costs", "base_debt", "buys", "recruits")


@cache
def wording(game, language):
    return Renderer(None, load_game(game), language).wording()


def topics(story):
    return [(re.sub(r"^story_|_\d$", "", one["kind"]), one["values"]) for one in story["told"]]


def last_story(table, template="results"):
    report = [one for one in table.reports if one.to == "Ada" and one.template == f"mail/{template}.txt"][-1]
    return to_jsonable_python(report.view["story"])


def read_aloud(story, language="en", game="ludus"):
    return wording(game, language).show([*story["told"], *story["notices"]], "/text")


@pytest.fixture
def first_wording(monkeypatch, quiet_dice):
    monkeypatch.setattr(PhraseVariants, "pick", lambda _, topic, **values: note(f"story_{topic}_1", **values))


def costly_victory():
    table = Table().roll("injury/Ada/otto", 11).roll("injury/Ada/uwe", 22).roll("injury/Ada/the-lads", 1)
    return table.fight("OUT Otto, Uwe, 1 The Lads | KILLS Hans 2", bens="OUT 2 The Lads")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "en",
            "At North Gate (N) your warband runs into Ben. You win, though 3 of your warriors go down. "
            "Hans puts 2 enemies out of action. Otto does not live to see another day. "
            "You bury one from the ranks of The Lads. Uwe comes away changed: Leg wound.",
        ),
        (
            "it",
            "Alla Porta Nord (N) la tua banda si imbatte in Ben. "
            "Vinci, anche se 3 dei tuoi finiscono fuori combattimento. "
            "Hans mette fuori combattimento 2 nemici. Otto non vedrà un'altra alba. "
            "Seppellisci un caduto del gruppo The Lads. Uwe ne porta il segno: Ferita alla gamba.",
        ),
        (
            "pl",
            "Na polu Brama Północna (N) drogę twojej bandzie zastępuje Ben. "
            "Wygrywasz, choć 3 twoich wojowników zostaje wyłączonych z akcji. "
            "Hans wyłącza z akcji 2 wrogów. Otto nie dożywa świtu. "
            "Grzebiesz jednego stronnika z grupy The Lads. Uwe wynosi z bitwy pamiątkę: Rana nogi.",
        ),
    ],
)
def test_a_battle_is_told_in_each_language(first_wording, language, text):
    assert read_aloud(last_story(costly_victory(), "aftermath"), language).startswith(text)


def test_a_hero_who_is_saved_from_death_is_not_buried(first_wording):
    table = Table().fight()
    table.state.turn.log["Ada"] = [
        note("injury_rolled", name="Otto", roll=11),
        note("injury_saved", name="Otto", roll=6, needs=5),
    ]
    assert read_aloud(to_jsonable_python(CityStoryBuilder.story(table.state, "Ada"))) == "Otto pulls through."


def test_shopping_is_joined_and_the_purse_adds_up(first_wording):
    table = Table().trade()
    table.say("Ada", "BUY helmet FOR Otto | BUY helmet FOR Uwe | DONE")
    told = read_aloud(last_story(table))
    assert "You spend 20 gc on gear: Helmet (Otto, Uwe)." in told
    assert told.count("Your purse") == 1 and f"from 200 to {table.ada.gold} gc." in told


def test_an_order_that_failed_is_never_left_out(first_wording):
    table = Table(ada={"gold": "5"}).fight("OUT nobody | BUY sword FOR Uwe")
    assert "Not carried out: “BUY Sword FOR Uwe”".lower() in read_aloud(last_story(table, "aftermath")).lower()


def test_a_warband_on_paper_is_told_no_casualties_and_what_to_write_down(first_wording):
    table = Table(ada={**ON_PAPER, "base": "2"}).fight("GOLD 230").end_turn()
    told = read_aloud(last_story(table))
    assert "You win the battle." in told and "30 gc by your own count" in told
    assert "At your base: A hero joins for free" in told


def test_an_entry_of_an_unknown_kind_is_passed_on(quiet_dice):
    table = Table().fight()
    table.state.turn.log["Ada"] = [note("as_written", text="A comet falls.")]
    assert read_aloud(to_jsonable_python(CityStoryBuilder.story(table.state, "Ada"))) == "A comet falls."


def test_one_model_of_a_group_is_counted_in_a_report(quiet_dice):
    assert "out of action: Otto and 1 × The Lads." in Table().meet().say("Ada", "WINNER Ada | OUT Otto, 1 The Lads")


@cache
def results(game, seed):
    """Each story of a turn's results, with its view and the warband as the turn left it."""
    found = []
    for step in simulate(load_game(game), players=8, turns=9, seed=seed):
        for report in (report for report in step.reports if report.template == "mail/results.txt"):
            view = to_jsonable_python(report.view)
            found.append((view["story"], view, step.state.bands[report.to]))
    return found


SEEDS = [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 10))]


def gold_told(topic, values):
    if topic in INCOME:
        return values[INCOME[topic]]
    if topic in OUTLAY:
        return values.get("debt", 0) - values["gold"]
    if topic in ("loot", "finds"):
        return sum(one["values"]["amount"] for one in values["things"] if one.get("kind") == "some_gold")
    sums = {side: sum(one["values"]["gold"] for one in values.get(side, [])) for side in ("gains", "costs")}
    return sums["gains"] - sums["costs"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", GAMES)
def test_the_sums_in_a_story_are_the_change_in_the_purse(game, seed):
    for story, view, _ in results(game, seed):
        band, told = view["band"], [one for one in topics(story) if one[0] != "advances"]
        assert sum(gold_told(*one) for one in told) == band["gold"] - band["opening_gold"], story
        gains, costs = (sum(max(0, sign * entry["amount"]) for entry in band["ledger"]) for sign in (1, -1))
        listed = {
            side: [one["values"]["gold"] for _, v in told for one in v.get(side, [])] for side in ("gains", "costs")
        }
        assert sum(listed["gains"]) <= gains and sum(listed["costs"]) <= costs, story
        if band["ledger"]:
            assert told[-1][1]["after"] == band["gold"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", GAMES)
def test_a_story_buries_exactly_those_who_died_and_names_the_true_winner(game, seed):
    deaths = battles = 0
    for story, view, band in results(game, seed):
        told, player = topics(story), view["band"]["player"]
        dead = [one for one in band.dead if one.turn == view["turn"]]
        in_captivity = {values["name"] for topic, values in told if topic.startswith("captive_")}
        named = [name for topic, values in told if topic == "dies" for name in values["names"]]
        assert sorted(named) == sorted(one.name for one in dead if one.role != "group" and one.name not in in_captivity)
        henchmen = sum(values.get("n", 1) for topic, values in told if topic in ("henchmen_die", "eaten"))
        assert henchmen == sum(one.count for one in dead if one.role == "group")
        outcomes = [topic.partition("_")[0] for topic, _ in told if re.match("wins|loses(?!_field)|draws", topic)]
        ends = [one["result"] for one in view["battles"] if player in one["players"]]
        winners = [end["values"]["winner"] for end in ends if end["kind"] in ("result_won", "result_walkover")]
        ties = ["draws" for end in ends if end["kind"] == "result_tie"]
        assert outcomes == ["wins" if winner == player else "loses" for winner in winners] + ties
        deaths, battles = deaths + len(dead), battles + len(ends)
    assert deaths and battles


@pytest.mark.parametrize("seed", SEEDS)
def test_a_story_gains_and_loses_the_ground_that_the_map_does(seed):
    held = {}
    for story, view, _ in results("ludus", seed):
        player, now, told = view["band"]["player"], set(view["band"]["controls"]), topics(story)
        places = {
            side: {
                place for topic, values in told if topic in kinds for place in values.get("places") or [values["place"]]
            }
            for side, kinds in {"gained": ("seizes", "control_gained"), "lost": ("control_lost",)}.items()
        }
        before = held.get(player, now - places["gained"])
        assert places == {"gained": now - before, "lost": before - now}
        held[player] = now


@pytest.mark.parametrize("language", ["en", "it", "pl"])
@pytest.mark.parametrize("game", GAMES)
def test_stories_are_short_whole_sentences(game, language):
    texts = [wording(game, language).show(story["told"], "/text") for story, _, _ in results(game, 1)]
    assert [text for text in texts if not re.fullmatch(r"[A-ZÀ-Ž0-9][^{}–]+\.", text)] == []
    lengths = [len(text.split()) for text in texts]
    assert median(lengths) <= 50 and max(lengths) <= 130


def test_the_wordings_take_turns_in_an_order_that_depends_on_the_seed():
    def kinds(seed):
        return [PhraseVariants(seed, turn).pick("wins").kind for turn in range(12)]

    assert Counter(kinds("Ada")) == {"story_wins_1": 4, "story_wins_2": 4, "story_wins_3": 4}
    assert kinds("Ada") != kinds("Ben")


@pytest.mark.parametrize("game", [*GAMES, "dream-masters"])
def test_each_topic_has_all_its_wordings_with_the_same_facts_and_each_sum_has_a_cause(game):
    phrases = Catalogue(template_folders(None, load_game(game)), "en").phrases
    for topic in {kind[:-2] for kind in phrases if re.fullmatch(r"story_\w+_\d", kind)}:
        facts = [set(re.findall(r"\{(\w+)", str(phrases[f"{topic}_{n}"]))) for n in (1, 2, 3)]
        assert facts[0] == facts[1] == facts[2], topic
    causes = {kind.removeprefix("ledger_") for kind in phrases if kind.startswith("ledger_")} - {"hireling"}
    assert [cause for cause in causes if f"story_gold_{cause}" not in phrases] == []


@pytest.mark.parametrize("game", GAMES)
def test_a_simulation_tells_no_story(game, monkeypatch):
    monkeypatch.setattr(StoryBuilder, "__init__", lambda *_: pytest.fail("a story was made"))
    assert len(list(simulate(load_game(game), players=4, turns=2, seed=1))) > 10
