"""A campaign's files: their faults, the decks that they make, and what changes when they are read again."""

import re
from collections.abc import Iterator

from pbm.engine.notes import Fault, note
from pbm.engine.protocol import Refusal
from pbm.engine.setup import PLAYERS_FILE, Column, Setup
from pbm.engine.text import fold
from pbm.games.dream_masters import piles
from pbm.games.dream_masters.cards.card import Card, CardId, Cards, hyperboles_of, of_kind
from pbm.games.dream_masters.cards.sheet import CARD_COLUMNS, CARDS_FILE, cards_of, is_starter_set, writer_named
from pbm.games.dream_masters.flow import set_last_round
from pbm.games.dream_masters.state import FEWEST_PLAYERS, MOST_PLAYERS, Play, Rules

TABLES = {PLAYERS_FILE: (Column("writer"),), CARDS_FILE: CARD_COLUMNS}
_WINDOW = re.compile(r"(?!0+\D)\d{1,3}\s*(minutes?|minut[oiay]?|hours?|or[ae]|godzin[ay]?|days?|giorn[oi]|dzien|dni)")


def faults_in(setup: Setup) -> Iterator[Fault]:
    cards, faults = cards_of(setup)
    yield from faults
    count, writers = len(setup.players), len(of_kind(cards, "writer"))
    if not FEWEST_PLAYERS <= count <= MOST_PLAYERS:
        yield Fault(file=PLAYERS_FILE, what=note("seats_wrong", n=count, fewest=FEWEST_PLAYERS, most=MOST_PLAYERS))
    elif writers < count:
        yield Fault(file=CARDS_FILE, what=note("card_writers_too_few", n=count, writers=writers))
    first_row: dict[CardId, int] = {}
    for row in (row for row in setup.players if row["writer"]):
        if not (writer := writer_named(cards, row["writer"])):
            yield Fault(file=PLAYERS_FILE, row=row.number, what=note("card_writer_unknown", typed=row["writer"]))
        elif first_row.setdefault(writer, row.number) != row.number:
            yield Fault(file=PLAYERS_FILE, row=row.number, what=note("seat_writer_twice", other_row=first_row[writer]))
    window = setup.rules.get("reaction_window")
    if isinstance(window, str) and not _WINDOW.fullmatch(fold(window).strip()):
        yield Fault(file="campaign.toml", what=note("seat_window_wrong", value=window))


def decks_of(cards: Cards) -> dict[str, tuple[CardId, ...]]:
    decks = {"land": of_kind(cards, "land"), "memory": of_kind(cards, "memory", "fragment")}
    decks |= {writer: hyperboles_of(cards, writer) for writer in of_kind(cards, "writer")}
    return {name: tuple(deck) for name, deck in decks.items()}


def reload(play: Play, setup: Setup) -> None:
    """A card may change or be added. None may go, for whether it could would tell where it is."""
    state = play.state
    # With no sheet of its own, a game keeps the edition of the starter set that it began with.
    cards = state.cards if state.is_starter_set and CARDS_FILE not in setup.tables else cards_of(setup)[0]
    lost = [key for key, card in state.cards.items() if key not in cards or _deck_of(cards[key]) != _deck_of(card)]
    if lost:
        raise Refusal(note("cards_in_play_missing", ids=lost[:10]))
    for name, deck in decks_of(cards).items():
        state.decks[name] = state.decks.get(name, ()) + piles.without(deck, *state.cards)
    rules = Rules.model_validate(setup.rules)
    if (cards, rules) != (state.cards, state.rules):
        play.log(note("rules_reloaded"))
    state.cards, state.rules, state.is_starter_set = dict(cards), rules, is_starter_set(cards)
    if setup.turns != state.last_round and not state.ends_early:
        set_last_round(play, setup.turns)


def _deck_of(card: Card) -> tuple[str, CardId]:
    return card.kind, card.writer if card.kind == "hyperbole" else ""
