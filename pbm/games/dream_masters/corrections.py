"""The GM's SET. Everybody hears of it, but nobody hears which Hyperboles a player holds."""

from collections.abc import Sequence

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import GM, PlayerId, Refusal
from pbm.games.dream_masters import hyperboles, odds, piles, seating
from pbm.games.dream_masters.cards.card import WHOLE_GEM, CardId, hyperboles_of
from pbm.games.dream_masters.cards.effects import LARGEST_AMOUNT, STATS, Effect
from pbm.games.dream_masters.state import FRAGMENT, FULL_SOUL, Play, State, Task

_TABLE_FIELDS = {"turn": "player", "winner": "player", "nemesis": "nemesis", "land": "land", "memory": "memory"}
SET_SPEC = OrderSpec(
    "SET",
    [
        *(f"player field={field} amount" for field in ("soul", "fragments", "hyperboles", "blocked", "boost")),
        "player stat amount",
        *(f"player field={field} nothing" for field in ("memories", "hand")),
        "player field=memories memory+",
        "player field=hand hyperbole+",
        "player field=writer writer",
        *(f"field={field} {domain}" for field, domain in _TABLE_FIELDS.items()),
    ],
    speaker="gm",
    repeatable=True,
)


def correct(play: Play, given: Order) -> None:
    state, values = play.state, given.values
    change = _set_table(play, *values) if len(values) == 2 else _set_seat(play, values[0], values[1], values[2:])
    state.conditions = tuple(one for one in state.conditions if one.card in state.seats[one.player].hand)
    what = note("gm_set_because" if given.reason else "gm_set", change=change, reason=given.reason)
    concerned = [player for player in values[:1] if player in state.seats]
    play.log(what, *concerned, state.current)
    play.tell(what, GM)


def _seated(state: State, player: PlayerId) -> PlayerId:
    if player not in state.players:
        raise Refusal(note("not_at_table", name=player))
    return player


def _set_table(play: Play, field: str, value: str) -> Note:
    state = play.state
    if field == "turn":
        state.current, state.agenda = _seated(state, value), ()
        state.turns += 1
        return note("set_turn", player=value)
    if field == "winner":
        state.winners, state.ending = (_seated(state, value),), note("won_by_ruling", player=value)
        return note("set_winner", player=value)
    if field == "nemesis":
        state.nemesis = value
        return note("set_nemesis", card=state.cards[value].told)
    piles.take_from_anywhere(state, value)
    state.decks[field] += (value,)
    state.on_top[field] = value
    return note(f"set_top_{field}", card=state.cards[value].name)


def _set_seat(play: Play, player: PlayerId, field: str, values: Sequence[str]) -> Note:
    state = play.state
    seat = state.seats[_seated(state, player)]
    if field in ("memories", "hand"):
        cards = tuple(dict.fromkeys(value for value in values if value in state.cards))
        return _set_memories(state, player, cards) if field == "memories" else _set_hand(play, player, cards)
    if field == "writer":
        if values[0] != seat.writer and values[0] not in seating.free_writers(state):
            raise Refusal(note("writer_is_taken"))
        count = len(seat.hand)
        _resize_hand(play, player, 0)
        seat.writer = values[0]
        _resize_hand(play, player, min(count, len(state.decks[seat.writer])))
        return note("set_writer", player=player, writer=state.cards[seat.writer].name)
    before, least, most = _count(state, player, field)
    after = int(values[0]) + (before if values[0][0] in "+-" else 0)
    if not least <= after <= most:
        raise Refusal(note("set_out_of_range", least=least, most=most))
    if field == "fragments":
        _resize_gem(play, player, after)
    elif field == "hyperboles":
        _resize_hand(play, player, after)
    elif field == "boost":
        seat.boosts = (Effect(kind="bonus", stat="all", amount=after),) if after else ()
    elif field in STATS:
        seat.corrections += (Effect(kind="bonus", stat=field, amount=after - before),)
    else:
        setattr(seat, field, after)
    return note("set_stat" if field in STATS else "set_count", player=player, field=field, before=before, after=after)


def _count(state: State, player: PlayerId, field: str) -> tuple[int, int, int]:
    """A figure as it stands, and the least and most that it may be."""
    seat = state.seats[player]
    if field in STATS:
        return odds.stats_of(state, player)[field], -LARGEST_AMOUNT, 10 * LARGEST_AMOUNT
    return {
        "soul": (seat.soul, 0, FULL_SOUL),
        "fragments": (len(seat.fragments), 0, WHOLE_GEM),
        "hyperboles": (len(seat.hand), 0, len(seat.hand) + len(state.decks[seat.writer])),
        "blocked": (seat.blocked, 0, LARGEST_AMOUNT),
        "boost": (sum(boost.amount for boost in seat.boosts), -LARGEST_AMOUNT, LARGEST_AMOUNT),
    }[field]


def _resize_gem(play: Play, player: PlayerId, count: int) -> None:
    state, seat = play.state, play.state.seats[player]
    had_gem = seat.has_gem
    remains = [card for other in state.seats.values() if other.gone for card in other.fragments]
    free = [*seat.fragments, *piles.fragments_in_deck(state), *remains]
    if count > len(free):
        raise Refusal(note("fragments_are_held", n=len(free)))
    state.decks["memory"] += seat.fragments[count:]
    seat.fragments = ()
    piles.take_from_anywhere(state, *free[:count])
    seat.fragments = tuple(free[:count])
    # A card that the GM carries out earns the free attack, as any other would. A mere correction does not.
    if seat.has_gem and not had_gem and (ruling := hyperboles.pending(state, "ruling")):
        at = state.agenda.index(ruling) + 1
        state.agenda = (*state.agenda[:at], Task(kind="offer", player=player), *state.agenda[at:])


def _resize_hand(play: Play, player: PlayerId, count: int) -> None:
    """The latest cards go back first, and new ones come at random."""
    state, seat = play.state, play.state.seats[player]
    state.decks[seat.writer] += seat.hand[count:]
    seat.hand = seat.hand[:count]
    while len(seat.hand) < count and (card := piles.draw(play, seat.writer, player)):
        seat.hand += (card.id,)
    _show_hand(play, player)


def _show_hand(play: Play, player: PlayerId) -> None:
    if hand := [play.state.cards[key].listed for key in play.state.seats[player].hand]:
        play.log(note("hand_is_now", player=player, cards=hand), secret_of=player)


def _set_hand(play: Play, player: PlayerId, cards: tuple[CardId, ...]) -> Note:
    state, seat = play.state, play.state.seats[player]
    cards = tuple(
        dict.fromkeys(piles.match(state, key, hyperboles_of(state.cards, seat.writer)) or key for key in cards)
    )
    if foreign := [state.cards[key].name for key in cards if state.cards[key].writer != seat.writer]:
        raise Refusal(note("card_of_another_writer", cards=foreign, player=player))
    before = len(seat.hand)
    _resize_hand(play, player, 0)
    piles.take_from_anywhere(state, *cards)
    seat.hand = cards
    _show_hand(play, player)
    return note("set_count", player=player, field="hyperboles", before=before, after=len(cards))


def _set_memories(state: State, player: PlayerId, cards: tuple[CardId, ...]) -> Note:
    seat = state.seats[player]
    if any(state.cards[key].kind == FRAGMENT for key in cards):
        raise Refusal(note("fragments_go_by_count"))
    state.discards["memory"] += seat.memories
    seat.memories = ()
    piles.take_from_anywhere(state, *cards)
    seat.memories = cards
    names = [state.cards[key].name for key in cards]
    return note("set_memories" if cards else "set_no_memories", player=player, cards=names)
