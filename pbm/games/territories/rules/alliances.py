"""Alliances: both must want one, either may end it, and nothing changes until the moves lock."""

from collections.abc import Sequence
from itertools import combinations

from pbm.engine.dice import label_part
from pbm.engine.notes import note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import GM, PlayerId, Refusal
from pbm.games.territories.state import Play, State

SPECS = tuple(OrderSpec(word, ["player+"], "alliance", repeatable=True) for word in ("ALLY", "BETRAY"))


def is_barred(state: State, one: PlayerId, other: PlayerId) -> bool:
    first, second = ({label_part(name), *state.rulebook.tags_of(state.bands[name].type)} for name in (one, other))
    pairs = (list(map(label_part, pair)) for pair in state.rules.barred_alliances)
    return any((a in first and b in second) or (b in first and a in second) for a, b in pairs)


def take_orders(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    for given in orders:
        for other in given.values:
            if other == player or other not in play.state.players:
                raise Refusal(note(f"usage_{given.word.lower()}"), given.line)
            (_offer if given.word == "ALLY" else _break)(play, player, other, given.line)


def _offer(play: Play, player: PlayerId, other: PlayerId, line: str) -> None:
    state, band = play.state, play.state.bands[player]
    if is_barred(state, player, other):
        raise Refusal(note("alliance_barred", player=other), line)
    is_new = other not in band.friends
    band.friends += [other] if is_new else []
    if other in band.allies:
        # Whether the other means to betray is the other's secret.
        play.answer.append(note("alliance_kept", player=other))
    elif player in state.bands[other].friends:
        hearers = [player, other] if is_new else [player]
        play.tell(note("alliance_agreed", players=[player, other]), *hearers, can_wait=True)
    else:
        play.answer.append(note("alliance_offered", player=other))
        if is_new:
            play.tell(note("alliance_heard", player=player, example=order("ALLY", player)), other)


def _break(play: Play, player: PlayerId, other: PlayerId, line: str) -> None:
    band = play.state.bands[player]
    if other not in (*band.friends, *band.allies):
        raise Refusal(note("no_such_alliance", player=other), line)
    band.friends = [friend for friend in band.friends if friend != other]
    play.answer.append(note("betrayal_sealed" if other in band.allies else "offer_withdrawn", player=other))


def take_effect(play: Play) -> None:
    state = play.state
    for (one, first), (other, second) in combinations(state.playing.items(), 2):
        wanted = other in first.friends and one in second.friends and not is_barred(state, one, other)
        if wanted == (other in first.allies):
            continue
        traitors = [name for name, friend in ((one, other), (other, one)) if friend not in state.bands[name].friends]
        kind = "alliance_made" if wanted else "alliance_betrayed" if traitors else "alliance_ended"
        play.tell(note(kind, players=[one, other], traitors=traitors), *state.playing, GM, can_wait=True)
        set_allied(state, one, other, wanted)


def set_allied(state: State, one: PlayerId, other: PlayerId, allied: bool) -> None:
    for band, partner in ((state.bands[one], other), (state.bands[other], one)):
        band.friends = [name for name in band.friends if name != partner] + [partner] * allied
        band.allies = [name for name in band.allies if name != partner] + [partner] * allied
