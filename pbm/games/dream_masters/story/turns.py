"""One writer's turn as a paragraph. Only the player who took a test is told its die."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId
from pbm.games.dream_masters.cards.card import Cards
from pbm.games.dream_masters.state import Entry
from pbm.games.storytelling import PhraseVariants

_MOST_DEEDS_IN_A_SENTENCE = 3
_UNTOLD = frozenset({"reshuffled_land", "reshuffled_memory", "soul_is_full"})
# What a player does or suffers. Each has a phrase with `story_` before its name, and the varied ones three.
_DEEDS = frozenset(
    {"attacks", "blocked", "boosted", "drew_hyperbole", "drew_memory", "fell", "forgot", "healed", "lost_soul"}
    | {"plays", "plays_against", "took_fragments", "took_memory"}
)
_VARIED_DEEDS = frozenset({"duel_won", "explores", "explores_home", "found_fragment"})
_TESTS = ("test_passed", "test_failed")


@dataclass(frozen=True)
class _Told:
    """A deed of its `player`. With no player, it is a whole sentence."""

    what: Note
    player: PlayerId = ""


def paragraph(entries: Sequence[Entry], reader: PlayerId, cards: Cards) -> list[Note]:
    """What one player does in a row is joined in a sentence."""
    sentences = _setting(entries, reader, cards)
    for player, run in groupby(_told(entries, reader), lambda one: one.player):
        told = list(_with_draws_joined(one.what for one in run))
        if not player:
            sentences += told
            continue
        for start in range(0, len(told), _MOST_DEEDS_IN_A_SENTENCE):
            deeds = told[start : start + _MOST_DEEDS_IN_A_SENTENCE]
            sentences.append(note("story_then" if start else "story_deeds", player=player, deeds=deeds))
    return sentences


def revealed(entry: Entry) -> Entry:
    """Everybody reads the chronicle, so a card is no longer seen by its holder alone."""
    is_draw = entry.what.kind == "hyperbole_drawn"
    return entry.model_copy(update={"what": note("hyperbole_revealed", **entry.what.values)}) if is_draw else entry


def _with_draws_joined(deeds: Iterable[Note]) -> Iterator[Note]:
    for kind, alike in groupby(deeds, lambda what: what.kind):
        if kind == "story_drew_memory":
            drawn = [what.values["card"] for what in alike]
            yield note(kind, cards=drawn, n=len(drawn))
        else:
            yield from alike


def _setting(entries: Sequence[Entry], reader: PlayerId, cards: Cards) -> list[Note]:
    """The line of the Land that the reader explores."""
    own = (entry.what.values for entry in entries if entry.what.values.get("player") == reader)
    lands = [_name(values["land"]) for values in own if "land" in values]
    return [note("story_line", line=card.line) for card in cards.values() if card.name in lands and card.line][:1]


def _told(entries: Sequence[Entry], reader: PlayerId) -> Iterator[_Told]:
    """A test names nobody, and is that of the last player who explored or challenged."""
    variants, tested = PhraseVariants("dream", entries[0].turn), ""
    for what in (entry.what for entry in entries):
        kind, values = what.kind, what.values
        player = values.get("player", "")
        if kind in ("explores", "explores_home", "challenges"):
            tested = player
        if kind in _UNTOLD:
            continue
        if kind in _TESTS and tested:
            deed = note(f"story_own_{kind}", **values) if tested == reader else variants.pick(kind)
            yield _Told(deed, tested)
        elif kind in _DEEDS or kind in _VARIED_DEEDS:
            # The entries that follow tell what a card does, and the table lists those that are kept.
            shown = {key: _name(value) if key == "land" or player != reader else value for key, value in values.items()}
            yield _Told(
                variants.pick(kind, **shown) if kind in _VARIED_DEEDS else note(f"story_{kind}", **shown), player
            )
        else:
            yield _Told(what)


def _name(value: object) -> object:
    """Of a card that was logged with what it does. A stored note is read back as plain data."""
    what = Note.model_validate(value) if isinstance(value, dict) and "kind" in value else value
    return what.values["name"] if isinstance(what, Note) else value
