"""What each reader may know. Only `position` looks into a hand, and only into its reader's own."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from pbm.engine.notes import Note, note
from pbm.engine.orders import order
from pbm.engine.protocol import Names, PlayerId, View, Viewer
from pbm.games.dream_masters import hyperboles, odds, piles, questions
from pbm.games.dream_masters.cards.card import WHOLE_GEM, Card, CardId, Cards, hyperboles_of, of_kind
from pbm.games.dream_masters.options import card_options, duel_choices, orders_of, turn_choices
from pbm.games.dream_masters.state import FRAGMENT, NEMESIS, State, Task
from pbm.games.dream_masters.story.turns import revealed

_CARDS_IN_A_ROW = 3


def is_on_turn(state: State, player: PlayerId) -> bool:
    return state.current == player and not state.agenda and not state.ending


def table(state: State) -> View:
    nemesis = state.cards[state.nemesis]
    return {
        "turn": state.round,
        "last_round": state.last_round,
        "current": None if state.ending else state.current,
        "ending": state.ending,
        "is_starter_set": state.is_starter_set,
        "nemesis": {"name": nemesis.name, "line": nemesis.line, "does": nemesis.does, **nemesis.stats},
        "seats": [_seat(state, player) for player, seat in state.seats.items() if seat.fragments or not seat.gone],
        "memories_left": len(state.decks["memory"]),
        "fragments_left": len(piles.fragments_in_deck(state)),
    }


def _seat(state: State, player: PlayerId) -> View:
    seat = state.seats[player]
    return {
        "player": player,
        "index": list(state.seats).index(player),
        "writer": state.cards[seat.writer].name,
        "line": state.cards[seat.writer].line,
        "soul": seat.soul,
        "gone": seat.gone,
        "blocked": seat.blocked,
        "stats": odds.stats_of(state, player),
        "boosts": [note("boost", stat=boost.stat, change=f"{boost.amount:+}") for boost in seat.boosts],
        "fragments": len(seat.fragments),
        "hyperboles": len(seat.hand),
        "memories": [state.cards[card].listed for card in seat.memories],
    }


def position(state: State, viewer: Viewer) -> View:
    if viewer is None or viewer not in state.players or state.ending:
        return {"table": table(state), "own": None}
    seat, question = state.seats[viewer], questions.asked_of(state, viewer)
    window, prize, duel = (
        question if question and question.kind == kind else None for kind in ("window", "prize", "rival")
    )
    hand = [state.cards[key] for key in hyperboles.playable(state, viewer)]
    own = {
        "on_turn": is_on_turn(state, viewer),
        "reacting_to": window.about if window else None,
        "stakes": _stakes(state, hyperboles.announced(state, window)) if window else None,
        "prizes": _prizes(state, prize) if prize else [],
        "duel_of": state.cards[duel.card].name if duel else None,
        "hand": [{"card": card.listed, "orders": _examples(state, viewer, card)} for card in hand],
        "sealed": sealed(state, viewer),
        "choices": [
            {
                "action": plan.action,
                "rival": plan.rival,
                "orders": orders_of(plan),
                "win": chances.win,
                "lose": chances.lose,
            }
            for plan, chances in (duel_choices(state, duel) if duel else turn_choices(state, viewer))
        ],
        "deck_left": len(state.decks[seat.writer]),
    }
    return {"table": table(state), "own": own, "warnings": warnings(state, viewer)}


def _stakes(state: State, task: Task) -> Note | None:
    if not hyperboles.is_decisive(state, task):
        return None
    if task.kind != "challenge":
        return note("stakes_gem", player=task.player)
    contests = odds.challenges(state, task.player)
    return note("stakes_game", player=task.player, win=(contests.get(task.stat) or odds.best(contests)).odds.win)


def _prizes(state: State, question: Task) -> list[View]:
    gem = note(
        "prize_gem" if state.would_gain_gem(question.player, question.rival) else "unit_fragments",
        n=len(state.seats[question.rival].fragments),
    )
    return [
        {"orders": [order("TAKE", prize)], "what": gem if prize == FRAGMENT else state.cards[prize].told}
        for prize in questions.prizes(state, question)
    ]


def threats(state: State) -> dict[PlayerId, Note]:
    """Who is one action from challenging the Nemesis, and how. It counts only what is on the table, and no hand."""
    found = {}
    for player, seat in state.seats.items():
        if not seat.stands or seat.blocked:
            continue
        rival = next((other for other in state.after(player) if state.would_gain_gem(player, other)), None)
        if seat.has_gem:
            found[player] = note("warning_holds_gem", player=player)
        elif rival and not seat.fragments:
            found[player] = note("warning_gem_can_be_taken", rival=rival)
        elif rival:
            found[player] = note("warning_can_take", player=player, rival=rival)
        elif len(seat.fragments) == WHOLE_GEM - 1:
            found[player] = note("warning_can_find", player=player)
    return found


def warnings(state: State, reader: PlayerId) -> list[Note]:
    """Of the reader's rivals. None in the middle of a turn, when the fragments may be about to change hands."""
    found = [] if state.agenda else [what for player, what in threats(state).items() if player != reader]
    return [what for at, what in enumerate(found) if what not in found[:at]]


