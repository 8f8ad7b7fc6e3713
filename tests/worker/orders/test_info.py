"""INFO, PRICES and ROSTER, as a player asks them. The figures are the rulebooks'."""

import re
from random import Random

import pytest

from pbm.engine.parsing.order_text import parse_orders
from pbm.engine.registry import game_names, load_game
from pbm.worker.campaign.referee import Referee, campaign_named
from pbm.worker.commands.scaffold import write_campaign
from pbm.worker.runtime.open_club import open_readonly
from pbm.worker.runtime.renderer import Renderer
from tests.support.harness import MOVE, NAME, THREE_PLAYERS

SISTERS = {"name": "Ada", "type": "sisters-of-sigmar", "camp": 30, "base": 6}
ROSTER = "HERO Berta, Sigmarite Matriarch: hammer\nGROUP The Girls, 3 Novice: hammer\n"


@pytest.fixture
def sisters(club):
    club.write(f"campaigns/{NAME}/rosters/Ada.txt", ROSTER)
    return club.start([SISTERS, *THREE_PLAYERS[1:]])


def next_turn(club, **moves):
    for player, move in moves.items():
        club.do(move, player)
    turn = club.status()["turn"]
    while club.status()["turn"] == turn:
        club.do("RESOLVE")


def test_a_place_tells_what_it_gives_and_the_toll_for_the_asker(club):
    next_turn(club.start(), Ben=MOVE)
    answer = club.ask("Ada", "INFO Stir Quayside\nINFO N").text
    assert "rolls 3d6 for its veterans' experience" in answer
    assert "30 › N › 25. It costs 5 gc to Ben at North Gate (N)." in answer
    assert "It is controlled by Ben." in answer
    assert "30 › N › 25, with no toll" in club.do("INFO 25", "Ben")
    assert "You cannot get there this turn" in club.do("INFO 17", "Ben")
    notice = club.do("STATUS", "Ada")
    assert "- 21 University: some gear half-price. Toll: 5 gc.\n" in notice
    assert "- N North Gate: toll income, Road Warden half-price.\n" in notice


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("en", ["- 15 Imperial Stables: mounts half-price.", "- 30 Sigmar's Haven: 10 gc a turn, prices +300%."]),
        ("it", ["- 15 Stalle Imperiali: cavalcature a metà prezzo.", "- 1 Fossa Nera: gratis."]),
        ("pl", ["- 15 Stajnie Imperialne: wierzchowce za pół ceny.", "- 1 Czarna Jama: bez opłat."]),
    ],
)
def test_the_text_of_a_results_mail_says_what_each_destination_gives_and_costs(club, language, lines):
    club.configure(f'language = "{language}"')
    club.start().do("SET Cat camp 9")
    next_turn(club)
    club.tick()
    assert set(lines) <= set(club.latest("Cat").text.splitlines())


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ("INFO halberd", "Halberd: 10 gc, common."),
        ("info sull'alabarda, grazie", "Halberd: 10 gc, common."),
        ("INFO halabardę", "Halberd: 10 gc, common."),
        ("INFO lucky charm", "10 gc. It is rare: a hero finds it with 6 or more"),
        ("INFO Warlock", "30 gc to hire, and 15 gc after each battle"),
        ("INFO cartographer", "A visit costs 5 gc."),
        ("INFO 11", "Great Library (11)"),
        ("INFO event 11", "An Ogre Bodyguard serves the weakest warband"),
        ("INFO leg wound", "From then on: -1 M."),
        ("INFO Youngblood", "Youngblood (Reiklanders): a hero, 15 gc."),
        ("INFO tolls", "you pay 5 gc"),
        ("INFO Cat", "Cat, Skaven. Rating: 120."),
        ("INFO", "I can also explain these rules: control,"),
    ],
)
def test_anything_is_found_by_a_name_in_any_language(club, asked, told):
    assert told in club.start().do(asked, "Ada")


def test_an_unknown_name_gets_the_nearest_and_costs_the_other_lines_nothing(club):
    answer = club.start().ask("Ada", f"INFO tower\nINFO sword\n{MOVE}").text
    assert "“INFO Raven Tower”" in answer and "“INFO Clock Tower”" in answer
    assert "Sword: 10 gc" in answer
    assert "Ada" not in club.status()["waiting_for"]


@pytest.mark.parametrize("asked", ["INFO camp", "INFO STAY", "info stay", "info camp 2", "INFO DESTINATION N"])
def test_asking_about_an_order_never_gives_it(club, asked):
    club.start().attempt(asked, "Ada")
    assert "Ada" in club.status()["waiting_for"]


