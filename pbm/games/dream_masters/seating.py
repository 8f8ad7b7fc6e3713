"""Who sits at the table, with which cards: the set-up, newcomers and leavers."""

from pbm.engine.dice import Dice
from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId, Refusal
from pbm.engine.setup import Setup
from pbm.games.dream_masters import card_effects, piles
from pbm.games.dream_masters.cards.card import CardId, of_kind
from pbm.games.dream_masters.cards.effects import RULING
from pbm.games.dream_masters.cards.sheet import cards_of, is_starter_set, writer_named
from pbm.games.dream_masters.files import decks_of
from pbm.games.dream_masters.state import FEWEST_PLAYERS, MOST_PLAYERS, Play, Rules, Seat, State


def open_table(setup: Setup, dice: Dice) -> Play:
    cards = cards_of(setup)[0]
    state = State(
        rules=Rules.model_validate(setup.rules),
        cards=dict(cards),
        is_starter_set=is_starter_set(cards),
        nemesis=dice.pick("deal/nemesis/1", of_kind(cards, "nemesis")),
        decks=decks_of(cards),
        current=setup.players[0]["name"],
        last_round=setup.turns,
    )
    play = Play(state, dice=dice)
    chosen = {row["name"]: writer_named(cards, row["writer"]) for row in setup.players}
    for player, writer in chosen.items():
        free = [key for key in free_writers(state) if key not in chosen.values()]
        _seat(play, player, writer or dice.pick(play.label("writer", player), free))
    # A newcomer hears only what follows, but the first players hear of every seat.
    for seat in state.seats.values():
        seat.heard = 0
    nemesis = cards[state.nemesis]
    play.log(note("nemesis_rises", card=nemesis.told))
    for effect in nemesis.effects:
        if effect.kind == RULING:
            card_effects.pause_for_ruling(play, "", nemesis.id, effect)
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
    if len(state.players) >= MOST_PLAYERS or not (free := free_writers(state)):
        raise Refusal(note("table_is_full"))
    _seat(play, player, play.dice.pick(play.label("writer", player), free))


def leave(play: Play, player: PlayerId) -> None:
    """The fragments stay on the table to be looted, since fused pieces cannot go back into the deck."""
    state, seat = play.state, play.state.seats[player]
    state.drop_sealed_orders(player)
    state.decks[seat.writer] += seat.hand
    state.discards["memory"] += seat.memories
    seat.hand, seat.memories, seat.boosts, seat.soul, seat.gone = (), (), (), 0, True
    state.agenda = tuple(task for task in state.agenda if task.player != player)
    play.log(note("left_fragments" if seat.fragments else "left_table", player=player, n=len(seat.fragments)))
    if len(state.players) < FEWEST_PLAYERS:
        state.winners, state.ending = tuple(state.players), note("won_by_staying", player=state.players[0])
