"""Cards and soul changing hands."""

from collections.abc import Iterable, Sequence

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId
from pbm.games.dream_masters.cards.card import Card, CardId
from pbm.games.dream_masters.state import FRAGMENT, FULL_SOUL, Play, State, Task


def without(pile: Sequence[CardId], *cards: CardId) -> tuple[CardId, ...]:
    return tuple(card for card in pile if card not in cards)


def match(state: State, wanted: CardId, among: Iterable[CardId]) -> CardId | None:
    """That card, or else another copy of it."""
    name = state.cards[wanted].name if wanted in state.cards else None
    return min((key for key in among if state.cards[key].name == name), key=lambda key: key != wanted, default=None)


def draw(play: Play, deck: str, player: PlayerId) -> Card | None:
    """Lands and Memories are reshuffled when they run out. A writer's deck has no discards of its own, and is not."""
    state = play.state
    if not state.decks[deck] and state.discards.get(deck):
        state.decks[deck], state.discards[deck] = state.discards[deck], ()
        play.log(note(f"reshuffled_{deck}"))
    if not state.decks[deck]:
        return None
    label = play.label(deck if deck in state.discards else "hyperbole", player)
    card = state.on_top.pop(deck, "") or play.dice.pick(label, state.decks[deck])
    state.decks[deck] = without(state.decks[deck], card)
    return state.cards[card]


def take_from_anywhere(state: State, *cards: CardId) -> None:
    """Takes cards from wherever they are; the caller puts them down again."""
    for piles in (state.decks, state.discards):
        piles.update({name: without(pile, *cards) for name, pile in piles.items()})
    for seat in state.seats.values():
        seat.memories, seat.fragments = without(seat.memories, *cards), without(seat.fragments, *cards)
        seat.hand = without(seat.hand, *cards)
    state.on_top = {deck: card for deck, card in state.on_top.items() if card not in cards}


def fragments_in_deck(state: State) -> list[CardId]:
    return [card for card in state.decks["memory"] if state.cards[card].kind == FRAGMENT]


def effects_of(card: Card, player: PlayerId, rival: PlayerId = "", take: str = "") -> list[Task]:
    at_once = [effect for effect in card.effects if card.kind != "memory" or effect not in card.held_bonuses]
    return [Task(kind="effect", player=player, rival=rival, card=card.id, take=take, effect=one) for one in at_once]


def draw_memory(play: Play, player: PlayerId, take: str = "") -> None:
    state, seat = play.state, play.state.seats[player]
    card = draw(play, "memory", player)
    if card is None:
        play.log(note("no_memory_left", player=player), player)
    elif card.kind == FRAGMENT:
        find_fragment(play, player, card.id)
    else:
        play.log(note("drew_memory", player=player, card=card.told), player)
        if card.held_bonuses:
            seat.memories += (card.id,)
        else:
            state.discards["memory"] += (card.id,)
        play.do_next(*effects_of(card, player, take=take))


def draw_hyperbole(play: Play, player: PlayerId) -> None:
    seat = play.state.seats[player]
    if card := draw(play, seat.writer, player):
        seat.hand += (card.id,)
        play.log(note("drew_hyperbole", player=player), player)
        play.log(note("hyperbole_drawn", player=player, card=card.listed), secret_of=player)
    else:
        play.log(note("no_hyperbole_left", player=player), player)


def find_fragment(play: Play, player: PlayerId, card: CardId) -> None:
    held = len(play.state.seats[player].fragments) + 1
    play.log(note("found_fragment", player=player, card=play.state.cards[card].name, n=held), player)
    _add_fragments(play, player, (card,))


def _add_fragments(play: Play, player: PlayerId, fragments: tuple[CardId, ...]) -> None:
    seat = play.state.seats[player]
    seat.fragments += fragments
    if seat.has_gem:
        play.log(note("gem_is_whole", player=player), *play.state.players)
        play.do_next(Task(kind="offer", player=player))


def rob(play: Play, player: PlayerId, rival: PlayerId, take: str, gem: bool = True, memories: bool = True) -> None:
    """The card asked for if it can be had, else the fragments, which go all together, else a Memory at random."""
    state, victim = play.state, play.state.seats[rival]
    chosen = match(state, take, victim.memories) if memories else None
    if gem and victim.fragments and not chosen:
        taken, victim.fragments = victim.fragments, ()
        play.log(note("took_fragments", player=player, rival=rival, n=len(taken)), player, rival)
        _add_fragments(play, player, taken)
    elif memories and victim.memories:
        card = chosen or play.dice.pick(play.label("theft", player), victim.memories)
        victim.memories = without(victim.memories, card)
        state.seats[player].memories += (card,)
        play.log(note("took_memory", player=player, rival=rival, card=state.cards[card].told), player, rival)
    else:
        play.log(note("took_nothing", rival=rival), player, rival)


def wound(play: Play, player: PlayerId, amount: int) -> None:
    seat = play.state.seats[player]
    lost = min(amount, seat.soul)
    seat.soul -= lost
    play.log(note("lost_soul" if seat.stands else "fell", player=player, n=lost, soul=seat.soul), player)


def heal(play: Play, player: PlayerId, amount: int) -> None:
    seat = play.state.seats[player]
    gained = min(amount, FULL_SOUL - seat.soul)
    seat.soul += gained
    play.log(note("healed" if gained else "soul_is_full", player=player, n=gained, soul=seat.soul), player)