@pytest.mark.parametrize(
    "chat", ["info is hard to come by", "info@club.example", "roster attached", "lista della spesa"]
)
def test_chat_that_begins_like_a_question_is_no_order(club, chat):
    with open_readonly(club.start().home) as opened:
        parsed = parse_orders(chat, Referee(opened, campaign_named(NAME)).grammar("Ada"))
    assert not parsed.has_orders


def test_prices_list_only_what_this_warband_may_have(sisters):
    answer = sisters.do("PRICES", "Ada")
    assert "Sister Superior 35 gc" in answer and "Pit Fighter 30 gc" in answer and "Steel whip 10 gc" in answer
    assert [name for name in ("Warlock", "Halberd", "Matriarch") if name in answer] == []
    assert "Will not serve" in sisters.do("INFO Warlock", "Ada")


def test_prices_are_those_of_the_open_market(sisters):
    next_turn(sisters, Ada=MOVE)
    # She controls the gate, so the Road Warden's 40 gc are halved; trading adds 10 gc, and 1 to rarity.
    assert "Road Warden 20 gc" in sisters.do("PRICES", "Ada")
    sisters.do("DESTINATION N\nACTION trade", "Ada")
    sisters.do("RESOLVE")
    answer = sisters.do("PRICES", "Ada")
    assert "Road Warden 30 gc" in answer and "Lucky charm 10 gc (7)" in answer


def test_a_rivals_roster_has_the_models_but_not_the_purse(sisters):
    answer = sisters.ask("Ben", "roster ada").text
    assert "The Girls (3 × Novice)" in answer and "Hammer" in answer
    assert f"{sisters.player('Ada')['gold']} gc" not in answer
    assert sisters.ask("Ada", "ROSTER Ada").files


def every_answer(club, player, only=None):
    with open_readonly(club.home) as opened:
        referee = Referee(opened, campaign_named(NAME))
        topics = referee.topics(player)
        keys = {domain: sorted(set(topics.vocabulary.index(domain).values())) for domain in topics.domains}
        asked = [(domain, key) for domain in keys for key in (only or list)(keys[domain])]
        answers = {topic: referee.game.info(referee.state, player, *topic) for topic in [*asked, ("prices", "")]}
        return answers, referee.game.names(referee.state)


def a_few(keys):
    return Random(1).sample(keys, min(len(keys), 12))


@pytest.mark.parametrize("only", [a_few, pytest.param(None, marks=pytest.mark.slow)])
@pytest.mark.parametrize("game", game_names())
def test_every_topic_has_an_answer_in_every_language(club, game, only):
    write_campaign(club.home, NAME, game)
    club.open().do("RESOLVE")
    for viewer in ("Ada", None):
        answers, names = every_answer(club, viewer, only)
        assert [topic for topic, lines in answers.items() if not lines and topic[0] not in ("word", "prices")] == []
        for language in ("en", "it", "pl"):
            wording = Renderer(None, load_game(game), language).wording(names)
            texts = [wording.say(line) for lines in answers.values() for line in lines]
            assert [text for text in texts if re.search(r"[{}]|: \.| –\.", text)] == []


@pytest.mark.parametrize(
    ("game", "secret"),
    [("ludus", "STAY\nVISIT smith"), ("territories", "STAY\nDEFEND all"), ("dream-masters", "CHALLENGE no")],
)
def test_a_sealed_order_changes_no_answer(club, game, secret):
    write_campaign(club.home, NAME, game)
    if club.open().status()["phase"] == "setup":
        club.do("RESOLVE")
    before = every_answer(club, "Ada", a_few)
    club.do(secret, "Bruno")
    assert every_answer(club, "Ada", a_few) == before


def test_no_answer_depends_on_a_hand_or_on_the_order_of_a_deck(club):
    write_campaign(club.home, NAME, "dream-masters")
    with open_readonly(club.open().home) as opened:
        referee = Referee(opened, campaign_named(NAME))
        game, state = referee.game, referee.state
    stored = state.model_dump(mode="json")
    hand, deck = stored["seats"]["Bruno"]["hand"], stored["decks"][state.seats["Bruno"].writer]
    hand[0], deck[0] = deck[0], hand[0]
    stored["decks"]["memory"].reverse()
    other = game.load(stored, game.state_format)
    for topic in [("player", "Bruno"), *(("card", key) for key in state.cards)]:
        assert game.info(other, "Ada", *topic) == game.info(state, "Ada", *topic) != []
