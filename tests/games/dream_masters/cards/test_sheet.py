"""The starter set, and the sheet in which an owner types the real cards."""

from collections import Counter

import pytest

from pbm.engine.notes import CommandError
from pbm.engine.registry import load_game
from pbm.games.dream_masters.cards.effects import BadEffect, Effect, read_effects
from pbm.games.dream_masters.cards.sheet import cards_of, read_cards, starter_cards, starter_rows
from pbm.worker.commands.scaffold import write_campaign
from pbm.worker.runtime.renderer import Renderer
from tests.support.harness import NAME

VOICE = Renderer(None, load_game("dream-masters"), "en")


def test_the_starter_set_is_whole_and_in_three_languages():
    cards, faults = read_cards(starter_rows())
    assert faults == []
    counts = Counter((card.kind, card.writer) for card in cards.values())
    writers = [key for key, card in cards.items() if card.kind == "writer"]
    assert len(writers) == 6 and "kafka" in writers
    for kind, count in (("nemesis", 1), ("hyperbole", 6), ("land", 6)):
        assert [counts[kind, writer] for writer in writers] == [count] * 6
    assert (counts["memory", ""], counts["fragment", ""]) == (36, 6)
    assert len({card.effects for card in cards.values() if card.kind == "nemesis"}) == 6
    assert not any(card.has("ruling") for card in cards.values())
    for column in ("name", "name_it", "name_pl"):
        assert len({row[column] for row in starter_rows()} - {""}) == len(cards)
    assert all(VOICE.wording().say(card.told) for card in cards.values())


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Bonus +2 Volontà", [Effect(kind="bonus", stat="vol", amount=2)]),
        ("bonus rival −3", [Effect(kind="bonus", who="rival", stat="all", amount=-3)]),
        ("rani innych 2, leczy 1", [Effect(kind="wound", who="others", amount=2), Effect(kind="heal")]),
        ("heal 1; Steal the moon, twice", [Effect(kind="heal"), Effect(kind="ruling", text="Steal the moon, twice")]),
    ],
)
def test_effects_are_read_in_any_language_and_prose_is_left_to_the_gm(cell, expected):
    assert list(read_effects(cell)) == expected


@pytest.mark.parametrize("cell", ["heall 2", "wuond 1", "bonus spirt 1", "heal -1", "duel spi", "heal 1 2", "steal 3"])
def test_a_near_miss_is_a_fault(cell):
    with pytest.raises(BadEffect):
        read_effects(cell)


def test_the_example_sheet_reads_back_as_the_starter_set(club):
    folder = write_campaign(club.home, NAME, "dream-masters")
    (folder / "cards.example.csv").rename(folder / "cards.csv")
    setup = club.files().setup
    assert cards_of(setup) == (starter_cards(), [])
    assert setup.turns is None


def test_check_names_each_fault_with_its_row(club):
    club.prepare([{"name": "Ann", "writer": "Homer"}], '[rules]\nreaction_window = "soon"', "dream-masters")
    club.write(
        f"campaigns/{NAME}/cards.csv",
        "tipo;nome;scrittore;man;vol;spi;mem;prova;difficoltà;effetto\n"
        "scrittore;Saffo;;1;2;3;;;;\n"
        "iperbole;Ode;Safo;;;;;;;cura 1\n"
        "terra;Lesbo;Saffo;;;;;mana;;\n"
        "ricordo;Lira;;2;;;;;;annulla\n",
    )
    with pytest.raises(CommandError) as refused:
        club.files()
    said = "\n".join(VOICE.wording().say(fault) for fault in refused.value.reasons)
    for expected in (
        "cards.csv, row 2: A card of kind writer needs mem",
        "row 3: “Safo” does not name one writer",
        "row 4: A card of kind Land needs target",
        "row 5: A card of kind Memory has no man",
        "row 5: A card of kind Memory cannot have the effect counter",
        "six fragments, and the sheet has 0",
        "at least one card of kind Nemesis",
        "Saffo has no Hyperbole",
        "for 2 to 6 players, not 1",
        "players.csv, row 2: “Homer”",
        "reaction_window: “soon”",
    ):
        assert expected in said
