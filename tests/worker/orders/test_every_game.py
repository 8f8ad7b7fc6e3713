"""Every shared word works in every game, in every language."""

import pytest

from pbm.engine.orders import order
from pbm.engine.registry import game_names, load_game
from pbm.worker.commands.scaffold import write_campaign
from pbm.worker.orders.request import HANDLERS
from pbm.worker.runtime.renderer import Renderer
from pbm.worker.runtime.shared_words import specs_of
from tests.support.harness import GM, NAME

# Who says what, in an order in which each can stand.
SCRIPT = [
    ("Ada", "HELP; STATUS; MAP; ROSTER; HISTORY; RESEND; JOIN; LANGUAGE en; AWAY 2026-03-20; AWAY none; STANDING none"),
    ("Ada", "INFO rules; INFO WAIT; PRICES; ROSTER Bruno"),
    ("Ada", "TELL Bruno hello; TELL all hello; TELL gm hello; ANONYMOUS Chiara boo"),
    (GM, "HELP; STATUS; MAP; HISTORY; RESEND; ANNOUNCE hello; EXTEND 2_days; DEADLINE 2026-05-01; PAUSE; RESUME"),
    (GM, "PREVIEW; RELOAD; ROLL none; FOR Ada STATUS; ADDRESS Ada ada@players.example; REISSUE Ada; REISSUE"),
    (GM, "RESOLVE; RESOLVE; RESOLVE; RESOLVE; REWIND 1; REWIND 1 confirm; REOPEN"),
    (GM, "REPLACE Bruno bruno@work.example; REMOVE Chiara; ERASE Chiara; FINISH; END"),
]
NEEDS_AN_OCCASION = {"CONFIRM", "CANCEL", "WAIT", "LEAVE", "APPROVE", "REFUSE", "REPLAY", "SKIP", "MEET", "ADMIT"}


def test_every_shared_word_has_a_handler_and_a_line_in_the_script():
    scripted = {line.split()[0] for _, lines in SCRIPT for line in lines.split("; ")}
    assert {spec.word for spec in specs_of(None)} == set(HANDLERS) == scripted | NEEDS_AN_OCCASION


@pytest.mark.parametrize(
    ("language", "game"),
    [
        # The quick run has each language and each game once.
        pytest.param(language, game, marks=[] if row == column else pytest.mark.slow)
        for row, language in enumerate(["en", "it", "pl"])
        for column, game in enumerate(game_names())
    ],
)
def test_the_script_stands(club, game, language):
    club.configure(f'language = "{language}"')
    settings = write_campaign(club.home, NAME, game) / "campaign.toml"
    settings.write_text(settings.read_text().replace('messages = "signed"', 'messages = "anonymous"'))
    club.open()
    wording = Renderer(None, load_game(game), language).wording()
    for who, lines in SCRIPT:
        for line in lines.split("; "):
            club.wait(hours=1)
            club.do(
                wording.spell(order(*(word.replace("_", " ") for word in line.split()))), None if who == GM else who
            )
        assert club.tick() == []
    assert club.status()["phase"] == "finished"


@pytest.mark.parametrize("language", ["en", "it", "pl"])
def test_every_shared_word_has_a_spelling_of_its_own_in_each_language_and_game(language):
    for game in map(load_game, game_names()):
        vocabulary = Renderer(None, game, language).wording().vocabulary
        for gm in (False, True):
            words = {spec.word for spec in specs_of(game) if spec.open_to(gm)}
            spellings = [text for word in words for text in vocabulary.spellings(word)]
            assert sorted(spellings) == sorted(set(spellings))
        untranslated = {word for word in HANDLERS if vocabulary.keyword(word, language) == word}
        assert language == "en" or untranslated <= {"STATUS", "INFO"}


def test_a_hand_that_the_gm_sets_stays_out_of_the_list_of_interventions(club):
    club.start([{"name": "Ada", "writer": "Dante Alighieri"}, {"name": "Ben"}], game="dream-masters")
    club.do("SET Ada hand H8")
    listed = club.do("HISTORY")
    assert ("“SET Ada hand”" in listed, "H8" in listed) == (True, False)
