"""A turn as a paragraph, the cards' lines, and the two editions of the starter set."""

import re

import pytest
from pydantic_core import to_jsonable_python

from pbm.engine.dice import Dice
from pbm.engine.notes import note
from pbm.engine.orders import order
from pbm.engine.setup import PLAYERS_FILE, Row, Setup
from pbm.engine.simulation import simulate
from pbm.games.dream_masters import files
from pbm.games.dream_masters.cards.card import hyperboles_of, of_kind
from pbm.games.dream_masters.cards.sheet import CARDS_FILE, first_cards, first_rows, starter_cards, starter_rows
from pbm.games.dream_masters.game import DreamMasters
from pbm.games.dream_masters.state import Entry, Play
from pbm.games.dream_masters.story.turns import paragraph
from pbm.games.storytelling import PhraseVariants
from pbm.worker.runtime.renderer import Renderer

GAME, CARDS = DreamMasters(), starter_cards()
SEATS = {PLAYERS_FILE: [Row(2, {"name": "Ann"}), Row(3, {"name": "Bo"})]}
TURN = [
    note("explores", player="Ann", land=CARDS["L1"].told, extra=0),
    note("test_passed", roll=note("roll_plain", stat="vol", added="2", die=7, total=9), target=8),
    note("drew_memory", player="Ann", card=CARDS["M1"].told),
    note("reshuffled_memory"),
    note("drew_memory", player="Ann", card=CARDS["M27"].told),
    note("lost_soul", player="Bo", n=1, soul=4),
]


def told(reader, language, monkeypatch, stored=False):
    monkeypatch.setattr(PhraseVariants, "pick", lambda _, topic, **values: note(f"story_{topic}_1", **values))
    entries = [Entry(round=1, turn=1, what=what) for what in TURN]
    if stored:
        entries = [Entry.model_validate(to_jsonable_python(entry)) for entry in entries]
    return Renderer(None, GAME, language).wording().show(to_jsonable_python(paragraph(entries, reader, CARDS)), "/text")


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize(
    ("language", "start"),
    [
        (
            "en",
            "Ann explores The Castle, passes the test and draws the Memories Goose Quill and Savage Review. Bo loses 1",
        ),
        ("it", "Ann esplora il Castello, supera la prova e pesca i Ricordi Penna d'oca e Stroncatura. Bo perde 1"),
        ("pl", "Ann odwiedza Krainę „Zamek”, zdaje test i dobiera Wspomnienia: Gęsie pióro i Miażdżąca recenzja. Bo"),
    ],
)
def test_a_rivals_turn_is_joined_into_sentences(monkeypatch, language, start, stored):
    assert told("Bo", language, monkeypatch, stored).startswith(start)


def test_ones_own_turn_has_the_lands_line_the_die_and_what_the_cards_do(monkeypatch):
    text = told("Ann", "en", monkeypatch)
    assert text.startswith("“Every road leads towards it, and none arrives.” Ann explores The Castle")
    assert "(VOL 2 + die 7 = 9, for a target of 8)" in text and "Goose Quill (+1 to MAN)" in text


@pytest.mark.parametrize("language", ["en", "it", "pl"])
def test_a_reader_is_told_each_fragment_and_each_fall_once(language):
    wording, paragraphs = Renderer(None, GAME, language).wording(), []
    for step in simulate(GAME, players=4, turns=None, seed=3):
        paragraphs += [to_jsonable_python(one.what) for one in step.happenings if "Ada" in one.audience]
    texts = [wording.say(one) for one in paragraphs if one["kind"] == "sentences"]
    assert len(texts) > 20 and [text for text in texts if re.search(r"[{}–]", text)] == []
    for kind in ("found_fragment", "fell", "took_fragments", "lost_soul"):
        happened = sum(entry.what.kind == kind for entry in step.state.chronicle)
        assert str(paragraphs).count(f"'story_{kind}") == happened, kind


def test_every_starter_card_has_a_line_of_its_own_in_each_language():
    for column in ("line", "line_it", "line_pl"):
        assert len({row[column] for row in starter_rows()} - {""}) == len(CARDS)


def test_no_hyperbole_is_the_same_for_most_writers():
    decks = [{CARDS[key].effects for key in hyperboles_of(CARDS, writer)} for writer in of_kind(CARDS, "writer")]
    assert max(sum(effects in deck for deck in decks) for effects in set.union(*decks)) == 2


def test_a_game_of_the_first_edition_keeps_its_deck_when_its_files_are_read_again():
    dice = Dice(lambda _: "seed")
    play = Play(GAME.start(Setup({**SEATS, CARDS_FILE: list(first_rows())}), dice).state, dice=dice)
    files.reload(play, Setup(SEATS))
    assert (play.state.cards, play.state.is_starter_set) == (first_cards(), True)
    assert play.state.cards["H4"].has("fragment") and not CARDS["H4"].has("fragment")


def test_a_new_game_has_the_present_edition_and_so_has_a_simulation():
    assert GAME.start(Setup(SEATS), Dice(lambda _: "seed")).state.cards == CARDS
    assert next(simulate(GAME, players=2, turns=None, seed=1)).state.cards == CARDS


def test_a_reading_of_a_card_tells_the_price_that_the_nemesis_asks():
    state = GAME.start(Setup(SEATS), Dice(lambda _: "seed")).state
    state.nemesis = next(card.id for card in CARDS.values() if card.has("censor"))
    player = state.players[0]
    state.seats[player].hand = ("H24",)
    price = GAME.consequences(state, player, [order("PLAY", "H24")])[-1]
    assert (price.kind, price.values["n"]) == ("would_be_censored", 1)