def _examples(state: State, player: PlayerId, card: Card) -> list[object]:
    found = card_options(state, player, card)
    return [*found[:1], *[option for option in found[1:] if option[0].word != "PLAY"][:1]]


def sealed(state: State, player: PlayerId, skip: int = 0) -> list[Note]:
    """The player's queued turns after the first `skip`, and their conditions."""
    seat = state.seats[player]
    turns = [orders_of(plan) for plan in seat.queue[skip:]]
    found = [note("turns_queued", n=len(turns), turns=turns)] if turns else []
    for condition in (condition for condition in state.conditions if condition.player == player):
        card = state.cards[condition.card]
        what = note("card_against", card=card.name, rival=condition.rival) if condition.rival else card.name
        found.append(note(f"sealed_{condition.trigger.lower()}", card=what))
    if seat.challenge:
        found.append(note("challenge_no" if seat.challenge == "no" else "challenge_with", stat=seat.challenge))
    return found


def sheet(state: State, player: PlayerId) -> View:
    """Its PDF is filed where the GM looks, so it shows the writer's whole deck and not the hand."""
    cards, writer = state.cards, state.seats[player].writer
    lands = [cards[key] for key in of_kind(cards, "land") if cards[key].writer == writer]
    return {
        "turn": state.round,
        "is_starter_set": state.is_starter_set,
        "seat": _seat(state, player),
        "hyperboles": [
            {**_face(cards[key]), "spent": key in state.discards["hyperbole"]} for key in hyperboles_of(cards, writer)
        ],
        "lands": [_face(land) for land in lands],
    }


def _face(card: Card) -> View:
    return {key: getattr(card, key) for key in ("id", "kind", "name", "line", "does", "test", "target")}


def lately_seen(discards: Mapping[str, Sequence[CardId]], cards: Cards) -> list[View]:
    """The last Lands that were explored and Hyperboles that were played. Both discard piles are public."""
    played = discards["hyperbole"][: -_CARDS_IN_A_ROW - 1 : -1]
    lands = discards["land"][: len(played) - 2 * _CARDS_IN_A_ROW - 1 : -1]
    return [_face(cards[key]) for key in (*lands, *played)]


def race(state: State) -> list[View]:
    """The fragments held round by round, as a chart takes them."""
    index = {player: place for place, player in enumerate(state.seats)}
    return [
        {
            "turn": tally.round,
            "standings": [{"player": who, "index": index.get(who), "points": n} for who, n in tally.fragments.items()],
        }
        for tally in (*state.tallies, state.tally)
    ]


def chronicle(state: State) -> View:
    """With every secret, so only for a game that has ended."""
    rounds = groupby(map(revealed, state.chronicle), lambda entry: entry.round)
    return {
        **table(state),
        "race": race(state),
        "rounds": [
            {"number": number, "turns": [list(lines) for _, lines in groupby(entries, lambda entry: entry.turn)]}
            for number, entries in rounds
        ],
        "hands": {player: [state.cards[key].name for key in state.seats[player].hand] for player in state.players},
    }


def status(state: State) -> View:
    players = {
        player: {
            "writer": state.cards[seat.writer].name["en"],
            "soul": seat.soul,
            "fragments": len(seat.fragments),
            "hyperboles": len(seat.hand),
            "memories": list(seat.memories),
            **odds.stats_of(state, player),
        }
        for player, seat in state.seats.items()
        if not seat.gone
    }
    return {"nemesis": state.cards[state.nemesis].name["en"], "players": players, "winners": list(state.winners)}


def names(state: State) -> Names:
    def named(*kinds: str) -> dict[str, list[str]]:
        return {key: list(dict.fromkeys(state.cards[key].name.values())) for key in of_kind(state.cards, *kinds)}

    held = {key for seat in state.seats.values() for key in seat.memories}
    kept = {key: texts for key, texts in named("memory").items() if state.cards[key].held_bonuses or key in held}
    found: dict[str, dict[str, list[str]]] = {
        "writer": named("writer"),
        "hyperbole": named("hyperbole"),
        "prize": {FRAGMENT: [], **kept, **named(FRAGMENT)},
        "foe": {NEMESIS: [], state.nemesis: named(NEMESIS)[state.nemesis]},
        "nemesis": named(NEMESIS),
        "land": named("land"),
        "memory": named("memory", FRAGMENT),
    }
    # Buttons and suggestions print them in the reader's language.
    for domain in list(found):
        for key in filter(state.cards.__contains__, found[domain]):
            for language, name in state.cards[key].name.items():
                if name != found[domain][key][0]:
                    found.setdefault(f"{domain}.{language}", {})[key] = [name]
    return found
