"""Who sits at the table, with which cards: the set-up, newcomers, leavers and reloaded files."""

import re
from collections.abc import Iterator

from pbm.engine.dice import Dice
from pbm.engine.notes import Fault, note
from pbm.engine.protocol import GM, PlayerId, Refusal
from pbm.engine.setup import PLAYERS_FILE, Column, Setup
from pbm.engine.text import fold
from pbm.games.dream_masters import casting, piles
from pbm.games.dream_masters.cards import Card, CardId, Cards, hyperboles_of, of_kind
from pbm.games.dream_masters.effects import RULING
from pbm.games.dream_masters.sheet import CARD_COLUMNS, CARDS_FILE, cards_of, starter_cards, writer_named
from pbm.games.dream_masters.state import Play, Rules, Seat, State

FEWEST, MOST = 2, 6
TABLES = {PLAYERS_FILE: (Column("writer"),), CARDS_FILE: CARD_COLUMNS}
_WINDOW = re.compile(r"(?!0+\D)\d{1,3}\s*(minutes?|minut[oiay]?|hours?|or[ae]|godzin[ay]?|days?|giorn[oi]|dzien|dni)")


def faults_in(setup: Setup) -> Iterator[Fault]:
    cards, faults = cards_of(setup)
    yield from faults
    count, writers = len(setup.players), len(of_kind(cards, "writer"))
    if not FEWEST <= count <= MOST:
        yield Fault(file=PLAYERS_FILE, what=note("seats_wrong", n=count, fewest=FEWEST, most=MOST))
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


def _decks(cards: Cards) -> dict[str, tuple[CardId, ...]]:
    decks = {"land": of_kind(cards, "land"), "memory": of_kind(cards, "memory", "fragment")}
    decks |= {writer: hyperboles_of(cards, writer) for writer in of_kind(cards, "writer")}
    return {name: tuple(deck) for name, deck in decks.items()}


def open_table(setup: Setup, dice: Dice) -> Play:
    cards = cards_of(setup)[0]
    state = State(
        rules=Rules.model_validate(setup.rules),
        cards=dict(cards),
        is_starter_set=cards == starter_cards(),
        nemesis=dice.pick("deal/nemesis/1", of_kind(cards, "nemesis")),
        decks=_decks(cards),
        current=setup.players[0]["name"],
        last_round=setup.turns,
    )
    play = Play(state, dice=dice)
    chosen = {row["name"]: writer_named(cards, row["writer"]) for row in setup.players}
    for player, writer in chosen.items():
        free = [key for key in free_writers(state) if key not in chosen.values()]
        _seat(play, player, writer or dice.pick(play.label("writer", player), free))
    nemesis = cards[state.nemesis]
    play.log(note("nemesis_rises", card=nemesis.told))
    for effect in nemesis.effects:
        if effect.kind == RULING:
            casting.pause_for_ruling(play, "", nemesis.id, effect)
    return play


def free_writers(state: State) -> list[CardId]:
    taken = {state.seats[player].writer for player in state.players}
    return [writer for writer in of_kind(state.cards, "writer") if writer not in taken]


def _seat(play: Play, player: PlayerId, writer: CardId) -> None:
    state = play.state
    remains = state.seats[player].fragments if player in state.seats else ()
    seat = state.seats[player] = Seat(writer=writer, fragments=remains, heard=len(state.chronicle))
    play.log(note("takes_seat", player=player, writer=state.cards[writer].name), player)
    if card := piles.draw(play, writer, player):
        seat.hand = (card.id,)
        play.log(note("hyperbole_drawn", player=player, card=card.listed), secret_of=player)


def join(play: Play, player: PlayerId) -> None:
    state = play.state
    if player in state.players:
        raise Refusal(note("already_seated", player=player))
    if len(state.players) >= MOST or not (free := free_writers(state)):
        raise Refusal(note("table_is_full"))
    _seat(play, player, play.dice.pick(play.label("writer", player), free))


def withdraw(play: Play, player: PlayerId) -> None:
    state, seat = play.state, play.state.seats[player]
    if not (seat.queue or seat.challenge or any(condition.player == player for condition in state.conditions)):
        raise Refusal(note("nothing_is_sealed"))
    _drop_orders(state, player)
    play.answer.append(note("sealed_withdrawn"))


def _drop_orders(state: State, player: PlayerId) -> None:
    state.seats[player].queue, state.seats[player].challenge = (), ""
    state.conditions = tuple(condition for condition in state.conditions if condition.player != player)


def leave(play: Play, player: PlayerId) -> None:
    """The fragments stay on the table to be looted, since fused pieces cannot go back into the deck."""
    state, seat = play.state, play.state.seats[player]
    _drop_orders(state, player)
    state.decks[seat.writer] += seat.hand
    state.discards["memory"] += seat.memories
    seat.hand, seat.memories, seat.boosts, seat.soul, seat.gone = (), (), (), 0, True
    state.agenda = tuple(task for task in state.agenda if task.player != player)
    play.log(note("left_fragments" if seat.fragments else "left_table", player=player, n=len(seat.fragments)))
    if len(state.players) < FEWEST:
        state.winners, state.ending = tuple(state.players), note("won_by_staying", player=state.players[0])


def reload(play: Play, setup: Setup) -> None:
    """A card may change or be added. None may go, for whether it could would tell where it is."""
    state, cards = play.state, cards_of(setup)[0]
    lost = [key for key, card in state.cards.items() if key not in cards or _deck_of(cards[key]) != _deck_of(card)]
    if lost:
        raise Refusal(note("cards_in_play_missing", ids=lost[:10]))
    for name, deck in _decks(cards).items():
        state.decks[name] = state.decks.get(name, ()) + piles.without(deck, *state.cards)
    rules = Rules.model_validate(setup.rules)
    if (cards, rules) != (state.cards, state.rules):
        play.log(note("rules_reloaded"))
    state.cards, state.rules, state.is_starter_set = dict(cards), rules, cards == starter_cards()
    if setup.turns != state.last_round and not state.ends_early:
        set_last_round(play, setup.turns)


def _deck_of(card: Card) -> tuple[str, CardId]:
    return card.kind, card.writer if card.kind == "hyperbole" else ""


def set_last_round(play: Play, number: int | None) -> None:
    state = play.state
    state.last_round = None if number is None else max(number, state.round)
    what = note("last_round_is" if number else "no_last_round", round=state.last_round)
    play.log(what, *state.players)
    play.tell(what, GM)
