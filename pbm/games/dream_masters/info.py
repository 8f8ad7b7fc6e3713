"""The answers to INFO and ROSTER. They tell what is printed on a card, and never where the card is."""

from collections.abc import Iterator

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Names, PlayerId
from pbm.games.dream_masters import views
from pbm.games.dream_masters.cards.card import Card, hyperboles_of
from pbm.games.dream_masters.state import State

_RULES = ("gem", "nemesis", "soul", "duel", "hyperbole", "memory", "land")
_EXPLAINED_WORDS = {"EXPLORE": "land", "ATTACK": "duel", "LOOT": "soul", "DRAW": "hyperbole", "PLAY": "hyperbole"}


def names(state: State) -> Names:
    found = {"card": {key: list(card.name.values()) for key, card in state.cards.items()}}
    for key, card in state.cards.items():
        for language, name in card.name.items():
            found.setdefault(f"card.{language}", {})[key] = [name]
    return {**found, "rule": dict.fromkeys(_RULES, ())}


def about(state: State, domain: str, key: str) -> list[Note]:
    match domain:
        case "card":
            return list(_card(state, state.cards[key]))
        case "rule":
            return list(_rule(state, key))
        case "word" if key in _EXPLAINED_WORDS:
            return list(_rule(state, _EXPLAINED_WORDS[key]))
        case "contents":
            return [note("info_contents", rules=_RULES)]
        case "player":
            return list(_seat(state, key))
    return []


def _stats(stats: dict[str, int]) -> list[Note]:
    return [note("info_stat", stat=stat, value=value) for stat, value in stats.items()]


def _card(state: State, card: Card) -> Iterator[Note]:
    writer = state.cards[card.writer].name if card.writer else None
    yield note("info_card_of" if writer else "info_card", name=card.name, id=card.id, kind=card.kind, writer=writer)
    if card.line:
        yield note("story_line", line=card.line)
    if card.stats:
        yield note("info_stats", stats=_stats(card.stats))
    if card.test:
        yield note("info_test", stat=card.test, target=card.target)
    if card.does:
        yield note("info_does", does=card.does)
    if card.kind == "writer":
        yield from (note("info_entry", what=state.cards[key].listed) for key in hyperboles_of(state.cards, card.id))


def _rule(state: State, key: str) -> Iterator[Note]:
    yield note(f"rule_{key}")
    if key == "nemesis":
        yield from _card(state, state.cards[state.nemesis])
    elif key == "duel":
        yield note(f"rule_{state.rules.pairing.replace('-', '_')}")
        yield note(f"rule_ties_{state.rules.ties.replace('-', '_')}")


def _seat(state: State, player: PlayerId) -> Iterator[Note]:
    """From the view of the table, which everybody gets."""
    for seat in (seat for seat in views.table(state)["seats"] if seat["player"] == player):
        yield note("info_seat", **{key: seat[key] for key in ("player", "writer", "soul", "fragments", "hyperboles")})
        yield note("info_stats", stats=_stats(seat["stats"]))
        if seat["boosts"]:
            yield note("info_boosts", boosts=seat["boosts"])
        if seat["blocked"]:
            yield note("info_blocked", n=seat["blocked"])
        yield from (note("info_entry", what=memory) for memory in seat["memories"])
